//! How each attempt at an update treats what the service reported.

use ccforge_runtime::engine::{Engine, Next, Refusals, Settings};
use ccforge_runtime::schema::*;
use serde_json::{Value as Json, json};

use crate::widget::{TEXT, WIDGET, optional, required};
use crate::world::{self, value};

static LAMP: Resource = Resource {
    name: "test_lamp",
    shape: &Shape {
        attributes: &[
            optional("colour", "Colour", TEXT),
            optional("label", "Label", Type::String(&[Check::MinSize(1)])),
            optional("log", "Log", Type::Object(&LOG)),
            optional("mode", "Mode", Type::String(&[Check::Enum(&["On", "Off"])])),
            optional("watts", "Watts", Type::Integer(&[Check::Maximum(25.0)])),
        ],
        ..Shape::BASE
    },
    ..Resource::BASE
};

static LOG: Shape = Shape {
    attributes: &[required("bucket", "Bucket", TEXT), optional("prefix", "Prefix", TEXT)],
    ..Shape::BASE
};

/// The patches that take a resource to a configuration, if the service refuses each, and what is
/// left to do then. The service has filled in `filled` at the create, and reports `live` now.
fn tries(engine: Engine, [filled, live, config]: [&Json; 3], refusal: &str) -> (Vec<Json>, Next) {
    let planned = engine.plan(&value(&json!({})), None).unwrap().planned;
    let state = engine.refresh(&engine.settle(None, &planned, filled).unwrap().0, live).unwrap();
    let planned = engine.plan(&value(config), Some(&state)).unwrap().planned;
    let (mut patches, mut refusals) = (Vec::new(), Refusals::default());
    loop {
        let update = engine.update(&state.value, &planned, live, &refusals).unwrap().unwrap();
        patches.push(update.patch.to_string().parse().unwrap());
        match engine.after_refusal(&state.value, &planned, live, &refusals, refusal).unwrap() {
            Next::Retry(next) => refusals = next,
            end => return (patches, end),
        }
    }
}

/// The same patches, where all that the service reports is its own.
fn patches(resource: &'static Resource, live: &Json, config: &Json, refusal: &str) -> Vec<Json> {
    tries(world::engine(resource), [live, live, config], refusal).0
}

fn removed(patch: Json) -> String {
    let all = patch.as_array().unwrap().iter().filter(|each| each["op"] == "remove");
    all.map(|each| each["path"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn removals(resource: &'static Resource, live: &Json, config: &Json, refusal: &str) -> Vec<String> {
    patches(resource, live, config, refusal).into_iter().map(removed).collect()
}

#[test]
fn a_value_that_someone_has_changed_goes_only_if_the_user_allows_it() {
    let (filled, config) = (json!({"Log": {"Bucket": "b"}, "Watts": 9}), json!({"colour": "red"}));
    let live = json!({"Log": {"Bucket": "b", "Prefix": "p"}, "Watts": 10});
    for (refusal, name) in [("Bad Watts", "test_lamp.watts"), ("Bad Log", "test_lamp.log")] {
        let (patches, end) = tries(world::engine(&LAMP), [&filled, &live, &config], refusal);
        assert_eq!(patches.into_iter().map(removed).collect::<Vec<_>>(), [""]);
        let line = format!("provider \"test\" {{\n    allow_dropping = [{name:?}]");
        assert!(matches!(&end, Next::Ask(advice) if advice.contains(&line)), "{end:?}");

        let settings = Settings { allow_dropping: vec![name.to_owned()], ..Settings::default() };
        let (mut patches, _) =
            tries(Engine::new(&LAMP, &settings), [&filled, &live, &config], refusal);
        assert_eq!(removed(patches.remove(1)), refusal.replace("Bad ", "/"));
    }
}

#[test]
fn settings_that_break_our_schema_go_only_after_a_refusal() {
    let live = json!({"Label": "", "Log": {"Prefix": "p"}, "Mode": "Dim", "Newer": 1, "Stray": 2, "Watts": 40});
    let refusal = "#: extraneous key [Stray] is not permitted";
    assert_eq!(
        removals(&LAMP, &live, &json!({"colour": "red"}), refusal),
        ["/Label", "/Label /Stray", "/Label /Log /Mode /Stray /Watts"]
    );
}

#[test]
fn a_refusal_takes_out_only_the_unconfigured_values_that_it_names() {
    let live =
        json!({"Label": "l", "Log": {"Bucket": "b", "Prefix": "p"}, "Mode": "On", "Watts": 9});
    let config = json!({"colour": "red", "label": "l"});
    for (refusal, removed) in [
        ("Value at 'request.log.prefix' failed to satisfy constraint", Some("/Log/Prefix")),
        ("The parameter watts is not supported for red lamps.", Some("/Watts")),
        ("You can't specify 'mode' here", Some("/Mode")),
        ("The parameter mode is not supported", Some("/Mode")),
        ("A colour excludes Mode", Some("/Mode")),
        ("Value '{}' at 'watts' does not match [a-z]{1,5}", Some("/Watts")),
        ("The lamp is in a mode that takes no colour", None),
        ("Invalid Label", None),
        ("Bucket does not exist", None),
        (r#"Cannot apply {"Watts": 9, "Log": {"Prefix": "p"}}"#, None),
        ("Too bright (Service: Watts, Status Code: 400)", None),
    ] {
        let expected: Vec<_> = [""].into_iter().chain(removed).collect();
        assert_eq!(removals(&LAMP, &live, &config, refusal), expected, "{refusal}");
    }
}

#[test]
fn a_named_empty_value_goes_before_a_named_setting() {
    let live = json!({"Description": "d", "Layers": [], "Network": {}});
    let refusal = "The Description field is required for a network configuration.";
    assert_eq!(
        removals(&WIDGET, &live, &json!({"size": 1}), refusal),
        ["", "/Network", "/Description /Network"]
    );
}

#[test]
fn an_empty_object_that_is_added_is_sent() {
    let patches = patches(&WIDGET, &json!({}), &json!({"network": {}}), "Invalid network");
    assert_eq!(patches, [json!([{"op": "add", "path": "/Network", "value": {}}])]);
}

#[test]
fn a_list_with_a_system_tag_is_edited_in_place_and_then_whole() {
    let system = json!({"Key": "aws:owner", "Value": "system"});
    let live = json!({"Tags": [system, {"Key": "a", "Value": "1"}]});
    let config = json!({"tags": [{"key": "a", "value": "2"}]});
    let patches = patches(&WIDGET, &live, &config, "Invalid tags");
    assert_eq!(
        patches[0],
        json!([
            {"op": "test", "path": "/Tags/1/Key", "value": "a"},
            {"op": "test", "path": "/Tags/1/Value", "value": "1"},
            {"op": "replace", "path": "/Tags/1/Value", "value": "2"},
        ])
    );
    assert_eq!(
        patches[1],
        json!([{"op": "replace", "path": "/Tags", "value": [{"Key": "a", "Value": "2"}, system]}])
    );
}

#[test]
fn a_write_only_value_that_goes_back_to_its_default_is_sent_as_that() {
    static KEY: Resource = Resource {
        shape: &Shape {
            attributes: &[Attribute {
                default: Some(DefaultValue::Shown(Literal::Integer(365))),
                write_only: true,
                ..optional("days", "Days", Type::Integer(&[]))
            }],
            ..Shape::BASE
        },
        ..Resource::BASE
    };
    let (engine, live) = (world::engine(&KEY), json!({}));
    let planned = engine.plan(&value(&json!({"days": 94})), None).unwrap().planned;
    let state = engine.settle(None, &planned, &live).unwrap().0;
    let planned = engine.plan(&value(&json!({})), Some(&state)).unwrap().planned;
    let update = engine.update(&state.value, &planned, &live, &Refusals::default()).unwrap();
    assert_eq!(update.unwrap().patch.to_string(), r#"[{"op":"add","path":"/Days","value":365}]"#);
}

#[test]
fn a_block_that_no_update_can_carry_is_left_out_only_if_the_user_allows_it() {
    static SOURCE: Shape = Shape {
        attributes: &[
            Attribute { replace: Replace::Always, ..required("start", "Start", TEXT) },
            optional("size", "Size", TEXT),
        ],
        ..Shape::BASE
    };
    static PIPE: Resource = Resource {
        name: "test_pipe",
        shape: &Shape {
            attributes: &[
                optional("note", "Note", TEXT),
                Attribute {
                    write_only: true,
                    ..optional("source", "Source", Type::Object(&SOURCE))
                },
            ],
            ..Shape::BASE
        },
        ..Resource::BASE
    };
    let config = |note| value(&json!({"note": note, "source": {"start": "now", "size": "5"}}));
    let (engine, live) = (world::engine(&PIPE), json!({"Note": "a"}));
    let planned = engine.plan(&config("a"), None).unwrap().planned;
    let state = engine.settle(None, &planned, &live).unwrap().0;
    let error = engine.plan(&config("b"), Some(&state)).unwrap_err();
    assert!(error.detail.contains(r#"allow_dropping = ["test_pipe.source"]"#), "{error:?}");

    let allow_dropping = vec!["test_pipe.source".to_owned()];
    let settings = Settings { allow_dropping, ..Settings::default() };
    let engine = Engine::new(&PIPE, &settings);
    let planned = engine.plan(&config("b"), Some(&state)).unwrap().planned;
    let update = engine.update(&state.value, &planned, &live, &Refusals::default()).unwrap();
    assert_eq!(
        update.unwrap().patch.to_string(),
        r#"[{"op":"replace","path":"/Note","value":"b"}]"#
    );
}
