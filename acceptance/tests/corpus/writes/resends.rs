//! Write-only values that act when they are sent, and those that no update can carry.

use ccforge_acceptance::Action;
use serde_json::json;

use super::{FUNCTION, SECRET, workspace};

#[test]
fn a_tag_edit_leaves_newer_code_and_a_rotated_secret_alone() {
    let config = |tag: &str, text: &str| {
        format!(
            r#"resource "awscc_lambda_function" "it" {{
                 role    = "arn:aws:iam::123456789012:role/run"
                 runtime = "python3.13"
                 handler = "index.main"
                 code    = {{ s3_bucket = "builds", s3_key = "{text}" }}
                 tags    = [{{ key = "team", value = "{tag}" }}]
               }}
               resource "awscc_secretsmanager_secret" "it" {{
                 secret_string = "{text}"
                 tags          = [{{ key = "team", value = "{tag}" }}]
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.behave(FUNCTION, "/properties/Code", "resend = false");
    tf.cloud.behave(SECRET, "/properties/SecretString", "resend = false");
    let held = || json!([tf.cloud.model(FUNCTION)["Code"], tf.cloud.model(SECRET)["SecretString"]]);
    let version = |text| json!([{"S3Bucket": "builds", "S3Key": text}, text]);
    tf.write(config("a", "first")).apply();
    tf.drift(FUNCTION, |model| model["Code"]["S3Key"] = json!("newer"));
    tf.drift(SECRET, |model| model["SecretString"] = json!("newer"));

    tf.write(config("b", "first")).apply().assert_no_warnings();
    assert_eq!(tf.cloud.model(FUNCTION)["Tags"][0]["Value"], "b");
    assert_eq!(held(), version("newer"));

    tf.converge(config("b", "second"));
    assert_eq!(held(), version("second"));
}

#[test]
fn the_plan_warns_of_an_update_that_cloud_control_must_refuse() {
    let config = |tag: &str| {
        format!(
            r#"resource "awscc_acmpca_certificate_authority" "it" {{
                 type              = "ROOT"
                 key_algorithm     = "RSA_2048"
                 signing_algorithm = "SHA256WITHRSA"
                 subject           = {{ common_name = "shop" }}
                 tags              = [{{ key = "team", value = "{tag}" }}]
               }}"#
        )
    };
    let tf = workspace();
    tf.write(config("a")).apply().assert_no_warnings();
    let plan =
        tf.write(config("b")).assert_plan("awscc_acmpca_certificate_authority.it", Action::Update);
    plan.warning("Update will be refused").assert_mentions(&["subject", "-replace", "destroys"]);
    plan.try_apply().error("Subject");
}
