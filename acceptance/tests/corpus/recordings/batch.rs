//! The six steps, for many cases in each run of Terraform.

use std::collections::BTreeMap;
use std::sync::Arc;

use ccforge_acceptance::{Provider, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::Case;
use super::service::Service;
use crate::crowd::evidence::BROKEN_RULE;
use crate::crowd::{Crowd, Member, Outcome, compare, in_words};

const PLAN_FILE: &str = "saved.tfplan";
const DEFAULT_TAG: &str = "replayed";
/// The attribute in which the provider notes what is configured. Changing it sends nothing.
const MANAGED: &str = "managed_attributes";

/// How the cause opens when a plan replaces the resource.
pub const REPLACED: &str = "planned replace";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Create,
    Quiet,
    Settled,
    Drift,
    Retag,
    Import,
}

/// The cause of each step that fails, by the recording's name.
pub type Failures = BTreeMap<String, BTreeMap<Step, String>>;

pub fn run(provider: &'static Provider, cases: Vec<&Case>) -> Failures {
    let service = Service::start(&cases);
    let crowd = Crowd::new(Workspace::with_cloud(provider, Arc::clone(&service.cloud)));
    let mut batch = Batch { crowd, service, alive: cases, failures: Failures::new() };
    batch.alive.sort_by_key(|case| &case.recording.name);
    batch.create();
    batch.settle();
    batch.drift();
    batch.retag();
    batch.import();
    batch.failures
}

struct Batch<'a> {
    crowd: Crowd,
    service: Service,
    alive: Vec<&'a Case<'a>>,
    failures: Failures,
}

impl Batch<'_> {
    fn create(&mut self) {
        // The service tells equal declarations apart by the order in which they arrive.
        self.configure(|case| {
            let (ours, resource) = (case.recording, &case.member.resource.name);
            let earlier = self.alive.iter().rev().find(|other| {
                other.recording.name < ours.name
                    && other.member.resource.name == *resource
                    && other.recording.declared == ours.declared
            });
            case.configuration(earlier.copied())
        });
        let run = self.apply(Step::Create);
        self.configure(|case| case.configuration(None));
        self.check(Step::Create, |batch, case| {
            let resources = batch.service.resources();
            match &resources[&case.recording.name].created {
                Some(sent) => compare::unmet(&case.recording.declared, sent, ""),
                None => vec!["nothing was sent".into()],
            }
        });
        self.check(Step::Quiet, |_, case| {
            let mut warnings = run.warnings(&case.member);
            warnings.retain(|it| !in_words(&[it]).to_lowercase().contains("deprecated"));
            warnings.retain(|it| it.code() != Some(BROKEN_RULE));
            warnings.chunks(1).map(in_words).collect()
        });
    }

    fn settle(&mut self) {
        let run = self.plan(Step::Settled);
        self.check(Step::Settled, |_, case| Vec::from_iter(run.action(&case.member).map(planned)));
    }

    /// Changes one declared number or boolean of each case: the first, and then the last.
    fn drift(&mut self) {
        for pick in [<[String]>::first, <[String]>::last] {
            let picked = |case: &Case| pick(&case.switches()).cloned();
            self.report(|case, read| {
                if let Some(value) = picked(case).and_then(|pointer| read.pointer_mut(&pointer)) {
                    *value = other_than(value);
                }
            });
            let run = self.plan(Step::Drift);
            self.check(Step::Drift, |_, case| {
                let missed = picked(case).filter(|_| run.action(&case.member).is_none());
                Vec::from_iter(
                    missed.map(|pointer| format!("a change to {pointer} is not planned")),
                )
            });
        }
        self.report(|_, _| {});
    }

    fn retag(&mut self) {
        self.crowd
            .workspace
            .write_provider(format!("default_tags = {{ tags = {{ {DEFAULT_TAG} = \"yes\" }} }}"));
        let run = self.apply(Step::Retag);
        self.check(Step::Retag, |batch, case| {
            let tags = case.member.resource.tags.as_ref().filter(|tags| tags.updatable);
            let resources = batch.service.resources();
            match (tags, run.action(&case.member), &resources[&case.recording.name].patched) {
                (None, None, None) => Vec::new(),
                (Some(tags), Some("update"), Some(patched))
                    if patched[&tags.path[0]].to_string().contains(DEFAULT_TAG) =>
                {
                    let tags = format!("/{}", tags.path.join("/"));
                    compare::lost(&case.recording.read, patched, "", &tags)
                }
                (Some(_), Some("update"), _) => vec!["the new tag was not sent".into()],
                (_, action, _) => vec![planned(action.unwrap_or("nothing"))],
            }
        });
    }

    fn import(&mut self) {
        self.crowd = Crowd::new(self.crowd.workspace.sibling());
        self.configure(|case| case.configuration_with_import());
        let out = format!("-out={PLAN_FILE}");
        let run = self.terraform(Step::Import, &["plan", &out]);
        let shown = self.crowd.terraform(&self.members(), &["show", "-json", PLAN_FILE]).json();
        self.check(Step::Import, |_, case| {
            let mut changes = shown["resource_changes"].as_array().into_iter().flatten();
            let address = case.member.address();
            let change = &changes.find(|each| each["address"] == address).unwrap()["change"];
            let values = [&change["before"], &change["after"]];
            let changed = compare::changed(case.member.resource, &case.member.root(), values, "");
            let unread = compare::unmet(&case.recording.declared, &case.recording.read, "");
            match run.action(&case.member) {
                Some("import") => Vec::new(),
                Some("update") if changes_only(change, MANAGED) => Vec::new(),
                Some("update") if !changed.is_empty() => changed,
                Some("update") if unread.iter().any(|value| value.ends_with(" to null")) => changed,
                action => {
                    let cause = planned(action.unwrap_or("nothing"));
                    vec![format!("{cause} {}: {}", change["replace_paths"], changed.join("; "))]
                }
            }
        });
    }

    fn configure(&self, configuration: impl Fn(&Case) -> Value) {
        for case in &self.alive {
            self.crowd.configure(&case.member, &configuration(case));
        }
    }

    /// Makes the service report each recorded read with an edit.
    fn report(&self, edit: impl Fn(&Case, &mut Value)) {
        let mut resources = self.service.resources();
        for case in &self.alive {
            let read = &mut resources.get_mut(&case.recording.name).unwrap().read;
            *read = case.recording.read.clone();
            edit(case, read);
        }
    }

    fn plan(&mut self, step: Step) -> Outcome {
        self.terraform(step, &["plan"])
    }

    fn apply(&mut self, step: Step) -> Outcome {
        self.terraform(step, &["apply", "-auto-approve"])
    }

    /// A case that meets an error takes no further step.
    fn terraform(&mut self, step: Step, arguments: &[&str]) -> Outcome {
        let outcome = self.crowd.run(&self.members(), arguments);
        let error = |case: &Case| outcome.errors.get(&case.member.label).cloned();
        self.check(step, |_, case| Vec::from_iter(error(case)));
        let failed = self.alive.extract_if(.., |case| error(case).is_some());
        self.crowd.dismiss(&failed.map(|case| &case.member).collect::<Vec<_>>());
        outcome
    }

    fn members(&self) -> Vec<&Member<'_>> {
        self.alive.iter().map(|case| &case.member).collect()
    }

    /// Fails the step for each case that has causes.
    fn check(&mut self, step: Step, causes: impl Fn(&Self, &Case) -> Vec<String>) {
        let found: Vec<_> = self.alive.iter().map(|case| (*case, causes(self, case))).collect();
        for (case, causes) in found.into_iter().filter(|(_, causes)| !causes.is_empty()) {
            let steps = self.failures.entry(case.recording.name.clone()).or_default();
            steps.entry(step).or_insert(causes.join("; "));
        }
    }
}

/// Whether a planned change leaves every other attribute as it is.
fn changes_only(change: &Value, name: &str) -> bool {
    let mut before = change["before"].as_object().into_iter().flatten();
    before.all(|(key, old)| key == name || change["after"].get(key) == Some(old))
}

fn planned(action: &str) -> String {
    format!("planned {action}")
}

fn other_than(value: &Value) -> Value {
    match (value.as_bool(), value.as_i64()) {
        (Some(flag), _) => json!(!flag),
        (_, Some(integer)) => json!(integer + 1),
        _ => json!(value.as_f64().unwrap() + 1.0),
    }
}
