//! Many resources at once, on a service that fails a fifth of its requests.

use std::collections::BTreeSet;
use std::time::Duration;

use ccforge_acceptance::{Lag, Operation};

use super::{LOGS, VPC, ids_in_state, workspace};

#[test]
fn five_hundred_resources_are_neither_doubled_nor_lost_without_a_word() {
    let tf = workspace();
    tf.cloud.set_options(|options| (options.failure_rate, options.fault_rate) = (0.2, 0.1));
    for type_name in [VPC, LOGS] {
        tf.cloud.lag(type_name, Lag::Flicker(Duration::from_millis(500)));
    }
    tf.write(
        r#"resource "awscc_ec2_vpc" "it" {
             count      = 400
             cidr_block = cidrsubnet("10.0.0.0/8", 16, count.index)
           }
           resource "awscc_logs_log_group" "it" {
             count          = 100
             log_group_name = "shop-${count.index}"
           }"#,
    );
    let run = tf.run(&["apply", "-json", "-auto-approve", "-parallelism=100"]);
    assert!(run.errors.len() > 30, "too few requests failed: {run}");

    let (networks, kept) = (tf.cloud.models(VPC), ids_in_state(&tf));
    let blocks: BTreeSet<_> = networks.values().map(|it| it["CidrBlock"].to_string()).collect();
    assert_eq!(blocks.len(), networks.len(), "a network was made twice");
    assert!(tf.cloud.models(LOGS).keys().all(|name| kept.contains(name)), "a log group was lost");

    // Only a network that the service never named may be missing, and its own error must say so.
    let orphans: Vec<_> = networks.iter().filter(|(id, _)| !kept.contains(*id)).collect();
    assert!(!orphans.is_empty(), "no failure left an unnamed network");
    for (_, model) in &orphans {
        let block: Vec<usize> =
            model["CidrBlock"].as_str().unwrap().split('.').flat_map(str::parse).collect();
        let address = format!("awscc_ec2_vpc.it[{}]", block[1] * 256 + block[2]);
        let error = run.errors.iter().find(|it| it.address.as_ref() == Some(&address));
        error.expect("a network was lost without an error").assert_mentions(&["list-resources"]);
    }

    // A resource whose delete fails stays in state, so only those are left in the end.
    let destroy = || tf.run(&["destroy", "-json", "-auto-approve", "-parallelism=100"]);
    destroy();
    assert!(tf.cloud.calls_of(Operation::Delete).len() > kept.len());
    tf.cloud.set_options(|options| (options.failure_rate, options.fault_rate) = (0.0, 0.0));
    destroy().assert_success();
    assert!(tf.cloud.models(LOGS).is_empty());
    assert!(tf.cloud.models(VPC).keys().eq(orphans.iter().map(|(id, _)| *id)));
}
