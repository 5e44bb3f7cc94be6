//! Edits that look like another spelling, and spellings that look like an edit.

use ccforge_acceptance::Operation;
use serde_json::json;

use super::{EVENT_RULE, PARAMETER, SUBNET_GROUP, workspace};

#[test]
fn text_and_numbers_go_out_as_they_were_written() {
    let config = |time: &str, json: &str, eight: &str| {
        format!(
            r#"resource "awscc_ssm_parameter" "it" {{
                 for_each = {{ time = {time:?}, json = {json:?} }}
                 name     = each.key
                 type     = "String"
                 value    = each.value
               }}
               resource "awscc_events_rule" "it" {{
                 event_pattern = <<-JSON
                   {{"detail": {{"a": [7, 7.0, 7.5, 12345678901234567890123], "b": [{eight}]}}}}
                 JSON
               }}"#
        )
    };
    let tf = workspace();
    let sent = |operation, member: &str| {
        let calls = tf.cloud.calls_of(operation);
        let call = calls.iter().find(|call| call.input["TypeName"] == EVENT_RULE).unwrap();
        call.input[member].as_str().unwrap().to_owned()
    };
    tf.write(config("2026-01-01T02:00:00+02:00", r#"{"a": 1}"#, "8")).apply().assert_no_warnings();
    assert!(
        sent(Operation::Create, "DesiredState").contains("[7,7.0,7.5,12345678901234567890123]")
    );

    tf.converge(config("2026-01-01T00:00:00Z", r#"{"a":1}"#, "8.0")).assert_no_warnings();
    assert!(sent(Operation::Update, "PatchDocument").contains("[8.0]"));
    let stored = tf.cloud.models(PARAMETER);
    assert_eq!(
        [&stored["time"]["Value"], &stored["json"]["Value"]],
        ["2026-01-01T00:00:00Z", r#"{"a":1}"#]
    );
}

#[test]
fn a_name_that_the_service_lower_cased_imports_without_a_change() {
    let tf = workspace();
    let model =
        json!({"CacheSubnetGroupName": "shop-cache", "Description": "d", "SubnetIds": ["s"]});
    let id = tf.cloud.insert(SUBNET_GROUP, model);
    tf.write(
        r#"resource "awscc_elasticache_subnet_group" "it" {
             cache_subnet_group_name = "Shop-Cache"
             description             = "d"
             subnet_ids              = ["s"]
           }"#,
    );
    tf.import("awscc_elasticache_subnet_group.it", &id);
    tf.assert_no_real_change();
}
