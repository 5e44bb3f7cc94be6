//! State that other providers wrote.

use ccforge_acceptance::{ACCOUNT, Action, Operation, Provider, Workspace, terraform};
use serde_json::{Value, json};

const LOG_GROUP: &str = "AWS::Logs::LogGroup";

const CONFIGURATION: &str = r#"
resource "awscc_logs_log_group" "it" {
  log_group_name    = "app"
  retention_in_days = 7
  tags              = [{ key = "team", value = "core" }]
}
"#;

/// A workspace whose service has the log group, and what the service reports of it.
fn workspace() -> (Workspace, Value) {
    let tf = Workspace::new(Provider::committed());
    let tags = json!([{ "Key": "team", "Value": "core" }]);
    tf.cloud
        .insert(LOG_GROUP, json!({ "LogGroupName": "app", "RetentionInDays": 7, "Tags": tags }));
    let reported = tf.cloud.reported(LOG_GROUP, "app");
    (tf, reported)
}

fn own_source() -> &'static str {
    &Provider::committed().source
}

fn state(source: &str, kind: &str, instance: Value) -> Value {
    json!({
        "version": 4,
        "terraform_version": "1.5.0",
        "serial": 1,
        "lineage": "0",
        "resources": [{
            "mode": "managed",
            "type": kind,
            "name": "it",
            "provider": format!("provider[{source:?}]"),
            "instances": [instance],
        }],
    })
}

#[test]
fn awscc_state_needs_no_change_once_the_provider_is_replaced() {
    let (tf, reported) = workspace();
    let identity = json!({ "log_group_name": "app", "account_id": ACCOUNT, "region": "us-east-1" });
    let instance = json!({
        "schema_version": 1,
        "attributes": {
            "id": "app",
            "arn": reported["Arn"],
            "log_group_name": "app",
            "log_group_class": "STANDARD",
            "retention_in_days": 7,
            "kms_key_id": null,
            "since_dropped": "x",
            "tags": [{ "key": "team", "value": "core" }],
        },
        "identity_schema_version": 0,
        "identity": identity,
    });
    tf.write_state(&state("hashicorp/awscc", "awscc_logs_log_group", instance))
        .write(CONFIGURATION);
    let ours = own_source();
    tf.run(&["state", "replace-provider", "-auto-approve", "hashicorp/awscc", ours])
        .assert_success();
    tf.assert_no_real_change().assert_no_warnings();

    tf.converge(CONFIGURATION.replace("= 7", "= 14"));
    assert_eq!(tf.cloud.calls_of(Operation::Update)[0].patch().as_array().map(Vec::len), Some(1));
    let instance = &tf.instances()["awscc_logs_log_group.it"];
    assert_eq!(instance["schema_version"], 1);
    assert_eq!(instance.get("identity"), terraform().supports_identity().then_some(&identity));
}

#[test]
fn state_from_a_newer_provider_is_refused() {
    let (tf, _) = workspace();
    let instance = json!({ "schema_version": 2, "attributes": { "id": "app" } });
    tf.write_state(&state(own_source(), "awscc_logs_log_group", instance));
    tf.write(CONFIGURATION).try_plan().error("newer provider");
}

#[test]
fn the_generic_resource_of_the_aws_provider_can_be_moved() {
    let (tf, reported) = workspace();
    let attributes =
        json!({ "id": "app", "type_name": LOG_GROUP, "properties": reported.to_string() });
    let instance = json!({ "schema_version": 0, "attributes": attributes });
    tf.write_state(&state(own_source(), "aws_cloudcontrolapi_resource", instance));
    let moved = "moved {\nfrom = aws_cloudcontrolapi_resource.it\nto = awscc_logs_log_group.it\n}";
    let plan = tf.write(format!("{CONFIGURATION}{moved}")).plan();
    assert_eq!(plan.real_actions()["awscc_logs_log_group.it"], Action::Move);
    plan.apply();
    assert_eq!(tf.attributes("awscc_logs_log_group.it")["retention_in_days"], 7);
}
