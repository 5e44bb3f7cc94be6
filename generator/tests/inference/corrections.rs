//! Overrides of a schema's constraints, rules beyond it, and what inference corrects by itself.

use ccforge::model::behaviour::Kind;
use ccforge::model::{Check, Order, Replace, Resource, Type};
use serde_json::{Value, json};

use crate::{OVERRIDES, errors, infer, infer_from, overrides, place, reference, sources, string};

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn set(items: Value) -> Value {
    json!({ "type": "array", "items": items, "uniqueItems": true, "insertionOrder": false })
}

fn pair() -> Value {
    json!({ "type": "object", "properties": { "Key": string(), "Value": string() } })
}

fn ty(resource: &Resource, path: &str) -> Type {
    place(resource, path).attribute.ty.clone()
}

#[test]
fn an_override_states_widens_or_drops_a_constraint_and_corrects_a_type() {
    let choice = json!({ "properties": { "A": string(), "B": string() }, "oneOf": [{ "required": ["A"] }, { "required": ["B"] }] });
    let keys = json!({ "properties": {
        "Kind": { "type": "string", "enum": ["a"] },
        "Mode": { "type": "string", "enum": ["a"], "maxLength": 3 },
        "Size": { "type": "integer", "minimum": 1, "exclusiveMaximum": 5 },
        "Name": { "type": "string", "minLength": 1, "maxLength": 5 },
        "Ratio": { "type": "integer", "maximum": 1 },
        "Kept": choice,
        "Freed": choice,
    } });
    let entries = [
        ("Kind", "enum = [\"a\", \"b\"]"),
        ("Mode", "enum = []"),
        ("Size", "maximum = 9"),
        ("Name", "no_bounds = true\nmaximum = 7"),
        ("Ratio", "value_type = \"number\""),
        ("Freed", "no_rules = true"),
    ];
    let resource = infer_from(sources(keys).with(OVERRIDES, overrides(&entries)));
    let expected = [
        ("kind", Type::String(vec![Check::Enum(vec!["a".into(), "b".into()])])),
        ("mode", Type::String(vec![Check::MaxSize(3)])),
        ("size", Type::Integer(vec![Check::Minimum(1.0), Check::Maximum(9.0)])),
        ("name", Type::String(vec![Check::MaxSize(7)])),
        ("ratio", Type::Number(vec![Check::Maximum(1.0)])),
    ];
    expected.into_iter().for_each(|(path, expected)| assert_eq!(ty(&resource, path), expected));
    let rules = |path| resource.shape(ty(&resource, path).nested_shape().unwrap()).rules.len();
    assert_eq!([rules("kept"), rules("freed")], [1, 0]);
}

#[test]
fn a_later_rule_takes_the_place_of_an_earlier_one_or_takes_it_away() {
    let thing = sources(
        json!({ "properties": { "A": string(), "B": string(), "Size": { "type": "integer" } } }),
    );
    let rule = |pointer: &str, keys: &str| {
        format!("[[rule]]\ntype = \"AWS::Test::Thing\"\npointer = {pointer}\n{keys}\n")
    };
    let baseline = [
        "baseline = true\nreason = \"it says so\"\n".to_owned(),
        rule("[\"/properties/A\", \"/properties/B\"]", "enum = [\"x\"]\nany_case = true"),
        rule("\"/properties/Size\"", "minimum = 1\nmaximum = 5"),
        rule("\"/properties\"", "exactly_one = [\"A\", \"B\"]\nexcludes = { A = [\"Size\"] }"),
    ];
    let own = [
        "reason = \"we tried it\"\n".to_owned(),
        rule("\"/properties/B\"", "enum = []"),
        rule("\"/properties/Size\"", "maximum = 9"),
        rule("\"/properties\"", "exactly_one = []"),
    ];
    let both = thing.clone().with("schemas/overrides/base.toml", baseline.concat());
    let facts = infer_from(both.with(OVERRIDES, own.concat())).facts;
    let advice = facts.iter().filter_map(|fact| match &fact.kind {
        Kind::Advice(advice) => Some(format!("{}: {advice}", fact.path.concat())),
        _ => None,
    });
    assert_eq!(
        advice.collect::<Vec<_>>(),
        [
            ": a only without size",
            "A: one of x, in any letter case",
            "Size: at least 1",
            "Size: at most 9"
        ]
    );

    let misfit = format!("reason = \"r\"\n{}", rule("\"/properties\"", "required = [\"Arn\"]"));
    assert!(errors(thing.with(OVERRIDES, misfit)).contains("no member Arn that can be set"));
}

#[test]
fn a_command_line_keeps_its_order_and_so_does_a_set_of_which_an_override_says_so() {
    let keys = json!({ "properties": {
        "Command": set(string()), "AllowedColumns": set(string()), "Layers": set(string()),
    } });
    let ordered =
        overrides(&[("Layers", "order = \"ordered\"")]).replace("[[property", "[[behaviour");
    let resource = infer_from(sources(keys).with(OVERRIDES, ordered));
    for path in ["command", "layers"] {
        assert!(matches!(ty(&resource, path), Type::List(_, Order::Ordered, _)), "{path}");
    }
    assert!(matches!(ty(&resource, "allowed_columns"), Type::Set(..)));
}

#[test]
fn a_default_that_is_a_template_is_dropped() {
    let text = |default: &str| json!({ "type": "string", "default": default });
    let resource = infer(json!({ "properties": {
        "Policy": text("arn:aws:iam::<account-id>:root"), "Page": text("<html></html>"), "Test": text("a<b>c"),
    } }));
    let has_default = |path| place(&resource, path).attribute.default.is_some();
    assert_eq!(["policy", "page", "test"].map(has_default), [false, true, true]);
}

#[test]
fn what_usually_carries_credentials_is_sensitive() {
    let map = json!({ "type": "object", "patternProperties": { ".*": string() } });
    let resource = infer(json!({
        "definitions": {
            "Pair": pair(),
            "Login": { "properties": { "Password": string(), "Next": reference("Login") } },
            "Tree": { "properties": { "Next": reference("Tree") } },
        },
        "properties": {
            "ProviderDetails": map, "Labels": map, "Credentials": string(), "AccessKey": string(),
            "HeaderParameters": list(reference("Pair")), "Settings": list(reference("Pair")),
            "Login": reference("Login"), "Tree": reference("Tree"),
        },
    }));
    let sensitive = resource.places().into_iter().filter(|place| place.attribute.sensitive);
    assert_eq!(
        sensitive.map(|place| place.path).collect::<Vec<_>>(),
        [
            "access_key",
            "header_parameters.value",
            "login.next",
            "login.password",
            "provider_details"
        ]
    );
}

#[test]
fn tags_that_choose_resources_are_no_tags() {
    let map = json!({ "type": "object", "patternProperties": { ".*": string() } });
    let holding = |name: &str| json!({ "type": "object", "properties": { name: map } });
    let resource = infer(json!({ "properties": {
        "Tags": list(pair()), "TagFilters": list(pair()), "Stages": list(pair()),
        "Target": holding("Tags"), "Template": holding("Tags"), "Options": holding("ResourceTags"),
    } }));
    let tags = resource.facts.iter().filter(|fact| matches!(fact.kind, Kind::HoldsTags(_)));
    assert_eq!(tags.map(|fact| fact.path.join("/")).collect::<Vec<_>>(), ["Tags", "Template/Tags"]);
}

#[test]
fn only_a_member_of_what_reads_report_blocks_updates() {
    let inner =
        json!({ "type": "object", "properties": { "Seed": string() }, "required": ["Seed"] });
    let resource = infer(json!({
        "properties": { "Shown": inner, "Hidden": inner },
        "createOnlyProperties": ["/properties/Shown/Seed", "/properties/Hidden/Seed"],
        "writeOnlyProperties": ["/properties/Shown/Seed", "/properties/Hidden"],
    }));
    assert_eq!(resource.blocked_by(), ["shown.seed"]);
}

#[test]
fn a_baseline_s_doubt_does_not_loosen_what_the_schema_makes_create_only() {
    let thing = sources(json!({
        "properties": { "Fixed": string(), "Free": string() },
        "createOnlyProperties": ["/properties/Fixed"],
    }));
    let doubts = overrides(&["Fixed", "Free"].map(|name| (name, "replace = \"sometimes\"")));
    let resource = infer_from(thing.with(OVERRIDES, format!("baseline = true\n{doubts}")));
    let replace = |path| place(&resource, path).replace;
    assert_eq!([replace("fixed"), replace("free")], [Replace::Always, Replace::Sometimes]);
}
