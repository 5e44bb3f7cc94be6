//! What earlier releases and other providers stored must keep opening.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use ccforge_runtime::engine::{Stored, TagPolicy, upgrade};
use ccforge_runtime::private::Private;
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::service::Service;
use crate::widget::{TEXT, WIDGET, create_only, optional, write_only};
use crate::world::{self, UNKNOWN, World, value};

fn created(config: &Json) -> Stored {
    let start = |desired| Service::create(Type::Object(WIDGET.shape), desired, 0);
    World::create(&WIDGET, TagPolicy::default(), &value(config), start).state
}

fn envelope(private: &Json) -> Vec<u8> {
    json!({"ccforge": STANDARD.encode(private.to_string())}).to_string().into_bytes()
}

fn planned(private: Vec<u8>) -> Result<Json, String> {
    let state = json!({"description": "d", "matchers": [{"field": "a", "filled": "x"}, {"field": "b", "filled": "y"}]});
    let config = json!({"matchers": [{"field": "a"}, {"field": "b"}]});
    let engine = world::engine(&WIDGET);
    let plan = engine.plan(
        &value(&config),
        Some(&Stored { value: value(&state), private: Private::decode(&private) }),
    );
    plan.map(|plan| world::json(&plan.planned.value)).map_err(|error| error.summary)
}

#[test]
fn private_state_of_format_1_says_what_was_configured() {
    let configured = json!({"owner": "user"});
    let private = json!({"version": 1, "notes": {"members": {
        "description": configured,
        "matchers": {"owner": "user", "elements": [[{"members": {"field": configured, "filled": configured}}, ["ce70a914160b"]]]},
    }}});
    let matchers = json!([{"field": "a", "filled": UNKNOWN}, {"field": "b", "filled": "y"}]);
    assert_eq!(
        planned(envelope(&private)),
        Ok(json!({"description": UNKNOWN, "matchers": matchers}))
    );
}

#[test]
fn private_state_of_another_provider_is_none() {
    assert_eq!(
        planned(br#"{".import_before_read":"dHJ1ZQ=="}"#.to_vec()).unwrap()["description"],
        "d"
    );
}

#[test]
fn private_state_of_a_later_format_is_refused() {
    assert_eq!(
        planned(envelope(&json!({"version": 2}))),
        Err("State was written by a newer provider".to_owned())
    );
}

#[test]
fn private_state_owes_nothing_to_write_only_values() {
    let private = |secret: &str| {
        let config = json!({"password": secret, "rules": [{"name": "r", "secret": secret}]});
        created(&config).private
    };
    assert_eq!(private("one"), private("another"));
}

static PAIR: Shape = Shape {
    attributes: &[
        optional("max_age", "MaxAge", Type::Integer(&[])),
        optional("note", "Note", TEXT),
    ],
    ..Shape::BASE
};

static CHANGED: Resource = Resource {
    shape: &Shape {
        attributes: &[
            optional("json", "Json", Type::Json(&Type::Object(&PAIR))),
            optional("number", "Number", Type::Number(&[])),
            optional("object", "Object", Type::Object(&PAIR)),
            write_only(optional("pin", "Pin", Type::Integer(&[]))),
            optional("set", "Set", Type::Set(&TEXT, &[])),
            optional("text", "Text", TEXT),
        ],
        ..Shape::BASE
    },
    ..Resource::BASE
};

#[test]
fn state_under_an_older_schema_converts() {
    for (stored, expected) in [
        (json!({"dropped": 1, "text": "t"}), json!({"text": "t"})),
        (
            json!({"number": "1.5", "text": 7, "pin": "12"}),
            json!({"number": 1.5, "text": "7", "pin": 12}),
        ),
        (json!({"set": ["a", 1]}), json!({"set": ["a", "1"]})),
        (json!({"set": "a"}), json!({"set": ["a"]})),
        (json!({"json": {"max_age": 3, "note": null}}), json!({"json": r#"{"MaxAge":3}"#})),
        (json!({"object": r#"{"MaxAge": 3}"#}), json!({"object": {"max_age": 3}})),
        (json!({"number": "many", "object": r#"{"Other": 3}"#}), json!({})),
    ] {
        assert_eq!(upgrade(&CHANGED, &stored).map(|value| world::json(&value)), Ok(expected));
    }
}

#[test]
fn a_write_only_value_that_does_not_convert_is_refused_by_name() {
    let errors = upgrade(&CHANGED, &json!({"pin": "letters"})).unwrap_err();
    assert_eq!(errors.iter().map(|error| error.path.to_string()).collect::<Vec<_>>(), ["pin"]);
    assert!(!errors[0].detail.contains("letters"));
}

#[test]
fn a_value_that_is_no_longer_write_only_stays_while_reads_leave_it_out() {
    static LATER: Resource = Resource {
        shape: &Shape { attributes: &[create_only(optional("seed", "Seed", TEXT))], ..Shape::BASE },
        ..Resource::BASE
    };
    let config = json!({"seed": "s"});
    let state = created(&config);
    let engine = world::engine(&LATER);
    assert_eq!(world::json(&engine.refresh(&state, &json!({})).unwrap().value), config);
}

#[test]
fn an_earlier_release_trusts_an_import_only_until_its_first_apply() {
    let replaces = |notes: Json| {
        let private = envelope(&json!({"version": 1, "imported": true, "notes": notes}));
        let state = Stored { value: value(&json!({})), private: Private::decode(&private) };
        let plan = world::engine(&WIDGET).plan(&value(&json!({"seed": "s"})), Some(&state));
        !plan.unwrap().replace.is_empty()
    };
    assert!(!replaces(json!({})) && replaces(json!({"owner": "user"})));
}

#[test]
fn an_added_element_stays_hidden_when_its_list_gets_another_key() {
    static KEYLESS: Resource = Resource { shape: WIDGET.shape, ..Resource::BASE };
    let read = |filled| json!({"Rules": [{"Name": "own"}, {"Name": "added", "Filled": filled}]});
    let (engine, config) = (world::engine(&WIDGET), json!({"rules": [{"name": "own"}]}));
    let planned = engine.plan(&value(&config), None).unwrap().planned;
    let state = engine.settle(None, &planned, &read("a")).unwrap().0;
    let state = world::engine(&KEYLESS).refresh(&state, &read("b")).unwrap();
    assert_eq!(world::json(&state.value)["rules"], config["rules"]);
}
