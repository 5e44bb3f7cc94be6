//! Reported failures on types that have no starter schema.

use std::collections::BTreeSet;

use ccforge_acceptance::{Action, Failure, Operation, Provider, Recipe, Workspace, august_bundle};
use serde_json::{Value, json};

const FARM: &str = "AWS::Deadline::Farm";
const PROFILE: &str = "AWS::Connect::RoutingProfile";
const FUNCTION: &str = "AWS::Lambda::Function";
const POOL: &str = "AWS::EC2::IPAMPool";
const FILE_SYSTEM: &str = "AWS::EFS::FileSystem";
const DISTRIBUTION: &str = "AWS::CloudFront::Distribution";
const CLUSTER: &str = "AWS::EKS::Cluster";
const RULE: &str = "AWS::Events::Rule";

/// AWS's schemas for these scenarios, the shared ones and those of writes.
pub fn provider() -> &'static Provider {
    let shared = [
        "ApiGateway::DomainName",
        "CloudFormation::Stack",
        "EC2::VPC",
        "IAM::Role",
        "KMS::Key",
        "Neptune::DBCluster",
        "S3::Bucket",
        "WAFv2::WebACL",
    ];
    let own = [FARM, PROFILE, FUNCTION, POOL, FILE_SYSTEM, DISTRIBUTION, CLUSTER, RULE]
        .map(str::to_owned);
    let shared = shared.map(|name| format!("AWS::{name}"));
    let all = shared.into_iter().chain(own).chain(crate::writes::TYPES.map(str::to_owned));
    Recipe::new("scenarios").schemas(august_bundle()).only(all.collect::<BTreeSet<_>>()).build()
}

fn workspace() -> Workspace {
    Workspace::new(provider())
}

fn sorted(list: &Value, describe: impl Fn(&Value) -> String) -> Vec<String> {
    let mut described: Vec<_> = list.as_array().unwrap().iter().map(describe).collect();
    described.sort();
    described
}

#[test]
fn a_tag_s_value_stays_with_its_key_when_the_service_reorders_tags() {
    let farm = |a: &str| {
        format!(
            r#"resource "awscc_deadline_farm" "it" {{
                 display_name = "render"
                 tags = [{{ key = "a", value = "{a}" }}, {{ key = "b", value = "2" }}, {{ key = "c", value = "3" }}]
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.on_read(FARM, |model| {
        model["Tags"]
            .as_array_mut()
            .unwrap()
            .sort_by_key(|tag| "cab".find(tag["Key"].as_str().unwrap()));
    });
    tf.converge(farm("1"));
    tf.update("awscc_deadline_farm.it", farm("9"));
    let tags = sorted(&tf.cloud.model(FARM)["Tags"], |tag| {
        format!("{}={}", tag["Key"], tag["Value"]).replace('"', "")
    });
    assert_eq!(tags, ["a=9", "b=2", "c=3"]);
}

#[test]
fn a_list_cut_from_14_items_to_3_keeps_exactly_those() {
    let profile = |priorities: &str| {
        format!(
            r#"locals {{ instance = "arn:aws:connect:us-east-1:123456789012:instance/main" }}
               resource "awscc_connect_routing_profile" "it" {{
                 name                       = "agents"
                 description                = "Everyone"
                 instance_arn               = local.instance
                 default_outbound_queue_arn = "${{local.instance}}/queue/out"
                 media_concurrencies        = [{{ channel = "VOICE", concurrency = 1 }}]
                 queue_configs = [for n in {priorities} : {{
                   delay           = 0
                   priority        = n
                   queue_reference = {{ channel = "VOICE", queue_arn = "${{local.instance}}/queue/q${{n}}" }}
                 }}]
               }}"#
        )
    };
    let tf = workspace();
    tf.converge(profile("range(1, 15)"));
    tf.update("awscc_connect_routing_profile.it", profile("[2, 7, 13]"));
    let queues = sorted(&tf.cloud.model(PROFILE)["QueueConfigs"], |queue| {
        format!(
            "{} {}",
            queue["QueueReference"]["QueueArn"].as_str().unwrap().rsplit('/').next().unwrap(),
            queue["Priority"]
        )
    });
    assert_eq!(queues, ["q13 13", "q2 2", "q7 7"]);
}

fn function(handler: &str) -> String {
    format!(
        r#"resource "awscc_lambda_function" "it" {{
             role       = "arn:aws:iam::123456789012:role/run"
             runtime    = "python3.13"
             handler    = "{handler}"
             code       = {{ zip_file = "def main(): pass" }}
             layers     = ["first", "second"]
             vpc_config = {{ subnet_ids = ["subnet-b", "subnet-a"], security_group_ids = ["sg-1"] }}
           }}"#
    )
}

fn with_function() -> Workspace {
    let tf = workspace();
    tf.cloud.on_read(FUNCTION, |model| {
        model.as_object_mut().unwrap().remove("Code");
        model["VpcConfig"]["SubnetIds"].as_array_mut().unwrap().sort_by_key(Value::to_string);
    });
    tf.converge(function("index.main"));
    tf
}

#[test]
fn sorted_subnets_are_not_drift_but_reordered_layers_are() {
    let tf = with_function();
    tf.drift(FUNCTION, |model| model["Layers"] = json!(["second", "first"]));
    tf.update("awscc_lambda_function.it", function("index.main"));
    assert_eq!(tf.cloud.model(FUNCTION)["Layers"], json!(["first", "second"]));
}

#[test]
fn code_that_reads_never_return_survives_an_update() {
    let tf = with_function();
    tf.update("awscc_lambda_function.it", function("index.other"));
    let model = tf.cloud.model(FUNCTION);
    assert_eq!(
        (&model["Handler"], &model["Code"]),
        (&json!("index.other"), &json!({ "ZipFile": "def main(): pass" }))
    );
}

#[test]
fn a_lower_cased_address_family_replaces_nothing_even_after_import() {
    let address = "awscc_ec2_ipam_pool.it";
    let pool = |family: &str| {
        format!(
            "resource \"awscc_ec2_ipam_pool\" \"it\" {{\n  ipam_scope_id = \"scope\"\n  address_family = {family:?}\n}}"
        )
    };
    let tf = workspace();
    tf.cloud.on_read(POOL, |model| {
        model["AddressFamily"] = model["AddressFamily"].as_str().unwrap().to_lowercase().into()
    });
    tf.converge(pool("IPv4")).assert_no_warnings();

    let imported = tf.sibling();
    imported.write(pool("IPv4")).import(address, &tf.cloud.identifier(POOL));
    imported.assert_no_real_change();
    for workspace in [tf, imported] {
        workspace.write(pool("IPv6")).assert_plan(address, Action::Replace);
    }
}

#[test]
fn a_later_value_that_the_transform_allows_is_not_drift() {
    let tf = workspace();
    tf.converge(
        r#"resource "awscc_efs_file_system" "it" {
             file_system_protection = { replication_overwrite_protection = "DISABLED" }
           }"#,
    );
    let report = |value: &str| {
        tf.drift(FILE_SYSTEM, |model| {
            model["FileSystemProtection"]["ReplicationOverwriteProtection"] = json!(value)
        })
    };
    report("REPLICATING").assert_empty_plan();
    report("ENABLED").assert_plan("awscc_efs_file_system.it", Action::Update);
}

#[test]
fn a_default_that_the_service_rejects_is_not_sent() {
    let distribution = |enabled: bool| {
        format!(
            r#"resource "awscc_cloudfront_distribution" "it" {{
                 distribution_config = {{
                   enabled                = {enabled}
                   origins                = [{{ id = "site", domain_name = "example.com" }}]
                   default_cache_behavior = {{ target_origin_id = "site", viewer_protocol_policy = "allow-all" }}
                 }}
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.on_read(DISTRIBUTION, |model| {
        model["DistributionConfig"]["DefaultCacheBehavior"]
            .as_object_mut()
            .unwrap()
            .remove("RealtimeLogConfigArn");
    });
    tf.cloud.on_write(DISTRIBUTION, |model, _| {
        if model["DistributionConfig"]["DefaultCacheBehavior"]["RealtimeLogConfigArn"] == "" {
            return Err(Failure::new(
                "InvalidRequest",
                "The parameter RealtimeLogConfigArn is not a valid ARN",
            ));
        }
        Ok(())
    });
    tf.converge(distribution(true));
    tf.update("awscc_cloudfront_distribution.it", distribution(false));
}

#[test]
fn a_version_change_patches_only_the_version() {
    let cluster = |version: &str| {
        format!(
            r#"resource "awscc_eks_cluster" "it" {{
                 name                      = "main"
                 version                   = "{version}"
                 role_arn                  = "arn:aws:iam::123456789012:role/eks"
                 resources_vpc_config      = {{ subnet_ids = ["subnet-a", "subnet-b"] }}
                 kubernetes_network_config = {{ ip_family = "ipv4" }}
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.on_read(CLUSTER, |model| {
        model["KubernetesNetworkConfig"]["ServiceIpv4Cidr"] = json!("172.20.0.0/16")
    });
    tf.converge(cluster("1.32"));
    tf.update("awscc_eks_cluster.it", cluster("1.33"));
    assert_eq!(tf.patched_paths(), ["/Version"]);
}

#[test]
fn an_update_that_the_service_cannot_make_suggests_replacing() {
    let address = "awscc_events_rule.it";
    let rule = |bus: &str| {
        format!(
            r#"resource "awscc_events_rule" "it" {{
                 event_bus_name = "{bus}"
                 event_pattern  = jsonencode({{ source = ["shop"] }})
               }}"#
        )
    };
    let tf = workspace();
    tf.cloud.on_write(RULE, |model, previous| match previous {
        Some(previous) if previous["EventBusName"] != model["EventBusName"] => {
            Err(Failure::new("NotUpdatable", "A rule cannot move to another bus"))
        }
        _ => Ok(()),
    });
    tf.converge(rule("orders"));
    let before = tf.attributes(address);

    let plan = tf.write(rule("returns")).assert_plan(address, Action::Update);
    plan.warning("event_bus_name");
    plan.try_apply().error("NotUpdatable").assert_mentions(&["-replace", "cannot move"]);
    assert_eq!(tf.attributes(address), before);
    assert_eq!(tf.cloud.calls_of(Operation::Update).len(), 1);

    tf.plan_with(&[&format!("-replace={address}")]).apply();
    assert_eq!(tf.cloud.model(RULE)["EventBusName"], "returns");
}
