//! Services that fail badly, lag, or are asked in the wrong place.

mod creates;
mod crowd;
mod messages;
mod passing;
mod patience;
mod places;
mod reads;

use std::collections::BTreeSet;

use ccforge_acceptance::{Provider, Recipe, Workspace, august_bundle};

const FUNCTION: &str = "AWS::Lambda::Function";
const GROUP: &str = "AWS::EC2::SecurityGroup";
const LOGS: &str = "AWS::Logs::LogGroup";
const PERMISSIONS: &str = "AWS::LakeFormation::PrincipalPermissions";
const POLICY: &str = "AWS::ApplicationAutoScaling::ScalingPolicy";
const ROLE: &str = "AWS::IAM::Role";
const SECRET: &str = "AWS::SecretsManager::Secret";
const VPC: &str = "AWS::EC2::VPC";

const NETWORK: &str = "awscc_ec2_vpc.it";
const LOG_GROUP: &str = "awscc_logs_log_group.it";

fn workspace() -> Workspace {
    let types = [FUNCTION, GROUP, LOGS, PERMISSIONS, POLICY, ROLE, SECRET, VPC];
    let provider: &Provider = Recipe::new("failures").schemas(august_bundle()).only(types).build();
    Workspace::new(provider)
}

/// The service chooses its id.
fn network(body: &str) -> String {
    format!("resource \"awscc_ec2_vpc\" \"it\" {{\ncidr_block = \"10.0.0.0/16\"\n{body}\n}}\n")
}

/// The configuration chooses its id.
fn log_group(body: &str) -> String {
    format!("resource \"awscc_logs_log_group\" \"it\" {{\nlog_group_name = \"shop\"\n{body}\n}}\n")
}

fn ids_in_state(tf: &Workspace) -> BTreeSet<String> {
    let instances = tf.instances().into_values();
    instances.filter_map(|it| it["attributes"]["id"].as_str().map(str::to_owned)).collect()
}
