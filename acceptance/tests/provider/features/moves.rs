//! Moving in from the classic provider.

use ccforge_acceptance::{Action, Operation, Place, Provider, Workspace};
use serde_json::{Value, json};

const LOG_GROUP: &str = "AWS::Logs::LogGroup";

/// A state with one resource of each type. They are booked to our provider, since Terraform would
/// want any other installed.
fn write_state(tf: &Workspace, resources: &[(&str, Value)]) {
    let resource = |(kind, attributes): &(&str, Value)| {
        json!({
            "mode": "managed",
            "type": kind,
            "name": "it",
            "provider": format!("provider[{:?}]", Provider::committed().source),
            "instances": [{ "schema_version": 3, "attributes": attributes, "private": "bnVsbA==" }],
        })
    };
    let resources: Value = resources.iter().map(resource).collect();
    tf.write_state(&json!({ "version": 4, "serial": 1, "lineage": "0", "resources": resources }));
}

fn moved(from: &str, to: &str, body: &str) -> String {
    format!("moved {{\nfrom = {from}.it\nto = {to}.it\n}}\nresource {to:?} \"it\" {{\n{body}\n}}\n")
}

fn log_group(body: &str) -> String {
    moved(
        "aws_cloudwatch_log_group",
        "awscc_logs_log_group",
        &format!("log_group_name = \"app\"\n{body}"),
    )
}

#[test]
fn an_equivalent_configuration_plans_only_the_move() {
    let tf = Workspace::new(Provider::committed());
    let tags = json!([{ "Key": "team", "Value": "core" }]);
    tf.cloud.insert("AWS::S3::Bucket", json!({ "BucketName": "logs", "Tags": tags }));
    let vpc = tf.cloud.insert("AWS::EC2::VPC", json!({ "CidrBlock": "10.0.0.0/16" }));
    let key = tf.cloud.insert("AWS::KMS::Key", json!({ "EnableKeyRotation": true }));
    let far = tf.cloud.at(Place::region("eu-west-1"));
    far.insert(LOG_GROUP, json!({ "LogGroupName": "app", "RetentionInDays": 7 }));
    let arn = "arn:aws:logs:eu-west-1:123456789012:log-group:app";
    write_state(
        &tf,
        &[
            (
                "aws_s3_bucket",
                json!({ "bucket": "logs", "region": "us-east-1", "tags": { "team": "core" } }),
            ),
            ("aws_vpc", json!({ "id": vpc, "ipv4_ipam_pool_id": "", "ipv4_netmask_length": 0 })),
            ("aws_kms_key", json!({ "key_id": key, "rotation_period_in_days": 90 })),
            ("aws_cloudwatch_log_group", json!({ "name": "app", "arn": arn })),
        ],
    );
    let config = |days: u8| {
        let bucket = "bucket_name = \"logs\"\ntags = [{ key = \"team\", value = \"core\" }]";
        moved("aws_s3_bucket", "awscc_s3_bucket", bucket)
            + &moved("aws_vpc", "awscc_ec2_vpc", "cidr_block = \"10.0.0.0/16\"")
            + &moved(
                "aws_kms_key",
                "awscc_kms_key",
                "enable_key_rotation = true\nrotation_period_in_days = 90",
            )
            + &log_group(&format!("region = \"eu-west-1\"\nretention_in_days = {days}"))
    };
    tf.write(config(7)).run(&["plan", "-json", "-refresh=false"]).error("has not been read");
    let plan = tf.plan();
    assert_eq!(
        plan.actions().into_values().collect::<Vec<_>>(),
        [Action::Move; 4],
        "{}",
        plan.text()
    );
    plan.apply();
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    assert_eq!(tf.attributes("awscc_ec2_vpc.it")["vpc_id"], vpc);

    tf.update("awscc_logs_log_group.it", config(14));
    assert_eq!(tf.patched_paths(), ["/RetentionInDays"]);
}

#[test]
fn a_move_that_would_take_a_guess_is_refused() {
    let tf = Workspace::new(Provider::committed());
    let refusal = |kind: &str, attributes: Value, text: &str| {
        write_state(&tf, &[(kind, attributes)]);
        tf.write(moved(kind, "awscc_logs_log_group", "")).try_plan().error(text).clone()
    };
    let blocks =
        ["from = aws_other.NAME", "to = awscc_logs_log_group.NAME", "id = \"<log_group_name>\""];
    refusal("aws_other", json!({ "id": "app" }), "Cannot move aws_other").assert_mentions(&blocks);
    refusal("aws_vpc", json!({ "id": "app" }), "aws_vpc moves to awscc_ec2_vpc");
    refusal("aws_cloudwatch_log_group", json!({ "id": "app", "name": "" }), "has no `name`");
    refusal("aws_cloudwatch_log_group", json!({ "name": "app" }), "moved resource was not found");
}
