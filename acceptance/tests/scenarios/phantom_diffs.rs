//! Services that report something other than what they were sent.

use ccforge_acceptance::{ACCOUNT, Action, Failure, Operation, Workspace};
use serde_json::{Value, json};

use super::{ROLE, VPC, customised_provider, workspace};

const STACK: &str = "AWS::CloudFormation::Stack";
const CLUSTER: &str = "AWS::Neptune::DBCluster";

fn fill_in(model: &mut Value, defaults: &Value) {
    for (name, value) in defaults.as_object().unwrap() {
        model.as_object_mut().unwrap().entry(name).or_insert(value.clone());
    }
}

/// CloudFormation reports no parameter that has the template's default, and refuses idle updates.
fn with_stacks() -> Workspace {
    fn hide_defaults(model: &mut Value) {
        let defaults = json!({ "Size": "small", "Prefix": "", "Tier": "free" });
        model["Parameters"].as_object_mut().unwrap().retain(|name, value| defaults[name] != *value);
    }
    let tf = workspace();
    tf.cloud.on_read(STACK, hide_defaults);
    tf.cloud.on_write(STACK, |model, previous| {
        hide_defaults(model);
        if previous.is_some_and(|previous| previous["Parameters"] == model["Parameters"]) {
            return Err(Failure::new("InvalidRequest", "No updates are to be performed."));
        }
        Ok(())
    });
    tf
}

#[test]
fn stack_parameters_that_reads_leave_out_are_not_drift() {
    let address = "awscc_cloudformation_stack.it";
    let stack = |more: &str| {
        format!(
            r#"resource "awscc_cloudformation_stack" "it" {{
                 stack_name    = "app"
                 template_body = jsonencode({{ Resources = {{ Topic = {{ Type = "AWS::SNS::Topic" }} }} }})
                 parameters    = {{ Owner = "ops", Size = "small", Prefix = "", {more} }}
               }}"#
        )
    };
    let tf = with_stacks();
    tf.converge(stack(""));
    tf.update(address, stack(r#"Tier = "free""#));
    let configured = json!({ "Owner": "ops", "Size": "small", "Prefix": "", "Tier": "free" });
    assert_eq!(tf.attributes(address)["parameters"], configured);

    for (name, value) in [("Owner", "dev"), ("Size", "large")] {
        tf.drift(STACK, |model| model["Parameters"][name] = json!(value));
        tf.assert_plan(address, Action::Update).apply();
        assert_eq!(tf.cloud.model(STACK)["Parameters"], json!({ "Owner": "ops" }));
    }
    tf.assert_empty_plan();
}

fn vpc(more: &str) -> String {
    format!(
        r#"resource "awscc_ec2_vpc" "it" {{
             cidr_block = "10.0.0.0/16"
             tags       = [{{ key = "Name", value = "main" }}]
             {more}
           }}"#
    )
}

fn assert_vpc_follows_undeclared_defaults(tf: &Workspace) {
    let address = "awscc_ec2_vpc.it";
    tf.cloud.on_write(VPC, |model, _| {
        fill_in(model, &json!({ "EnableDnsSupport": true, "EnableDnsHostnames": false, "InstanceTenancy": "default" }));
        Ok(())
    });
    tf.converge(vpc("")).assert_no_warnings();
    let state = tf.attributes(address);
    let reported = json!([
        state["enable_dns_support"],
        state["enable_dns_hostnames"],
        state["instance_tenancy"]
    ]);
    assert_eq!(reported, json!([true, false, "default"]));

    tf.update(address, vpc("enable_dns_hostnames = true"));
    assert_eq!(tf.patched_paths(), ["/EnableDnsHostnames"]);
    tf.drift(VPC, |model| model["EnableDnsHostnames"] = json!(false))
        .assert_plan(address, Action::Update)
        .apply();
    assert_eq!(tf.cloud.model(VPC)["EnableDnsHostnames"], true);

    tf.update(address, vpc(""));
    assert_eq!(tf.cloud.model(VPC)["EnableDnsHostnames"], false);
    assert_eq!(tf.attributes(address)["enable_dns_hostnames"], false);
}

#[test]
fn a_vpc_s_undeclared_defaults_plan_clean_with_our_overrides() {
    let tf = workspace();
    assert_vpc_follows_undeclared_defaults(&tf);
    assert_eq!(tf.cloud.calls_of(Operation::Create)[0].desired_state()["EnableDnsSupport"], true);
}

#[test]
fn a_vpc_s_undeclared_defaults_plan_clean_without_overrides() {
    let tf = Workspace::new(customised_provider());
    assert_vpc_follows_undeclared_defaults(&tf);
    assert_eq!(
        tf.cloud.calls_of(Operation::Create)[0].desired_state().get("EnableDnsSupport"),
        None
    );
}

#[test]
fn a_key_id_that_comes_back_as_an_arn_replaces_nothing() {
    let address = "awscc_neptune_db_cluster.it";
    let key = "1234abcd-12ab-34cd-56ef-1234567890ab";
    let arn = |account: &str, key: &str| format!("arn:aws:kms:us-east-1:{account}:key/{key}");
    let cluster = |key: &str| {
        format!(
            "resource \"awscc_neptune_db_cluster\" \"it\" {{\n  storage_encrypted = true\n  kms_key_id = {key:?}\n}}"
        )
    };
    let tf = workspace();
    tf.cloud.on_write(CLUSTER, move |model, previous| {
        if previous.is_none() {
            model["KmsKeyId"] = arn(ACCOUNT, model["KmsKeyId"].as_str().unwrap()).into();
        }
        let zones = ["us-east-1c", "us-east-1a", "us-east-1b"];
        fill_in(model, &json!({ "AvailabilityZones": zones, "DBSubnetGroupName": "default", "VpcSecurityGroupIds": ["sg-1"] }));
        Ok(())
    });
    tf.converge(cluster(key)).assert_no_warnings();
    assert_eq!(tf.attributes(address)["kms_key_id"], key);
    assert_eq!(tf.attributes(address)["db_subnet_group_name"], "default");

    tf.converge(cluster(&arn(ACCOUNT, key)));
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    for other in ["99999999-12ab-34cd-56ef-1234567890ab", &arn("210987654321", key)] {
        tf.write(cluster(other)).assert_plan(address, Action::Replace);
    }

    let page =
        crate::scenario_provider().project.join("generated/docs/resources/neptune_db_cluster.md");
    let page = std::fs::read_to_string(page).unwrap();
    let entry = page
        .split("\n- ")
        .find(|entry| entry.lines().next().is_some_and(|line| line.contains("`kms_key_id`")));
    assert!(
        entry.is_some_and(|entry| entry.contains("awscc_kms_key") && entry.contains("arn`")),
        "{entry:?}"
    );
}

/// IAM returns a policy as an object, with a scalar for each list of one string.
fn unwrap_lists(value: &mut Value) {
    match value {
        Value::Array(items) if items.len() == 1 && items[0].is_string() => *value = items.remove(0),
        Value::Array(items) => items.iter_mut().for_each(unwrap_lists),
        Value::Object(members) => members.values_mut().for_each(unwrap_lists),
        _ => {}
    }
}

#[test]
fn a_trust_policy_keeps_its_spelling_and_shows_an_added_principal() {
    let tf = workspace();
    tf.cloud.on_write(ROLE, |model, _| {
        let policy = &mut model["AssumeRolePolicyDocument"];
        if let Some(text) = policy.as_str() {
            *policy = serde_json::from_str(text).unwrap();
        }
        unwrap_lists(policy);
        Ok(())
    });
    let role = r#"
        resource "awscc_iam_role" "it" {
          assume_role_policy_document = <<-JSON
            {
                "Version": "2012-10-17",
                "Statement": [
                    { "Effect": "Allow", "Principal": { "Service": ["ec2.amazonaws.com"] }, "Action": ["sts:AssumeRole"] }
                ]
            }
          JSON
        }"#;
    tf.converge(role).assert_no_warnings();

    let service = "/AssumeRolePolicyDocument/Statement/0/Principal/Service";
    tf.drift(ROLE, |model| {
        *model.pointer_mut(service).unwrap() = json!(["ec2.amazonaws.com", "ssm.amazonaws.com"])
    });
    tf.update("awscc_iam_role.it", role);
    assert_eq!(tf.cloud.model(ROLE).pointer(service).unwrap(), "ec2.amazonaws.com");
}
