//! Values that the service filled in, and that an edit makes stale or its own handler refuses.

use ccforge_acceptance::{Action, Failure, Workspace};
use serde_json::json;

use super::{
    BALANCER, LATTICE_RULE, LISTENER_RULE, MACHINE, MAPPING, TABLE, VOLUME, updates, workspace,
    workspace_without_facts,
};

#[test]
fn a_twin_is_not_sent_stale() {
    let config = |name: &str| {
        format!(
            r#"resource "awscc_elasticloadbalancingv2_load_balancer" "it" {{
                 subnets = ["subnet-1", "subnet-{name}"]
               }}
               resource "awscc_elasticloadbalancingv2_listener_rule" "it" {{
                 priority   = 1
                 actions    = [{{ type = "fixed-response", fixed_response_config = {{ status_code = "200" }} }}]
                 conditions = [{{ field = "path-pattern", path_pattern_config = {{ values = ["/{name}"] }} }}]
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.behave(BALANCER, "/properties/Subnets", "twin = '/properties/SubnetMappings'");
    let twin = "twin = '/properties/Conditions/*/PathPatternConfig/Values'";
    tf.cloud.behave(LISTENER_RULE, "/properties/Conditions/*/Values", twin);
    tf.write(config("old")).apply();
    tf.converge(config("new")).assert_no_warnings();
    assert_eq!(updates(&tf), 2);
    assert_eq!(tf.cloud.model(LISTENER_RULE)["Conditions"][0]["Values"], json!(["/new"]));
    assert!(tf.cloud.model(BALANCER)["SubnetMappings"].to_string().contains("subnet-new"));
}

/// Creates a volume, a rule and a mapping whose handlers refuse their own reads, and writes an edit
/// of each.
fn edit_what_refuses_its_own_read(tf: &Workspace) {
    let config = |volume_type: &str, number: u8| {
        format!(
            r#"resource "awscc_ec2_volume" "it" {{
                 availability_zone = "us-east-1a"
                 size              = 10
                 volume_type       = "{volume_type}"
               }}
               resource "awscc_vpclattice_rule" "it" {{
                 priority = {number}
                 action   = {{ fixed_response = {{ status_code = 404 }} }}
                 match    = {{ http_match = {{ method = "GET" }} }}
               }}
               resource "awscc_lambda_event_source_mapping" "it" {{
                 function_name    = "handle"
                 event_source_arn = "arn:aws:kinesis:us-east-1:123456789012:stream/orders"
                 batch_size       = {number}
               }}"#
        )
    };
    tf.cloud.on_write(VOLUME, |model, _| {
        for (property, filled) in [("Iops", 3000), ("Throughput", 125)] {
            if model["VolumeType"] == "gp3" {
                model[property] = filled.into();
            } else if model.get(property).is_some() {
                let name = property.to_lowercase();
                let message = format!("The parameter {name} is not supported for gp2 volumes.");
                return Err(Failure::new("InvalidRequest", &message));
            }
        }
        Ok(())
    });
    tf.cloud.behave(
        LATTICE_RULE,
        "/properties/Match/HttpMatch/HeaderMatches",
        "empty_refused = true",
    );
    let prose = "message = 'The Destination field is required for an OnFailure configuration.'";
    let on_failure = "/properties/DestinationConfig/OnFailure";
    tf.cloud.behave(MAPPING, on_failure, &format!("empty_refused = true\n{prose}"));
    tf.cloud.on_read(MAPPING, |model| (model["Topics"], model["Queues"]) = (json!([]), json!([])));
    tf.write(config("gp3", 1)).apply();
    tf.write(config("gp2", 2));
}

fn assert_edited(tf: &Workspace) {
    assert_eq!(tf.cloud.model(VOLUME)["VolumeType"], "gp2");
    assert_eq!(tf.cloud.model(LATTICE_RULE)["Priority"], 2);
    assert_eq!(tf.cloud.model(MAPPING)["BatchSize"], 2);
    tf.assert_empty_plan();
}

#[test]
fn known_leftovers_and_empty_values_stay_out_of_the_first_request() {
    let tf = workspace();
    edit_what_refuses_its_own_read(&tf);
    tf.apply().assert_no_warnings();
    assert_eq!(updates(&tf), 3);
    assert_edited(&tf);
}

#[test]
fn without_facts_the_blamed_values_are_left_out_and_named() {
    let tf = workspace_without_facts();
    edit_what_refuses_its_own_read(&tf);
    let run = tf.apply();
    run.warning("match.http_match.header_matches");
    run.warning("destination_config.on_failure");
    assert_edited(&tf);
}

#[test]
fn a_read_only_value_is_unknown_exactly_when_what_it_follows_changes() {
    let config = |stream: &str, tag: &str| {
        format!(
            r#"resource "awscc_dynamodb_table" "it" {{
                 key_schema           = jsonencode([{{ AttributeName = "id", KeyType = "HASH" }}])
                 stream_specification = {stream}
               }}
               output "stream" {{ value = awscc_dynamodb_table.it.stream_arn }}
               resource "awscc_stepfunctions_state_machine" "it" {{
                 role_arn          = "arn:aws:iam::123456789012:role/run"
                 definition_string = "{{}}"
                 tags              = [{{ key = "team", value = "{tag}" }}]
               }}
               resource "awscc_stepfunctions_state_machine_version" "it" {{
                 state_machine_arn         = awscc_stepfunctions_state_machine.it.arn
                 state_machine_revision_id = awscc_stepfunctions_state_machine.it.state_machine_revision_id
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.behave(
        TABLE,
        "/properties/StreamArn",
        "follows = ['/properties/StreamSpecification']",
    );
    tf.cloud.behave(
        MACHINE,
        "/properties/StateMachineRevisionId",
        "follows = ['/properties/DefinitionString']",
    );
    tf.write(config("null", "a")).apply();
    let mut arns = Vec::new();
    for view in ["KEYS_ONLY", "NEW_IMAGE"] {
        let plan = tf.write(config(&format!("{{ stream_view_type = {view:?} }}"), view)).plan();
        let updated = ["awscc_dynamodb_table.it", "awscc_stepfunctions_state_machine.it"];
        plan.assert_actions(&updated.map(|address| (address, Action::Update))).apply();
        arns.push(tf.output("stream"));
        assert_eq!(arns.last(), Some(&tf.cloud.model(TABLE)["StreamArn"]));
    }
    assert!(arns[0].is_string() && arns[0] != arns[1], "{arns:?}");
}
