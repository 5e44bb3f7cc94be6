//! A create that may have made something.

use std::time::{Duration, Instant};

use ccforge_acceptance::{Exception, Failure, Operation, Step, wait_until};
use serde_json::json;

use super::{GROUP, LOG_GROUP, LOGS, NETWORK, VPC, log_group, network, workspace};

const BRIEF: &str = r#"timeouts { create = "1s" }"#;

#[test]
fn a_create_that_fails_without_naming_what_it_made_is_not_sent_again() {
    let tf = workspace();
    let timeout = Failure::new("ServiceTimeout", "Timed out").unnamed();
    tf.cloud.always(VPC, Operation::Create, Step::FailAfterEffect(timeout));
    tf.write(network("")).try_apply().error("ServiceTimeout").assert_mentions(&[
        "may exist",
        "aws cloudcontrol list-resources --type-name AWS::EC2::VPC",
        "import",
    ]);
    assert_eq!(tf.cloud.models(VPC).len(), 1);
}

#[test]
fn the_words_already_exists_do_not_say_whose_a_resource_is() {
    let tf = workspace();
    let rule = Failure::new("InvalidRequest", r#"the specified rule "tcp 443" already exists"#);
    tf.cloud.script_for(GROUP, Operation::Create, [Step::FailAfterEffect(rule)]);

    // Another's, too new for the read before the create to see.
    tf.cloud.insert(LOGS, json!({ "LogGroupName": "shop", "RetentionInDays": 30 }));
    tf.cloud.script_for(LOGS, Operation::Get, [Step::Reject(Exception::not_found())]);
    let clash = Failure::new("GeneralServiceException", "The specified log group already exists");
    tf.cloud.script_for(LOGS, Operation::Create, [Step::Fail(clash)]);

    let group = r#"resource "awscc_ec2_security_group" "it" { group_description = "web" }"#;
    let run = tf.write(log_group("retention_in_days = 7") + group).try_apply();
    run.error("log group already exists").assert_mentions(&["not in the state", r#"id = "shop""#]);
    let instances = tf.instances();
    assert_eq!(instances.keys().collect::<Vec<_>>(), ["awscc_ec2_security_group.it"]);
    let group = &instances["awscc_ec2_security_group.it"];
    assert_eq!(group["status"], "tainted");
    assert_eq!(group["attributes"]["id"], tf.cloud.identifier(GROUP));
}

#[test]
fn a_create_that_ended_after_its_timeout_outlasts_a_read_that_misses_it() {
    let tf = workspace();
    tf.cloud.script(Operation::Create, [Step::Hold]);
    tf.write(network(BRIEF)).try_apply().error("within 1s");
    tf.cloud.release();
    tf.cloud.script(Operation::Get, [Step::Reject(Exception::not_found())]);
    tf.write(network("")).apply();
    assert_eq!(tf.attributes(NETWORK)["id"], tf.cloud.identifier(VPC));
}

#[test]
fn a_replacement_waits_for_the_create_that_still_runs() {
    let tf = workspace();
    tf.cloud.script(Operation::Create, [Step::HoldBeforeEffect]);
    tf.write(network(BRIEF)).try_apply().error("within 1s");
    let first = tf.attributes(NETWORK)["id"].clone();

    tf.cloud.take_calls();
    let mut apply = tf.write(network("")).spawn(&["apply", "-json", "-auto-approve"]);
    wait_until("the delete has missed it, and the create is followed", || {
        let calls = tf.cloud.calls();
        let later = calls.iter().skip_while(|call| call.operation != Operation::ListRequests);
        later.count() > 3 || apply.is_finished()
    });
    assert!(tf.cloud.calls_of(Operation::Create).is_empty());

    tf.cloud.release();
    apply.wait().assert_success();
    assert_eq!(tf.attributes(NETWORK)["id"], tf.cloud.identifier(VPC));
    assert_ne!(tf.attributes(NETWORK)["id"], first);
}

#[test]
fn a_name_that_is_not_surely_ours_yet_is_not_deleted() {
    let tf = workspace();
    tf.cloud.script(Operation::Create, [Step::HoldBeforeEffect]);
    tf.write(log_group(BRIEF)).try_apply().error("within 1s");
    tf.try_apply().error("had not ended");
    assert!(tf.cloud.calls_of(Operation::Delete).is_empty());
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);

    tf.cloud.release();
    tf.refresh();
    assert_eq!(tf.attributes(LOG_GROUP)["id"], "shop");
}

#[test]
fn a_timeout_bounds_the_reads_before_and_after_a_create() {
    let tf = workspace();
    let outage = Duration::from_secs(20);
    for type_name in [VPC, LOGS] {
        tf.cloud.during(outage, type_name, Operation::Get, Step::Reject(Exception::internal()));
    }
    let timeouts = r#"timeouts { create = "2s" }"#;
    let run = tf.write(network(timeouts) + &log_group(timeouts)).apply();
    run.warning("within 2s").assert_mentions(&["ServiceInternalError", "is in the state"]);
    let reads = tf.cloud.calls_of(Operation::Get);
    assert!(reads.iter().all(|read| read.error.is_some()), "the apply outwaited the outage");
    assert!(Instant::now() < reads[0].time + outage);
    assert_eq!(tf.attributes(NETWORK)["id"], tf.cloud.identifier(VPC));
    assert_eq!(tf.attributes(LOG_GROUP)["id"], "shop");
}
