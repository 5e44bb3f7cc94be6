//! Resources that are slow to appear, never appear, or have an id that calls refuse.

use std::time::Duration;

use ccforge_acceptance::{Failure, Operation, Step};

use super::{FUNCTION, PERMISSIONS, POLICY, ROLE, workspace};

#[test]
fn a_function_waits_for_its_new_role() {
    let tf = workspace();
    let message = "The role defined for the function cannot be assumed by Lambda.";
    let refusal = Failure::new("InvalidRequest", message);
    tf.cloud.slow_to_appear(ROLE, Duration::from_secs(2), refusal.clone());
    let configuration = |count| {
        format!(
            r#"resource "awscc_iam_role" "it" {{
                 assume_role_policy_document = jsonencode({{ Version = "2012-10-17" }})
               }}
               resource "awscc_lambda_function" "it" {{
                 count         = {count}
                 function_name = count.index == 0 ? "named" : null
                 role          = awscc_iam_role.it.arn
                 code          = {{ zip_file = "pass" }}
               }}"#
        )
    };
    tf.write(configuration(2)).apply();
    assert_eq!(tf.cloud.models(FUNCTION).len(), 2);
    assert!(tf.cloud.calls_of(Operation::Create).len() > 3);

    // A role that is really wrong is reported in the end.
    tf.cloud.always(FUNCTION, Operation::Create, Step::Fail(refusal));
    tf.write_provider("max_retries = 2").write(configuration(3)).try_apply().error(message);
}

#[test]
fn an_id_that_begins_like_json_is_sent_in_the_json_form() {
    let tf = workspace();
    tf.cloud.json_identifiers(PERMISSIONS);
    let address = "awscc_lakeformation_principal_permissions.it";
    tf.converge(
        r#"resource "awscc_lakeformation_principal_permissions" "it" {
             principal                     = { data_lake_principal_identifier = "analyst" }
             resource                      = { database = { catalog_id = "123456789012", name = "shop" } }
             permissions                   = ["DESCRIBE"]
             permissions_with_grant_option = []
           }"#,
    );
    let id = tf.cloud.identifier(PERMISSIONS);
    assert!(id.starts_with('{') && id.contains("}|{"), "{id}");
    assert_eq!(tf.attributes(address)["id"], id);

    tf.run(&["state", "rm", address]).assert_success();
    tf.import(address, &id);
    tf.destroy();
    assert!(tf.cloud.models(PERMISSIONS).is_empty());
}

#[test]
fn a_resource_that_was_never_readable_stays_in_state_and_is_deleted() {
    let tf = workspace();
    tf.cloud.hide(POLICY);
    tf.write(
        r#"resource "awscc_applicationautoscaling_scaling_policy" "it" {
             policy_name        = "grow"
             policy_type        = "StepScaling"
             scalable_dimension = "ecs:service:DesiredCount"
             timeouts { create = "2s" }
           }"#,
    );
    tf.apply().warning("cannot be read");
    tf.assert_empty_plan().warning("cannot be read");
    tf.destroy();
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);
    assert!(tf.cloud.models(POLICY).is_empty());
}
