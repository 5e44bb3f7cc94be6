//! Two spellings of one value are no change. Anything else is one.

use ccforge_acceptance::{Action, Operation, Workspace};
use serde_json::{Value, json};

use super::{IT, WIDGET, named_widget, widget, workspace};

/// A name, the configuration, the property, an equivalent value of it, and a different one.
type Case = (&'static str, &'static str, &'static str, Value, Value);

fn collection_cases() -> Vec<Case> {
    let pair = |key: &str, value: &str| json!({ "Key": key, "Value": value });
    let route =
        |name: &str, methods: Value| json!({ "Name": name, "Weight": 1, "Methods": methods });
    vec![
        (
            "unordered",
            r#"groups = ["a", "b", "b"]"#,
            "Groups",
            json!(["b", "a", "b"]),
            json!(["b", "a", "a"]),
        ),
        ("ordered", r#"steps = ["a", "b"]"#, "Steps", json!(["a", "b"]), json!(["b", "a"])),
        (
            "filled_members",
            r#"members = [{ name = "a", weight = 3 }, { name = "b" }]"#,
            "Members",
            json!([{ "Name": "b", "Weight": 1 }, { "Name": "a", "Weight": 3 }]),
            json!([{ "Name": "b", "Weight": 3 }, { "Name": "a", "Weight": 1 }]),
        ),
        (
            "sets_in_sets",
            r#"routes = [{ name = "a", methods = ["GET", "PUT"] }, { name = "b" }]"#,
            "Routes",
            json!([route("b", json!(["GET"])), route("a", json!(["PUT", "GET"]))]),
            json!([route("b", json!(["GET"])), route("a", json!(["GET"]))]),
        ),
        (
            "attribute_list",
            r#"settings = [{ key = "idle", value = "60" }]"#,
            "Settings",
            json!([pair("logs", "off"), pair("idle", "60")]),
            json!([pair("logs", "off"), pair("idle", "30")]),
        ),
        (
            "system_tags",
            r#"tags = [{ key = "a", value = "1" }]"#,
            "Tags",
            json!([pair("aws:owner", "x"), pair("a", "1")]),
            json!([pair("aws:owner", "x"), pair("a", "1"), pair("b", "2")]),
        ),
        ("empty_list", "steps = []", "Steps", Value::Null, json!(["a"])),
        ("empty_map", "labels = {}", "Labels", Value::Null, json!({ "a": "1" })),
    ]
}

fn text_cases() -> Vec<Case> {
    let policy = |actions: Value| json!({ "Statement": { "Effect": "Allow", "Action": actions, "Resource": "*" } });
    vec![
        ("empty_string", r#"note = """#, "Note", Value::Null, json!("a")),
        (
            "json",
            r#"document = "{ \"b\": 1.0, \"a\": [1, 2] }""#,
            "Document",
            json!({ "a": [1, 2], "b": 1 }),
            json!({ "a": [2, 1], "b": 1 }),
        ),
        (
            "policy",
            r#"policy = jsonencode({ Statement = [{ Effect = "Allow", Action = ["s3:Get", "s3:Put"], Resource = ["*"] }] })"#,
            "Policy",
            policy(json!(["s3:Put", "s3:Get"])),
            policy(json!("s3:Get")),
        ),
        (
            "timestamp",
            r#"starts_at = "2026-03-01T12:00:00+02:00""#,
            "StartsAt",
            json!("2026-03-01T10:00:00.000Z"),
            json!("2026-03-01T12:00:00Z"),
        ),
        ("transform", r#"alias = "Main""#, "Alias", json!("main"), json!("other")),
        ("transform_or", r#"engine = "steam""#, "Engine", json!("steam-v1"), json!("steam-v2")),
        (
            "transform_regex",
            r#"vault = "main""#,
            "Vault",
            json!("arn:aws:vault:us-east-1:123456789012:vault/1f"),
            json!("other"),
        ),
    ]
}

fn set(tf: &Workspace, name: &str, property: &str, value: &Value) {
    let state = tf.attributes(&format!("awscc_test_plan_widget.{name}"));
    tf.cloud.change(WIDGET, state["id"].as_str().unwrap(), |model| match value {
        Value::Null => drop(model.as_object_mut().unwrap().remove(property)),
        value => model[property] = value.clone(),
    });
}

/// The respelling comes after the apply, so nothing that the provider remembers can excuse it.
#[test]
fn a_respelled_value_is_no_drift_and_a_different_one_is() {
    let cases = [collection_cases(), text_cases()].concat();
    let tf = workspace();
    tf.write(
        cases.iter().map(|(name, arguments, ..)| named_widget(name, arguments)).collect::<String>(),
    )
    .apply();

    cases
        .iter()
        .for_each(|(name, _, property, equivalent, _)| set(&tf, name, property, equivalent));
    tf.assert_empty_plan();

    cases.iter().for_each(|(name, _, property, _, different)| set(&tf, name, property, different));
    let addresses: Vec<_> =
        cases.iter().map(|(name, ..)| format!("awscc_test_plan_widget.{name}")).collect();
    let updates: Vec<_> =
        addresses.iter().map(|address| (address.as_str(), Action::Update)).collect();
    tf.plan().assert_actions(&updates).apply();
    assert_eq!(tf.cloud.calls_of(Operation::Update).len(), cases.len());
    tf.assert_empty_plan();
}

#[test]
fn each_excused_difference_is_logged_with_its_reason_and_without_its_value() {
    let mut tf = workspace();
    tf.cloud.on_read(WIDGET, |model| {
        (model["Script"], model["Groups"]) = (json!("[ \"hush\" ]"), json!(["hush", "a"]));
    });
    tf.write(widget(r#"script = jsonencode(["hush"]); groups = ["a", "hush"]"#)).apply();
    let log = tf.set_env("TF_LOG_PROVIDER", "DEBUG").try_plan().assert_success().stderr;
    for (path, reason) in [("script", "the service reported it so"), ("groups", "the order means")]
    {
        let line = format!("{path} differs between state and the read, and is excused: {reason}");
        assert!(log.contains(&line), "{log}");
    }
    assert!(!log.contains("hush"), "{log}");
}

#[test]
fn respelling_the_configuration_sends_nothing() {
    let tf = workspace();
    tf.write(widget(
        r#"groups = ["a", "b"]; document = "{\"a\":1}"; starts_at = "2026-03-01T10:00:00Z""#,
    ))
    .apply();
    tf.converge(widget(r#"groups = ["b", "a"]; document = "{ \"a\": 1 }"; starts_at = "2026-03-01T12:00:00+02:00""#));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}

#[test]
fn a_transform_s_regular_expression_never_excuses_an_edit() {
    let vault = |name: &str| format!("arn:aws:vault:us-east-1:123456789012:vault/{name}");
    let tf = workspace();
    tf.write(widget(&format!("vault = {:?}", vault("a")))).apply();
    tf.update(IT, widget(&format!("vault = {:?}", vault("b"))));
    assert_eq!(tf.cloud.model(WIDGET)["Vault"], vault("b"));
}

#[test]
fn an_empty_object_that_the_user_wrote_is_sent() {
    let tf = workspace();
    tf.converge(widget("action = { allow = {} }; steps = []"));
    let sent = tf.cloud.calls_of(Operation::Create)[0].desired_state();
    assert_eq!(json!([sent["Action"], sent["Steps"]]), json!([{ "Allow": {} }, []]));

    tf.update(IT, widget("action = { block = {} }; steps = []"));
    assert_eq!(tf.cloud.model(WIDGET)["Action"], json!({ "Block": {} }));
    tf.drift(WIDGET, |model| model["Action"] = json!({ "Allow": {} }));
    tf.assert_plan(IT, Action::Update).apply();
    assert_eq!(tf.cloud.model(WIDGET)["Action"], json!({ "Block": {} }));
}

#[test]
fn a_fraction_keeps_every_digit_that_a_float_has() {
    let tf = workspace();
    tf.converge(widget("ratios = [10.100000000000001, 3.8000000000000003, 1 / 3, 1e-7]"));
    let sent = json!([10.100000000000001, 3.8000000000000003, 1.0 / 3.0, 1e-7]);
    assert_eq!(tf.cloud.model(WIDGET)["Ratios"], sent);
}
