//! The ways by which a slip reaches a block.

use ccforge_source::Tool;

use crate::{assert_finds_the_bad, assert_finds_the_bad_in, check};

#[test]
fn a_slip_has_its_place_and_the_nearest_names() {
    let main = r#"resource "awscc_box" "it" {
      rules = [{
        filter = { prefix = "tmp/" }
        Status = "Enabled"
      }]
      lables = {}
      timeouts { craete = "1m" }
      rule { id = "a" }
    }"#;
    let report = check(&[("main.tf", main)], Tool::Terraform);
    let slips = report
        .slips
        .iter()
        .map(|it| (it.line.number, it.path.join("."), &*it.member, &*it.nearest[0], it.is_silent));
    assert_eq!(
        slips.collect::<Vec<_>>(),
        [
            (3, "rules".into(), "filter", "prefix", true),
            (4, "rules".into(), "Status", "status", true),
            (6, String::new(), "lables", "labels", false),
            (7, "timeouts".into(), "craete", "create", false),
            (8, String::new(), "rule { }", "rule = ...", false),
        ]
    );
}

#[test]
fn locals_loops_and_functions_are_followed() {
    assert_finds_the_bad_in(
        r#"
        variable "on" {}
        locals {
          one     = { bad_local = 1, expiry = local.expiry }
          expiry  = { bad_nested = 1 }
          by_name = { a = { rule = { bad_each = 1 }, note = "" } }
          by_key  = { a = { bad_keyed = 1 }, b = { other = 1 } }
          listed  = [{ bad_counted = 1 }]
          mixed   = [{ other = 1 }, { bad_picked = 1 }]
          base    = { bad_merged = 1, expiry = { replaced = 1 } }
          sources = [{ rule = { bad_element = 1 }, splat = { bad_splat = 1 }, old = { bad_old = 1 } }]
          guarded = [{ bad_guarded = 1 }]
          sparse  = { id = null, bad_kept = 1 }
          states  = [{ status = "on", bad_filtered = 1 }, { status = "off", other = 1 }]
          by_env  = { a = { id = "a", status = "on", bad_likely = 1 }, b = { id = "b" } }
        }
        resource "awscc_box" "a" {
          rule  = local.one
          named = { any = { "bad_quoted" = 1 }, (var.key) = { ("bad_computed") = 1 } }
          rules = concat(
            [for name in var.names : { prefix = name, bad_loop = 1 } if name != ""],
            [for source in local.sources : source.rule],
            local.sources[*].splat,
            local.sources.*.old,
            var.on ? [{ bad_then = 1 }] : tolist([{ bad_else = 1 }]),
            var.on && length(local.guarded) > 0 ? local.guarded : [],
            flatten([[{ bad_flat = 1 }], [for x in var.xs : [{ bad_flatter = x }]]]),
            [local.mixed[1], merge(local.base, var.more, { expiry = { days = 1 } })],
            [try(var.rule, { bad_fallback = 1 }), lookup(var.rules, "a", { bad_default = 1 })],
            [coalesce(null, { bad_second = 1 }), merge([{ id = 1 }, { bad_spread = 1 }]...)],
            [{ for name, value in local.sparse : name => value if value != null }],
            [for rule in local.states : rule if rule.status == "on"],
            [local.by_env[terraform.workspace]],
          )
        }
        resource "awscc_box" "b" {
          for_each = local.by_name
          rule     = each.value.rule
          named    = { for name in var.names : name => { bad_entry = 1 } }
        }
        resource "awscc_box" "c" {
          count = length(local.listed)
          rule  = "${local.listed[count.index]}"
        }
        resource "awscc_box" "d" {
          for_each = toset(["a"])
          rule     = local.by_key[each.key]
        }
        resource "awscc_box" "off" {
          count = 0
          rule  = { bad_unused = 1 }
        }
        check "it" {
          data "awscc_box" "it" { rule = { bad_data = 1 } }
        }
        "#,
    );
}

#[test]
fn arguments_defaults_and_outputs_of_modules_are_followed() {
    let main = r#"
    module "child" {
      source = "./child"
      rules  = [{ bad_argument = 1 }]
      back   = module.maker.rule
    }
    module "maker" {
      source = "./maker"
      id     = module.child.id
    }
    module "each" {
      source   = "./maker"
      for_each = { a = { bad_through = 1 } }
      given    = each.value
    }
    module "counted" {
      source = "./maker"
      count  = 2
      given  = { bad_counted = 1 }
    }
    module "remote" {
      source = "example.com/a/b/c"
      rule   = { bad_remote = 1 }
    }
    resource "awscc_box" "it" {
      rule  = module.each["a"].given
      rules = module.counted[*].given
    }
    "#;
    let child = r#"
    variable "rules" {
      type    = any
      default = [{ overridden = 1 }]
      validation {
        condition     = alltrue([for rule in var.rules : can(rule.status)])
        error_message = "Give a status."
      }
    }
    variable "back" {}
    variable "rule" { default = { bad_default = 1 } }
    resource "awscc_box" "it" {
      rules = length(var.rules) > 0 && var.rules != null ? var.rules : null
      named = { a = var.rule, b = var.back }
    }
    output "id" { value = "a" }
    output "unused" { value = var.rules }
    "#;
    let maker = r#"
    variable "id" { default = "" }
    variable "given" { default = null }
    output "rule" { value = { id = var.id, bad_output = 1 } }
    output "given" { value = var.given }
    "#;
    let remote = r#"
    variable "rule" {}
    resource "awscc_box" "it" { rule = var.rule }
    "#;
    let manifest = r#"{"Modules": [{"Key": "remote", "Dir": ".terraform/modules/remote"},
      {"Key": "gone", "Dir": ".terraform/modules/gone"}]}"#;
    assert_finds_the_bad(&[
        ("main.tf", main),
        ("child/main.tf", child),
        ("maker/main.tf", maker),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/remote/main.tf", remote),
        (".terraform/modules/gone/main.tf", r#"resource "awscc_box" "it" { rule = { a = 1 } }"#),
    ]);
}

#[test]
fn a_variables_type_keeps_only_what_it_declares() {
    let main = r#"
    module "child" {
      source = "./child"
      rules  = [{ id = "a", undeclared = 1, filter = "tmp/" }]
    }"#;
    let child = r#"
    variable "rules" {
      type = list(object({
        id     = string
        filter = optional(string)
        unset  = optional(string)
        mode   = optional(string, "fast")
      }))
    }
    resource "awscc_box" "it" { rules = var.rules }
    "#;
    let report = check(&[("main.tf", main), ("child/main.tf", child)], Tool::Terraform);
    let slips: Vec<_> = report.slips.iter().map(|it| (&*it.member, it.line.number)).collect();
    assert_eq!(slips, [("mode", 7), ("filter", 4)]);
}

#[test]
fn variable_files_and_decoded_files_are_followed() {
    let main = r#"
    variable "a" { default = { replaced = 1 } }
    variable "b" { default = { bad_default = 1 } }
    variable "c" {}
    locals { settings = yamldecode(file("${path.module}/data/rules.yaml")) }
    resource "awscc_box" "it" {
      rules = concat([var.a, var.b, var.c], local.settings.rules)
      rule  = jsondecode(file("data/rule.json"))
    }"#;
    let yaml = "owner: us\nbase: &base\n  bad_merged: 1\nrules:\n  - id: a\n    'bad_yaml': 1\n  - <<: *base\n    id: b\n";
    assert_finds_the_bad(&[
        ("main.tf", main),
        ("terraform.tfvars", "a = { replaced_too = 1 }"),
        ("z.auto.tfvars", "\na = { bad_auto = 1 }"),
        ("prod.tfvars", "b = { bad_offered = 1 }\nundeclared = { other = 1 }"),
        ("a.auto.tfvars.json", "{\"c\": {\n\"bad_json\": \"${not a template\"}}"),
        ("data/rules.yaml", yaml),
        ("data/rule.json", "{\"id\": 1,\n\"bad_decoded\": 2}"),
    ]);
}

#[test]
fn what_cannot_be_traced_is_listed() {
    let main = r#"
    locals { mixed = { a = { other = 1 }, b = { id = 1 } } }
    resource "awscc_box" "it" {
      labels = other_thing.it.labels
      rule   = other_thing.it.rule
      named  = { a = { id = other_thing.it.id } }
      rules  = [local.mixed[terraform.workspace]]
    }"#;
    let report = check(&[("main.tf", main)], Tool::Terraform);
    let untraced: Vec<_> = report.untraced.iter().map(|(at, name)| (at.number, &**name)).collect();
    assert_eq!(untraced, [(5, "awscc_box.it.rule"), (7, "awscc_box.it.rules")]);
    assert!(report.slips.is_empty());
}

#[test]
fn a_slip_that_reaches_many_blocks_is_named_once() {
    let block = |n| format!("resource \"awscc_box\" \"b{n}\" {{ rules = local.rules }}\n");
    let blocks: String = (0..50).map(block).collect();
    assert_finds_the_bad_in(&format!("{blocks}locals {{ rules = [{{ bad = 1 }}] }}"));
}
