//! An update patches what its plan changes, and a refusal deletes nobody's data.

use ccforge_acceptance::{Action, Failure};
use serde_json::json;

use super::*;

/// Makes the handler fail each update whose model has a value at this pointer.
fn refuse(tf: &Workspace, type_name: &str, pointer: &'static str, words: &'static str) {
    tf.cloud.on_write(type_name, move |model, previous| {
        match previous.and(model.pointer(pointer)) {
            Some(_) => Err(Failure::new("InvalidRequest", words)),
            None => Ok(()),
        }
    });
}

#[test]
fn a_key_that_someone_else_set_goes_only_with_the_lines_that_the_error_prints() {
    let it = "awscc_logs_log_group.it";
    let key = "arn:aws:kms:us-east-1:123456789012:key/k-1";
    let tf = workspace();
    refuse(&tf, LOG_GROUP, "/KmsKeyId", "The KmsKeyId cannot be used");
    tf.write(block(it, &tag("a"))).apply();
    tf.drift(LOG_GROUP, |model| model["KmsKeyId"] = json!(key));
    let setting = r#"allow_dropping = ["awscc_logs_log_group.kms_key_id"]"#;
    tf.write(block(it, &tag("b"))).try_apply().error("kms_key_id").assert_mentions(&[setting]);
    assert_eq!(tf.cloud.model(LOG_GROUP)["KmsKeyId"], key);

    tf.write_provider(setting).apply().warning("kms_key_id");
    assert_eq!(tf.cloud.model(LOG_GROUP)["Tags"][0]["Value"], "b");
}

#[test]
fn a_twin_that_reads_add_stays_out_once_both_are_refused() {
    let it = "awscc_eks_nodegroup.it";
    let nodes = |release: &str| {
        let place = format!(r#"cluster_name = "c"; node_role = "{ROLE_ARN}"; subnets = ["s"]"#);
        block(
            it,
            &format!(
                r#"{place}; launch_template = {{ id = "lt-1" }}; release_version = "{release}""#
            ),
        )
    };
    let tf = workspace();
    tf.cloud.on_read(NODES, |model| model["LaunchTemplate"]["Name"] = json!("nodes"));
    let words = "Either provide launch template ID or launch template name in the request.";
    refuse(&tf, NODES, "/LaunchTemplate/Name", words);
    tf.write(nodes("1.30.0-1")).apply();
    tf.update(it, nodes("1.30.0-2"));
    assert_eq!(tf.cloud.model(NODES)["ReleaseVersion"], "1.30.0-2");
}

#[test]
fn a_deployment_that_the_service_made_and_refuses_stays_out() {
    let it = "awscc_apigatewayv2_stage.it";
    let stage = |text: &str| {
        block(
            it,
            &format!(
                r#"api_id = "a"; stage_name = "s"; auto_deploy = true; description = "{text}""#
            ),
        )
    };
    let tf = workspace();
    let words = "DeploymentId cannot be set on this stage because AutoDeploy is enabled";
    refuse(&tf, HTTP_STAGE, "/DeploymentId", words);
    tf.write(stage("a")).apply();
    tf.drift(HTTP_STAGE, |model| model["DeploymentId"] = json!("later"));
    tf.update(it, stage("b"));
    assert_eq!(tf.cloud.model(HTTP_STAGE)["Description"], "b");
}

#[test]
fn a_value_that_the_service_filled_in_and_refuses_stays_out() {
    let it = "awscc_cloudfront_distribution.it";
    let distribution = |comment: &str| {
        let behaviour = r#"{ target_origin_id = "o", viewer_protocol_policy = "allow-all" }"#;
        let config =
            format!("enabled = true, comment = {comment:?}, default_cache_behavior = {behaviour}");
        block(it, &format!("distribution_config = {{ {config} }}"))
    };
    let tf = workspace();
    tf.cloud.on_read(DISTRIBUTION, |model| {
        model["DistributionConfig"]["ViewerCertificate"] =
            json!({ "CloudFrontDefaultCertificate": true, "SslSupportMethod": "vip" });
    });
    let words = "SslSupportMethod cannot be given with the default certificate";
    refuse(&tf, DISTRIBUTION, "/DistributionConfig/ViewerCertificate/SslSupportMethod", words);
    tf.write(distribution("a")).apply();
    tf.update(it, distribution("b"));
    assert_eq!(tf.cloud.model(DISTRIBUTION)["DistributionConfig"]["Comment"], "b");
}

#[test]
fn a_count_that_is_scaled_after_the_plan_stays() {
    let it = "awscc_ecs_service.it";
    let service = |more: &str| {
        let ignoring = "lifecycle { ignore_changes = [desired_count] }";
        block(it, &format!(r#"cluster = "c"; desired_count = 2; {ignoring}; {more}"#))
    };
    let tf = workspace();
    tf.write(service("")).apply();
    let plan = tf.write(service(&tag("a"))).assert_plan(it, Action::Update);
    tf.drift(SERVICE, |model| model["DesiredCount"] = json!(40));
    plan.apply().assert_no_warnings();
    assert_eq!(tf.patched_paths(), ["/Tags"]);
    assert_eq!(tf.cloud.model(SERVICE)["DesiredCount"], 40);
}
