//! Values that look alike and are not, and values that look different and are the same.

use ccforge_acceptance::{Action, Operation};
use serde_json::json;

use super::*;

#[test]
fn a_key_that_starts_with_aws_is_drift_where_it_is_no_tag() {
    let (group, experiment) = ("awscc_resourcegroups_group.it", "awscc_fis_experiment_template.it");
    let query = r#"{ type = "TAG_FILTERS_1_0", query = { tag_filters = [{ key = "team", values = ["a"] }] } }"#;
    let target = r#"{ resource_type = "aws:ec2:instance", selection_mode = "ALL", resource_tags = { team = "a" } }"#;
    let rest = format!(
        r#"description = "d"; role_arn = "{ROLE_ARN}"; stop_conditions = [{{ source = "none" }}]"#
    );
    let tf = workspace();
    tf.write(
        block(group, &format!(r#"name = "g"; resource_query = {query}"#))
            + &block(experiment, &format!("{rest}; targets = {{ t = {target} }}")),
    )
    .apply();
    let stack = "aws:cloudformation:stack-name";
    tf.drift(RESOURCE_GROUP, |model| {
        let filters = model["ResourceQuery"]["Query"]["TagFilters"].as_array_mut().unwrap();
        filters.push(json!({ "Key": stack, "Values": ["s"] }));
    });
    tf.drift(EXPERIMENT, |it| {
        it["Targets"]["t"]["ResourceTags"]["aws:autoscaling:groupName"] = json!("g")
    });
    tf.plan().assert_actions(&[(group, Action::Update), (experiment, Action::Update)]);
    tf.forget_state().import(group, "g");
    assert_eq!(tf.attributes(group)["resource_query"]["query"]["tag_filters"][1]["key"], stack);
}

#[test]
fn a_text_that_was_echoed_drifts_to_any_arn_that_ends_in_it() {
    let it = "awscc_apigateway_stage.it";
    let tf = workspace();
    tf.write(block(it, r#"rest_api_id = "a"; stage_name = "s"; variables = { queue = "orders" }"#))
        .apply();
    for arn in
        ["arn:aws:sqs:eu-west-1:999999999999:orders", "arn:aws:sqs:us-east-1:123456789012:orders"]
    {
        tf.drift(REST_STAGE, |model| model["Variables"]["queue"] = json!(arn));
        tf.assert_plan(it, Action::Update);
    }
}

#[test]
fn a_name_is_its_arn_only_in_the_resources_own_account() {
    let it = "awscc_lambda_permission.it";
    let permission = |function: &str| {
        let grant = r#"action = "lambda:InvokeFunction"; principal = "s3.amazonaws.com""#;
        block(it, &format!("function_name = {function:?}; {grant}"))
    };
    let tf = workspace();
    tf.write(permission("f")).apply();
    tf.write(permission("arn:aws:lambda:us-east-1:123456789012:function:f")).assert_empty_plan();
    tf.write(permission("arn:aws:lambda:us-east-1:999999999999:function:f"))
        .assert_plan(it, Action::Replace);
}

#[test]
fn a_command_keeps_its_order_and_a_generated_name_may_be_left_out() {
    let containers = r#"[{ image = "nginx", command = ["nginx", "-g", "daemon off;"] }]"#;
    let size = r#"service_name = "web"; power = "nano"; scale = 1"#;
    let firehose = "arn:aws:firehose:us-east-1:123456789012:deliverystream/metrics";
    let stream =
        format!(r#"firehose_arn = "{firehose}"; role_arn = "{ROLE_ARN}"; output_format = "json""#);
    let deployment = format!("container_service_deployment = {{ containers = {containers} }}");
    let tf = workspace();
    tf.converge(
        block("awscc_lightsail_container.it", &format!("{size}; {deployment}"))
            + &block("awscc_cloudwatch_metric_stream.it", &stream),
    );
    let command =
        &tf.cloud.model(CONTAINER)["ContainerServiceDeployment"]["Containers"][0]["Command"];
    assert_eq!(*command, json!(["nginx", "-g", "daemon off;"]));
    assert!(tf.cloud.model(STREAM)["Name"].is_string());
}

#[test]
fn a_null_that_is_added_to_a_definition_is_sent() {
    let it = "awscc_stepfunctions_state_machine.it";
    let machine = |more: &str| {
        let states = format!(
            r#"{{ StartAt = "A", States = {{ A = {{ Type = "Pass", End = true, {more} }} }} }}"#
        );
        block(it, &format!(r#"role_arn = "{ROLE_ARN}"; definition_string = jsonencode({states})"#))
    };
    let tf = workspace();
    tf.cloud.on_read(MACHINE, |model| {
        let definition: Value = model["DefinitionString"].as_str().unwrap().parse().unwrap();
        model["DefinitionString"] = format!("{definition:#}").into();
    });
    tf.write(machine("")).apply();
    tf.update(it, machine("ResultPath = null")).assert_no_warnings();
    assert!(tf.cloud.model(MACHINE)["DefinitionString"].as_str().unwrap().contains("ResultPath"));
}

#[test]
fn a_default_that_is_a_template_is_never_sent() {
    let it = "awscc_kms_key.it";
    let statement = r#"{ Effect = "Allow", Principal = "*", Action = "kms:*", Resource = "*" }"#;
    let tf = workspace();
    tf.write(block(it, &format!("key_policy = jsonencode({{ Statement = [{statement}] }})")))
        .apply();
    tf.write(block(it, "")).apply();
    let sent = tf.cloud.calls_of(Operation::Update)[0].patch().to_string();
    assert!(sent.contains("/KeyPolicy") && !sent.contains("<account-id>"), "{sent}");
}

#[test]
fn an_imported_certificate_that_lists_its_own_domain_is_not_replaced() {
    let it = "awscc_certificatemanager_certificate.it";
    let names = ["www.example.com", "example.com"];
    let tf = workspace();
    let id = tf
        .cloud
        .insert(CERTIFICATE, json!({ "DomainName": names[1], "SubjectAlternativeNames": names }));
    let arguments =
        r#"domain_name = "example.com"; subject_alternative_names = ["www.example.com"]"#;
    tf.write(block(it, arguments)).import(it, &id);
    tf.assert_no_real_change().apply();
    tf.assert_empty_plan();
    tf.write(block(it, &arguments.replace("www", "api"))).assert_plan(it, Action::Replace);
}
