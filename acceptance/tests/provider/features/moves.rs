//! Moving in from the classic provider.

use ccforge_acceptance::{Action, Operation, Place, Provider, Workspace, terraform};
use serde_json::{Value, json};

use super::{SAFE, provider, write_instances};

const LOG_GROUP: &str = "AWS::Logs::LogGroup";

fn write_state(tf: &Workspace, resources: &[(&str, Value)]) {
    let instance = |attributes| json!({ "schema_version": 3, "attributes": attributes, "private": "bnVsbA==" });
    let instances: Vec<_> = resources.iter().map(|(kind, it)| (*kind, instance(it))).collect();
    write_instances(tf, &instances);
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
        plan.real_actions().into_values().collect::<Vec<_>>(),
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
        ["from = aws_other.it", "to = awscc_logs_log_group.it", "id = \"<log_group_name>\""];
    refusal("aws_other", json!({ "id": "app" }), "Cannot move aws_other").assert_mentions(&blocks);
    refusal("aws_vpc", json!({ "id": "app" }), "This aws_vpc moves to awscc_ec2_vpc");
    refusal("aws_cloudwatch_log_group", json!({ "id": "app", "name": "" }), "has no `name`");
    refusal("aws_cloudwatch_log_group", json!({ "name": "app" }), "moved resource was not found");
}

#[test]
fn each_entry_is_tried_and_a_refusal_says_what_to_do() {
    let tf = Workspace::new(provider());
    let plan = |kind: &str, attributes: Value, name: &str| {
        write_state(&tf, &[(kind, attributes)]);
        tf.write(moved(kind, "awscc_test_vault_safe", &format!("name = {name:?}"))).try_plan()
    };
    let a_box = |kind: &str| json!({ "id": "b-1", "kind": kind, "room": "hall", "label": "x", "serial": 7 });
    for (kind, name) in [("safe", "hall/x"), ("strongbox", "7")] {
        tf.cloud.insert(SAFE, json!({ "Name": name }));
        plan("aws_box", a_box(kind), name).assert_success();
        assert_eq!(
            tf.cloud.calls_of(Operation::Get).last().unwrap().text("Identifier"),
            Some(name)
        );
    }
    plan("aws_box", a_box("crate"), "x").error("moves to awscc_test_vault_crate");
    let chest = plan("aws_box", a_box("chest"), "x");
    let reason = chest.error("A chest has no counterpart.");
    assert!(reason.mentions("\"b-1\"") && !reason.mentions("import {"), "{reason}");
    plan("aws_other", json!({ "name": "${x}" }), "x").error(r#"id = "$${x}""#);
}

#[test]
fn a_move_stays_in_its_account() {
    let tf = Workspace::new(provider());
    tf.cloud.insert(SAFE, json!({ "Name": "7" }));
    tf.write(moved("aws_box", "awscc_test_vault_safe", "name = \"7\"\nsize = 1"));
    let other = "999999999999";
    let mut instances = vec![
        json!({ "attributes": { "arn": format!("arn:aws:box::{other}:7") } }),
        json!({ "attributes": { "owner_id": other } }),
    ];
    if terraform().supports_identity() {
        instances.push(json!({ "attributes": {}, "identity": { "account_id": other } }));
    }
    for mut instance in instances {
        instance["attributes"]["kind"] = json!("strongbox");
        instance["attributes"]["serial"] = json!(7);
        write_instances(&tf, &[("aws_box", instance)]);
        tf.try_apply().error("in another account").assert_mentions(&[other]);
    }
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}

#[test]
fn a_move_sends_no_secret_again_and_loses_no_resource() {
    let tf = Workspace::new(provider());
    let generic = |id: &str| {
        let desired = json!({ "Name": id, "Password": "as-it-was" }).to_string();
        let read = json!({ "Name": id }).to_string();
        json!({ "id": id, "type_name": SAFE, "desired_state": desired, "properties": read })
    };
    let a_box = |secret: &str, value: Value| json!({ "kind": "safe", "room": "a", "label": "b", secret: value });
    let plain = "password = \"as-it-was\"";
    tf.cloud.insert(SAFE, json!({ "Name": "a/b" }));
    for (kind, attributes, secret) in [
        ("aws_box", a_box("combination", json!("as-it-was")), plain),
        (
            "aws_box",
            a_box("combination_wo_version", json!(3)),
            "password_wo = \"any-other\"\npassword_wo_version = 3",
        ),
        ("aws_cloudcontrolapi_resource", generic("a/b"), plain),
    ] {
        write_state(&tf, &[(kind, attributes)]);
        tf.write(moved(kind, "awscc_test_vault_safe", &format!("name = \"a/b\"\n{secret}")))
            .apply();
        assert!(tf.cloud.calls_of(Operation::Update).is_empty(), "{secret}");
    }
    write_state(&tf, &[("aws_cloudcontrolapi_resource", generic("gone"))]);
    tf.try_plan().error("moved resource was not found");
}
