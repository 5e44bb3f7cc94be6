//! Values that reads never show: when they go out, and when an update must not go without them.

use ccforge_acceptance::{Action, Failure, Step};
use serde_json::json;

use super::*;

const WEB: &str = "awscc_ecs_service.it";
const CONNECT: &str = "service_connect_configuration = { enabled = true }";

fn service(count: u8, more: &str) -> String {
    block(WEB, &format!(r#"cluster = "c"; desired_count = {count}; {more}"#))
}

#[test]
fn deleting_only_a_write_only_value_sends_an_update() {
    let tf = workspace();
    tf.write(service(1, CONNECT)).apply();
    tf.update(WEB, service(1, ""));
    assert_eq!(tf.cloud.model(SERVICE).get("ServiceConnectConfiguration"), None);
}

#[test]
fn a_write_only_value_that_a_failed_update_sent_goes_when_its_line_is_deleted() {
    for before in ["", &CONNECT.replace("true", "false")] {
        let tf = workspace();
        tf.write(service(1, before)).apply();
        let failure = Failure::new("NotStabilized", "Timed out");
        tf.cloud.script(Operation::Update, [Step::FailAfterEffect(failure)]);
        tf.write(service(1, CONNECT)).try_apply().error("Timed out");
        assert_eq!(tf.cloud.model(SERVICE)["ServiceConnectConfiguration"]["Enabled"], true);

        let plan = tf.write(service(1, "")).assert_plan(WEB, Action::Update);
        plan.warning("An update that failed may have left service_connect_configuration");
        plan.apply();
        assert_eq!(tf.cloud.model(SERVICE).get("ServiceConnectConfiguration"), None);
        tf.assert_empty_plan();
    }
}

#[test]
fn a_write_only_value_that_a_failed_update_removed_comes_back_with_its_line() {
    let tf = workspace();
    tf.write(service(1, CONNECT)).apply();
    let failure = Failure::new("NotStabilized", "Timed out");
    tf.cloud.script(Operation::Update, [Step::FailAfterEffect(failure)]);
    tf.write(service(1, "")).try_apply().error("Timed out");
    tf.update(WEB, service(1, CONNECT));
    assert_eq!(tf.cloud.model(SERVICE)["ServiceConnectConfiguration"]["Enabled"], true);
}

#[test]
fn a_line_that_was_adopted_by_a_failed_update_is_undone_when_it_is_deleted() {
    let tf = workspace();
    let stated = format!("{CONNECT}; volume_configurations = []");
    let pinned = format!(r#"{stated}; platform_version = "1.3.0""#);
    tf.write(service(1, &pinned)).apply();
    tf.forget_state().import(WEB, &tf.cloud.identifier(SERVICE));
    tf.cloud.script(Operation::Update, [Step::Fail(Failure::new("NotStabilized", "Timed out"))]);
    tf.try_apply().error("Timed out");
    tf.write(service(1, &stated)).apply();
    assert_eq!(tf.cloud.model(SERVICE)["PlatformVersion"], "LATEST");
}

#[test]
fn an_imported_service_is_not_updated_until_what_reads_hide_is_stated() {
    let tf = workspace();
    tf.write(service(1, CONNECT)).apply();
    tf.forget_state().write(service(1, "")).import(WEB, &tf.cloud.identifier(SERVICE));
    tf.apply();
    tf.write(service(2, "")).try_plan().error("service_connect_configuration");
    tf.update(WEB, service(2, &format!("{CONNECT}; volume_configurations = []")));
    assert_eq!(tf.cloud.model(SERVICE)["ServiceConnectConfiguration"]["Enabled"], true);
    tf.write(service(3, CONNECT)).assert_plan(WEB, Action::Update);
}

#[test]
fn a_tag_edit_leaves_the_shards_that_auto_scaling_added() {
    let it = "awscc_elasticache_replication_group.it";
    let cache = |value: &str| {
        block(
            it,
            &format!(r#"replication_group_description = "d"; num_node_groups = 2; {}"#, tag(value)),
        )
    };
    let tf = workspace();
    tf.cloud.behave(CACHE, "/properties/NumNodeGroups", "resend = false");
    tf.write(cache("a")).apply();
    tf.drift(CACHE, |model| model["NumNodeGroups"] = json!(6)).write(cache("b")).apply();
    assert_eq!(tf.cloud.model(CACHE)["NumNodeGroups"], 6);
}

#[test]
fn a_value_goes_with_the_change_that_needs_it_and_the_plan_says_so() {
    let config = |architecture: &str, access: &str| {
        let code = r#"runtime = "python3.13"; handler = "h"; code = { s3_bucket = "builds", s3_key = "k" }"#;
        let mode = r#"authentication_mode = { type = "iam" }"#;
        block(
            "awscc_lambda_function.it",
            &format!(r#"role = "{ROLE_ARN}"; {code}; architectures = ["{architecture}"]"#),
        ) + &block(
            "awscc_memorydb_user.it",
            &format!(r#"user_name = "u"; {mode}; access_string = "{access}""#),
        )
    };
    let tf = workspace();
    tf.cloud.behave(FUNCTION, "/properties/Code", "goes_with = ['/properties/Architectures']");
    tf.cloud.behave(
        USER,
        "/properties/AuthenticationMode",
        "goes_with = ['/properties/AccessString']",
    );
    tf.write(config("x86_64", "on ~* +@read")).apply();
    let plan = tf.write(config("arm64", "on ~* +@all")).plan();
    plan.warning("code has not changed");
    plan.warning("authentication_mode has not changed");
    plan.apply();
    assert_eq!(tf.cloud.model(FUNCTION)["Architectures"], json!(["arm64"]));
    assert_eq!(tf.cloud.model(USER)["AccessString"], "on ~* +@all");
}

#[test]
fn half_a_block_is_never_sent_for_an_edit_elsewhere() {
    let it = "awscc_pipes_pipe.it";
    let pipe = |text: &str, size: u8| {
        let ends = r#"source = "arn:aws:kinesis:us-east-1:123456789012:stream/in"; target = "arn:aws:sqs:us-east-1:123456789012:out""#;
        let stream = format!(
            r#"kinesis_stream_parameters = {{ starting_position = "LATEST", batch_size = {size} }}"#
        );
        block(
            it,
            &format!(
                r#"role_arn = "{ROLE_ARN}"; {ends}; description = "{text}"; source_parameters = {{ {stream} }}"#
            ),
        )
    };
    let tf = workspace();
    tf.write(pipe("a", 5)).apply();
    tf.write(pipe("a", 6)).plan().warning("Update will be refused");
    tf.update(it, pipe("b", 5));
    let model = tf.cloud.model(PIPE);
    assert_eq!(model["Description"], "b");
    assert_eq!(model["SourceParameters"]["KinesisStreamParameters"]["BatchSize"], 5);
}
