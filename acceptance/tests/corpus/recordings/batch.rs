//! The seven steps, for many cases in each run of Terraform. Each case has a file of its own, so
//! that a diagnostic names it, and one that stops Terraform leaves while the others go on.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use ccforge_acceptance::{Provider, Run, Workspace};
use serde::Deserialize;
use serde_json::{Value, json};

use super::case::Case;
use super::compare;
use super::service::Service;

/// Enough to hide the waits between polls.
const PARALLELISM: &str = "-parallelism=40";
const PLAN_FILE: &str = "saved.tfplan";
const DEFAULT_TAG: &str = "replayed";

/// How the cause opens when a plan replaces the resource.
pub const REPLACED: &str = "planned replace";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Valid,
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
    let workspace = Workspace::with_cloud(provider, Arc::clone(&service.cloud));
    let mut batch = Batch { workspace, service, alive: cases, failures: Failures::new() };
    batch.alive.sort_by_key(|case| &case.recording.name);
    batch.validate();
    batch.create();
    batch.settle();
    batch.drift();
    batch.retag();
    batch.import();
    batch.failures
}

struct Batch<'a> {
    workspace: Workspace,
    service: Service,
    alive: Vec<&'a Case<'a>>,
    failures: Failures,
}

impl Batch<'_> {
    fn validate(&mut self) {
        self.configure(|case| case.configuration(None));
        self.terraform(Step::Valid, &["validate", "-json"]);
    }

    fn create(&mut self) {
        // The service tells equal declarations apart by the order in which they arrive.
        self.configure(|case| {
            let (ours, resource) = (case.recording, &case.resource.name);
            let earlier = self.alive.iter().rev().find(|other| {
                other.recording.name < ours.name
                    && other.resource.name == *resource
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
            let mut warnings = diagnostics(&run, "warning", case);
            warnings.retain(|warning| !warning.to_lowercase().contains("deprecated"));
            warnings
        });
    }

    fn settle(&mut self) {
        let run = self.plan(Step::Settled);
        self.check(Step::Settled, |_, case| Vec::from_iter(action(&run, case).map(planned)));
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
                let missed = picked(case).filter(|_| action(&run, case).is_none());
                Vec::from_iter(
                    missed.map(|pointer| format!("a change to {pointer} is not planned")),
                )
            });
        }
        self.report(|_, _| {});
    }

    fn retag(&mut self) {
        self.workspace
            .write_provider(format!("default_tags = {{ tags = {{ {DEFAULT_TAG} = \"yes\" }} }}"));
        let run = self.apply(Step::Retag);
        self.check(Step::Retag, |batch, case| {
            let tags = case.resource.tags.as_ref().filter(|tags| tags.updatable);
            let resources = batch.service.resources();
            match (tags, action(&run, case), &resources[&case.recording.name].patched) {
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
        self.workspace = self.workspace.sibling();
        self.configure(|case| case.configuration_with_import());
        let out = format!("-out={PLAN_FILE}");
        let run = self.terraform(Step::Import, &["plan", "-json", PARALLELISM, &out]);
        let shown = self.workspace.run(&["show", "-json", PLAN_FILE]).json();
        self.check(Step::Import, |_, case| {
            let mut changes = shown["resource_changes"].as_array().into_iter().flatten();
            let change = &changes.find(|each| each["address"] == case.address()).unwrap()["change"];
            let values = [&change["before"], &change["after"]];
            let changed = compare::changed(case.resource, &case.root(), values, "");
            let unread = compare::unmet(&case.recording.declared, &case.recording.read, "");
            match action(&run, case) {
                Some("import") => Vec::new(),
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
            self.workspace.write_file(&case.file(), &format!("{:#}", configuration(case)));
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

    fn plan(&mut self, step: Step) -> Run {
        self.terraform(step, &["plan", "-json", PARALLELISM])
    }

    fn apply(&mut self, step: Step) -> Run {
        self.terraform(step, &["apply", "-json", "-auto-approve", PARALLELISM])
    }

    /// An error while planning stops every case, so the run is repeated without those to blame.
    fn terraform(&mut self, step: Step, arguments: &[&str]) -> Run {
        loop {
            let run = self.workspace.run(arguments);
            if run.succeeded() {
                return run;
            }
            self.check(step, |_, case| diagnostics(&run, "error", case));
            let is_blamed = |case: &mut &Case| !diagnostics(&run, "error", case).is_empty();
            let blamed: Vec<_> = self.alive.extract_if(.., is_blamed).collect();
            assert!(!blamed.is_empty(), "no case is to blame: {run}");
            blamed.into_iter().for_each(|case| self.forget(case));
            if run.messages_of("apply_start").next().is_some() {
                return run;
            }
        }
    }

    fn forget(&self, case: &Case) {
        fs::remove_file(self.workspace.path().join(case.file())).unwrap();
        let mut state = self.workspace.state();
        if let Some(resources) = state.get_mut("resources").and_then(Value::as_array_mut) {
            resources
                .retain(|each| !case.address().ends_with(&format!(".{}", text(&each["name"]))));
            self.workspace.write_state(&state);
        }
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

fn diagnostics(run: &Run, severity: &str, case: &Case) -> Vec<String> {
    let all = run.messages.iter().flat_map(|message| {
        message["diagnostics"].as_array().into_iter().flatten().chain(message.get("diagnostic"))
    });
    let (address, file) = (case.address(), case.file());
    let is_about = |diagnostic: &&Value| {
        diagnostic["address"] == address
            || diagnostic["range"]["filename"] == file
            || text(&diagnostic["detail"]).split([' ', '"', ',']).any(|word| word == address)
    };
    all.filter(|diagnostic| diagnostic["severity"] == severity)
        .filter(is_about)
        .map(|each| format!("{}: {}", text(&each["summary"]), text(&each["detail"])))
        .map(|message| message.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

fn action<'a>(run: &'a Run, case: &Case) -> Option<&'a str> {
    let address = case.address();
    let mut changes = run.messages_of("planned_change").map(|message| &message["change"]);
    let change = changes.find(|change| change["resource"]["addr"] == address)?;
    change["action"].as_str().filter(|action| *action != "noop")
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

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
