//! `default_tags` and `ignore_tags`, for each way in which a type can keep its tags.

use ccforge_acceptance::{Action, Provider, Workspace};
use serde_json::{Value, json};

/// The last part of a type's name, where its model has tags, and arguments that give it one tag.
const FORMS: [(&str, &str, &str); 6] = [
    (
        "Each",
        "/Specifications/0/Tags",
        r#"specifications = [{ kind = "a", tags = [{ key = "own", value = "1" }] }]"#,
    ),
    ("Json", "/Tags", r#"tags = jsonencode({ own = "1" })"#),
    ("Map", "/Tags", r#"tags = { own = "1" }"#),
    ("Nested", "/Settings/Tags", r#"settings = { tags = [{ key = "own", value = "1" }] }"#),
    ("Pairs", "/Tags", r#"tags = [{ key = "own", value = "1" }]"#),
    ("Renamed", "/Labels", r#"labels = [{ tag_key = "own", tag_value = "1" }]"#),
];

/// Two resources of each type: `tagged` with a tag of its own, and `bare` without.
fn configuration(note: &str) -> String {
    let pair = |(form, _, own): &(&str, &str, &str)| {
        // Tags that live in the elements of a list need an element.
        let bare = if *form == "Each" { r#"specifications = [{ kind = "a" }]"# } else { "" };
        [("tagged", *own), ("bare", bare)].map(|(name, body)| {
            let kind = format!("awscc_test_tagged_{}", form.to_lowercase());
            format!("resource {kind:?} {name:?} {{\nname = {name:?}\nnote = {note:?}\n{body}\n}}\n")
        })
    };
    FORMS.iter().flat_map(pair).collect()
}

fn as_map(tags: Option<&Value>) -> Value {
    let member = |pair: &Value, name| pair.get(name).or(pair.get(format!("Tag{name}"))).cloned();
    match tags {
        Some(Value::Array(pairs)) => {
            let key = |pair| member(pair, "Key").unwrap().as_str().unwrap().to_owned();
            Value::Object(
                pairs.iter().map(|pair| (key(pair), member(pair, "Value").unwrap())).collect(),
            )
        }
        other => other.cloned().unwrap_or(json!({})),
    }
}

#[track_caller]
fn assert_tags(tf: &Workspace, name: &str, expected: Value) {
    for (form, pointer, _) in FORMS {
        let model = &tf.cloud.models(&format!("Test::Tagged::{form}"))[name];
        assert_eq!(as_map(model.pointer(pointer)), expected, "{form} {name}");
    }
}

#[test]
fn default_tags_are_added_changed_and_removed() {
    let tf = Workspace::new(Provider::fixtures());
    tf.write_provider(r#"default_tags = { tags = { env = "dev", own = "default" } }"#);
    tf.converge(configuration("a"));
    assert_tags(&tf, "tagged", json!({ "env": "dev", "own": "1" }));
    assert_tags(&tf, "bare", json!({ "env": "dev", "own": "default" }));
    let state = tf.attributes("awscc_test_tagged_map.tagged");
    assert_eq!(state["tags"], json!({ "own": "1" }));
    assert_eq!(state["tags_all"], json!({ "env": "dev", "own": "1" }));

    let plan = tf.write_provider(r#"default_tags = { tags = { env = "prod" } }"#).plan();
    assert_eq!(plan.actions().into_values().collect::<Vec<_>>(), [Action::Update; 12]);
    plan.apply();
    tf.assert_empty_plan();
    assert_tags(&tf, "tagged", json!({ "env": "prod", "own": "1" }));
    assert_tags(&tf, "bare", json!({ "env": "prod" }));

    tf.write_provider("").converge(configuration("a"));
    assert_tags(&tf, "tagged", json!({ "own": "1" }));
    assert_tags(&tf, "bare", json!({}));
}

#[test]
fn ignored_tags_are_neither_planned_nor_lost() {
    let tf = Workspace::new(Provider::fixtures());
    tf.write_provider(r#"ignore_tags = { keys = ["owner"], key_prefixes = ["scan:"] }"#);
    tf.write(configuration("a")).apply();
    let add = |key: &str| {
        for (form, pointer, _) in FORMS {
            tf.cloud.change(&format!("Test::Tagged::{form}"), "tagged", |model| {
                match model.pointer_mut(pointer).unwrap() {
                    Value::Array(pairs) if form == "Renamed" => {
                        pairs.push(json!({ "TagKey": key, "TagValue": "x" }));
                    }
                    Value::Array(pairs) => pairs.push(json!({ "Key": key, "Value": "x" })),
                    map => map[key] = json!("x"),
                }
            });
        }
    };
    add("owner");
    add("scan:date");
    tf.assert_empty_plan();

    add("stray");
    tf.converge(configuration("b"));
    assert_tags(&tf, "tagged", json!({ "own": "1", "owner": "x", "scan:date": "x" }));
}

#[test]
fn default_tags_may_come_from_the_same_apply() {
    let tf = Workspace::new(Provider::fixtures());
    tf.write_provider("default_tags = { tags = { env = terraform_data.env.output } }");
    tf.converge(configuration("a") + r#"resource "terraform_data" "env" { input = "dev" }"#);
    assert_tags(&tf, "tagged", json!({ "env": "dev", "own": "1" }));
}
