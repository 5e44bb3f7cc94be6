//! Seeded random histories of edits, deleted lines, drift, imports, unknown values, and updates that
//! fail or are ignored. Whenever an apply passes and the next plan is empty, the service must hold
//! what a fresh create of that configuration would, but for values that were never configured.
//!
//! `CCFORGE_HISTORIES=0..3000` chooses the histories. Each follows from its number alone.

mod author;
mod history;
mod mishaps;
mod truth;

use std::collections::BTreeMap;
use std::env;
use std::ops::Range;

use ccforge_acceptance::{Provider, Recipe, Workspace, august_bundle};
use serde_json::json;

use self::history::{History, Verdict};
use self::mishaps::Mishaps;
use crate::crowd::{Crowd, Member, evidence};

const VARIABLE: &str = "CCFORGE_HISTORIES";
const QUICK: Range<usize> = 0..100;
/// Terraform writes the whole state after each resource, so larger batches are slower.
const BATCH_SIZE: usize = 150;
/// The create, and what follows it.
const TURNS: usize = 6;

const TYPES: [&str; 50] = [
    "AWS::ApiGateway::RestApi",
    "AWS::ApiGateway::Stage",
    "AWS::ApiGateway::UsagePlan",
    "AWS::ApiGatewayV2::Api",
    "AWS::ApiGatewayV2::Integration",
    "AWS::ApiGatewayV2::Stage",
    "AWS::AppSync::GraphQLApi",
    "AWS::Athena::WorkGroup",
    "AWS::AutoScaling::AutoScalingGroup",
    "AWS::Backup::BackupPlan",
    "AWS::CloudFront::Distribution",
    "AWS::CloudTrail::Trail",
    "AWS::CloudWatch::Alarm",
    "AWS::Cognito::UserPool",
    "AWS::Cognito::UserPoolClient",
    "AWS::DynamoDB::Table",
    "AWS::EC2::Instance",
    "AWS::EC2::SecurityGroup",
    "AWS::EC2::Subnet",
    "AWS::EC2::VPC",
    "AWS::EC2::VPCEndpoint",
    "AWS::EC2::Volume",
    "AWS::ECR::Repository",
    "AWS::ECS::Cluster",
    "AWS::ECS::Service",
    "AWS::EFS::FileSystem",
    "AWS::EKS::Cluster",
    "AWS::EKS::Nodegroup",
    "AWS::ElastiCache::ReplicationGroup",
    "AWS::ElasticLoadBalancingV2::Listener",
    "AWS::ElasticLoadBalancingV2::LoadBalancer",
    "AWS::ElasticLoadBalancingV2::TargetGroup",
    "AWS::Events::Rule",
    "AWS::IAM::ManagedPolicy",
    "AWS::IAM::Role",
    "AWS::IAM::User",
    "AWS::KMS::Key",
    "AWS::Kinesis::Stream",
    "AWS::Lambda::EventSourceMapping",
    "AWS::Lambda::Function",
    "AWS::Logs::LogGroup",
    "AWS::OpenSearchService::Domain",
    "AWS::RDS::DBCluster",
    "AWS::RDS::DBInstance",
    "AWS::S3::Bucket",
    "AWS::SNS::Topic",
    "AWS::SQS::Queue",
    "AWS::SSM::Parameter",
    "AWS::SecretsManager::Secret",
    "AWS::StepFunctions::StateMachine",
];

#[test]
fn an_empty_plan_means_that_the_service_holds_the_configuration() {
    let numbers: Vec<_> = chosen().collect();
    let provider = Recipe::new("histories").schemas(august_bundle()).only(TYPES).build();
    let model = evidence::model_of(provider);
    let mut verdicts = BTreeMap::new();
    for batch in numbers.chunks(BATCH_SIZE) {
        let start = |&number: &usize| {
            History::new(model.resource(TYPES[number % TYPES.len()]).unwrap(), number)
        };
        run(provider, batch.iter().map(start).collect(), &mut verdicts);
        println!("up to history {}, the turns ended {verdicts:?}", batch[batch.len() - 1]);
    }
    let count = |verdict| verdicts.get(&verdict).copied().unwrap_or(0);
    assert_eq!(count(Verdict::Faulty), 0, "run one again with {VARIABLE}=N..N+1");
    assert!(count(Verdict::True) * 2 > numbers.len() * TURNS, "too few turns were judged");
}

fn chosen() -> Range<usize> {
    let Ok(text) = env::var(VARIABLE) else { return QUICK };
    let ends = text.split_once("..").and_then(|(a, b)| Some(a.parse().ok()?..b.parse().ok()?));
    ends.unwrap_or_else(|| panic!("{VARIABLE} must be a range, such as 0..3000"))
}

fn run(
    provider: &'static Provider,
    mut alive: Vec<History>,
    verdicts: &mut BTreeMap<Verdict, usize>,
) {
    let crowd = Crowd::new(Workspace::with_facts(provider));
    let fresh = Workspace::with_facts(provider).cloud;
    let mishaps = Mishaps::install(&crowd.workspace.cloud, &TYPES);
    for turn in 0..TURNS {
        // Replacing it leaves whatever refers to its output unknown until the apply.
        let gate = json!({ "input": 0, "triggers_replace": turn });
        let gate = json!({ "resource": { "terraform_data": { "gate": gate } } });
        crowd.workspace.write_file("gate.tf.json", &gate.to_string());
        mishaps.clear();
        alive.iter_mut().for_each(|history| history.take_turn(&crowd, &mishaps));
        crowd.forget(&members(&alive, History::is_importing));

        let everyone = members(&alive, |_| true);
        let (applied, planned) = (crowd.apply(&everyone), crowd.plan(&everyone));
        let identifiers = crowd.identifiers();
        for history in &mut alive {
            history.identifier = identifiers.get(&history.member.address()).cloned();
            *verdicts.entry(history.judge(&crowd, &fresh, &applied, &planned)).or_default() += 1;
        }
        crowd.dismiss(&members(&alive, History::is_over));
        alive.retain(|history| !history.is_over());
    }
}

fn members<'h, 'a>(
    histories: &'h [History<'a>],
    is_wanted: impl Fn(&History<'a>) -> bool,
) -> Vec<&'h Member<'a>> {
    histories.iter().filter(|it| is_wanted(it)).map(|it| &it.member).collect()
}
