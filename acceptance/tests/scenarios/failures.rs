//! Creates that go wrong. Nothing that was created is lost, and nothing else enters state.

use std::collections::BTreeSet;
use std::time::Duration;

use ccforge_acceptance::{
    ACCOUNT, Action, Failure, Operation, Options, Running, Step, Workspace, wait_until,
};
use serde_json::json;

use super::{ROLE, VPC, workspace};

const ADDRESS: &str = "awscc_ec2_vpc.it";
const NETWORK: &str = r#"resource "awscc_ec2_vpc" "it" { cidr_block = "10.0.0.0/16" }"#;

#[test]
fn a_role_whose_name_is_taken_is_left_alone() {
    let tf = workspace();
    tf.cloud.insert(
        ROLE,
        json!({ "RoleName": "deploy", "AssumeRolePolicyDocument": { "Id": "theirs" } }),
    );
    tf.write(
        r#"resource "awscc_iam_role" "it" {
             role_name                   = "deploy"
             assume_role_policy_document = jsonencode({ Id = "ours" })
           }"#,
    );
    tf.try_apply().error("AlreadyExists").assert_mentions(&["import", "deploy"]);
    assert!(tf.instances().is_empty());

    tf.destroy();
    assert!(tf.cloud.calls_of(Operation::Delete).is_empty());
    assert_eq!(tf.cloud.model(ROLE)["AssumeRolePolicyDocument"]["Id"], "theirs");
}

#[test]
fn a_throttled_create_is_sent_again_and_makes_one_resource() {
    let tf = workspace();
    tf.cloud.script(
        Operation::Create,
        vec![Step::Fail(Failure::new("Throttling", "Rate exceeded")); 2],
    );
    tf.converge(NETWORK);
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 3);
    assert_eq!(tf.attributes(ADDRESS)["id"], tf.cloud.identifier(VPC));
}

#[test]
fn a_resource_that_never_stabilises_is_tainted() {
    let tf = workspace();
    tf.cloud.script(
        Operation::Create,
        [Step::FailAfterEffect(Failure::new("NotStabilized", "still pending"))],
    );
    tf.write(NETWORK).try_apply().error("NotStabilized").assert_mentions(&["still pending"]);
    assert_eq!(tf.instances()[ADDRESS]["status"], "tainted");

    let first = tf.cloud.identifier(VPC);
    tf.assert_plan(ADDRESS, Action::Replace).apply();
    assert_ne!(tf.cloud.identifier(VPC), first);
}

/// Starts a create that stays in progress, and waits until the provider polls it.
fn start_long_create(tf: &Workspace) -> Running {
    tf.cloud.script(Operation::Create, [Step::Hold]);
    let mut apply = tf.write(NETWORK).spawn(&["apply", "-json", "-auto-approve"]);
    wait_until("the create is polled", || {
        !tf.cloud.calls_of(Operation::Status).is_empty() || apply.is_finished()
    });
    assert!(!apply.is_finished(), "{}", apply.wait());
    apply
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_long_create_and_keeps_the_resource() {
    let tf = workspace();
    let mut apply = start_long_create(&tf);
    apply.interrupt();
    wait_until("Terraform exits while the create is in progress", || apply.is_finished());
    assert!(!apply.wait().succeeded());
    assert_eq!(tf.attributes(ADDRESS)["id"], tf.cloud.identifier(VPC));

    tf.cloud.release();
    tf.destroy();
    assert!(tf.cloud.models(VPC).is_empty());
}

fn with_role(session_lifetime: Duration) -> Workspace {
    let tf = Workspace::with_options(
        crate::scenario_provider(),
        Options { session_lifetime, ..Options::default() },
    );
    tf.write_provider(format!(
        r#"assume_role = {{ role_arn = "arn:aws:iam::{ACCOUNT}:role/deploy" }}"#
    ));
    tf
}

#[test]
fn credentials_that_run_out_during_a_create_are_renewed() {
    let tf = with_role(Duration::from_secs(3));
    let mut apply = start_long_create(&tf);
    let keys = || {
        let polls = tf.cloud.calls_of(Operation::Status);
        polls.iter().map(|poll| poll.access_key().unwrap().to_owned()).collect::<BTreeSet<_>>()
    };
    wait_until("a poll has new credentials", || keys().len() > 1 || apply.is_finished());
    tf.cloud.release();
    apply.wait().assert_success();
    assert_eq!(tf.attributes(ADDRESS)["id"], tf.cloud.identifier(VPC));
}

#[test]
fn credentials_that_are_refused_during_a_create_do_not_lose_the_resource() {
    let tf = with_role(Duration::from_secs(3600));
    let mut apply = start_long_create(&tf);
    tf.cloud.expire_sessions();
    tf.cloud.release();
    wait_until("Terraform exits", || apply.is_finished());
    assert!(
        tf.cloud.calls().iter().any(|call| call.error.as_deref() == Some("ExpiredTokenException"))
    );
    assert_eq!(tf.attributes(ADDRESS)["id"], tf.cloud.identifier(VPC), "{}", apply.wait());
}
