//! Credentials, region, accounts and the user agent.

use ccforge_acceptance::{ACCOUNT, Action, Call, Exception, Operation, Provider, Step, Workspace};
use serde_json::json;

const LISTING: &str = r#"data "awscc_ec2_vpcs" "all" {}"#;

fn workspace() -> Workspace {
    let tf = Workspace::new(Provider::committed());
    tf.write(LISTING);
    tf
}

/// A configuration in which each of these provider blocks makes one list call.
pub fn aliases(blocks: &[&str]) -> String {
    let alias = |(index, body)| {
        format!(
            "provider \"awscc\" {{\nalias = \"p{index}\"\n{body}\n}}\n\
             data \"awscc_ec2_vpcs\" \"p{index}\" {{ provider = awscc.p{index} }}\n"
        )
    };
    blocks.iter().enumerate().map(alias).collect()
}

#[track_caller]
fn only_call(tf: &Workspace, operation: Operation) -> Call {
    let mut calls = tf.cloud.calls_of(operation);
    assert_eq!(calls.len(), 1, "{calls:?}");
    calls.remove(0)
}

#[test]
fn the_block_comes_before_the_environment_and_sts_is_left_alone() {
    let mut tf = workspace();
    tf.unset_env("AWS_REGION").set_env("AWS_DEFAULT_REGION", "").set_env("AWS_PROFILE", "");
    let keys = |key| format!("aws_access_key_id = {key}\naws_secret_access_key = secret\n");
    tf.write_file(
        ".aws/config",
        "[default]\nregion = eu-west-1\n[profile a]\nregion = eu-west-2\n",
    )
    .write_file(".aws/credentials", &format!("[a]\n{}", keys("home")))
    .write_file("other-config", "[profile a]\nregion = eu-west-3\n")
    .write_file("other-keys", &format!("[a]\n{}", keys("other")));
    tf.write(aliases(&[
        "",
        r#"profile = "a""#,
        r#"
        profile                  = "a"
        shared_config_files      = ["absent", "other-config"]
        shared_credentials_files = ["~/other-keys"]
        "#,
        r#"
        region     = "us-west-2"
        access_key = "static"
        secret_key = "secret"
        token      = "session"
        "#,
    ]));
    tf.plan();

    let mut calls = tf.cloud.calls();
    calls.sort_by_key(|call| call.region().map(str::to_owned));
    let signers: Vec<_> =
        calls.iter().flat_map(|call| call.region().zip(call.access_key())).collect();
    assert_eq!(
        signers,
        [
            ("eu-west-1", "test"),
            ("eu-west-2", "home"),
            ("eu-west-3", "other"),
            ("us-west-2", "static")
        ]
    );
    assert_eq!(calls[3].headers["x-amz-security-token"], "session");
}

#[test]
fn missing_settings_are_reported_with_the_places_searched() {
    let mut tf = workspace();
    tf.unset_env("AWS_REGION").unset_env("AWS_ACCESS_KEY_ID").unset_env("AWS_SECRET_ACCESS_KEY");
    tf.write(aliases(&[
        "",
        r#"region = "us-east-1""#,
        "region = \"us-east-1\"\nprofile = \"typo\"\nshared_config_files = [\"mine\"]",
        r#"access_key = "half""#,
    ]));
    let run = tf.try_plan();
    run.error("No AWS region").assert_mentions(&["`region`", "AWS_REGION", "~/.aws/config"]);
    run.error("AWS_ACCESS_KEY_ID").assert_mentions(&["No AWS credentials", "~/.aws/credentials"]);
    run.error("`typo` in mine");
    run.error("both `access_key` and `secret_key`");
}

#[test]
fn skipping_the_metadata_check_keeps_the_provider_away_from_that_service() {
    let mut tf = workspace();
    // The simulator stands in for the metadata service, in case the setting is ignored.
    let endpoint = tf.cloud.endpoint();
    tf.set_env("AWS_EC2_METADATA_SERVICE_ENDPOINT", endpoint)
        .unset_env("AWS_EC2_METADATA_DISABLED");
    tf.unset_env("AWS_REGION");
    tf.write(aliases(&["skip_metadata_api_check = true", "skip_medatadata_api_check = true"]));
    let run = tf.try_plan();
    assert!(
        run.errors.iter().all(|error| error.mentions("region") && !error.mentions("EC2")),
        "{run}"
    );
    assert_eq!(run.errors.len(), 2, "{run}");
    assert!(run.warning("eprecated").mentions("skip_medatadata_api_check"));
}

#[test]
fn roles_are_assumed_in_a_chain_with_every_setting() {
    let tf = workspace();
    tf.write_file("token", "web-token\n").write_provider(
        r#"
        assume_role_with_web_identity = {
          role_arn                = "arn:aws:iam::111111111111:role/ci"
          session_name            = "pipeline"
          web_identity_token_file = "token"
          duration                = "15m"
        }
        assume_role = {
          role_arn            = "arn:aws:iam::222222222222:role/deploy"
          session_name        = "release"
          duration            = "1h30m"
          external_id         = "outside"
          policy              = "{}"
          policy_arns         = ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
          tags                = { team = "core" }
          transitive_tag_keys = ["team"]
        }
        role_arn            = "arn:aws:iam::222222222222:role/service"
        allowed_account_ids = ["222222222222"]
        "#,
    );
    tf.plan();

    let web = only_call(&tf, Operation::AssumeRoleWithWebIdentity);
    let given =
        ["WebIdentityToken", "RoleSessionName", "DurationSeconds"].map(|name| web.text(name));
    assert_eq!(given, ["web-token", "pipeline", "900"].map(Some));
    let role = only_call(&tf, Operation::AssumeRole);
    assert_eq!(role.access_key(), Some("ASIASIMULATED0000001"));
    assert_eq!(
        role.input,
        json!({
            "Action": "AssumeRole",
            "Version": "2011-06-15",
            "RoleArn": "arn:aws:iam::222222222222:role/deploy",
            "RoleSessionName": "release",
            "DurationSeconds": "5400",
            "ExternalId": "outside",
            "Policy": "{}",
            "PolicyArns.member.1.arn": "arn:aws:iam::aws:policy/ReadOnlyAccess",
            "Tags.member.1.Key": "team",
            "Tags.member.1.Value": "core",
            "TransitiveTagKeys.member.1": "team",
        })
    );
    let list = only_call(&tf, Operation::List);
    assert_eq!(list.access_key(), Some("ASIASIMULATED0000002"));
    assert_eq!(list.text("RoleArn"), Some("arn:aws:iam::222222222222:role/service"));
}

#[test]
fn a_refused_role_or_account_stops_everything() {
    let tf = workspace();
    tf.cloud
        .script(Operation::AssumeRole, [Step::Reject(Exception::new("AccessDenied", "No trust"))]);
    tf.write(aliases(&[
        r#"assume_role = { role_arn = "arn:aws:iam::222222222222:role/deploy" }"#,
        r#"allowed_account_ids = ["999999999999"]"#,
        &format!("forbidden_account_ids = [{ACCOUNT:?}]"),
    ]));
    let run = tf.try_plan();
    run.error("Cannot assume the role").assert_mentions(&["role/deploy", "AccessDenied: No trust"]);
    run.error("`allowed_account_ids` does not list").assert_mentions(&[ACCOUNT]);
    run.error("`forbidden_account_ids` lists");
    assert!(tf.cloud.calls_of(Operation::List).is_empty());
}

#[test]
fn validation_points_at_bad_settings() {
    let tf = workspace();
    tf.write_provider(
        r#"
        role_arn              = "service"
        allowed_account_ids   = ["111111111111"]
        forbidden_account_ids = ["222222222222"]
        assume_role           = { role_arn = "arn:aws:iam::222222222222:role/a", duration = "5m" }
        "#,
    );
    let run = tf.validate();
    run.error("role_arn");
    run.error("Set `allowed_account_ids` or `forbidden_account_ids`");
    run.error("15 minutes to 12 hours");
}

#[test]
fn the_user_agent_names_the_products_of_the_block_the_module_and_the_environment() {
    let mut tf = workspace();
    tf.set_env("TF_APPEND_USER_AGENT", "Build/7");
    tf.write_provider(
        r#"user_agent = [{ product_name = "shop", product_version = "1.0", comment = "test" }]"#,
    );
    tf.write(format!("terraform {{\nprovider_meta \"awscc\" {{ user_agent = [\"net/2 (a module)\"] }}\n}}\n{LISTING}"));
    tf.plan();
    let call = only_call(&tf, Operation::List);
    assert!(call.user_agent().contains(" terraform-provider-awscc/"), "{call:?}");
    assert!(call.user_agent().ends_with(" shop/1.0 (test) Build/7 net/2 (a module)"), "{call:?}");
}

#[test]
fn max_retries_limits_the_tries_of_a_call() {
    let tf = workspace();
    tf.cloud.script(Operation::List, vec![Step::Reject(Exception::throttling()); 9]);
    tf.write_provider("max_retries = 2").try_plan().error("ThrottlingException");
    assert_eq!(tf.cloud.calls_of(Operation::List).len(), 3);
}

#[test]
fn settings_that_only_an_apply_can_give_do_not_stop_the_plan() {
    let tf = workspace();
    let configuration = |generation: u8| {
        format!(
            r#"
            resource "terraform_data" "region" {{
              input            = "eu-west-1"
              triggers_replace = {generation}
            }}
            provider "awscc" {{ region = terraform_data.region.output }}
            resource "awscc_logs_log_group" "it" {{ log_group_name = "app" }}
            "#
        )
    };
    tf.write(configuration(1)).apply();
    assert_eq!(only_call(&tf, Operation::Create).region(), Some("eu-west-1"));

    let plan = tf.write(configuration(2)).plan();
    plan.assert_actions(&[("terraform_data.region", Action::Replace)]).warning("Not refreshed");
}
