//! Many types in one workspace. Each has a file of its own, so that an error names its type, and a
//! type that fails leaves the workspace while the others go on.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::{fs, io};

use ccforge::model::Resource;
use serde_json::{Value, json};

use super::case::{Case, LABEL};
use super::{Mode, Service, Step, Sweep, arrival};
use crate::{Options, Run, Workspace};

/// Enough to hide the waits between polls and after throttling.
const PARALLELISM: &str = "-parallelism=40";

const PLAN_FILE: &str = "saved.tfplan";

/// The provider's warning that a read after apply had a value which no equivalence explains.
const UNEXPLAINED: &str = "The service reports other values than were applied";

/// How the provider opens the error for an update that the service refused.
const REFUSED: &str = "Cannot update";

/// The step and the cause, by resource name.
pub type Failures = BTreeMap<String, (Step, String)>;

pub fn run(sweep: &Sweep, mode: Mode, cases: &[Case]) -> Failures {
    let options = Options {
        seed: sweep.seed,
        hostile: mode.service == Service::Hostile,
        ..Options::default()
    };
    let workspace = Workspace::with_options(sweep.provider, options);
    let mut batch = Batch {
        workspace,
        mode,
        alive: cases.iter().collect(),
        failures: Failures::new(),
        step: Step::Create,
    };
    match (batch.live(), cases) {
        (Ok(()), _) => batch.failures,
        (Err(cause), [case]) => [(case.resource.name.clone(), (batch.step, cause))].into(),
        // A crash names no type, so the batch is halved until it does.
        (Err(_), _) => {
            cases.chunks(cases.len().div_ceil(2)).flat_map(|half| run(sweep, mode, half)).collect()
        }
    }
}

struct Batch<'a> {
    workspace: Workspace,
    mode: Mode,
    alive: Vec<&'a Case<'a>>,
    failures: Failures,
    step: Step,
}

/// The error is a failure of Terraform that names no type.
type Progress<T = ()> = Result<T, String>;

/// What a run planned, by resource name.
type Actions = BTreeMap<String, String>;

/// Why resources fail, by name.
type Causes = BTreeMap<String, String>;

impl Batch<'_> {
    fn live(&mut self) -> Progress {
        self.create()?;
        self.plan_nothing(Step::PlanAfterCreate)?;
        self.update()?;
        self.plan_nothing(Step::PlanAfterUpdate)?;
        self.import()?;
        self.destroy()
    }

    fn create(&mut self) -> Progress {
        self.configure(|case| case.block(&case.created));
        self.apply(Step::Create, "apply")?;
        self.check(|batch, case| batch.arrival(case, &case.created));
        Ok(())
    }

    fn plan_nothing(&mut self, step: Step) -> Progress {
        let causes = self.plan(step, |_, action| action.is_none())?;
        self.check(|_, case| causes.get(&case.resource.name).cloned());
        Ok(())
    }

    /// Saves a plan, and says what it changes in each resource whose action is not as expected.
    fn plan(
        &mut self,
        step: Step,
        expected: impl Fn(&Case, Option<&str>) -> bool,
    ) -> Progress<Causes> {
        self.step = step;
        let actions = self.terraform("plan", &[&format!("-out={PLAN_FILE}")])?;
        let shown = LazyCell::new(|| self.workspace.run(&["show", "-json", PLAN_FILE]).json());
        let causes = self.alive.iter().filter_map(|case| {
            let name = &case.resource.name;
            let action = actions.get(name).map(String::as_str);
            (!expected(case, action)).then(|| {
                let mut changes = shown["resource_changes"].as_array().into_iter().flatten();
                let change =
                    changes.find(|change| change["type"] == *name).map(|change| &change["change"]);
                let difference = change
                    .and_then(|change| first_difference(&change["before"], &change["after"], ""));
                let (action, difference) =
                    (action.unwrap_or("nothing"), difference.unwrap_or_default());
                (name.clone(), format!("planned {action}: {difference}"))
            })
        });
        Ok(causes.collect())
    }

    fn update(&mut self) -> Progress {
        // Where the service has chosen the new values already, there is nothing to plan.
        let is_due =
            |case: &&&Case| self.arrival(case, case.latest()).or(self.leftover(case)).is_some();
        let due: Vec<_> =
            self.alive.iter().filter(is_due).map(|case| &case.resource.name).collect();
        self.configure(|case| case.block(case.latest()));
        let actions = self.apply(Step::Update, "apply")?;
        self.check(|batch, case| {
            let name = &case.resource.name;
            match actions.get(name).map(String::as_str) {
                _ if batch.failures.contains_key(name) => return None,
                Some("update") => {}
                None if !due.contains(&name) => {}
                action => {
                    return Some(format!("planned {}, not an update", action.unwrap_or("nothing")));
                }
            }
            // The hostile service may fill in again what was removed.
            let leftover = batch.leftover(case).filter(|_| batch.mode.service == Service::Faithful);
            batch.arrival(case, case.latest()).or(leftover)
        });
        self.configure(|case| case.block(self.current(case)));
        Ok(())
    }

    fn import(&mut self) -> Progress {
        let instances = self.workspace.instances();
        self.workspace = self.workspace.sibling();
        self.configure(|case| {
            let address = format!("{}.{LABEL}", case.resource.name);
            let id = &instances[&address]["attributes"]["id"];
            format!(
                "{}\nimport {{\n  to = {address}\n  id = {id}\n}}\n",
                case.block(self.current(case))
            )
        });
        // Only what a read cannot show has to be sent again.
        let hiding: Vec<_> =
            self.alive.iter().filter(|case| self.hides(case)).map(|case| case.resource).collect();
        let causes = self.plan(Step::Import, |case, action| match action {
            Some("update") => hiding.iter().any(|resource| resource.name == case.resource.name),
            _ => action == Some("import"),
        })?;
        self.terraform("apply", &[PLAN_FILE])?;
        self.check(|batch, case| {
            causes
                .get(&case.resource.name)
                .cloned()
                .or_else(|| batch.arrival(case, batch.current(case)))
        });
        Ok(())
    }

    fn destroy(&mut self) -> Progress {
        self.apply(Step::Destroy, "destroy")?;
        self.check(|batch, case| {
            let left = batch.workspace.cloud.models(&case.resource.type_name).len();
            (left > 0).then(|| format!("{left} left in the service"))
        });
        Ok(())
    }

    /// The model that the service should hold after the update, or after refusing it.
    fn current<'c>(&self, case: &'c Case) -> &'c Value {
        if self.failures.contains_key(&case.resource.name) { &case.created } else { case.latest() }
    }

    fn arrival(&self, case: &Case, configured: &Value) -> Option<String> {
        let models = self.workspace.cloud.models(&case.resource.type_name);
        match models.values().collect::<Vec<_>>()[..] {
            [stored] => arrival::missing(case.resource, configured, stored),
            _ => Some(format!("the service has {} of the type, not one", models.len())),
        }
    }

    /// Whether a read leaves out something that is configured.
    fn hides(&self, case: &Case) -> bool {
        let (cloud, type_name) = (&self.workspace.cloud, &case.resource.type_name);
        cloud.models(type_name).keys().any(|id| {
            let reported = cloud.reported(type_name, id);
            arrival::missing(case.resource, self.current(case), &reported).is_some()
        })
    }

    /// A property that the update removes, and that the service still has.
    fn leftover(&self, case: &Case) -> Option<String> {
        let (_, stored) = self.workspace.cloud.models(&case.resource.type_name).pop_first()?;
        let mut removed = case
            .created
            .as_object()?
            .iter()
            .filter(|(property, _)| case.latest().get(property).is_none());
        let (property, _) =
            removed.find(|(property, value)| stored.get(property) == Some(value))?;
        Some(format!("/{property} was removed, but the service still has it"))
    }

    fn configure(&self, text: impl Fn(&Case) -> String) {
        for case in &self.alive {
            self.workspace.write_file(&format!("{}.tf", case.resource.name), &text(case));
        }
    }

    fn apply(&mut self, step: Step, command: &str) -> Progress<Actions> {
        self.step = step;
        self.terraform(command, &["-auto-approve"])
    }

    /// An error while planning stops every type, so the run is repeated without those to blame.
    fn terraform(&mut self, command: &str, arguments: &[&str]) -> Progress<Actions> {
        while !self.alive.is_empty() {
            let run = self.workspace.run(&[&[command, "-json", PARALLELISM], arguments].concat());
            let blamed = blame(&run)?;
            let before = self.alive.len();
            self.check(|_, case| blamed.get(&case.resource.name).cloned());
            let has_applied = run.messages_of("apply_start").next().is_some();
            if run.succeeded() || (has_applied && !blamed.is_empty()) {
                return Ok(actions(&run));
            }
            if self.alive.len() == before {
                return Err(run.to_string());
            }
        }
        Ok(Actions::new())
    }

    /// Writes down what it takes to understand a failure.
    fn keep(&self, case: &Case) -> io::Result<()> {
        let Resource { stem, type_name, .. } = case.resource;
        let folder = Sweep::failures_folder().join(self.mode.to_string()).join(stem);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("create.tf"), case.block(&case.created))?;
        fs::write(folder.join("update.tf"), case.block(case.latest()))?;
        let cloud = &self.workspace.cloud;
        let calls =
            cloud.calls().into_iter().filter(|call| call.text("TypeName") == Some(type_name));
        let sent = calls.filter_map(|call| {
            Some(call.text("DesiredState").or(call.text("PatchDocument"))?.to_owned())
        });
        let sent: Vec<Value> = sent.filter_map(|text| serde_json::from_str(&text).ok()).collect();
        fs::write(
            folder.join("service.json"),
            format!("{:#}\n", json!({ "sent": sent, "stored": cloud.models(type_name) })),
        )
    }

    /// Fails each type for which there is a cause.
    fn check(&mut self, cause: impl Fn(&Self, &Case) -> Option<String>) {
        let failed: Vec<_> =
            self.alive.iter().filter_map(|&case| Some((case, cause(self, case)?))).collect();
        let mut leaving = Vec::new();
        for (case, cause) in failed {
            let name = &case.resource.name;
            self.keep(case).expect("cannot write under target/");
            // A refused update has changed nothing, so the type can still take the other steps.
            // It is refused again where an import has write-only values to send.
            let is_refusal = cause.starts_with(REFUSED);
            if is_refusal && self.failures.contains_key(name) {
                continue;
            }
            if !is_refusal || self.step != Step::Update {
                fs::remove_file(self.workspace.path().join(format!("{name}.tf")))
                    .expect("each type has a file");
                leaving.push(name);
            }
            self.failures.insert(name.clone(), (self.step, cause));
        }
        self.alive.retain(|case| !leaving.contains(&&case.resource.name));
        let mut state = if leaving.is_empty() { Value::Null } else { self.workspace.state() };
        if let Some(resources) = state.get_mut("resources").and_then(Value::as_array_mut) {
            resources.retain(|resource| leaving.iter().all(|name| resource["type"] != **name));
            self.workspace.write_state(&state);
        }
    }
}

/// The first complaint about each resource.
fn blame(run: &Run) -> Progress<Causes> {
    let mut blamed = Causes::new();
    for diagnostic in run.messages_of("diagnostic").map(|message| &message["diagnostic"]) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (summary, detail) = (text(&diagnostic["summary"]), text(&diagnostic["detail"]));
        let cause =
            format!("{summary}: {}", detail.split_whitespace().collect::<Vec<_>>().join(" "));
        // A provider that has died fails every resource in flight, whichever killed it.
        if summary == "Plugin did not respond" {
            return Err(format!("{cause}\n{}", run.stderr));
        }
        if diagnostic["severity"] == "error" || summary == UNEXPLAINED {
            let place = diagnostic["address"].as_str().or(diagnostic["range"]["filename"].as_str());
            let mentioned =
                || detail.split([' ', '"']).find(|word| word.contains(&format!(".{LABEL}")));
            let (name, _) =
                place.or_else(mentioned).and_then(|place| place.split_once('.')).ok_or(&cause)?;
            blamed.entry(name.to_owned()).or_insert(cause);
        }
    }
    Ok(blamed)
}

fn actions(run: &Run) -> Actions {
    let changes = run.messages_of("planned_change").map(|message| &message["change"]);
    let named = changes.filter_map(|change| {
        Some((change["resource"]["resource_type"].as_str()?, change["action"].as_str()?))
    });
    named.map(|(name, action)| (name.to_owned(), action.to_owned())).collect()
}

fn first_difference(before: &Value, after: &Value, path: &str) -> Option<String> {
    let within = |step: &dyn std::fmt::Display, before, after| {
        first_difference(before, after, &format!("{path}/{step}"))
    };
    match (before, after) {
        _ if before == after => None,
        // What the plan leaves unknown is absent from `after`, and is a consequence, not a cause.
        (Value::Object(_), Value::Object(members)) => {
            members.iter().find_map(|(name, member)| within(name, &before[name], member))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|index| within(&index, &old[index], &new[index]))
        }
        _ => Some(format!("{path} from {before} to {after}")),
    }
}
