//! Which files count, and the forms that they take.

use ccforge_source::Tool;

use crate::{assert_finds_the_bad, check, folder, members};

#[test]
fn override_files_replace_arguments_locals_and_defaults() {
    let main = r#"
    variable "rule" { default = { replaced = 1 } }
    locals { rule = { replaced = 1 } }
    resource "awscc_box" "it" {
      rule  = { replaced = 1 }
      rules = [local.rule, var.rule, { bad_kept = 1 }]
    }"#;
    let first = r#"
    locals { rule = { bad_local = 1 } }
    resource "awscc_box" "it" { rule = { replaced_too = 1 } }
    "#;
    let last = r#"{"variable": {"rule": {"default": {"bad_default": "${"}}},
      "resource": {"awscc_box": {"it": {"rule": {"bad_last": 1}}}}}"#;
    assert_finds_the_bad(&[
        ("main.tf", main),
        ("a_override.tf", first),
        ("override.tf.json", last),
    ]);
}

#[test]
fn the_json_syntax_is_read_with_its_repeated_keys() {
    let json = r#"{
      "locals": { "json": { "bad_local": 1 } },
      "variable": { "it": { "type": "object({ id = string })", "default": { "id": "a", "other": 1 } } },
      "resource": [{ "awscc_box": { "a": {
        "//": "a comment",
        "lifecycle": { "prevent_destroy": true },
        "rule": "${local.json}",
        "rules": [{ "prefix": "a\/b", "${var.key}": 1, "//": "a comment",
          "bad_json": 1 }, "${var.it}"],
        "named": "${{ a = { bad_embedded = 1 } }}"
      } } }],
      "resource": { "awscc_box": { "b": { "rule": { "bad_repeated": 1 } } } }
    }"#;
    assert_finds_the_bad(&[("main.tf.json", json)]);
}

#[test]
fn an_escape_in_a_json_key_is_its_character() {
    let json = "{\"resource\": {\"awscc_box\": {\"it\": {\"\\u0072ule\": {\"\\u0069d\": 1,\n\"f\\u0069lter\": 1}}}}}";
    let report = check(&[("main.tf.json", json)], Tool::Terraform);
    assert_eq!(members(&report), ["filter"]);
    assert_eq!(report.slips.first().unwrap().line.number, 2);
}

#[test]
fn of_a_repeated_key_the_last_counts() {
    let main = "\u{feff}resource \"awscc_box\" \"it\" {\r
      labels = { \"é\" = 1, \"é\" = 2, (var.a) = 1, (var.a) = 2 }\r
      rule = {\r
        expiry = { replaced = 1 }\r
        expiry = { replaced_too = 1 }\r
        expiry = { bad_last = 1 }\r
        bad_after = 1\r
      }\r
    }";
    assert_finds_the_bad(&[("main.tf", main)]);
}

#[test]
fn each_tool_reads_its_own_files() {
    let block = |word: &str, name: &str| {
        format!("{word} \"awscc_box\" \"{name}\" {{ rule = {{ {name} = 1 }} }}")
    };
    let query =
        "list \"awscc_box\" \"it\" {\n provider = awscc\n config { rule = { query = 1 } }\n}";
    let files = [
        ("a.tf", &*block("resource", "shadowed")),
        ("a.tofu", &block("resource", "tofu")),
        ("b.tf", &block("data", "both")),
        ("b.tofu.json", "{}"),
        ("c.tfquery.hcl", query),
        (".hidden.tf", &block("resource", "hidden")),
        ("b.tf.bak", &block("resource", "backup")),
        ("uncalled/main.tf", &block("resource", "uncalled")),
    ];
    assert_eq!(members(&check(&files, Tool::Terraform)), ["shadowed", "both"]);
    assert_eq!(members(&check(&files, Tool::TerraformQuery)), ["shadowed", "both", "query"]);
    assert_eq!(members(&check(&files, Tool::OpenTofu)), ["tofu", "both"]);
}

#[test]
fn a_module_that_calls_itself_is_checked_once() {
    let main = r#"
    module "again" { source = "./" }
    resource "awscc_box" "it" { rule = { bad = 1 } }
    "#;
    assert_finds_the_bad(&[("main.tf", main)]);
}

#[test]
fn the_addresses_of_moves_between_two_types_are_found() {
    let main = r#"
    moved {
      from = module.old["a"].aws_box.it
      to   = awscc_box.it[0]
    }
    moved {
      from = awscc_box.old
      to   = awscc_box.new
    }"#;
    let folder = folder(&[("main.tf", main)]);
    let found =
        ccforge_source::moved_addresses(folder.path(), Tool::Terraform, ["aws_box", "awscc_box"]);
    assert_eq!(found, [(r#"module.old["a"].aws_box.it"#.into(), "awscc_box.it[0]".into())]);
}
