//! Valid configurations that must not be refused.

use ccforge_source::Tool;

use crate::{assert_finds_the_bad, assert_finds_the_bad_in, check, members};

#[test]
fn a_member_that_something_else_reads_is_no_slip() {
    let main = |reader: &str| {
        format!(
            "locals {{ rule = {{ id = \"a\", threshold = 1 }} }}
             resource \"awscc_box\" \"it\" {{ rules = [local.rule] }}
             {reader}"
        )
    };
    let output = |value: &str| format!("output \"it\" {{ value = {value} }}");
    let child = "variable \"it\" {}\nlocals { it = var.it.threshold }";
    let slips = |reader: &str| {
        let report =
            check(&[("main.tf", &main(reader)), ("child/main.tf", child)], Tool::Terraform);
        assert!(report.problems.is_empty(), "{reader}: {report:?}");
        report.slips.len()
    };
    let values = [
        "local.rule.threshold",
        "local.rule[\"threshold\"]",
        "local.rule[var.name]",
        "local.rule",
        "[local.rule][*].threshold",
        "lookup(local.rule, \"threshold\", 0)",
        "try(local.rule.threshold, 0)",
        "jsonencode({ all = [local.rule] })",
        "templatefile(\"a\", local.rule)",
        "provider::other::merge(local.rule)",
        "merge(local.rule, { a = 1 }).threshold",
        "[for name, value in local.rule : value]",
        "keys(local.rule)",
        "false ? local.rule.threshold : 0",
        "[for it in [] : local.rule.threshold]",
        "local.rule == var.other",
        "\"a ${local.rule.threshold}\"",
        "\"%{ for it in [local.rule] }${it.threshold}%{ endfor }\"",
        "\"%{ if local.rule.threshold > 0 }a%{ endif }\"",
    ];
    let blocks = [
        "resource \"awscc_alarm\" \"it\" { trigger = local.rule }",
        "resource \"awscc_box\" \"other\" { labels = local.rule }",
        "resource \"awscc_absent\" \"it\" { it = local.rule }",
        "resource \"aws_other\" \"it\" { it = local.rule }",
        "resource \"aws_other\" \"it\" {\n for_each = { a = local.rule }\n it = each.value.threshold\n}",
        "resource \"aws_other\" \"it\" {\n dynamic \"a\" { for_each = [local.rule] }\n dynamic \"b\" { for_each = [] }\n}",
        "resource \"awscc_box\" \"other\" {\n lifecycle {\n precondition { condition = local.rule.threshold }\n }\n}",
        "locals {\n text = <<-END\n ${local.rule.threshold}\n END\n}",
        "import { id = local.rule.threshold }",
        "module \"child\" {\n source = \"./child\"\n it = local.rule\n}",
        "module \"absent\" {\n source = \"example.com/a/b/c\"\n it = local.rule\n}",
    ];
    for reader in values.map(output).iter().map(String::as_str).chain(blocks) {
        assert_eq!(slips(reader), 0, "{reader}");
    }
    for other in ["local.rule.id", "length(local.rule)", "local.rule != null", "can(local.rule.id)"]
    {
        assert_eq!(slips(&output(other)), 1, "{other}");
    }
}

#[test]
fn what_a_condition_or_a_key_keeps_out_is_no_slip() {
    assert_finds_the_bad_in(
        r#"
        locals {
          things = {
            a = { kind = "rule", body = { id = "a" } }
            b = { kind = "queue", body = { id = "b", status = "on", depth = 1 } }
          }
          odd      = { a = { id = "a" }, b = { id = "b", size = 1, colour = 2 } }
          stripped = { id = "a", status = "on", note = "ours" }
          wrapped  = { rule = { id = "a" }, owner = "us" }
          nulled   = { id = "a", note = "ours" }
          queue    = { size = 1 }
          is_rule  = startswith(local.things.b.kind, "r")
        }
        resource "awscc_box" "a" {
          for_each = local.things
          rule     = each.value.kind == "rule" ? each.value.body : null
        }
        resource "awscc_box" "b" {
          for_each = { for name, it in local.things : name => it if contains(["rule"], it.kind) }
          rule     = each.value.body
        }
        resource "awscc_box" "c" {
          count = local.things.b.kind == "rule" ? 1 : 0
          rule  = local.things.b.body
        }
        resource "awscc_box" "d" {
          named = { for name, it in local.odd : name => it if startswith(name, "a") }
          rules = [
            local.odd[var.name],
            local.odd.a,
            lookup(local.odd, "a", local.queue),
            element(values(local.odd), 0),
            { for name, value in local.stripped : name => value if !startswith(name, "n") },
            try(local.wrapped.rule, local.wrapped),
            merge(local.nulled, { note = null }),
            local.is_rule ? local.queue : null,
            can(local.queue.id) ? local.queue : null,
            { (var.key) = 1, "${var.key}_x" = 2, nothing = null },
            [for local in [{ queue = { id = 1 } }] : local.queue][0],
          ]
        }
        "#,
    );
}

#[test]
fn a_file_has_the_same_readers_through_an_alias_another_path_or_its_text() {
    let main = r#"
    resource "awscc_box" "it" {
      rules = yamldecode(file("rules.yaml")).rules
      rule  = jsondecode(file("rule.json"))
      labels = { whole = file("./rule.json") }
    }
    output "note" { value = yamldecode(file("${path.module}/rules.yaml")).base.note }
    "#;
    let yaml = "base: &base\n  note: ours\n  bad: 1\nrules:\n  - *base\n  - <<: *base\n";
    assert_finds_the_bad(&[
        ("main.tf", main),
        ("rules.yaml", yaml),
        ("rule.json", r#"{"note": 1}"#),
    ]);
}

#[test]
fn each_call_of_a_module_has_its_own_values() {
    let main = r#"
    module "rule" {
      source = "./child"
      kind   = "rule"
      body   = { id = "a", bad = 1 }
    }
    module "queue" {
      source = "./child"
      kind   = "queue"
      body   = { id = "b", status = "on", depth = 1 }
    }"#;
    let child = r#"
    variable "kind" {}
    variable "body" {}
    resource "awscc_box" "it" { rule = var.kind == "rule" ? var.body : null }
    "#;
    assert_finds_the_bad(&[("main.tf", main), ("child/main.tf", child)]);
}

#[test]
fn locals_that_double_at_each_step_are_followed_to_the_end() {
    let doubling = (0..200).map(|n| {
        let (d, l, c) =
            (format!("local.d{}", n + 1), format!("local.l{}", n + 1), format!("local.c{}", n + 1));
        format!(
            "d{n} = merge({d}, var.on ? {d} : {d})\nl{n} = [{l}, {l}]\nc{n} = concat({c}, {c})\n"
        )
    });
    assert_finds_the_bad_in(&format!(
        "locals {{\n{}d200 = {{ bad_merged = 1 }}\nl200 = {{ bad_listed = 1 }}\nc200 = [{{ bad = 1 }}]\n}}
         resource \"awscc_box\" \"it\" {{ rules = concat(flatten(local.l0), [local.d0], local.c0) }}",
        doubling.collect::<String>()
    ));
}

#[test]
fn where_a_reader_may_be_hidden_only_what_is_written_in_a_block_counts() {
    let main = r#"
    locals { rule = { shared = 1 } }
    resource "awscc_box" "it" { rules = [local.rule, { own = 1 }] }
    "#;
    let chain: String = (0..3000).map(|n| format!("l{n} = local.l{}\n", n + 1)).collect();
    let hiding = [
        ("broken.tf", "output {{".to_owned()),
        ("broken.tf.json", r#"{"output": {"it": {"value": "${local.rule +}"}}}"#.to_owned()),
        ("cycle.tf", "locals { it = local.it }".to_owned()),
        ("chain.tf", format!("locals {{\n{chain}}}")),
    ];
    for (name, text) in hiding {
        let report = check(&[("main.tf", main), (name, &text)], Tool::Terraform);
        assert_eq!(members(&report), ["own"], "{name}");
        assert_eq!(report.warnings.len(), 1, "{name}");
    }
}
