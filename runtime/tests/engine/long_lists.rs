//! Lists that are too long to try every pair must pair as short ones do.

use ccforge_runtime::engine::Refusals;
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::widget::{TEXT, optional};
use crate::world::{self, value};

const LENGTH: usize = 400;

static GROUP: Resource = Resource {
    shape: &Shape {
        attributes: &[
            optional("keys", "Keys", Type::List(&TEXT, Order::Unordered, &[])),
            optional("rules", "Rules", Type::List(&Type::Object(&RULE), Order::Unordered, &[])),
        ],
        ..Shape::BASE
    },
    ..Resource::BASE
};

static RULE: Shape = Shape {
    attributes: &[
        optional("filled", "Filled", TEXT),
        optional("from", "From", TEXT),
        optional("note", "Note", TEXT),
        optional("port", "Port", Type::Integer(&[])),
        Attribute {
            transform: Some("$lowercase(Protocol)"),
            ..optional("protocol", "Protocol", TEXT)
        },
    ],
    ..Shape::BASE
};

/// No one value tells the rules apart.
fn config(note: &str) -> Json {
    let rule = |n| json!({"from": format!("10.{}.0.0/16", n / 20), "note": note, "port": n % 20, "protocol": "TCP"});
    let keys: Json = (0..LENGTH).map(|n| format!("k-{n}")).collect();
    json!({"keys": keys, "rules": (0..LENGTH).map(rule).collect::<Json>()})
}

/// In reverse, respelled and filled in.
fn read(note: &str) -> Json {
    let rule = |n| {
        let from = format!("10.{}.0.0/16", n / 20);
        json!({"Filled": format!("f{n}"), "From": from, "Note": note, "Port": n % 20, "Protocol": "tcp"})
    };
    let keys: Json = (0..LENGTH).rev().map(|n| format!("arn:aws:kms:r:1:key/k-{n}")).collect();
    json!({"Keys": keys, "Rules": (0..LENGTH).rev().map(rule).collect::<Json>()})
}

#[test]
fn a_long_list_in_another_order_and_spelling_settles_imports_and_updates_in_place() {
    let engine = world::engine(&GROUP);
    let planned = engine.plan(&value(&config("old")), None).unwrap().planned;
    let (created, warnings) = engine.settle(None, &planned, &read("old")).unwrap();
    assert_eq!(warnings, []);
    for state in [created, engine.import(&read("old"))] {
        let state = engine.refresh(&state, &read("old")).unwrap();
        let plan = |note| engine.plan(&value(&config(note)), Some(&state)).unwrap().planned;
        assert!(world::json(&plan("old").value) == world::json(&state.value));

        let update = engine.update(&state.value, &plan("new"), &read("old"), &Refusals::default());
        let patch: json_patch::Patch =
            serde_json::from_str(&update.unwrap().unwrap().patch.to_string()).unwrap();
        let mut model = read("old");
        json_patch::patch(&mut model, &patch).unwrap();
        assert!(model == read("new"), "{}", model["Rules"][0]);
    }
}
