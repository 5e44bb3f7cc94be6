//! What counts as the same value, in a read and in an edit.

use ccforge_runtime::engine::Stored;
use ccforge_runtime::private::Key;
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::widget::{TEXT, create_only, optional};
use crate::world::{self, value};

const KEY_ARN: &str = "arn:aws:kms:us-east-1:111111111111:key/k-1";
const OTHER_ACCOUNTS_KEY_ARN: &str = "arn:aws:kms:us-east-1:222222222222:key/k-1";

const fn transformed(transform: &'static str, attribute: Attribute) -> Attribute {
    Attribute { transform: Some(transform), ..attribute }
}

static THING: Resource = Resource {
    shape: &Shape {
        attributes: &[
            transformed(r#""arn:aws:kms:.+""#, optional("any_key", "AnyKey", TEXT)),
            transformed("$nosuchfunction(", optional("broken", "Broken", TEXT)),
            optional("document", "Document", Type::Json(&Type::Map(&Type::Any, &[]))),
            create_only(optional("key", "Key", TEXT)),
            transformed(r#"$lowercase(Host) $OR Host & ".""#, optional("host", "Host", TEXT)),
            optional("mode", "Mode", Type::String(&[Check::Enum(&["Fast", "Slow"])])),
            transformed("-1", optional("port", "Port", Type::Integer(&[]))),
            optional("ratio", "Ratio", Type::Number(&[])),
            optional("text", "Text", TEXT),
        ],
        ..Shape::BASE
    },
    ..Resource::BASE
};

/// One attribute of a thing that was created with one value and first reported with another.
struct Case {
    attribute: &'static Attribute,
    state: Stored,
    warned: bool,
}

impl Case {
    fn new(name: &str, configured: impl Into<Json>, reported: impl Into<Json>) -> Self {
        let attribute = THING.shape.attribute(name).unwrap();
        let engine = world::engine(&THING);
        let planned =
            engine.plan(&value(&json!({ name: configured.into() })), None).unwrap().planned;
        let (state, warnings) =
            engine.settle(None, &planned, &json!({ attribute.property: reported.into() })).unwrap();
        Self { attribute, state, warned: !warnings.is_empty() }
    }

    fn drifts_at(&self, reported: impl Into<Json>) -> bool {
        let engine = world::engine(&THING);
        let fresh = engine
            .refresh(&self.state, &json!({ self.attribute.property: reported.into() }))
            .unwrap();
        world::json(&fresh.value) != world::json(&self.state.value)
    }

    fn changes_to(&self, configured: impl Into<Json>) -> bool {
        let engine = world::engine(&THING);
        let plan = engine
            .plan(&value(&json!({ self.attribute.name: configured.into() })), Some(&self.state))
            .unwrap();
        world::json(&plan.planned.value) != world::json(&self.state.value)
    }
}

#[test]
fn equivalent_reports_neither_warn_nor_drift() {
    let policy = r#"{ "Statement": [{"Effect": "Allow", "Action": ["s3:Get*"], "Principal": {"AWS": ["111111111111"]}}] }"#;
    let as_iam_returns_it = json!({"Version": "2008-10-17", "Statement": {"Sid": "", "Effect": "Allow", "Action": "s3:Get*", "Principal": {"AWS": "arn:aws:iam::111111111111:root"}}});
    for (name, configured, reported) in [
        ("document", json!(policy), as_iam_returns_it),
        ("document", json!(r#"{"b": 1.0, "a": true}"#), json!(r#"{"a":"true","b":1}"#)),
        ("text", json!(r#"{"b": 1, "a": 2}"#), json!(r#"{"a":2,"b":1}"#)),
        ("text", json!("2026-01-01T02:00:00+02:00"), json!("2026-01-01T00:00:00.000Z")),
        ("text", json!("2026-01-01"), json!("2026-01-01T00:00:00Z")),
        ("text", json!(""), Json::Null),
        ("key", json!("k-1"), json!(KEY_ARN)),
        ("key", json!(KEY_ARN), json!("k-1")),
        ("any_key", json!("alias/mine"), json!(KEY_ARN)),
        ("host", json!("Example.COM"), json!("example.com")),
        ("host", json!("example.com"), json!("example.com.")),
        ("mode", json!("Fast"), json!("FAST")),
        ("port", json!(0), json!(-1)),
        ("ratio", json!(0.1), json!("0.10")),
    ] {
        let case = Case::new(name, configured.clone(), reported.clone());
        assert!(
            !case.warned && !case.drifts_at(reported.clone()),
            "{configured} against {reported}"
        );
    }
}

#[test]
fn an_unexplained_spelling_warns_and_is_excused_only_while_it_lasts() {
    let case = Case::new("broken", "8.0", "8.0.35");
    assert!(case.warned && !case.drifts_at("8.0.35") && case.drifts_at("8.0.36"));
    assert!(!case.changes_to("8.0.35") && case.changes_to("8.1"));
}

#[test]
fn another_number_or_enum_value_is_never_a_spelling() {
    for (name, configured, reported) in
        [("ratio", json!(1), json!(2)), ("mode", json!("Fast"), json!("Slow"))]
    {
        let case = Case::new(name, configured, reported.clone());
        assert!(case.warned && case.drifts_at(reported));
    }
}

#[test]
fn an_id_stands_only_for_the_arn_that_the_service_reported() {
    let case = Case::new("key", "k-1", KEY_ARN);
    assert!(!case.changes_to(KEY_ARN));
    assert!(case.changes_to(OTHER_ACCOUNTS_KEY_ARN) && case.drifts_at(OTHER_ACCOUNTS_KEY_ARN));
    assert!(Case::new("key", KEY_ARN, "k-1").changes_to(OTHER_ACCOUNTS_KEY_ARN));
}

#[test]
fn an_edit_from_an_arn_to_its_id_is_sent_where_the_service_echoes_both() {
    assert!(Case::new("text", KEY_ARN, KEY_ARN).changes_to("k-1"));
}

#[test]
fn transforms_that_accept_many_values_never_excuse_an_edit() {
    assert!(Case::new("any_key", "alias/mine", KEY_ARN).changes_to("alias/yours"));
    assert!(Case::new("port", -1, -1).changes_to(8));
}

#[test]
fn a_transformed_name_is_not_a_pattern() {
    assert!(Case::new("host", "a.b", "a.b").drifts_at("a-b"));
}

#[test]
fn empty_objects_in_a_document_are_told_apart() {
    let case = Case::new("document", r#"{"Allow":{}}"#, json!({"Allow": {}}));
    assert!(case.changes_to(r#"{"Block":{}}"#) && case.drifts_at(json!({"Block": {}})));
    assert!(!case.changes_to(r#"{ "Allow": { } }"#));
}

#[test]
fn a_text_that_was_echoed_has_no_other_form() {
    for (echoed, other) in
        [("k-1", KEY_ARN), ("2026-01-01", "2026-01-01T00:00:00Z"), ("[1]", "[ 1 ]")]
    {
        assert!(Case::new("text", echoed, echoed).drifts_at(other), "{echoed}");
    }
    assert!(!Case::new("key", "k-1", "k-1").drifts_at(KEY_ARN), "nobody can change it");
}

#[test]
fn null_in_undeclared_json_is_a_value() {
    let (without, with) = (r#"{"State": {"A": 1}}"#, r#"{"State": {"A": 1, "Path": null}}"#);
    let read = |name, text: &str| match name {
        "text" => json!(text.replace(' ', "")),
        _ => text.parse().unwrap(),
    };
    for name in ["text", "document"] {
        for (old, new) in [(without, with), (with, without)] {
            let case = Case::new(name, old, read(name, old));
            assert!(!case.warned && !case.drifts_at(read(name, old)));
            assert!(case.changes_to(new) && case.drifts_at(read(name, new)), "{name}: {old}");
        }
    }
}

#[test]
fn an_arn_is_its_name_only_in_the_resources_own_account_and_region() {
    let engine = world::engine(&THING);
    let mut state = engine.import(&json!({"Key": "k-1"}));
    state.private.set(Key::Record, &json!({"account": "111111111111", "region": "us-east-1"}));
    let replaces = |arn: &str| {
        !engine.plan(&value(&json!({"key": arn})), Some(&state)).unwrap().replace.is_empty()
    };
    assert!(!replaces(KEY_ARN) && !replaces("arn:aws:iam::aws:policy/k-1"));
    assert!(replaces(OTHER_ACCOUNTS_KEY_ARN) && replaces(&KEY_ARN.replace("us-east", "eu-west")));
}

#[test]
fn the_first_read_of_a_resource_that_was_created_unread_teaches_its_spellings() {
    let (engine, config) = (world::engine(&THING), json!({"key": "alias/mine", "text": "t"}));
    let planned = engine.plan(&value(&config), None).unwrap().planned;
    let state = engine.settle_without_read(None, &planned).unwrap();
    let state = engine.refresh(&state, &json!({"Key": KEY_ARN})).unwrap();
    assert_eq!(world::json(&state.value), config);
}
