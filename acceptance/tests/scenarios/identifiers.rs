//! Primary identifiers that the configuration leaves out.

use ccforge_acceptance::{Failure, Operation, Provider, Step, Workspace};
use serde_json::json;

use super::{BUCKET, customised_provider, workspace};

const NAMELESS_BUCKET: &str = r#"resource "awscc_s3_bucket" "it" {}"#;

#[test]
fn a_bucket_without_arguments_gets_a_generated_name() {
    let tf = workspace();
    tf.converge(NAMELESS_BUCKET).assert_no_warnings();
    assert_eq!(tf.cloud.calls_of(Operation::Create)[0].desired_state(), json!({}));
    assert_eq!(tf.attributes("awscc_s3_bucket.it")["bucket_name"], tf.cloud.identifier(BUCKET));
}

#[test]
fn a_mute_failure_blames_the_omitted_identifier() {
    let tf = workspace();
    tf.cloud.script(Operation::Create, [Step::Fail(Failure::new("InternalFailure", ""))]);
    let run = tf.write(NAMELESS_BUCKET).try_apply();
    let poll = tf.cloud.calls_of(Operation::Status).remove(0);
    run.error("InternalFailure").assert_mentions(&[
        BUCKET,
        "bucket_name",
        poll.text("RequestToken").unwrap(),
    ]);
    assert!(tf.instances().is_empty());
}

#[test]
fn an_identifier_that_nothing_generates_is_required() {
    assert_required(crate::scenario_provider(), "apigateway_domain_name", "domain_name");
}

#[test]
fn one_override_requires_a_bucket_s_name() {
    assert_required(customised_provider(), "s3_bucket", "bucket_name");
}

fn assert_required(provider: &'static Provider, resource: &str, attribute: &str) {
    let tf = Workspace::new(provider);
    let run = tf.write(format!(r#"resource "awscc_{resource}" "it" {{}}"#)).validate();
    run.error(attribute).assert_mentions(&["required"]);

    let page = std::fs::read_to_string(
        provider.project.join(format!("generated/docs/resources/{resource}.md")),
    )
    .unwrap();
    let name = format!("`{attribute}`");
    let required =
        page.split("\n#").find(|section| section.trim_start_matches('#').starts_with(" Required"));
    assert!(
        required.is_some_and(|section| section.contains(&name)),
        "{name} is not under Required:\n{page}"
    );
    let explains =
        |line: &str| line.starts_with("~>") && line.contains(&name) && line.contains("required");
    assert!(page.lines().any(explains), "no callout says why {name} is required:\n{page}");
}
