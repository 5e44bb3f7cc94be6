//! A provider that points at another region or account than its resources live in.

use ccforge_acceptance::{Operation, Place};
use serde_json::json;

use super::{LOGS, NETWORK, VPC, log_group, network, workspace};

const OTHER: &str = "222222222222";

#[test]
fn a_resource_is_not_forgotten_when_the_provider_s_region_changes() {
    let mut tf = workspace();
    tf.write(network("")).apply();
    tf.set_env("AWS_REGION", "eu-west-1").apply();
    assert_eq!(tf.attributes(NETWORK)["id"], tf.cloud.identifier(VPC));
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);
}

#[test]
fn nothing_is_believed_or_changed_in_another_account() {
    let mut tf = workspace();
    tf.write(network("") + &log_group("")).apply();

    // State that says nothing of its account learns it from a read.
    let mut state = tf.state();
    for resource in state["resources"].as_array_mut().unwrap() {
        let instance = resource["instances"][0].as_object_mut().unwrap();
        instance.retain(|name, _| !["private", "identity"].contains(&name.as_str()));
    }
    tf.write_state(&state).refresh();
    let before = tf.instances();

    // There, one of them is missing and the other has a namesake.
    tf.cloud.add_key("OTHER", OTHER);
    tf.cloud.at(Place::new(OTHER, "us-east-1")).insert(LOGS, json!({ "LogGroupName": "shop" }));
    tf.set_env("AWS_ACCESS_KEY_ID", "OTHER")
        .write(network("") + &log_group("retention_in_days = 7"));
    tf.cloud.take_calls();
    let blind = |command| tf.run(&[command, "-json", "-auto-approve", "-refresh=false"]);
    // The network has an update too: the first plan of such state records what it manages.
    for run in [tf.try_apply(), blind("apply"), blind("destroy")] {
        run.error("another account").assert_mentions(&[OTHER, "123456789012"]);
        assert_eq!(run.errors.iter().filter(|it| it.mentions(OTHER)).count(), 2, "{run}");
    }
    let writes = [Operation::Create, Operation::Update, Operation::Delete];
    assert!(tf.cloud.calls().iter().all(|call| !writes.contains(&call.operation)));
    for (address, instance) in before {
        assert_eq!(tf.attributes(&address), instance["attributes"]);
    }
}
