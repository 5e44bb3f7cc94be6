//! The provider refuses a member that Terraform would drop from a nested attribute.

use ccforge_acceptance::{Provider, Run, Workspace, terraform};

const SLIP: &str =
    r#"{ filter = { prefix = "tmp/" }, status = "Enabled", expiration_in_days = 1 }"#;
const RULE: &str = r#"{ prefix = "tmp/", status = "Enabled", expiration_in_days = 1 }"#;
const SUMMARY: &str = "Unknown member of a nested attribute";

/// The rule is on line 3.
fn bucket(rule: &str) -> String {
    format!(
        "resource \"awscc_s3_bucket\" \"it\" {{
           lifecycle_configuration = {{
             rules = [{rule}]
           }}
         }}\n"
    )
}

#[track_caller]
fn assert_names(run: Run, texts: &[&str]) {
    assert_eq!(run.error(SUMMARY).assert_mentions(texts).code(), Some("unknown-member"));
}

#[test]
fn a_misspelt_member_stops_validate_plan_and_apply() {
    let workspace = Workspace::new(Provider::committed());
    workspace.write(bucket(SLIP));
    for run in [workspace.validate(), workspace.try_plan(), workspace.try_apply()] {
        assert_names(run, &["main.tf:3", "has no member `filter`", "nearest: prefix"]);
    }
    assert!(workspace.instances().is_empty());
}

#[test]
fn it_is_found_behind_a_child_modules_variable_and_under_chdir() {
    let workspace = Workspace::new(Provider::committed());
    let versions = std::fs::read_to_string(workspace.path().join("versions.tf.json")).unwrap();
    workspace
        .write_file("root/versions.tf.json", &versions)
        .write_file(
            "root/main.tf",
            &format!("module \"it\" {{\nsource = \"../child\"\n\nrule = {SLIP}\n}}"),
        )
        .write_file("child/versions.tf.json", &versions)
        .write_file("child/main.tf", &(bucket("var.rule") + "variable \"rule\" { type = any }"));
    workspace.run(&["-chdir=root", "get"]).assert_success();
    for command in ["validate", "plan"] {
        assert_names(workspace.run(&["-chdir=root", command, "-json"]), &["main.tf:4", "`filter`"]);
    }
}

#[test]
fn the_provider_block_is_checked_for_a_resource_and_for_a_data_source() {
    let workspace = Workspace::new(Provider::committed());
    workspace.write_provider(r#"endpoints = { cloudcontrol = "http://127.0.0.1:1" }"#);
    let texts = ["provider.tf:2", "`cloudcontrol`", "nearest: cloudcontrolapi"];
    assert_names(workspace.write(bucket(RULE)).validate(), &texts);
    assert_names(workspace.write(r#"data "awscc_region" "it" {}"#).try_plan(), &texts);
}

#[test]
fn a_member_that_an_output_reads_is_valid() {
    let workspace = Workspace::new(Provider::committed());
    let shared = r#"
    locals { rule = { prefix = "tmp/", status = "Enabled", expiration_in_days = 1, owner = "us" } }
    output "owner" { value = local.rule.owner }
    "#;
    workspace.converge(bucket("local.rule") + shared).assert_no_warnings();
}

#[test]
fn a_saved_plan_applies_although_the_files_have_gained_a_slip() {
    let workspace = Workspace::new(Provider::committed());
    let plan = workspace.write(bucket(RULE)).plan();
    workspace.write(bucket(SLIP)).write_provider(r#"ignore_tags = { key = ["a"] }"#);
    plan.apply().assert_no_warnings();
    assert_eq!(workspace.instances().len(), 1);
}

#[test]
fn a_variable_of_the_environment_makes_it_a_warning() {
    let mut workspace = Workspace::new(Provider::committed());
    workspace.set_env("CCFORGE_UNKNOWN_MEMBERS", "warn").write(bucket(SLIP));
    workspace.validate().assert_success().warning(SUMMARY).assert_mentions(&["`filter`"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_tofu_file_shadows_its_tf_file_for_opentofu_only() {
    let workspace = Workspace::new(Provider::committed());
    workspace
        .write(bucket(SLIP))
        .write_file("main.tofu", &bucket(&SLIP.replace("filter", "scope")));
    let is_tofu = terraform().is_opentofu;
    let (read, unread) = if is_tofu { ("`scope`", "`filter`") } else { ("`filter`", "`scope`") };
    let run = workspace.validate();
    assert!(!run.error(SUMMARY).assert_mentions(&[read]).mentions(unread));
}
