//! Values that state holds and that the user may not have chosen.

use ccforge_runtime::engine::{Engine, Settings, Stored, TagPolicy};
use ccforge_runtime::schema::{Order, Shape, Trust, Type};
use serde_json::{Value as Json, json};

use crate::table::{self, Entry, Kind};
use crate::widget::{TEXT, WIDGET, optional, required};
use crate::world::{self, value};

/// State that another provider wrote, after its first refresh.
fn refreshed(tags: &TagPolicy, state: &Json, live: &Json) -> Json {
    let state = Stored { value: value(state), private: Default::default() };
    let settings = Settings { tags: tags.clone(), ..Settings::default() };
    world::json(&Engine::new(&WIDGET, &settings).refresh(&state, live).unwrap().value)
}

#[test]
fn a_create_only_value_in_another_providers_state_survives_reads_that_leave_it_out() {
    let state = json!({"name": "n", "description": "d"});
    assert_eq!(
        refreshed(&TagPolicy::default(), &state, &json!({})),
        json!({"name": "n", "tags_all": {}})
    );
}

#[test]
fn system_and_ignored_tags_leave_another_providers_state() {
    let tags = TagPolicy { ignored_keys: vec!["scanned".to_owned()], ..TagPolicy::default() };
    let keys = ["aws:owner", "scanned", "team"];
    let state = json!({"tags": keys.map(|key| json!({"key": key, "value": "v"}))});
    let live = json!({"Tags": keys.map(|key| json!({"Key": key, "Value": "v"}))});
    assert_eq!(
        refreshed(&tags, &state, &live),
        json!({"tags": [{"key": "team", "value": "v"}], "tags_all": {"team": "v"}})
    );
}

#[test]
fn a_default_that_the_service_changes_during_another_update_stands() {
    let engine = world::engine(&WIDGET);
    let config = value(&json!({"description": "large"}));
    let found = json!({"Description": "small", "Size": 1000});
    let prior = engine.import(&found);
    let planned = engine.plan(&config, Some(&prior)).unwrap().planned;
    let live = json!({"Description": "large", "Size": 4000});
    let (state, warnings) = engine.settle(Some((&prior.value, &found)), &planned, &live).unwrap();
    assert_eq!(warnings[0].path.to_string(), "size");
    let state = engine.refresh(&state, &live).unwrap();
    assert_eq!(
        world::json(&engine.plan(&config, Some(&state)).unwrap().planned.value)["size"],
        4000
    );
}

#[test]
fn a_failed_first_update_after_an_import_keeps_what_was_configured() {
    let (engine, live) = (world::engine(&WIDGET), json!({"Description": "d", "Layers": ["a"]}));
    let state = engine.import(&live);
    let config = json!({"description": "never applied", "layers": ["a"]});
    let planned = engine.plan(&value(&config), Some(&state)).unwrap().planned;
    let state = engine.refresh(&engine.attempted(&state.value, &planned).unwrap(), &live).unwrap();
    let planned = engine.plan(&value(&json!({})), Some(&state)).unwrap().planned;
    let planned = world::json(&planned.value);
    assert_eq!([&planned["description"], &planned["layers"]], ["d", world::UNKNOWN]);
}

#[test]
fn a_failed_update_claims_a_member_only_in_the_entries_that_were_sent_with_it() {
    const RULE: Type = Type::Object(&Shape {
        attributes: &[optional("action", "Action", TEXT), required("name", "Name", TEXT)],
        ..Shape::BASE
    });
    static FIREWALL: Shape = Shape {
        attributes: &[
            optional("groups", "Groups", Type::Map(&RULE, &[])),
            optional("rules", "Rules", Type::List(&RULE, Order::Ordered, &[])),
        ],
        ..Shape::BASE
    };
    let key = Entry { path: &["Rules"], kind: Kind::Key(&["Name"]), trust: Trust::Fact };
    let engine = world::engine(table::resource(&FIREWALL, &[key]));
    let config = |a: Json, b: Json| value(&json!({"rules": [a, b], "groups": {"a": a, "b": b}}));
    let model = |a: Json, b: Json| json!({"Rules": [a, b], "Groups": {"a": a, "b": b}});
    let plain = config(json!({"name": "a"}), json!({"name": "b"}));
    let planned = engine.plan(&plain, None).unwrap().planned;
    let live = model(json!({"Name": "a"}), json!({"Name": "b"}));
    let state = engine.settle(None, &planned, &live).unwrap().0;

    let edited = config(json!({"name": "a", "action": "allow"}), json!({"name": "b"}));
    let planned = engine.plan(&edited, Some(&state)).unwrap().planned;
    let live =
        model(json!({"Name": "a", "Action": "allow"}), json!({"Name": "b", "Action": "own"}));
    let state = engine.refresh(&engine.attempted(&state.value, &planned).unwrap(), &live).unwrap();

    let planned = engine.plan(&plain, Some(&state)).unwrap().planned;
    let update = engine.update(&state.value, &planned, &live, &Default::default()).unwrap();
    let mut sent = live;
    let patch: json_patch::Patch =
        serde_json::from_str(&update.unwrap().patch.to_string()).unwrap();
    json_patch::patch(&mut sent, &patch).unwrap();
    assert_eq!(sent, model(json!({"Name": "a"}), json!({"Name": "b", "Action": "own"})));
}
