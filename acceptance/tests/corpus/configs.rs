//! Configurations that people wrote for AWS apply as they are, through every update, against a
//! simulator that does what our overrides say of the services.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use ccforge::model::{self, Presence};
use ccforge_acceptance::{Place, Provider, Workspace};
use serde_json::{Value, json};

use crate::crowd::evidence::{self, BROKEN_RULE, Config, Recording};
use crate::crowd::{Crowd, Member, compare, in_words};

/// A few configurations share a name, and one service cannot hold both. Neighbours are dealt apart.
const BATCHES: usize = 2;

struct Case<'a> {
    config: &'a Config,
    member: Member<'a>,
}

#[test]
fn every_configuration_applies_through_every_step() {
    let (provider, configs) = (evidence::provider(), Config::all());
    let model = evidence::model_of(provider);
    let mut cases = cases(&configs, &model);
    cases.sort_by_cached_key(|case| (&case.config.type_name, case.given_identifier()));

    let failures: BTreeMap<_, _> = thread::scope(|scope| {
        let start = |first| {
            let batch = cases.iter().skip(first).step_by(BATCHES).collect();
            scope.spawn(move || run(provider, batch))
        };
        let running: Vec<_> = (0..BATCHES).map(start).collect();
        running.into_iter().flat_map(|batch| batch.join().unwrap()).collect()
    });
    failures.iter().for_each(|(case, cause)| println!("{case}: {cause}"));
    assert!(configs.len() > 400 && configs.iter().filter(|it| it.steps.len() > 1).count() > 50);
    assert_eq!(failures.len(), 0, "of {} configurations", configs.len());
}

#[test]
fn at_most_one_in_a_hundred_real_configurations_breaks_a_rule() {
    let provider = evidence::provider();
    let model = evidence::model_of(provider);
    let mut configs = Config::all();
    configs.extend(Recording::all().into_iter().map(|recording| Config {
        name: recording.name,
        type_name: recording.type_name,
        steps: vec![recording.declared],
    }));
    let crowd = Crowd::new(Workspace::new(provider));
    let mut members = Vec::new();
    for case in cases(&configs, &model) {
        for step in 0..case.config.steps.len() {
            let label = format!("{}_{step}", case.member.label);
            let member = Member::new(case.member.resource, &label);
            crowd.configure(&member, &member.block(member.body(&case.model(step))));
            members.push((&case.config.name, member));
        }
    }
    let control = Member::new(model.resource("AWS::Kinesis::Stream").unwrap(), "control");
    crowd.configure(&control, &control.block(json!({ "retention_period_hours": 9000 })));
    let mut run = crowd.workspace.validate().assert_success();
    run.warnings.retain(|warning| warning.code() == Some(BROKEN_RULE));
    assert_eq!(control.among(&run.warnings).len(), 1, "a broken rule is not noticed");

    let mut warned = BTreeSet::new();
    for (name, member) in &members {
        let warnings = member.among(&run.warnings);
        if !warnings.is_empty() && warned.insert(name) {
            println!("{name}: {}", in_words(&warnings));
        }
    }
    println!("{} of {} configurations break a rule", warned.len(), configs.len());
    assert!(warned.len() * 100 <= configs.len());
}

fn cases<'a>(configs: &'a [Config], model: &'a model::Provider) -> Vec<Case<'a>> {
    let case = |(index, config): (usize, &'a Config)| {
        let resource = model.resource(&config.type_name).unwrap();
        Case { config, member: Member::new(resource, &format!("c{index}")) }
    };
    configs.iter().enumerate().map(case).collect()
}

impl Case<'_> {
    /// The model at a step, or at the last one. Some contract tests pass back the identifier that
    /// the service made, which no configuration can.
    fn model(&self, step: usize) -> Value {
        let steps = &self.config.steps;
        let mut model = steps[step.min(steps.len() - 1)].clone();
        for attribute in &self.member.resource.root_shape().attributes {
            if attribute.presence == Presence::ReadOnly {
                model.as_object_mut().unwrap().remove(&attribute.property);
            }
        }
        model
    }

    fn given_identifier(&self) -> String {
        let parts = self.member.resource.identifier.iter();
        let given = parts.filter_map(|part| {
            self.config.steps[0].pointer(part.pointer.trim_start_matches("/properties"))
        });
        given.map(Value::to_string).collect()
    }
}

/// The cause of each case that fails, by its name.
fn run(provider: &'static Provider, mut alive: Vec<&Case>) -> BTreeMap<String, String> {
    let crowd = Crowd::new(Workspace::with_facts(provider));
    let mut failures = BTreeMap::new();
    for step in 0.. {
        // Those that are through leave, since each costs every later run a read.
        let through = alive.extract_if(.., |case| case.config.steps.len() <= step);
        crowd.dismiss(&through.map(|case| &case.member).collect::<Vec<_>>());
        if alive.is_empty() {
            break;
        }
        let members: Vec<_> = alive.iter().map(|case| &case.member).collect();
        for case in &alive {
            crowd.configure(&case.member, &case.member.block(case.member.body(&case.model(step))));
        }
        let (applied, planned) = (crowd.apply(&members), crowd.plan(&members));
        let identifiers = crowd.identifiers();
        let cause = |case: &Case| {
            let Case { member, config } = case;
            if let Some(error) = applied.errors.get(&member.label) {
                return Some(error.clone());
            }
            if let Some(error) = planned.errors.get(&member.label) {
                return Some(error.clone());
            }
            let warnings = in_words(&applied.warnings(member));
            if let Some(action) = planned.action(member) {
                return Some(format!("the next plan has an {action}. {warnings}"));
            }
            let cloud = crowd.workspace.cloud.at(Place::default());
            let wanted = cloud.respelled(&config.type_name, case.model(step));
            let stored = crowd.stored(member, &identifiers[&member.address()]);
            compare::unmet(&wanted, &stored, "").pop()
        };
        let mut failed = Vec::new();
        alive.retain(|case| {
            let Some(cause) = cause(case) else { return true };
            failures.insert(case.config.name.clone(), format!("step {step}: {cause}"));
            failed.push(&case.member);
            false
        });
        crowd.dismiss(&failed);
    }
    failures
}
