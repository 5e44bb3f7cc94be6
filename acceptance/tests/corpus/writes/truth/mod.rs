//! State claims nothing that AWS does not hold, and an apply writes nothing that its plan hides.

mod contradictions;
mod meanings;
mod ownership;
mod refusals;
mod write_only;

use ccforge_acceptance::{Operation, Provider, Recipe, Workspace, august_bundle};
use serde_json::{Value, json};

const BUCKET: &str = "AWS::S3::Bucket";
const CACHE: &str = "AWS::ElastiCache::ReplicationGroup";
const CERTIFICATE: &str = "AWS::CertificateManager::Certificate";
const CONTAINER: &str = "AWS::Lightsail::Container";
const DATABASE: &str = "AWS::RDS::DBInstance";
const DISTRIBUTION: &str = "AWS::CloudFront::Distribution";
const EXPERIMENT: &str = "AWS::FIS::ExperimentTemplate";
const FILTER: &str = "AWS::Logs::MetricFilter";
const FUNCTION: &str = "AWS::Lambda::Function";
const GROUP: &str = "AWS::EC2::SecurityGroup";
const HTTP_STAGE: &str = "AWS::ApiGatewayV2::Stage";
const KEY: &str = "AWS::KMS::Key";
const LOG_GROUP: &str = "AWS::Logs::LogGroup";
const MACHINE: &str = "AWS::StepFunctions::StateMachine";
const NODES: &str = "AWS::EKS::Nodegroup";
const PIPE: &str = "AWS::Pipes::Pipe";
const POOL: &str = "AWS::Cognito::UserPool";
const QUEUE: &str = "AWS::SQS::Queue";
const RESOURCE_GROUP: &str = "AWS::ResourceGroups::Group";
const REST_STAGE: &str = "AWS::ApiGateway::Stage";
const ROLE: &str = "AWS::IAM::Role";
const SERVICE: &str = "AWS::ECS::Service";
const STREAM: &str = "AWS::CloudWatch::MetricStream";
const TOPIC: &str = "AWS::SNS::Topic";
const USER: &str = "AWS::MemoryDB::User";

const ROLE_ARN: &str = "arn:aws:iam::123456789012:role/run";
const TRUST: &str = "assume_role_policy_document = jsonencode({ Statement = [] })";

fn provider() -> &'static Provider {
    let types = [
        BUCKET,
        CACHE,
        CERTIFICATE,
        CONTAINER,
        DATABASE,
        DISTRIBUTION,
        EXPERIMENT,
        FILTER,
        FUNCTION,
        GROUP,
        HTTP_STAGE,
        KEY,
        LOG_GROUP,
        MACHINE,
        NODES,
        PIPE,
        POOL,
        QUEUE,
        RESOURCE_GROUP,
        REST_STAGE,
        ROLE,
        SERVICE,
        STREAM,
        TOPIC,
        USER,
        "AWS::Lambda::Permission",
    ];
    Recipe::new("truth").schemas(august_bundle()).only(types).build()
}

fn workspace() -> Workspace {
    Workspace::new(provider())
}

/// The block of a resource at an address. Semicolons separate its arguments.
fn block(address: &str, arguments: &str) -> String {
    let (kind, name) = address.split_once('.').unwrap();
    format!("resource {kind:?} {name:?} {{\n{}\n}}\n", arguments.replace("; ", "\n"))
}

fn tag(value: &str) -> String {
    format!(r#"tags = [{{ key = "team", value = "{value}" }}]"#)
}

fn updates(tf: &Workspace) -> usize {
    tf.cloud.calls_of(Operation::Update).len()
}

fn remove(model: &mut Value, property: &str) {
    model.as_object_mut().unwrap().remove(property);
}

/// Leaves the state as terraform-provider-awscc writes it, without private state.
fn hand_over(tf: &Workspace) {
    let mut state = tf.state();
    let instance = &mut state["resources"][0]["instances"][0];
    remove(instance, "private");
    remove(&mut instance["attributes"], "managed_attributes");
    state["serial"] = json!(100);
    tf.write_state(&state);
}
