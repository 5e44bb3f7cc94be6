//! How each attempt at an update treats what the service reported.

use ccforge_runtime::engine::{Attempt, Engine, TagPolicy};
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::widget::{TEXT, WIDGET, optional, required};
use crate::world::value;

static LAMP: Resource = Resource {
    shape: &Shape {
        attributes: &[
            optional("colour", "Colour", TEXT),
            optional("label", "Label", Type::String(&[Check::MinSize(1)])),
            optional("log", "Log", Type::Object(&LOG)),
            optional("mode", "Mode", Type::String(&[Check::Enum(&["On", "Off"])])),
            optional("watts", "Watts", Type::Integer(&[])),
        ],
        ..Shape::BASE
    },
    ..Resource::BASE
};

static LOG: Shape = Shape {
    attributes: &[required("bucket", "Bucket", TEXT), optional("prefix", "Prefix", TEXT)],
    ..Shape::BASE
};

/// The patch that takes an imported resource to a configuration.
fn patch(resource: &'static Resource, live: &Json, config: &Json, attempt: Attempt) -> Json {
    let engine = Engine { resource, behaviours: &[], tags: &TagPolicy::default() };
    let state = engine.import(live);
    let planned = engine.plan(&value(config), Some(&state)).unwrap().planned;
    json!(engine.patch(&state.value, &planned, live, attempt).unwrap())
}

#[test]
fn settings_that_break_our_schema_go_only_after_a_refusal() {
    let live = json!({"Label": "", "Log": {"Prefix": "p"}, "Mode": "Dim", "Newer": 1, "Stray": 2, "Watts": "40"});
    let config = json!({"colour": "red"});
    let label = json!({"op": "remove", "path": "/Label"});
    let watts = json!({"op": "replace", "path": "/Watts", "value": 40});
    let colour = json!({"op": "add", "path": "/Colour", "value": "red"});
    assert_eq!(patch(&LAMP, &live, &config, Attempt::First), json!([label, watts, colour]));

    let [log, mode, stray] =
        ["/Log", "/Mode", "/Stray"].map(|path| json!({"op": "remove", "path": path}));
    let stripped = Attempt::Stripped { refusal: "#: extraneous key [Stray] is not permitted" };
    assert_eq!(
        patch(&LAMP, &live, &config, stripped),
        json!([label, log, mode, stray, watts, colour])
    );
}

#[test]
fn an_empty_object_that_is_added_is_sent() {
    let patch = patch(&WIDGET, &json!({}), &json!({"network": {}}), Attempt::First);
    assert_eq!(patch, json!([{"op": "add", "path": "/Network", "value": {}}]));
}

#[test]
fn a_list_with_a_system_tag_is_edited_in_place_and_then_whole() {
    let system = json!({"Key": "aws:owner", "Value": "system"});
    let live = json!({"Tags": [system, {"Key": "a", "Value": "1"}]});
    let config = json!({"tags": [{"key": "a", "value": "2"}]});
    assert_eq!(
        patch(&WIDGET, &live, &config, Attempt::First),
        json!([
            {"op": "test", "path": "/Tags/1/Key", "value": "a"},
            {"op": "test", "path": "/Tags/1/Value", "value": "1"},
            {"op": "replace", "path": "/Tags/1/Value", "value": "2"},
        ])
    );
    assert_eq!(
        patch(&WIDGET, &live, &config, Attempt::WholeLists),
        json!([{"op": "replace", "path": "/Tags", "value": [{"Key": "a", "Value": "2"}, system]}])
    );
}
