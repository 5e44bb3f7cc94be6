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

/// Checks files in which each member whose name starts with `bad` is a finding, and no other is.
#[track_caller]
fn assert_finds_the_bad(files: &[(&str, &str)]) {
    let (sandbox, mut expected) = (sandbox(), Vec::new());
    for (name, text) in files {
        sandbox.write(name, text);
        for (index, line) in text.lines().enumerate() {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let bad = words.filter(|word| word.starts_with("bad"));
            expected.extend(bad.map(|word| format!("{name}:{} {word}", index + 1)));
        }
    }
    let printed = sandbox.exits(i32::from(!expected.is_empty()), "check tf").replace('\\', "/");
    let found = printed.lines().filter_map(|line| {
        let (place, rest) = line.split_once(": ")?;
        Some(format!("{place} {}", rest.split_once("has no member `")?.1.trim_end_matches('`')))
    });
    let mut found: Vec<_> = found.collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{printed}");
    assert!(!printed.contains("warning") && !printed.contains(" 0 blocks"), "{printed}");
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
fn literals_are_followed_through_locals_loops_and_functions() {
    let locals = r#"locals {
      one     = { bad_local = 1, expiry = local.expiry }
      expiry  = { bad_nested = 1 }
      by_name = { a = { rule = { bad_each = 1 }, note = "" } }
      listed  = [{ bad_counted = 1 }]
      mixed   = [{ other = 1 }, { bad_picked = 1 }]
      base    = { bad_merged = 1, expiry = { replaced = 1 } }
      sources = [{ rule = { bad_element = 1 }, splat = { bad_splat = 1 } }]
    }"#;
    let main = r#"
    resource "awscc_t_box" "a" {
      rule  = local.one
      named = { any = { "bad_quoted" = 1 }, (var.key) = { ("bad_computed") = 1 } }
      rules = concat(
        [for name in var.names : { prefix = name, bad_loop = 1 } if name != ""],
        [for source in local.sources : source.rule],
        local.sources[*].splat,
        var.on ? [{ bad_then = 1 }] : tolist([{ bad_else = 1 }]),
        flatten([[{ bad_flat = 1 }], [for x in var.xs : [{ bad_flatter = x }]]]),
        [local.mixed[1], merge(local.base, var.more, { expiry = { days = 1 } })],
        [try(var.rule, { bad_fallback = 1 }), lookup(var.rules, "a", { bad_default = 1 })],
      )
    }
    resource "awscc_t_box" "b" {
      for_each = local.by_name
      rule     = each.value.rule
      named    = { for name in var.names : name => { bad_entry = 1 } }
      bad_top  = 1
      timeouts { bad_timeout = "1m" }
    }
    resource "awscc_t_box" "c" {
      count = 1
      rule  = "${local.listed[count.index]}"
    }
    data "awscc_t_boxes" "it" { rule = { bad_argument = 1 } }
    module "child" { source = "./child" }
    "#;
    let child = r#"
    locals { one = { bad_own = 1 } }
    resource "awscc_t_box" "it" { rule = local.one }
    "#;
    let query = r#"list "awscc_t_box" "it" {
      provider = awscc
      config { rule = { bad_query = 1 } }
    }"#;
    let json = r#"{
      "locals": { "json": { "bad_json_local": 1 } },
      "resource": [{ "awscc_t_box": { "json": {
        "//": "a comment",
        "lifecycle": { "prevent_destroy": true },
        "rule": "${local.json}",
        "rules": [{ "prefix": "a\/b", "${var.key}": 1,
          "bad_json": 1 }],
        "named": "${{ a = { bad_embedded = 1 } }}"
      } } }]
    }"#;
    assert_finds_the_bad(&[
        ("tf/locals.tf", locals),
        ("tf/main.tf", main),
        ("tf/child/main.tf", child),
        ("tf/find.tfquery.hcl", query),
        ("tf/more.tf.json", json),
    ]);
}

#[test]
fn nothing_is_said_of_what_is_known_or_cannot_be_told() {
    let doubling = (0..200).map(|n| {
        let next = format!("local.d{}", n + 1);
        format!(
            "d{n} = merge({next}, var.on ? {next} : {next})\nl{n} = [local.l{0}, local.l{0}]\n",
            n + 1
        )
    });
    let doubling =
        format!("locals {{\n{}d200 = {{ prefix = 1 }}\n}}", doubling.collect::<String>());
    let main = r#"
    locals {
      loop  = local.loop
      mixed = { rule = { prefix = "a" }, alarm = { threshold = 1 } }
      old   = { overridden = 1 }
    }
    resource "awscc_t_box" "it" {
      provider            = awscc.other
      depends_on          = []
      region              = "eu-west-1"
      password_wo         = "secret"
      password_wo_version = 1
      login               = { password_wo = "secret", password_wo_version = 1 }
      labels              = { anything = "a" }
      policy              = jsonencode({ Anything = 1 })
      named               = { for key, it in local.mixed : key => it if key == "rule" }
      rule                = { (var.key) = 1, "${var.key}_x" = 2 }
      rules = concat(flatten(local.l0), [
        var.rule, local.loop, local.absent, local.mixed[var.key], local.mixed.rule, local.d0, local.old,
        module.other.rule, yamldecode(file("rule.yaml")), provider::other::merge({ a = 1 }), null,
      ])
      timeouts { create = "1m" }
      lifecycle { ignore_changes = [rule] }
    }
    resource "aws_s3_bucket" "it" { rule = { other = 1 } }
    data "awscc_t_box" "it" { match = { "rule.prefix" = "a" } }
    data "awscc_t_boxes" "it" { region = "eu-west-1" }
    data "awscc_caller_identity" "it" {}
    "#;
    let overriding = "locals { old = { prefix = 1 } }";
    assert_finds_the_bad(&[
        ("tf/main.tf", main),
        ("tf/doubling.tf", &doubling),
        ("tf/a_override.tf", overriding),
    ]);
}

#[test]
fn what_cannot_be_checked_is_said() {
    let sandbox = sandbox();
    sandbox.write("tf/main.tf", r#"resource "awscc_t_absent" "it" {}"#);
    let printed = sandbox.run("check tf");
    assert!(printed.contains("awscc_t_absent is not checked"), "{printed}");
    sandbox.write("tf/broken.tf", "\nresource {{");
    let errors = sandbox.refuses("check tf missing");
    assert!(errors.contains("tf/broken.tf, at line 2") && errors.contains("missing: "), "{errors}");
}
