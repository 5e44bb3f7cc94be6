//! What a create may take for its own, and what its errors may show.

use ccforge_acceptance::{
    Action, Exception, Failure, Hook, Operation, Provider, Quoting, Step, Workspace,
};
use serde_json::json;

use super::{ADDRESS, WORKER, reject, worker, workspace};

const BUCKET: &str = "AWS::S3::Bucket";

#[test]
fn a_bucket_that_another_workspace_has_just_made_is_left_alone() {
    let tf = Workspace::new(Provider::committed());
    let tag = |key, value| json!({ "Key": key, "Value": value });
    let tags = [tag("team", "core"), tag("workspace", "blue")];
    tf.cloud.insert(BUCKET, json!({ "BucketName": "shop", "Tags": tags }));
    tf.cloud.script(Operation::Get, [Step::Reject(Exception::not_found())]);
    let conflict = Failure::new("ResourceConflict", "A conflicting operation is in progress");
    tf.cloud.script(Operation::Create, [Step::Fail(conflict)]);
    tf.write(
        r#"resource "awscc_s3_bucket" "it" {
             bucket_name = "shop"
             tags        = [{ key = "team", value = "core" }, { key = "workspace", value = "green" }]
           }"#,
    );
    assert_eq!(tf.try_apply().error("ResourceConflict").code(), Some("may-exist"));
    assert!(tf.instances().is_empty() && tf.cloud.calls_of(Operation::Delete).is_empty());
}

#[test]
fn a_throttled_request_that_named_nothing_claims_nothing() {
    let tf = workspace();
    tf.cloud.insert(WORKER, json!({ "Cluster": "blue", "Name": "a" }));
    tf.cloud.script(Operation::Get, [Step::Reject(Exception::not_found())]);
    tf.cloud.script(Operation::Create, [Step::Fail(Failure::new("Throttling", "").unnamed())]);
    tf.write(worker("")).try_apply().error("not in the state");
    assert!(tf.instances().is_empty());
}

#[test]
fn a_name_that_is_taken_is_refused_before_the_create() {
    let tf = workspace();
    tf.write(worker("lifecycle { create_before_destroy = true }")).apply();
    let run = tf.run(&["apply", "-json", "-auto-approve", &format!("-replace={ADDRESS}")]);
    let error = run.error("create_before_destroy").assert_mentions(&[r#"id = "blue|a""#]);
    assert_eq!(error.code(), Some("name-taken"));
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);
    assert_eq!(tf.attributes(ADDRESS)["id"], tf.cloud.identifier(WORKER));
}

#[test]
fn a_create_that_succeeded_is_not_tainted_for_a_failed_read() {
    let tf = workspace();
    let expired = vec![reject("ExpiredTokenException", "Expired"); 4];
    tf.cloud.script(Operation::Get, [vec![Step::Pass], expired].concat());
    assert_eq!(tf.write(worker("")).apply().warning("Expired").code(), Some("unreadable"));
    assert_eq!(tf.plan().action(ADDRESS), Action::NoOp);
}

#[test]
fn a_failure_that_comes_after_its_run_shows_no_secret() {
    let tf = workspace();
    let refusal = Failure::new("InvalidRequest", "Weak:").quoting(Quoting::ALL[0]);
    tf.cloud.script(Operation::Create, [Step::Hold.and(Step::FailAfterEffect(refusal))]);
    tf.write(worker("password_wo = \"hunter-22\"\ntimeouts { create = \"1s\" }"));
    tf.try_apply().error("within 1s");
    tf.cloud.release();
    tf.cloud.remove(WORKER, "blue|a");
    let run = tf.try_plan();
    run.warning("InvalidRequest").assert_mentions(&["get-resource-request-status"]);
    assert!(!run.stdout.contains("hunter-22"), "{run}");
}

#[test]
fn a_hook_that_only_warns_is_shown() {
    let tf = workspace();
    let (type_name, message) = ("Corp::Guard::Size".into(), "hunter-22 is weak".into());
    tf.cloud.attach_hook(WORKER, Hook { type_name, message, warns_only: true });
    for run in [tf.write(worker(r#"password = "hunter-22""#)).apply(), tf.destroy()] {
        run.warning("Corp::Guard::Size").assert_mentions(&["(hidden) is weak", "hook-objected"]);
    }
}
