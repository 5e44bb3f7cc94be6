//! Deleting a line, where the service ignores a removal.

use super::{QUEUE, ROLE, TOPIC, workspace};

#[test]
fn a_deleted_line_is_reset_where_we_know_how_and_otherwise_emptied() {
    let config = |[role, queue, topic]: [&str; 3]| {
        format!(
            r#"resource "awscc_iam_role" "it" {{
                 assume_role_policy_document = jsonencode({{ Statement = [] }})
                 {role}
               }}
               resource "awscc_sqs_queue" "it" {{ {queue} }}
               resource "awscc_sns_topic" "it" {{ {topic} }}"#
        )
    };
    let tf = workspace();
    tf.cloud.behave(ROLE, "/properties/MaxSessionDuration", "removal_ignored = true");
    tf.cloud.behave(QUEUE, "/properties/SqsManagedSseEnabled", "removal_ignored = true");
    tf.cloud.behave(TOPIC, "/properties/DisplayName", "removal_ignored = true");
    let lines = [
        "max_session_duration = 7200",
        "sqs_managed_sse_enabled = false",
        r#"display_name = "Shop""#,
    ];
    tf.write(config(lines)).apply();

    tf.converge(config([""; 3])).assert_no_warnings();
    assert_eq!(tf.cloud.model(ROLE)["MaxSessionDuration"], 3600);
    assert_eq!(tf.cloud.model(QUEUE)["SqsManagedSseEnabled"], true);
    assert_eq!(tf.cloud.model(TOPIC)["DisplayName"], "");
}
