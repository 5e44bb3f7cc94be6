//! Rules beyond the schema, values that are newer than it, and what errors must not repeat.

use std::fs;

use ccforge_acceptance::{Action, Operation, Workspace, terraform};
use serde_json::json;

use super::{CRATE, a_crate, provider};

#[test]
fn a_rule_beyond_the_schema_warns_and_refuses_nothing() {
    let tf = Workspace::new(provider());
    let sound = "size = 100\nlid = \"l\"\nmarks = [\"FRAGILE\"]\nfinish = \"gloss\"";
    tf.write(a_crate(sound)).validate().assert_success().assert_no_warnings();

    for (body, text) in [
        ("size = 101", "size is 101, but must be at most 100"),
        (r#"marks = ["heavy", "Odd"]"#, r#"marks[1] is "Odd", but must be one of "Fragile""#),
        ("finish = \"gloss\"\ncolour = \"red\"", "sets finish, so it must not set colour"),
        (r#"lid = "l""#, "sets lid, so it must set size too"),
    ] {
        let run = tf.write(a_crate(body)).validate().assert_success();
        assert_eq!(run.warning(text).code(), Some("beyond-schema"));
        assert_eq!(run.warnings.len(), 1, "{run}");
    }
}

#[test]
fn text_that_must_be_json_is_held_to_that() {
    let tf = Workspace::new(provider());
    let named =
        |name: &str, text: &str| a_crate(&format!("manifest = {text}")).replace("\"it\"", name);
    let cases = [
        ("good", "jsonencode([1])"),
        ("empty", "\"\""),
        ("bad", "\"a: 1\""),
        ("marked", "\"\\ufeff{}\""),
    ];
    let run = tf.write(cases.map(|(name, text)| named(name, text)).concat()).validate();
    run.error("manifest is not JSON");
    run.error("byte-order mark");
    assert_eq!(run.errors.len(), 2, "{run}");
}

#[test]
fn a_value_that_is_newer_than_the_schema_can_be_sent() {
    let mut tf = Workspace::new(provider());
    tf.write(a_crate("colour = \"blue\"\nserial = sensitive(\"hush-hush\")"));
    tf.set_env("CCFORGE_ALLOW_NEW_VALUES", "awscc_test_vault_safe");
    let run = tf.validate();
    let remedy = "CCFORGE_ALLOW_NEW_VALUES=awscc_test_vault_crate";
    run.error(r#"colour is "blue""#).assert_mentions(&[remedy]);
    let pattern = run.error("must match the pattern");
    assert!(pattern.detail.contains(remedy) && !pattern.detail.contains("hush"), "{pattern}");

    tf.set_env("CCFORGE_ALLOW_NEW_VALUES", "awscc_test_vault_safe, awscc_test_vault_crate");
    // The simulator is as old as the schema, so it refuses what it is sent.
    tf.try_apply().warning("It is sent as it is");
    let sent = tf.cloud.calls_of(Operation::Create)[0].desired_state();
    assert_eq!(sent, json!({ "Name": "a", "Colour": "blue", "Serial": "hush-hush" }));
}

#[test]
fn a_deprecated_type_says_so_and_others_can_be_left_out() {
    let mut tf = Workspace::new(provider());
    tf.set_env("CCFORGE_ONLY_TYPES", "awscc_test_vault_relic,awscc_test_vault_lock");
    let run = tf.write(r#"resource "awscc_test_vault_relic" "it" { name = "a" }"#).validate();
    run.assert_success().warning("is deprecated. Use awscc_test_vault_crate.");

    let schemas = tf.run(&["providers", "schema", "-json"]).json();
    let resources = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap();
    let resources = resources["resource_schemas"].as_object().unwrap();
    let flags = resources.values().map(|schema| schema["block"]["deprecated"] == true);
    assert_eq!(flags.collect::<Vec<_>>(), [false, true]);
}

#[test]
fn generated_configuration_leaves_out_what_is_usual_or_empty() {
    let tf = Workspace::new(provider());
    let model = json!({ "Name": "a", "Size": 0, "Finish": "matte", "Note": "", "Marks": [] });
    tf.cloud.insert(CRATE, model);
    tf.write("import {\nto = awscc_test_vault_crate.it\nid = \"a\"\n}");
    tf.run(&["plan", "-json", "-generate-config-out=generated.tf"]).assert_success();
    let generated = fs::read_to_string(tf.path().join("generated.tf")).unwrap();
    // Only a Terraform with queries asks the provider what to write.
    let is_ours = terraform().version >= (1, 15) && terraform().supports_query();
    for needless in ["\"matte\"", "\"\"", "[]"] {
        assert_eq!(generated.contains(&format!("= {needless}")), !is_ours, "{generated}");
    }
    assert!(generated.contains("= 0"), "{generated}");
    assert_eq!(tf.plan().real_actions()["awscc_test_vault_crate.it"], Action::Import);
}
