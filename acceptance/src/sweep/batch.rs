//! Many types in one workspace. Each has a file of its own, so that an error names its type, and a
//! type that fails leaves the workspace while the others go on.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::{fs, io};

use ccforge::model::Resource;
use serde_json::{Value, json};

use super::case::Case;
use super::output::{self, Actions, Progress};
use super::provider::TYPES_VARIABLE;
use super::{Mode, Outcome, Service, Step, Sweep};
use crate::facts::facts_of;
use crate::{Facts, Options, Workspace};

/// Enough to hide the waits between polls and after throttling.
const PARALLELISM: &str = "-parallelism=50";

pub const PLAN_FILE: &str = "saved.tfplan";

/// The code of the warning that a read after apply had a value which no equivalence explains.
const VALUES_DIFFER: &str = "values-differ";
/// The code of the warning that the service kept a value whose line was deleted.
const REMOVAL_IGNORED: &str = "removal-ignored";
/// The code of the error for an update that the service refused.
const UPDATE_REFUSED: &str = "update-refused";

/// Why resources fail, by name.
pub type Causes = BTreeMap<String, String>;

pub struct Batch<'a> {
    pub workspace: Workspace,
    pub mode: Mode,
    /// Those that the service acts out.
    pub facts: Facts,
    pub alive: Vec<&'a Case<'a>>,
    pub step: Step,
    /// By resource name.
    pub outcomes: BTreeMap<&'a str, Outcome>,
}

impl<'a> Batch<'a> {
    pub fn new(sweep: &Sweep, mode: Mode, cases: &'a [Case]) -> Self {
        let known = facts_of(sweep.provider);
        let facts = if mode.service == Service::Informed { &known.all } else { &known.essentials };
        let options = Options {
            seed: sweep.seed,
            hostile: mode.service == Service::Hostile,
            facts: facts.clone(),
            ..Options::default()
        };
        let mut workspace = Workspace::with_options(sweep.provider, options);
        let names: Vec<_> = cases.iter().map(|case| case.resource.name.as_str()).collect();
        // With a small heap, Terraform spends a third of its time collecting garbage.
        workspace.set_env(TYPES_VARIABLE, names.join(",")).set_env("GOGC", "600");
        let outcomes = names.into_iter().zip(cases).map(|(name, case)| {
            let type_name = case.resource.type_name.clone();
            (name, Outcome { type_name, mode, optional_steps: Vec::new(), failure: None })
        });
        let (alive, outcomes) = (cases.iter().collect(), outcomes.collect());
        Self { workspace, mode, facts: facts.clone(), alive, step: Step::Create, outcomes }
    }

    /// Notes that a type has values for a step that not every type can take.
    pub fn takes(&mut self, case: &Case, step: Step) {
        self.outcome(case).optional_steps.push(step);
    }

    /// A type that is still alive has failed only if its update was refused.
    pub fn has_failed(&self, case: &Case) -> bool {
        self.outcomes[case.resource.name.as_str()].failure.is_some()
    }

    pub fn configure(&self, text: impl Fn(&Case) -> String) {
        for case in &self.alive {
            self.workspace.write_file(&format!("{}.tf", case.resource.name), &text(case));
        }
    }

    /// Saves a plan.
    pub fn plan(&mut self) -> Progress<Actions> {
        self.terraform("plan", &[&format!("-out={PLAN_FILE}")])
    }

    /// Says what the saved plan changes in each resource whose action is not as expected.
    pub fn surprises(
        &self,
        actions: &Actions,
        label: &str,
        expected: impl Fn(&Case, Option<&str>) -> bool,
    ) -> Causes {
        let shown = LazyCell::new(|| self.workspace.run(&["show", "-json", PLAN_FILE]).json());
        let causes = self.alive.iter().filter_map(|case| {
            let address = case.address(label);
            let action = actions.get(&address).map(String::as_str);
            (!expected(case, action)).then(|| {
                let change = action.and_then(|_| output::first_change(&shown, &address));
                let (action, change) = (action.unwrap_or("nothing"), change.unwrap_or_default());
                (case.resource.name.clone(), format!("planned {action} {change}"))
            })
        });
        causes.collect()
    }

    /// An error while planning stops every type, so the run is repeated without those to blame.
    pub fn terraform(&mut self, command: &str, arguments: &[&str]) -> Progress<Actions> {
        // The hostile service may fill in again what was removed.
        let codes: &[_] = match self.mode.service {
            Service::Hostile => &[VALUES_DIFFER],
            _ => &[VALUES_DIFFER, REMOVAL_IGNORED],
        };
        while !self.alive.is_empty() {
            let run = self.workspace.run(&[&[command, "-json", PARALLELISM], arguments].concat());
            let blamed = output::blame(&run, codes)?;
            let before = self.alive.len();
            for case in self.alive.clone() {
                if let Some(diagnostic) = blamed.get(case.resource.name.as_str()) {
                    let is_refusal = diagnostic.code() == Some(UPDATE_REFUSED);
                    self.fail(case, output::cause(diagnostic), is_refusal);
                }
            }
            let has_applied = run.messages_of("apply_start").next().is_some();
            if run.succeeded() || (has_applied && !blamed.is_empty()) {
                return Ok(output::actions(&run));
            }
            if self.alive.len() == before {
                return Err(run.to_string());
            }
        }
        Ok(Actions::new())
    }

    /// Fails each type for which there is a cause.
    pub fn check(&mut self, cause: impl Fn(&Self, &Case) -> Option<String>) {
        let failed: Vec<_> =
            self.alive.iter().filter_map(|&case| Some((case, cause(self, case)?))).collect();
        failed.into_iter().for_each(|(case, cause)| self.fail(case, cause, false));
    }

    /// A refused update has changed nothing, so the type can still take the other steps. It is
    /// refused again where an import has write-only values to send.
    fn fail(&mut self, case: &Case, cause: String, is_refusal: bool) {
        if is_refusal && self.has_failed(case) {
            return;
        }
        self.keep(case).expect("cannot write under target/");
        self.outcome(case).failure = Some((self.step, cause));
        if is_refusal && self.step == Step::Update {
            return;
        }
        let name = &case.resource.name;
        fs::remove_file(self.workspace.path().join(format!("{name}.tf")))
            .expect("each type has a file");
        self.alive.retain(|other| other.resource.name != *name);
        let mut state = self.workspace.state();
        if let Some(resources) = state.get_mut("resources").and_then(Value::as_array_mut) {
            resources.retain(|resource| resource["type"] != *name);
            self.workspace.write_state(&state);
        }
    }

    fn outcome(&mut self, case: &Case) -> &mut Outcome {
        self.outcomes.get_mut(case.resource.name.as_str()).expect("each type has an outcome")
    }

    /// Writes down what it takes to understand a failure.
    fn keep(&self, case: &Case) -> io::Result<()> {
        let Resource { name, stem, type_name, .. } = case.resource;
        let folder = Sweep::failures_folder().join(self.mode.to_string()).join(stem);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("create.tf"), case.block(&case.created))?;
        fs::copy(self.workspace.path().join(format!("{name}.tf")), folder.join("failed.tf"))?;
        let cloud = &self.workspace.cloud;
        let calls = cloud.calls().into_iter().filter(|call| call.type_name() == Some(type_name));
        let sent = calls.flat_map(|call| [call.desired_state(), call.patch()]);
        let sent: Vec<_> = sent.filter(|document| !document.is_null()).collect();
        fs::write(
            folder.join("service.json"),
            format!("{:#}\n", json!({ "sent": sent, "stored": cloud.models(type_name) })),
        )
    }
}
