//! Many types in one workspace. Each has a module of its own, so that an error names its type, and a
//! type that fails leaves the workspace while the others go on.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail, ensure};
use ccforge_simulator::{Facts, Simulator};
use serde_json::{Value, json};

use super::Bench;
use super::case::Case;
use super::outcome::{Mode, Outcome, Service, Step};
use super::output::{Actions, Plan, REMOVAL_IGNORED, Run, UPDATE_REFUSED, VALUES_DIFFER};
use super::terraform::{SAVE_PLAN, Workspace};
use crate::outputs::example;

/// Enough to hide the waits between polls and after throttling.
const PARALLELISM: &str = "-parallelism=60";

/// While this file is there, the account may hold a resource that the state lacks.
pub const DOUBT_FILE: &str = "creating";

/// Once it is set, no further step begins.
pub static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Cloud {
    pub simulator: Simulator,
    /// Those that it acts out.
    pub facts: Facts,
}

pub struct Batch<'a> {
    pub bench: &'a Bench<'a>,
    pub workspace: Workspace<'a>,
    /// Absent on a real account, of which only Terraform tells.
    pub cloud: Option<Cloud>,
    pub mode: Mode,
    pub alive: Vec<&'a Case<'a>>,
    pub step: Step,
    /// The model that each module's resource should hold.
    pub current: BTreeMap<&'a str, &'a Value>,
    /// The modules whose update was refused, or is sure to be.
    pub refused: BTreeSet<&'a str>,
    outcomes: BTreeMap<&'a str, Outcome>,
}

impl<'a> Batch<'a> {
    pub fn new(
        bench: &'a Bench<'a>,
        mut workspace: Workspace<'a>,
        cloud: Option<Cloud>,
        mode: Mode,
        cases: &'a [Case<'a>],
    ) -> Self {
        let used = cases.iter().flat_map(|case| case.frame.created.iter().chain(&case.frame.read));
        let used: BTreeSet<_> = used.collect();
        let served = bench.provider.resources.iter().filter(|resource| {
            let plural = resource.listing.as_ref().map(|listing| &listing.plural_name);
            used.contains(&resource.name) || plural.is_some_and(|name| used.contains(name))
        });
        workspace.serve_only(served.map(|resource| resource.name.as_str()));
        let outcome =
            |case: &'a Case| (case.module(), Outcome::new(&case.resource.type_name, mode));
        Self {
            bench,
            workspace,
            cloud,
            mode,
            alive: cases.iter().collect(),
            step: Step::Create,
            current: cases.iter().map(|case| (case.module(), &case.created)).collect(),
            refused: cases.iter().filter(|case| case.is_blocked).map(Case::module).collect(),
            outcomes: cases.iter().map(outcome).collect(),
        }
    }

    /// Writes the modules, and has Terraform take note of them.
    pub fn prepare(&self) -> Result<()> {
        for case in &self.alive {
            self.workspace.require_provider(case.module())?;
            self.call(case, "")?;
        }
        self.configure(|_| String::new())?;
        self.workspace.run(&["get", "-no-color"])?.checked().map(drop)
    }

    /// An error fails every type that had got so far.
    pub fn outcomes(mut self, ending: Result<()>) -> Vec<Outcome> {
        if let Err(error) = ending {
            for case in self.alive.clone() {
                let step = self.step;
                if self.cloud.is_some() {
                    self.outcome(case).failure = None;
                }
                self.outcome(case).fail(step, format!("{error:#}"));
            }
        }
        self.outcomes.into_values().collect()
    }

    /// Begins a step for the types that have values for it, and tells whether any has.
    pub fn begin(&mut self, step: Step, takes_it: impl Fn(&Case) -> bool) -> bool {
        self.step = step;
        let takers: Vec<_> = self.alive.iter().copied().filter(|case| takes_it(case)).collect();
        takers.iter().for_each(|case| self.outcome(case).taken.push(step));
        !takers.is_empty()
    }

    /// Writes each module: its resource with the current model, its frame, and something more.
    pub fn configure(&self, more: impl Fn(&Case) -> String) -> Result<()> {
        self.alive.iter().try_for_each(|case| {
            let block = case.block(&case.frame.label, self.current[case.module()]);
            let text = [block, case.frame.rest.clone(), more(case)].join("\n");
            self.workspace.write(format!("{}/main.tf", case.module()), &text)
        })
    }

    /// Writes the root module's file for a type: the call of its module, and something more.
    pub fn call(&self, case: &Case, more: &str) -> Result<()> {
        let module = case.module();
        let inputs = case.frame.inputs.iter().map(|(name, value)| {
            format!("  {name} = jsondecode({})\n", example::quoted(&value.to_string()))
        });
        let inputs: String = inputs.collect();
        let call = format!("module \"{module}\" {{\n  source = \"./{module}\"\n{inputs}}}\n{more}");
        self.workspace.write(format!("{module}.tf"), &call)
    }

    /// Saves a plan, and looks into it if it changes anything in place.
    pub fn plan(&mut self) -> Result<Plan<'a>> {
        let actions = self.terraform("plan", &[SAVE_PLAN])?;
        let is_telling = actions.values().any(|it| matches!(it.as_str(), "update" | "replace"));
        let shown = if is_telling { self.workspace.shown_plan()? } else { Value::Null };
        Ok(Plan::new(self.bench.provider, actions, shown))
    }

    /// An error while planning stops every type, so the run is repeated without those to blame.
    pub fn terraform(&mut self, command: &str, arguments: &[&str]) -> Result<Actions> {
        // The hostile service may fill in again what was removed.
        let codes: &[_] = match self.mode.service {
            Service::Hostile => &[VALUES_DIFFER],
            _ => &[VALUES_DIFFER, REMOVAL_IGNORED],
        };
        while !self.alive.is_empty() {
            ensure!(!IS_INTERRUPTED.load(Ordering::SeqCst), "the test was interrupted");
            let run = self.run(&[&[command, "-json", PARALLELISM], arguments].concat())?;
            let (blamed, before) = (run.blame(codes)?, self.alive.len());
            for case in self.alive.clone() {
                match blamed.get(case.module()) {
                    Some(fault) if fault.code() == UPDATE_REFUSED => {
                        self.refuse(case, fault.cause())?
                    }
                    Some(fault) => self.fail(case, fault.cause(), fault.is_error())?,
                    None => {}
                }
            }
            if run.succeeded || (run.begun().next().is_some() && !blamed.is_empty()) {
                return Ok(run.actions());
            }
            if self.alive.len() == before {
                bail!(run.trouble());
            }
        }
        Ok(Actions::new())
    }

    /// Fails each type for which there is a cause.
    pub fn check(&mut self, cause: impl Fn(&Self, &Case) -> Option<String>) -> Result<()> {
        let failed: Vec<_> =
            self.alive.iter().filter_map(|&case| Some((case, cause(self, case)?))).collect();
        failed.into_iter().try_for_each(|(case, cause)| self.fail(case, cause, false))
    }

    fn run(&self, arguments: &[&str]) -> Result<Run> {
        let doubt = self.workspace.folder.join(DOUBT_FILE);
        if arguments[0] != "apply" || doubt.exists() {
            return self.workspace.run(arguments);
        }
        fs::write(&doubt, "")?;
        let run = self.workspace.run(arguments)?;
        // A Terraform that was killed has told of no error, and may not have told of a create.
        let has_ended_well = run.faults(&[]).next().is_some();
        if run.succeeded || (has_ended_well && run.begun().all(|action| action != "create")) {
            fs::remove_file(doubt)?;
        }
        Ok(run)
    }

    /// A refused update has changed nothing, so the type can still take the other steps. It is
    /// refused again where an import has write-only values to send.
    fn refuse(&mut self, case: &'a Case<'a>, cause: String) -> Result<()> {
        if self.refused.contains(case.module()) {
            return Ok(());
        }
        if self.step != Step::Update {
            return self.fail(case, cause, true);
        }
        self.refused.insert(case.module());
        self.current.insert(case.module(), &case.created);
        self.note_failure(case, cause)
    }

    /// On an account, a type goes on while Terraform can, since each step teaches something. Its
    /// state is never dropped.
    fn fail(&mut self, case: &Case, cause: String, is_error: bool) -> Result<()> {
        // An exception for the refusal must not excuse what goes wrong after it.
        if self.cloud.is_some() && self.refused.contains(case.module()) {
            self.outcome(case).failure = None;
        }
        self.note_failure(case, cause)?;
        if self.cloud.is_some() || is_error {
            self.alive.retain(|other| other.module() != case.module());
        }
        let Some(Cloud { simulator, .. }) = &self.cloud else { return Ok(()) };
        let module = format!("module.{}", case.module());
        // The other modules may have resources of the same types, and count them.
        for instance in self.workspace.instances()? {
            if instance.address.starts_with(&format!("{module}."))
                && let Some(resource) = self.bench.provider.resource(&instance.name)
                && simulator.models(&resource.type_name).contains_key(&instance.id)
            {
                simulator.remove(&resource.type_name, &instance.id);
            }
        }
        fs::remove_file(self.workspace.folder.join(format!("{}.tf", case.module())))?;
        self.workspace.edit_state(|resources| resources.retain(|it| it["module"] != module))
    }

    fn note_failure(&mut self, case: &Case, cause: String) -> Result<()> {
        if self.outcome(case).failure.is_none() {
            self.keep(case)?;
        }
        let step = self.step;
        self.outcome(case).fail(step, cause);
        Ok(())
    }

    fn outcome(&mut self, case: &Case) -> &mut Outcome {
        self.outcomes.get_mut(case.module()).expect("each type has an outcome")
    }

    /// Writes down what it takes to understand a failure.
    fn keep(&self, case: &Case) -> Result<()> {
        let folder = self.bench.failures_folder().join(self.mode.to_string()).join(case.module());
        fs::create_dir_all(&folder)?;
        let created = case.block(&case.frame.label, &case.created) + &case.frame.rest;
        fs::write(folder.join("create.tf"), created)?;
        let failed = self.workspace.folder.join(case.module()).join("main.tf");
        fs::copy(failed, folder.join("failed.tf"))?;
        let Some(Cloud { simulator, .. }) = &self.cloud else { return Ok(()) };
        let type_name = case.resource.type_name.as_str();
        let calls =
            simulator.calls().into_iter().filter(|call| call.type_name() == Some(type_name));
        let sent = calls.flat_map(|call| [call.desired_state(), call.patch()]);
        let sent: Vec<_> = sent.filter(|document| !document.is_null()).collect();
        let service = json!({ "sent": sent, "stored": simulator.models(type_name) });
        Ok(fs::write(folder.join("service.json"), format!("{service:#}\n"))?)
    }
}
