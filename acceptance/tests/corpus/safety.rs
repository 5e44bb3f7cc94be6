//! What must not be dropped, leaked or destroyed unasked, on AWS's own types.

use ccforge_acceptance::{
    ACCOUNT, Action, Operation, Place, Provider, Recipe, Workspace, august_bundle,
};
use serde_json::{Value, json};

const APP: &str = "AWS::Amplify::App";
const BUCKET: &str = "AWS::S3::Bucket";
const CLUSTER: &str = "AWS::RDS::DBCluster";
const NAMESPACE: &str = "AWS::RedshiftServerless::Namespace";
const ROLE: &str = "AWS::IAM::Role";
const SECRET: &str = "AWS::SecretsManager::Secret";
const VPN: &str = "AWS::EC2::VPNConnection";
const ZONE: &str = "AWS::Route53::HostedZone";

fn provider() -> &'static Provider {
    let others = [
        "AWS::CloudFront::AnycastIpList",
        "AWS::Cognito::UserPoolIdentityProvider",
        "AWS::EC2::VerifiedAccessGroup",
        "AWS::ElasticLoadBalancingV2::Listener",
        "AWS::Events::Connection",
        "AWS::KinesisFirehose::DeliveryStream",
        "AWS::RolesAnywhere::Profile",
        "AWS::SSM::Parameter",
        "AWS::StepFunctions::StateMachine",
    ];
    let named = [APP, BUCKET, CLUSTER, NAMESPACE, ROLE, SECRET, VPN, ZONE];
    Recipe::new("safety").schemas(august_bundle()).only(named.into_iter().chain(others)).build()
}

fn resource(kind: &str, body: &str) -> String {
    format!("resource \"awscc_{kind}\" \"it\" {{\n{body}\n}}\n")
}

/// Writes the state of a classic resource, and a configuration that moves it to one of ours.
fn moving(tf: &Workspace, (from, attributes): (&str, Value), to: &str, body: &str) {
    let provider = format!("provider[{:?}]", provider().source);
    let instances = json!([{ "attributes": attributes }]);
    let classic = json!({
        "mode": "managed", "type": from, "name": "it", "provider": provider, "instances": instances,
    });
    tf.write_state(&json!({ "version": 4, "serial": 1, "lineage": "0", "resources": [classic] }));
    tf.write(format!("moved {{\nfrom = {from}.it\nto = awscc_{to}.it\n}}\n") + &resource(to, body));
}

#[test]
fn a_final_snapshot_that_would_not_be_taken_stops_the_delete() {
    let tf = Workspace::with_facts(provider());
    let namespace = |line| {
        resource("redshiftserverless_namespace", &format!("namespace_name = \"abc\"\n{line}"))
    };
    tf.write(namespace("final_snapshot_name = \"last\"")).apply();
    tf.run(&["plan", "-json", "-destroy"]).error("remove `final_snapshot_name`");
    tf.write(namespace("")).apply();
    tf.destroy();
    assert!(tf.cloud.models(NAMESPACE).is_empty());
}

#[test]
fn a_state_machine_that_is_too_large_is_refused_before_the_old_one_goes() {
    let tf = Workspace::new(provider());
    let machine = |name: &str, length: usize| {
        tf.write_file("definition.json", &json!({ "Comment": "x".repeat(length) }).to_string());
        let role = format!("arn:aws:iam::{ACCOUNT}:role/r");
        let body = format!(
            "state_machine_name = {name:?}\nrole_arn = {role:?}\n\
             definition_string = file(\"definition.json\")"
        );
        tf.write(resource("stepfunctions_state_machine", &body))
    };
    machine("old", 10).apply();
    machine("new", 300_000).try_apply().error("`definition_string` is its largest");
    assert!(tf.cloud.calls_of(Operation::Delete).is_empty());
}

#[test]
fn credentials_in_maps_and_parameters_are_hidden_in_plans() {
    let tf = Workspace::new(provider());
    tf.write(
        r#"
        resource "awscc_cognito_user_pool_identity_provider" "it" {
          user_pool_id     = "us-east-1_a"
          provider_name    = "Google"
          provider_type    = "Google"
          provider_details = { client_secret = "hush-1" }
        }
        resource "awscc_kinesisfirehose_delivery_stream" "it" {
          http_endpoint_destination_configuration = {
            endpoint_configuration = { url = "https://example.com", access_key = "hush-2" }
            s3_configuration       = { bucket_arn = "arn:aws:s3:::b", role_arn = "arn:aws:iam::123456789012:role/r" }
          }
        }
        resource "awscc_events_connection" "it" {
          authorization_type = "API_KEY"
          auth_parameters = {
            api_key_auth_parameters    = { api_key_name = "k", api_key_value = "hush-3" }
            invocation_http_parameters = { header_parameters = [{ key = "h", value = "hush-4" }] }
          }
        }
        resource "awscc_ssm_parameter" "it" {
          type  = "String"
          value = "hush-5"
        }
        "#,
    );
    let text = tf.plan().text();
    assert!(text.contains("4 to add") && !text.contains("hush"), "{text}");
}

#[test]
fn each_tunnel_gets_its_own_key() {
    let tf = Workspace::new(provider());
    tf.cloud.on_write(VPN, |model, _| {
        for tunnel in model["VpnTunnelOptionsSpecifications"].as_array_mut().unwrap() {
            (tunnel["StartupAction"], tunnel["DPDTimeoutAction"]) = (json!("add"), json!("clear"));
        }
        Ok(())
    });
    let vpn = |second: &str, version: u8| {
        let body = format!(
            r#"type                = "ipsec.1"
               customer_gateway_id = "cgw-1"
               vpn_tunnel_options_specifications = [
                 {{ pre_shared_key_wo = "first.key", pre_shared_key_wo_version = 1, startup_action = "add", dpd_timeout_action = "clear" }},
                 {{ pre_shared_key_wo = {second:?}, pre_shared_key_wo_version = {version} }},
               ]"#
        );
        resource("ec2_vpn_connection", &body)
    };
    tf.write(vpn("second.key", 1)).apply();
    tf.update("awscc_ec2_vpn_connection.it", vpn("rotated.key", 2));
    let patch = tf.cloud.calls_of(Operation::Update)[0].patch().to_string();
    assert!(patch.matches("first.key").count() <= 1, "{patch}");
    let tunnels = tf.cloud.model(VPN)["VpnTunnelOptionsSpecifications"].take();
    assert_eq!(tunnels[1]["PreSharedKey"], "rotated.key", "{patch}");
    assert_ne!(tunnels[0]["PreSharedKey"], "rotated.key", "{patch}");
}

#[test]
fn a_password_that_the_handler_would_drop_goes_with_every_update() {
    let tf = Workspace::with_facts(provider());
    let app = |description: &str| {
        let login = r#"{ enable_basic_auth = true, username = "u", password_wo = "hush-hush" }"#;
        let body =
            format!("name = \"a\"\ndescription = {description:?}\nbasic_auth_config = {login}");
        resource("amplify_app", &body)
    };
    tf.write(app("old")).apply();
    let plan = tf.write(app("new")).plan();
    plan.warning("`basic_auth_config.password_wo`");
    plan.apply();
    let login = json!({ "EnableBasicAuth": true, "Username": "u", "Password": "hush-hush" });
    assert_eq!(tf.cloud.model(APP)["BasicAuthConfig"], login);
}

#[test]
fn a_role_of_the_same_name_in_another_account_is_not_adopted() {
    let tf = Workspace::new(provider());
    tf.cloud.insert(ROLE, json!({ "RoleName": "app", "AssumeRolePolicyDocument": {} }));
    let body = "role_name = \"app\"\nassume_role_policy_document = jsonencode({ Statement = [] })";
    let state = json!({ "id": "app", "name": "app", "arn": "arn:aws:iam::999999999999:role/app" });
    moving(&tf, ("aws_iam_role", state), "iam_role", body);
    tf.try_apply().error("in another account").assert_mentions(&["999999999999", ACCOUNT]);
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}

#[test]
fn a_moved_cluster_keeps_its_password() {
    let tf = Workspace::new(provider());
    tf.cloud.insert(CLUSTER, json!({ "DBClusterIdentifier": "main", "MasterUserPassword": "old" }));
    let state = json!({ "cluster_identifier": "main", "master_password_wo_version": 3 });
    let body = "db_cluster_identifier = \"main\"\nmaster_user_password_wo = \"made-up-anew\"\n\
                master_user_password_wo_version = 3";
    moving(&tf, ("aws_rds_cluster", state), "rds_db_cluster", body);
    tf.apply();
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    tf.write(resource("rds_db_cluster", &body.replace('3', "4"))).apply();
    assert_eq!(tf.cloud.model(CLUSTER)["MasterUserPassword"], "made-up-anew");
}

#[test]
fn a_moved_secret_is_not_generated_anew_and_a_secure_string_does_not_move() {
    let tf = Workspace::new(provider());
    let arn = tf.cloud.insert(SECRET, json!({ "Name": "s", "SecretString": "old" }));
    let body = "name = \"s\"\ngenerate_secret_string = { password_length = 32 }";
    let classic = ("aws_secretsmanager_secret", json!({ "id": arn, "arn": arn }));
    moving(&tf, classic, "secretsmanager_secret", body);
    tf.apply();
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());

    let state = json!({ "id": "p", "name": "p", "type": "SecureString" });
    moving(&tf, ("aws_ssm_parameter", state), "ssm_parameter", "type = \"String\"\nvalue = \"v\"");
    tf.try_plan().error("SecureString").assert_mentions(&["aws_ssm_parameter.it"]);
}

#[test]
fn lookups_pass_over_foreign_buckets_and_find_a_zone_without_its_last_dot() {
    let tf = Workspace::new(provider());
    tf.cloud.list_every_region(BUCKET);
    let bucket = |name| json!({ "BucketName": name, "Tags": [{ "Key": "team", "Value": "core" }] });
    tf.cloud.at(Place::region("eu-west-1")).insert(BUCKET, bucket("abroad"));
    tf.cloud.insert(BUCKET, bucket("here"));
    let zone = tf.cloud.insert(ZONE, json!({ "Name": "example.com." }));
    tf.write(
        r#"data "awscc_s3_bucket" "it" { match = { "tags.team" = "core" } }
           data "awscc_s3_buckets" "all" {}
           data "awscc_route53_hosted_zone" "it" { match = { name = "example.com" } }"#,
    );
    tf.apply();
    assert_eq!(tf.attributes("data.awscc_s3_bucket.it")["id"], "here");
    assert_eq!(tf.attributes("data.awscc_s3_buckets.all")["ids"], json!(["here"]));
    assert_eq!(tf.attributes("data.awscc_route53_hosted_zone.it")["id"], zone);
}

#[test]
fn a_regional_profile_stays_behind_and_a_global_list_does_not_notice() {
    let mut tf = Workspace::new(provider());
    let profile = format!("name = \"p\"\nrole_arns = [\"arn:aws:iam::{ACCOUNT}:role/r\"]");
    let config = |region: &str| {
        resource("rolesanywhere_profile", &format!("{profile}\n{region}"))
            + &resource(
                "cloudfront_anycast_ip_list",
                &format!("name = \"l\"\nip_count = 21\n{region}"),
            )
    };
    tf.write(config("")).apply();
    let plan = tf.set_env("AWS_REGION", "eu-west-1").assert_empty_plan();
    plan.warning("awscc_rolesanywhere_profile lives in us-east-1");
    assert_eq!(plan.warnings.len(), 1);
    tf.write(config("region = \"eu-west-1\"")).plan().assert_actions(&[
        ("awscc_cloudfront_anycast_ip_list.it", Action::Update),
        ("awscc_rolesanywhere_profile.it", Action::Replace),
    ]);
}

#[test]
fn a_policy_must_be_json_unless_it_is_cedar() {
    let tf = Workspace::new(provider());
    let cedar = "verified_access_instance_id = \"i\"\n\
                 policy_document = \"permit(principal, action, resource);\"";
    let role = resource("iam_role", "assume_role_policy_document = \"Statement: []\"");
    let sound = "assume_role_policy_document = jsonencode({ Version = \"2012-10-17\" })";
    let role = role + &resource("iam_role", sound).replace("\"it\"", "\"sound\"");
    let run = tf.write(role + &resource("ec2_verified_access_group", cedar)).validate();
    run.error("assume_role_policy_document is not JSON");
    assert_eq!(run.errors.len(), 1, "{run}");
}

#[test]
fn a_listener_can_be_mocked() {
    let tf = Workspace::new(provider());
    let body = "load_balancer_arn = \"arn\"\ndefault_actions = [{ type = \"forward\" }]";
    tf.write(resource("elasticloadbalancingv2_listener", body));
    tf.write_file("main.tftest.hcl", "mock_provider \"awscc\" {}\nrun \"apply\" {}\n");
    tf.run(&["test", "-json"]).assert_success();
}
