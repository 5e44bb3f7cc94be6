//! AWS's own messages for errors that pass by themselves, and the reported cases of them.

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use ccforge_acceptance::{Failure, Operation, Step, shared};
use serde_json::Value;

use super::{FUNCTION, GROUP, LOGS, ROLE, VPC, workspace};

/// Each message meets a network, whose id the service chooses, once under each loose code. The
/// networks refer to nothing new, so only the words speak for them.
#[test]
fn every_known_message_is_waited_out() {
    let text = fs::read_to_string(shared().join("evidence/passing-errors.jsonl")).unwrap();
    let mut refusals = HashMap::<bool, Vec<Step>>::new();
    for line in text.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let steps = ["InvalidRequest", "GeneralServiceException"]
            .map(|code| Step::Fail(Failure::new(code, case["message"].as_str().unwrap())));
        refusals.entry(case["operation"] == "delete").or_default().extend(steps);
    }
    let tf = workspace();
    tf.write(format!(
        r#"resource "awscc_ec2_vpc" "it" {{
             count      = {}
             cidr_block = cidrsubnet("10.0.0.0/8", 16, count.index)
           }}"#,
        refusals[&false].len()
    ));
    tf.cloud.script(Operation::Create, refusals[&false].clone());
    tf.run(&["apply", "-json", "-auto-approve", "-parallelism=100"]).assert_success();
    assert_eq!(tf.cloud.models(VPC).len(), refusals[&false].len());

    tf.cloud.script(Operation::Delete, refusals[&true].clone());
    tf.run(&["destroy", "-json", "-auto-approve", "-parallelism=1"]).assert_success();
}

#[test]
fn one_apply_and_one_destroy_pass_the_reported_refusals() {
    let tf = workspace();
    let denied = "Caught ServiceAccessDeniedException for ECSInfrastructureRole[arn]";
    tf.cloud.slow_to_appear(ROLE, Duration::from_secs(2), Failure::new("InvalidRequest", denied));
    tf.write(
        r#"resource "awscc_iam_role" "it" {
             assume_role_policy_document = jsonencode({ Version = "2012-10-17" })
           }
           resource "awscc_lambda_function" "it" {
             role = awscc_iam_role.it.arn
             code = { zip_file = "pass" }
           }
           resource "awscc_ec2_vpc" "it" { cidr_block = "10.0.0.0/16" }
           resource "awscc_ec2_security_group" "it" {
             group_description = "web"
             vpc_id            = awscc_ec2_vpc.it.id
           }
           resource "awscc_logs_log_group" "it" {}"#,
    );
    tf.apply();
    assert_eq!(tf.cloud.models(FUNCTION).len(), 1);

    let attached = Failure::new("GeneralServiceException", "tgw-1 has non-deleted VPC Attachments");
    tf.cloud.during(Duration::from_secs(2), VPC, Operation::Delete, Step::Fail(attached));
    let late = Step::FailAfterEffect(Failure::new("InvalidRequest", "No"));
    tf.cloud.script_for(LOGS, Operation::Delete, [late]);
    tf.destroy();
    assert!([GROUP, LOGS, VPC].iter().all(|it| tf.cloud.models(it).is_empty()));
}
