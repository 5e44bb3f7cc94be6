//! An apply changes what its plan shows and nothing else, on AWS's own schemas and our overrides.
//!
//! Each test tells the simulator how the service behaves, so that a fact missing from our overrides
//! fails it.

mod removals;
mod resends;
mod spellings;
mod stale_values;
mod truth;

use ccforge_acceptance::{Operation, Recipe, Workspace, august_bundle};

const AUTHORITY: &str = "AWS::ACMPCA::CertificateAuthority";
const BALANCER: &str = "AWS::ElasticLoadBalancingV2::LoadBalancer";
const EVENT_RULE: &str = "AWS::Events::Rule";
const FUNCTION: &str = "AWS::Lambda::Function";
const LATTICE_RULE: &str = "AWS::VpcLattice::Rule";
const LISTENER_RULE: &str = "AWS::ElasticLoadBalancingV2::ListenerRule";
const MACHINE: &str = "AWS::StepFunctions::StateMachine";
const MAPPING: &str = "AWS::Lambda::EventSourceMapping";
const PARAMETER: &str = "AWS::SSM::Parameter";
const QUEUE: &str = "AWS::SQS::Queue";
const ROLE: &str = "AWS::IAM::Role";
const SECRET: &str = "AWS::SecretsManager::Secret";
const SUBNET_GROUP: &str = "AWS::ElastiCache::SubnetGroup";
const TABLE: &str = "AWS::DynamoDB::Table";
const TOPIC: &str = "AWS::SNS::Topic";
const VERSION: &str = "AWS::StepFunctions::StateMachineVersion";
const VOLUME: &str = "AWS::EC2::Volume";

/// What these tests need in the scenarios' provider.
pub const TYPES: [&str; 17] = [
    AUTHORITY,
    BALANCER,
    EVENT_RULE,
    FUNCTION,
    LATTICE_RULE,
    LISTENER_RULE,
    MACHINE,
    MAPPING,
    PARAMETER,
    QUEUE,
    ROLE,
    SECRET,
    SUBNET_GROUP,
    TABLE,
    TOPIC,
    VERSION,
    VOLUME,
];

fn workspace() -> Workspace {
    Workspace::new(crate::scenario_provider())
}

/// The provider with nothing but inference, as it is for the types that we have no facts about.
fn workspace_without_facts() -> Workspace {
    let recipe =
        Recipe::new("unaided").schemas(august_bundle()).only([LATTICE_RULE, MAPPING, VOLUME]);
    Workspace::new(recipe.without_our_overrides().build())
}

fn updates(tf: &Workspace) -> usize {
    tf.cloud.calls_of(Operation::Update).len()
}
