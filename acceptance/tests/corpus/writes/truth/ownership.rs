//! The provider knows which values are configured from the first apply on.

use ccforge_acceptance::{ACCOUNT, Action, Operation, Step, Workspace};
use serde_json::json;

use super::*;

const SSH: &str = r#"security_group_ingress = [{ ip_protocol = "tcp", from_port = 22, to_port = 22, cidr_ip = "0.0.0.0/0" }]"#;
const WEB: &str = "awscc_ec2_security_group.it";

fn group(rules: &str) -> String {
    block(WEB, &format!(r#"group_description = "web"; {rules}"#))
}

/// The first apply sends nothing, and deleting the line then closes the port.
fn assert_port_closes(take_over: impl FnOnce(&Workspace, &str)) {
    let tf = workspace();
    tf.write(group(SSH)).apply();
    take_over(&tf, &tf.cloud.identifier(GROUP));
    let plan = tf.assert_no_real_change();
    assert_eq!(plan.action(WEB), Action::Update);
    plan.apply();
    assert_eq!(updates(&tf), 0);
    tf.update(WEB, group(""));
    assert_eq!(tf.cloud.model(GROUP).get("SecurityGroupIngress"), None);
}

#[test]
fn a_port_closes_when_its_line_is_deleted_after_an_import() {
    assert_port_closes(|tf, id| drop(tf.forget_state().import(WEB, id)));
}

#[test]
fn a_port_closes_when_its_line_is_deleted_after_awscc() {
    assert_port_closes(|tf, _| hand_over(tf));
}

#[test]
fn a_port_closes_when_its_line_is_deleted_after_a_move() {
    assert_port_closes(|tf, id| {
        let mut state = tf.state();
        let arn = format!("arn:aws:ec2:us-east-1:{ACCOUNT}:security-group/{id}");
        state["resources"][0]["type"] = json!("aws_security_group");
        state["resources"][0]["instances"] =
            json!([{ "schema_version": 1, "attributes": { "id": id, "arn": arn } }]);
        let moved = format!("moved {{\nfrom = aws_security_group.it\nto = {WEB}\n}}\n");
        tf.write_state(&state).write_file("moved.tf", &moved);
    });
}

#[test]
fn a_port_closes_when_its_line_was_written_to_match_aws_and_is_deleted() {
    assert_port_closes(|tf, _| {
        let rules = tf.cloud.model(GROUP)["SecurityGroupIngress"].take();
        tf.write(group("")).apply();
        tf.cloud.take_calls();
        tf.drift(GROUP, |model| model["SecurityGroupIngress"] = rules).write(group(SSH));
    });
}

#[test]
fn an_edit_from_an_arn_to_its_name_is_sent_after_an_import() {
    let it = "awscc_logs_metric_filter.it";
    let filter = |pattern: &str| {
        let metric = r#"{ metric_name = "m", metric_namespace = "n", metric_value = "1" }"#;
        let names = r#"log_group_name = "app"; filter_name = "f""#;
        block(
            it,
            &format!("{names}; filter_pattern = {pattern:?}; metric_transformations = [{metric}]"),
        )
    };
    let tf = workspace();
    tf.write(filter(ROLE_ARN)).apply();
    tf.forget_state().import(it, &tf.cloud.identifier(FILTER));
    tf.apply();
    tf.update(it, filter("run"));
    assert_eq!(tf.cloud.model(FILTER)["FilterPattern"], "run");
}

#[test]
fn an_update_that_timed_out_and_completed_is_undone_when_its_line_is_deleted() {
    let it = "awscc_iam_role.it";
    let role = |more: &str| block(it, &format!("{TRUST}; {more}"));
    let tf = workspace();
    tf.write(role("")).apply();
    tf.cloud.script(Operation::Update, [Step::HoldBeforeEffect]);
    let policy = r#"managed_policy_arns = ["arn:aws:iam::aws:policy/AdministratorAccess"]"#;
    let run = tf.write(role(&format!(r#"{policy}; timeouts {{ update = "1s" }}"#))).try_apply();
    assert!(!run.succeeded(), "{run}");
    tf.write(role("")).refresh();
    tf.cloud.release();
    tf.update(it, role(""));
    assert_eq!(updates(&tf), 2);
    assert!(!tf.cloud.model(ROLE).to_string().contains("AdministratorAccess"));
}

#[test]
fn values_are_adopted_on_trust_only_in_the_first_plan() {
    let it = "awscc_elasticache_replication_group.it";
    let cache = |more: &str| block(it, &format!(r#"replication_group_description = "d"; {more}"#));
    let tf = workspace();
    tf.write(cache("")).apply();
    hand_over(&tf);
    let keyed = cache(r#"kms_key_id = "k-1""#);
    tf.write(&keyed).assert_plan(it, Action::Update).warning("adopted");
    tf.write(cache("")).apply();
    tf.write(&keyed).assert_plan(it, Action::Replace);
}

#[test]
fn with_all_changes_ignored_plans_settle_and_nothing_is_sent() {
    let arguments =
        format!("visibility_timeout = 60; {}; lifecycle {{ ignore_changes = all }}", tag("a"));
    let tf = Workspace::with_facts(provider());
    tf.converge(block("awscc_sqs_queue.it", &arguments));
    tf.drift(QUEUE, |model| {
        (model["VisibilityTimeout"], model["DelaySeconds"]) = (json!(5), json!(7));
        model["Tags"] = json!([{ "Key": "other", "Value": "b" }]);
    });
    tf.assert_no_real_change().apply();
    tf.assert_empty_plan();
    assert_eq!(updates(&tf), 0);
}

#[test]
fn a_member_of_a_reset_is_planned_back_unless_it_follows_a_configured_twin() {
    let it = "awscc_cognito_user_pool.it";
    let tf = Workspace::with_facts(provider());
    tf.converge(block(it, ""));
    let twin = "admin_create_user_config = { unused_account_validity_days = 9 }";
    tf.converge(block(it, &format!("policies = {{}}; {twin}")));
    let policy = &tf.cloud.model(POOL)["Policies"]["PasswordPolicy"];
    assert_eq!(policy["TemporaryPasswordValidityDays"], 9);
    tf.drift(POOL, |model| model["Policies"]["PasswordPolicy"]["MinimumLength"] = json!(6));
    tf.assert_plan(it, Action::Update);
}
