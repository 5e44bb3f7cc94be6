use serde_json::json;

use crate::{Sandbox, schema};

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    let text = json!({ "type": "string" });
    let rule = json!({ "$ref": "#/definitions/Rule" });
    let mut schema = schema("AWS::T::Box");
    schema["definitions"] = json!({
        "Rule": { "type": "object", "properties": {
            "Prefix": text,
            "Status": text,
            "Expiry": { "type": "object", "properties": { "Days": { "type": "integer" } } },
        } },
    });
    for (name, property) in [
        ("Rule", rule.clone()),
        ("Rules", json!({ "type": "array", "items": rule })),
        ("Named", json!({ "type": "object", "patternProperties": { ".+": rule } })),
        ("Labels", json!({ "type": "object", "patternProperties": { ".+": text } })),
        ("Policy", json!({ "type": "object" })),
        ("Password", text.clone()),
        ("Login", json!({ "type": "object", "properties": { "Password": text } })),
    ] {
        schema["properties"][name] = property;
    }
    schema["writeOnlyProperties"] = json!(["/properties/Password", "/properties/Login/Password"]);
    schema["handlers"]["list"]["handlerSchema"] = json!({ "properties": { "Rule": rule } });
    sandbox.write("project/schemas/types/box.json", schema.to_string());
    sandbox
}

#[test]
fn a_finding_gives_the_line_the_member_and_the_nearest_names() {
    let sandbox = sandbox();
    sandbox.write(
        "main.tf",
        r#"resource "awscc_t_box" "it" {
          rules = [{
            filter = { prefix = "tmp/" }
            Status = "Enabled"
          }]
        }"#,
    );
    let printed = sandbox.exits(1, "check .");
    let lines: Vec<_> = printed.lines().collect();
    assert_eq!(lines[0], "main.tf:3: awscc_t_box.it.rules has no member `filter`");
    assert!(lines[1].starts_with("  nearest: prefix, "), "{printed}");
    assert_eq!(lines[2], "main.tf:4: awscc_t_box.it.rules has no member `Status`");
    assert!(lines[3].starts_with("  nearest: status, "), "{printed}");
    assert_eq!(lines[4..], ["Found 2 unknown members in 1 block."]);
}

#[test]
fn each_kind_of_block_has_its_own_members() {
    let sandbox = sandbox();
    let main = r#"
    resource "awscc_t_box" "it" {
      provider            = awscc.other
      depends_on          = []
      region              = "eu-west-1"
      password_wo         = "secret"
      password_wo_version = 1
      login               = { password_wo = "secret", password_wo_version = 1 }
      labels              = { anything = "a" }
      policy              = jsonencode({ Anything = 1 })
      named               = { any = { expiry = { bad_nested = 1 } } }
      bad_top             = 1
      timeouts {
        create      = "1m"
        bad_timeout = "1m"
      }
      lifecycle { ignore_changes = [rule] }
    }
    resource "aws_s3_bucket" "it" { rule = { other = 1 } }
    data "awscc_t_box" "it" { match = { "rule.prefix" = "a" } }
    data "awscc_t_boxes" "it" { rule = { bad_argument = 1 } }
    data "awscc_caller_identity" "it" {}
    provider "awscc" { endpoints = { bad_endpoint = "a" } }
    "#;
    let query = r#"list "awscc_t_box" "it" {
      provider = awscc
      config { rule = { bad_query = 1 } }
    }"#;
    sandbox.write("tf/main.tf", main);
    sandbox.write("tf/query.tfquery.hcl", query);
    let printed = sandbox.exits(1, "check tf");
    let found = printed.lines().filter_map(|line| line.split_once("has no member `bad_"));
    let found: Vec<_> = found.map(|(_, name)| name.trim_end_matches('`')).collect();
    assert_eq!(found, ["nested", "top", "timeout", "argument", "endpoint", "query"], "{printed}");
    assert!(printed.ends_with("Found 6 unknown members in 6 blocks.\n"), "{printed}");
    assert!(!printed.contains("warning"), "{printed}");
}

#[test]
fn a_module_is_checked_as_terraform_and_as_opentofu_read_it() {
    let sandbox = sandbox();
    sandbox.write("tf/main.tf", r#"resource "awscc_t_box" "it" { rule = local.rule }"#);
    sandbox.write("tf/rule.tf", "locals { rule = { terraforms = 1 } }");
    sandbox.write("tf/rule.tofu", "locals { rule = { tofus = 1 } }");
    let printed = sandbox.exits(1, "check tf");
    assert!(printed.contains("`terraforms`") && printed.contains("`tofus`"), "{printed}");
}

#[test]
fn what_cannot_be_checked_is_said() {
    let sandbox = sandbox();
    let main = r#"resource "awscc_t_absent" "it" {}
    resource "awscc_t_box" "it" { rule = other_thing.it.rule }"#;
    sandbox.write("tf/main.tf", main);
    let printed = sandbox.run("check tf");
    assert!(printed.contains("awscc_t_absent is not checked"), "{printed}");
    assert!(printed.contains("main.tf:2: awscc_t_box.it.rule could not be traced"), "{printed}");

    sandbox.write("tf/broken.tf", "\nresource {{");
    sandbox.write("empty/README.md", "No module");
    let errors = sandbox.refuses("check tf missing empty");
    for part in ["tf/broken.tf, at line 2", "missing: ", "empty: it holds no .tf or .tofu file"] {
        assert!(errors.contains(part), "{errors}");
    }
}
