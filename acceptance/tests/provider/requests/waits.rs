//! Refusals that pass by themselves. The runtime's own tests have the lengths of the waits.

use std::time::Duration;

use ccforge_acceptance::{Failure, Operation, Options, Provider, Step, Workspace};

use super::{WORKER, reject, worker, workspace};

const GENERAL: &str = "GeneralServiceException";
const ROLE: &str = "AWS::IAM::Role";
const STACK: &str = "AWS::CloudFormation::Stack";
const VPC: &str = "AWS::EC2::VPC";

fn stack_beside_a_role(role_arn: &str) -> String {
    format!(
        r#"resource "awscc_iam_role" "it" {{
             assume_role_policy_document = jsonencode({{ Version = "2012-10-17" }})
           }}
           resource "awscc_cloudformation_stack" "it" {{
             stack_name   = "shop"
             template_url = "https://example.test/shop.json"
             role_arn     = {role_arn}
             depends_on   = [awscc_iam_role.it]
           }}"#
    )
}

#[test]
fn a_create_waits_for_what_it_refers_to_and_for_nothing_else() {
    let tf = Workspace::new(Provider::committed());
    let refusal = Failure::new("InvalidRequest", "Caught an exception for InfrastructureRole");
    tf.cloud.slow_to_appear(ROLE, Duration::from_secs(2), refusal.clone());
    tf.write(stack_beside_a_role("awscc_iam_role.it.arn")).apply();
    assert!(tf.cloud.calls_of(Operation::Create).len() > 2);
    assert_eq!(tf.cloud.models(STACK).len(), 1);

    let tf = Workspace::new(Provider::committed());
    tf.cloud.always(STACK, Operation::Create, Step::Fail(refusal));
    tf.write(stack_beside_a_role(r#""arn:aws:iam::123456789012:role/old""#));
    tf.try_apply().error("InfrastructureRole");
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 2);
}

#[test]
fn a_create_that_left_a_resource_without_naming_it_is_not_sent_again() {
    let tf = Workspace::new(Provider::committed());
    let refusal = Failure::new(GENERAL, "Try again later").unnamed();
    tf.cloud.script(Operation::Create, [Step::FailAfterEffect(refusal)]);
    tf.write(r#"resource "awscc_ec2_vpc" "it" { cidr_block = "10.0.0.0/16" }"#);
    assert_eq!(tf.try_apply().error("Try again later").code(), Some("may-exist"));
    assert_eq!(tf.cloud.models(VPC).len(), 1);
}

#[test]
fn one_destroy_passes_though_a_delete_is_refused_after_another_or_fails_after_its_effect() {
    let tf = workspace();
    let spoke = worker(r#"note = awscc_test_fleet_worker.it.arn"#);
    tf.write(worker("") + &spoke.replace(r#""it""#, r#""spoke""#).replace(r#""a""#, r#""b""#))
        .apply();
    let refusal = Step::Fail(Failure::new(GENERAL, "It has spokes"));
    let late = Step::FailAfterEffect(Failure::new("InternalFailure", "Oops"));
    tf.cloud.script(Operation::Delete, [Step::Pass, refusal.clone(), refusal, late]);
    tf.destroy();
    assert!(tf.cloud.models(WORKER).is_empty() && tf.instances().is_empty());
    assert_eq!(tf.cloud.calls_of(Operation::Delete).len(), 4);
}

#[test]
fn loose_codes_are_retried_and_repaired_as_strict_ones_are() {
    let options = Options { loose_codes: true, ..Options::default() };
    let tf = Workspace::with_options(Provider::fixtures(), options);
    let sized =
        |size| worker(&format!("size = {size}\nslots = [{{ key = \"a\", load = \"{size}\" }}]"));
    tf.write(sized(1)).apply();
    tf.cloud.script(Operation::Get, vec![reject(GENERAL, "Rate exceeded"); 2]);
    let failures =
        ["Rate exceeded", "A test failed"].map(|it| Step::Fail(Failure::new(GENERAL, it)));
    tf.cloud.script(Operation::Update, failures);
    tf.write(sized(2)).apply();
    assert_eq!(tf.cloud.model(WORKER)["Size"], 2);
}
