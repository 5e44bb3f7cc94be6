//! Answers that say, or seem to say, that a resource is gone.

use std::time::Duration;

use ccforge_acceptance::{Action, Exception, Failure, Lag, Listing, Operation, Step};
use serde_json::json;

use super::{LOG_GROUP, LOGS, NETWORK, VPC, log_group, network, workspace};

fn crash(message: &str) -> Step {
    Step::Reject(Exception::new("HandlerFailureException", message))
}

#[test]
fn a_malformed_success_is_not_an_empty_resource() {
    let tf = workspace();
    tf.cloud.script(Operation::Create, [Step::Omit("/ProgressEvent")]);
    tf.cloud.script(Operation::Status, [Step::Raw(200, "{}".into())]);
    tf.write(network("")).apply();
    assert_eq!(tf.attributes(NETWORK)["id"], tf.cloud.identifier(VPC));

    let properties = |text| Step::Set("/ResourceDescription/Properties", json!(text));
    let html = Step::Raw(200, "<html>".into());
    let bare = Step::Omit("/ResourceDescription");
    tf.cloud.script(Operation::Get, [bare.clone(), properties("{}"), properties("null"), html]);
    tf.assert_empty_plan();

    tf.cloud.always(VPC, Operation::Get, bare);
    tf.write_provider("max_retries = 1").try_plan().error("MalformedAnswer");
}

#[test]
fn the_words_not_found_prompt_a_check_and_settle_nothing() {
    let tf = workspace();
    tf.write(network("")).apply();
    tf.cloud.script(Operation::Get, [crash("endpoint for region not found")]);
    tf.assert_empty_plan();

    tf.cloud.always(VPC, Operation::Get, crash("endpoint for region not found"));
    tf.try_plan().error("endpoint for region").assert_mentions(&["stays in the state"]);

    // Some handlers know no other way to say that it is gone.
    tf.cloud.remove(VPC, &tf.cloud.identifier(VPC));
    tf.assert_plan(NETWORK, Action::Create);
}

#[test]
fn a_delete_that_misses_something_else_does_not_take_the_resource_out_of_state() {
    let tf = workspace();
    tf.write(network("")).apply();
    let miss = Step::Fail(Failure::new("NotFound", "The DHCP options were not found"));
    tf.cloud.script(Operation::Delete, [miss, crash("endpoint for region not found")]);
    tf.destroy();
    assert!(tf.cloud.models(VPC).is_empty());
}

#[test]
fn reads_may_lag_in_both_directions() {
    let tf = workspace();
    tf.cloud.lag(LOGS, Lag::Flicker(Duration::from_secs(1)));
    tf.converge(log_group("retention_in_days = 7"));
    let missed = Step::Reject(Exception::not_found());
    tf.cloud.script(Operation::Update, [missed]);
    tf.write(log_group("retention_in_days = 14")).apply();
    assert_eq!(tf.cloud.model(LOGS)["RetentionInDays"], 14);

    // Reads still show the one just deleted, which must not make its successor seem another's.
    tf.cloud.lag(LOGS, Lag::Time(Duration::from_secs(1)));
    let failure = Failure::new("InternalFailure", "Oops");
    tf.cloud.script(Operation::Create, [Step::FailAfterEffect(failure)]);
    tf.run(&["apply", "-json", "-auto-approve", &format!("-replace={LOG_GROUP}")]).error("tainted");
    assert_eq!(tf.attributes(LOG_GROUP)["id"], "shop");
}

#[test]
fn a_list_of_endless_empty_pages_ends_in_an_error() {
    let tf = workspace();
    tf.cloud.list_as(VPC, Listing::EndlessEmpty);
    tf.write(r#"data "awscc_ec2_vpcs" "all" {}"#).try_plan().error("nothing new");
}
