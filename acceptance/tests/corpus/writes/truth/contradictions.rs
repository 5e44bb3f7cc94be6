//! What a read contradicts stays planned, and a plan shows what is known.

use ccforge_acceptance::{Action, Operation};
use serde_json::json;

use super::*;

#[test]
fn an_update_that_the_service_ignores_is_named_and_stays_planned() {
    let it = "awscc_s3_bucket.it";
    let tf = workspace();
    tf.cloud.on_write(BUCKET, |model, _| {
        remove(model, "ObjectLockEnabled");
        Ok(())
    });
    tf.converge(block(it, "object_lock_enabled = false")).assert_no_warnings();
    tf.write(block(it, "object_lock_enabled = true"))
        .apply()
        .warning("object_lock_enabled is missing");
    tf.assert_plan(it, Action::Update);
}

#[test]
fn a_rule_that_the_service_adds_to_an_empty_list_is_planned_away() {
    let it = "awscc_ec2_security_group.it";
    let tf = workspace();
    tf.cloud.on_write(GROUP, |model, previous| {
        if previous.is_none() {
            model["SecurityGroupEgress"] = json!([{ "IpProtocol": "-1", "CidrIp": "0.0.0.0/0" }]);
        }
        Ok(())
    });
    let closed = block(it, r#"group_description = "d"; security_group_egress = []"#);
    tf.write(&closed).apply().warning("security_group_egress");
    tf.update(it, &closed);
    assert_eq!(tf.cloud.model(GROUP)["SecurityGroupEgress"], json!([]));
}

#[test]
fn an_ignored_removal_is_followed_by_the_empty_value() {
    let it = "awscc_sns_topic.it";
    let tf = workspace();
    tf.cloud.on_write(TOPIC, |model, previous| {
        for property in ["KmsMasterKeyId", "DisplayName"] {
            match (model.get(property), previous.and_then(|it| it.get(property))) {
                (Some(sent), _) if sent == "" => remove(model, property),
                (None, Some(kept)) => model[property] = kept.clone(),
                _ => {}
            }
        }
        Ok(())
    });
    tf.write(block(it, r#"kms_master_key_id = "alias/retiring"; display_name = "Shop""#)).apply();
    tf.update(it, block(it, "")).assert_no_warnings();
    let model = tf.cloud.model(TOPIC);
    assert_eq!([model.get("KmsMasterKeyId"), model.get("DisplayName")], [None, None]);
}

#[test]
fn values_that_are_the_services_own_choices_are_not_planned_again() {
    let it = "awscc_sqs_queue.it";
    let tf = Workspace::with_facts(provider());
    tf.write(block(it, "visibility_timeout = 30; delay_seconds = 0")).apply();
    tf.converge(block(it, ""));
    assert_eq!(tf.cloud.model(QUEUE)["VisibilityTimeout"], 30);
}

#[test]
fn a_removal_shows_the_reset_that_it_sends() {
    let it = "awscc_rds_db_instance.it";
    let tf = workspace();
    tf.cloud.behave(DATABASE, "/properties/DeletionProtection", "removal_ignored = true");
    tf.write(block(it, "deletion_protection = true")).apply();
    let plan = tf.write(block(it, "")).assert_plan(it, Action::Update);
    assert_eq!(plan.change(it)["after"]["deletion_protection"], false);
    plan.apply().assert_no_warnings();
    assert_eq!(tf.cloud.model(DATABASE)["DeletionProtection"], false);
}

#[test]
fn a_value_that_has_left_its_reset_is_planned_back() {
    let it = "awscc_iam_role.it";
    let tf = workspace();
    tf.cloud.behave(ROLE, "/properties/MaxSessionDuration", "usual = 3600");
    tf.write(block(it, TRUST)).apply();
    tf.drift(ROLE, |model| model["MaxSessionDuration"] = json!(43200));
    tf.update(it, block(it, TRUST));
    assert_eq!(tf.cloud.model(ROLE)["MaxSessionDuration"], 3600);
}

#[test]
fn an_output_has_the_secret_that_an_update_makes() {
    let it = "awscc_rds_db_instance.it";
    let arn = "arn:aws:secretsmanager:us-east-1:123456789012:secret:rds";
    let output =
        format!("output \"arn\" {{ value = try({it}.master_user_secret.secret_arn, null) }}");
    let tf = workspace();
    tf.cloud.on_read(DATABASE, move |model| match model["ManageMasterUserPassword"] == true {
        true => model["MasterUserSecret"] = json!({ "SecretArn": arn }),
        false => remove(model, "MasterUserSecret"),
    });
    tf.write(block(it, "") + &output).apply();
    tf.write(block(it, "manage_master_user_password = true") + &output).apply();
    assert_eq!(tf.output("arn"), arn);
}

#[test]
fn a_list_in_another_order_may_hold_a_value_that_is_unknown_until_apply() {
    let queue = |generation: u8, value: &str, is_reversed: bool| {
        let mut tags = [
            r#"{ key = "a", value = terraform_data.late.output[1] }"#,
            r#"{ key = "b", value = "2" }"#,
        ];
        if is_reversed {
            tags.reverse();
        }
        block("terraform_data.late", &format!("input = [{generation}, {value:?}]"))
            + &block("awscc_sqs_queue.it", &format!("tags = [{}]", tags.join(", ")))
    };
    let tf = workspace();
    tf.write(queue(1, "same", true)).apply();
    tf.write(queue(2, "same", false)).apply();
    assert_eq!(updates(&tf), 0);
    tf.converge(queue(3, "other", false));
    assert!(tf.cloud.calls_of(Operation::Update)[0].patch().to_string().contains("other"));
}
