//! WAF's reads break its own rules, and an update is validated with all that the read put in.

use ccforge_acceptance::{Failure, Workspace};
use serde_json::json;

use super::workspace;

const WEB_ACL: &str = "AWS::WAFv2::WebACL";
const ADDRESS: &str = "awscc_wafv2_web_acl.it";
const BYTE_MATCH: &str = "/Rules/0/Statement/ByteMatchStatement";

fn web_acl(metric: &str, more: &str) -> String {
    format!(
        r#"resource "awscc_wafv2_web_acl" "it" {{
             scope          = "REGIONAL"
             default_action = {{ allow = {{}} }}
             visibility_config = {{
               cloudwatch_metrics_enabled = true
               sampled_requests_enabled   = true
               metric_name                = "{metric}"
             }}
             {more}
           }}"#
    )
}

fn with_waf() -> Workspace {
    let tf = workspace();
    tf.cloud.on_read(WEB_ACL, |model| {
        model.as_object_mut().unwrap().entry("Description").or_insert(json!(""));
        model["Tags"] = json!([]);
        if let Some(statement) = model.pointer_mut(BYTE_MATCH) {
            statement["SearchStringBase64"] = json!("YWRtaW4=");
        }
    });
    tf.cloud.on_write(WEB_ACL, |model, _| match model.pointer(BYTE_MATCH) {
        Some(statement)
            if statement.get("SearchString").is_some()
                == statement.get("SearchStringBase64").is_some() =>
        {
            Err(Failure::new(
                "InvalidRequest",
                "You must specify exactly one of SearchString and SearchStringBase64",
            ))
        }
        _ => Ok(()),
    });
    tf
}

fn edit_metric(more: &str) -> Workspace {
    let tf = with_waf();
    tf.converge(web_acl("before", more));
    tf.update(ADDRESS, web_acl("after", more));
    let model = tf.cloud.model(WEB_ACL);
    assert_eq!(model["VisibilityConfig"]["MetricName"], "after");
    assert_eq!(model["DefaultAction"], json!({ "Allow": {} }));
    tf
}

#[test]
fn empty_values_that_break_the_schema_do_not_block_an_update() {
    assert_eq!(
        edit_metric("").patched_paths(),
        ["/Description", "/Tags", "/VisibilityConfig/MetricName"]
    );
}

#[test]
fn tags_that_reads_never_show_survive_an_unrelated_edit() {
    let tf = edit_metric(r#"tags = [{ key = "team", value = "web" }]"#);
    assert_eq!(tf.cloud.model(WEB_ACL)["Tags"], json!([{ "Key": "team", "Value": "web" }]));
}

#[test]
fn a_search_string_s_base64_twin_does_not_block_an_update() {
    let tf = edit_metric(
        r#"rules = [{
             name              = "admin"
             priority          = 1
             action            = { block = {} }
             visibility_config = { cloudwatch_metrics_enabled = true, sampled_requests_enabled = true, metric_name = "admin" }
             statement = { byte_match_statement = {
               search_string         = "admin"
               positional_constraint = "CONTAINS"
               field_to_match        = { uri_path = "{}" }
               text_transformations  = [{ priority = 0, type = "NONE" }]
             } }
           }]"#,
    );
    assert_eq!(tf.cloud.model(WEB_ACL).pointer(BYTE_MATCH).unwrap()["SearchString"], "admin");
}
