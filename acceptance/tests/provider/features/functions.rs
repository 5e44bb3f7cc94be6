//! The provider's functions.

use ccforge_acceptance::Workspace;
use serde_json::json;

#[test]
fn they_convert_tags_and_arns() {
    let tf = Workspace::new(super::provider());
    tf.converge(
        r#"
        resource "terraform_data" "later" { input = "soon" }
        resource "awscc_test_vault_shelf" "it" {
          name = "a"
          tags = provider::awscc::tags({ b = terraform_data.later.output, a = 1, none = null })
        }
        output "all" {
          value = {
            tags   = provider::awscc::tags({ b = "2", a = "1" })
            map    = provider::awscc::tags_map(awscc_test_vault_shelf.it.tags)
            empty  = [provider::awscc::tags(null), provider::awscc::tags_map(null)]
            parsed = provider::awscc::arn_parse("arn:aws:logs:eu-west-1:123456789012:log-group:a:*")
            built  = provider::awscc::arn_build("aws", "s3", "", "", "bucket/a:b")
          }
        }
        "#,
    );
    let expected = json!({
        "tags": [{ "key": "a", "value": "1" }, { "key": "b", "value": "2" }],
        "map": { "a": "1", "b": "soon" },
        "empty": [[], {}],
        "parsed": {
            "partition": "aws",
            "service": "logs",
            "region": "eu-west-1",
            "account_id": "123456789012",
            "resource": "log-group:a:*",
        },
        "built": "arn:aws:s3:::bucket/a:b",
    });
    assert_eq!(tf.output("all"), expected);
}

#[test]
fn they_refuse_what_has_no_answer() {
    let tf = Workspace::new(super::provider());
    tf.write(
        r#"
        output "a" { value = provider::awscc::arn_parse("arn:aws:s3:bucket") }
        output "b" { value = provider::awscc::arn_build("aws", "s3", "a:b", "", "c") }
        output "c" { value = provider::awscc::arn_build("aws", "", "", "", "c") }
        output "d" {
          value = provider::awscc::tags_map([{ key = "k", value = "1" }, { key = "k", value = "2" }])
        }
        "#,
    );
    let run = tf.try_plan();
    run.error("an ARN has the form");
    run.error("region cannot hold a colon");
    run.error("service cannot be empty");
    run.error(r#"two tags have the key "k""#);
}
