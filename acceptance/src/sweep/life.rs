//! The steps that the types of a batch go through.

use std::collections::{BTreeMap, BTreeSet};

use ccforge::outputs::example;
use serde_json::Value;

use super::arrival::Arrival;
use super::batch::{Batch, PLAN_FILE};
use super::case::{Case, LABEL};
use super::output::{self, Progress};
use super::{Mode, Outcome, Service, Step, Sweep, drift};
use crate::Place;

/// A second address for the same resource, so that drift and replacement can share a plan.
const REPLACED_LABEL: &str = "it_replaced";

pub fn run(sweep: &Sweep, mode: Mode, cases: &[Case]) -> Vec<Outcome> {
    let mut batch = Batch::new(sweep, mode, cases);
    match (batch.live(), cases) {
        (Ok(()), _) => batch.outcomes.into_values().collect(),
        (Err(cause), [case]) => vec![Outcome::failed(case.resource, mode, batch.step, cause)],
        // A crash names no type, so the batch is halved until it does.
        (Err(_), _) => {
            cases.chunks(cases.len().div_ceil(2)).flat_map(|half| run(sweep, mode, half)).collect()
        }
    }
}

impl Batch<'_> {
    fn live(&mut self) -> Progress {
        self.create()?;
        self.plan_nothing(Step::PlanAfterCreate)?;
        self.update()?;
        self.plan_nothing(Step::PlanAfterUpdate)?;
        self.plan_real_changes()?;
        self.import()?;
        self.destroy()
    }

    fn create(&mut self) -> Progress {
        self.configure(|case| case.block(&case.created));
        self.terraform("apply", &["-auto-approve"])?;
        self.check(|batch, case| batch.missing(case, &case.created));
        Ok(())
    }

    fn plan_nothing(&mut self, step: Step) -> Progress {
        self.step = step;
        let actions = self.plan()?;
        let causes = self.surprises(&actions, LABEL, |_, action| action.is_none());
        self.check(|_, case| causes.get(&case.resource.name).cloned());
        Ok(())
    }

    fn update(&mut self) -> Progress {
        self.step = Step::Update;
        let mut due = BTreeSet::new();
        for case in self.alive.clone().into_iter().filter(|case| case.updated.is_some()) {
            self.takes(case, Step::Update);
            // Where the service has chosen the new values already, there is nothing to plan.
            if self.missing(case, case.latest()).or(self.leftover(case)).is_some() {
                due.insert(&case.resource.name);
            }
        }
        self.configure(|case| case.block(case.latest()));
        let actions = self.terraform("apply", &["-auto-approve"])?;
        self.check(|batch, case| {
            match actions.get(&case.address(LABEL)).map(String::as_str) {
                _ if batch.has_failed(case) => return None,
                Some("update") => {}
                None if !due.contains(&case.resource.name) => {}
                action => {
                    return Some(format!("planned {}, not an update", action.unwrap_or("nothing")));
                }
            }
            // The hostile service may fill in again what was removed.
            let leftover = batch.leftover(case).filter(|_| batch.mode.service != Service::Hostile);
            batch.missing(case, case.latest()).or(leftover)
        });
        self.configure(|case| case.block(self.current(case)));
        Ok(())
    }

    /// One plan, which is not applied. A value has drifted under the resource's own address, and a
    /// create-only one is edited under a second.
    fn plan_real_changes(&mut self) -> Progress {
        self.step = Step::Drift;
        let (mut drifts, mut replacements) = (BTreeMap::new(), BTreeMap::new());
        for case in self.alive.clone() {
            let mut models = case.replacements(self.current(case)).into_iter();
            if let Some(model) = models.find(|model| self.missing(case, model).is_some()) {
                self.takes(case, Step::Replace);
                replacements.insert(&case.resource.name, model);
            }
            if let Some(drift) = self.drift(case) {
                self.takes(case, Step::Drift);
                drifts.insert(&case.resource.name, drift);
            }
        }
        self.copy_in_state(|name| replacements.keys().any(|other| *other == name));
        self.configure(|case| {
            let copy = replacements.get(&case.resource.name);
            let copy = copy.map(|model| example::block(case.resource, REPLACED_LABEL, model));
            case.block(self.current(case)) + &copy.unwrap_or_default()
        });
        let actions = self.plan()?;

        let causes = self.surprises(&actions, LABEL, |case, action| {
            action == drifts.contains_key(&case.resource.name).then_some("update")
        });
        self.check(|_, case| {
            let drift = drifts.get(&case.resource.name).map_or("nothing", |(path, _)| path);
            Some(format!("{drift} drifted, and it {}", causes.get(&case.resource.name)?))
        });
        self.step = Step::Replace;
        self.check(|batch, case| {
            let model = replacements.get(&case.resource.name)?;
            let action =
                actions.get(&case.address(REPLACED_LABEL)).map_or("nothing", String::as_str);
            let edit = output::first_difference(batch.current(case), model, "").unwrap_or_default();
            (action != "replace").then(|| format!("planned {action} for {edit}"))
        });
        for case in &self.alive {
            if let Some((path, former)) = drifts.remove(&case.resource.name) {
                self.swap(case, &path, former);
            }
        }
        Ok(())
    }

    fn import(&mut self) -> Progress {
        self.step = Step::Import;
        let instances = self.workspace.instances();
        self.workspace.forget_state();
        self.configure(|case| {
            let address = case.address(LABEL);
            let id = &instances[&address]["attributes"]["id"];
            let block = case.block(self.current(case));
            format!("{block}\nimport {{\n  to = {address}\n  id = {id}\n}}\n")
        });
        let actions = self.plan()?;
        // Only what a read cannot show has to be sent again.
        let causes = self.surprises(&actions, LABEL, |case, action| match action {
            Some("update") => self.hides(case),
            _ => action == Some("import"),
        });
        self.terraform("apply", &[PLAN_FILE])?;
        self.check(|batch, case| {
            let cause = causes.get(&case.resource.name).cloned();
            cause.or_else(|| batch.missing(case, batch.current(case)))
        });
        Ok(())
    }

    fn destroy(&mut self) -> Progress {
        self.step = Step::Destroy;
        self.terraform("destroy", &["-auto-approve", "-refresh=false"])?;
        self.check(|batch, case| {
            let left = batch.workspace.cloud.models(&case.resource.type_name).len();
            (left > 0).then(|| format!("{left} left in the service"))
        });
        Ok(())
    }

    /// The model that the service should hold after the update, or after refusing it.
    fn current<'c>(&self, case: &'c Case) -> &'c Value {
        if self.has_failed(case) { &case.created } else { case.latest() }
    }

    /// The first value of a configuration that the service does not hold.
    fn missing(&self, case: &Case, configured: &Value) -> Option<String> {
        let models = self.workspace.cloud.models(&case.resource.type_name);
        match models.values().collect::<Vec<_>>()[..] {
            [stored] => self.missing_from(stored, case, configured),
            _ => Some(format!("the service has {} of the type, not one", models.len())),
        }
    }

    fn missing_from(&self, model: &Value, case: &Case, configured: &Value) -> Option<String> {
        let facts = self.facts.of(&case.resource.type_name);
        Arrival { resource: case.resource, behaviours: case.editor.behaviours, facts }
            .missing(&self.respelled(case, configured), model)
    }

    fn respelled(&self, case: &Case, model: &Value) -> Value {
        self.workspace.cloud.at(Place::default()).respelled(&case.resource.type_name, model.clone())
    }

    /// Whether a read leaves out something that is configured.
    fn hides(&self, case: &Case) -> bool {
        let (cloud, type_name) = (&self.workspace.cloud, &case.resource.type_name);
        cloud.models(type_name).keys().any(|id| {
            self.missing_from(&cloud.reported(type_name, id), case, self.current(case)).is_some()
        })
    }

    /// A property that the update removes, and that the service still has.
    fn leftover(&self, case: &Case) -> Option<String> {
        let (_, stored) = self.workspace.cloud.models(&case.resource.type_name).pop_first()?;
        let created = self.respelled(case, &case.created);
        let mut removed =
            created.as_object()?.iter().filter(|(name, _)| case.latest().get(name).is_none());
        let (name, _) = removed.find(|(name, value)| stored.get(name) == Some(value))?;
        Some(format!("/{name} was removed, but the service still has it"))
    }

    /// Makes a value drift, and returns its JSON pointer and what it was.
    fn drift(&self, case: &Case) -> Option<(String, Value)> {
        let (cloud, type_name) = (&self.workspace.cloud, &case.resource.type_name);
        let (id, stored) = cloud.models(type_name).pop_first()?;
        let configured = self.respelled(case, self.current(case));
        let (path, value) =
            drift::choose(case, &configured, &stored, &cloud.reported(type_name, &id))?;
        let former = self.swap(case, &path, value);
        Some((path, former))
    }

    /// Puts a value in the stored model, and returns the one that was there.
    fn swap(&self, case: &Case, path: &str, mut value: Value) -> Value {
        self.workspace.drift(&case.resource.type_name, |model| {
            std::mem::swap(model.pointer_mut(path).expect("it was found there"), &mut value);
        });
        value
    }

    /// Gives the chosen types their second address in state.
    fn copy_in_state(&self, is_chosen: impl Fn(&str) -> bool) {
        let mut state = self.workspace.state();
        let Some(resources) = state.get_mut("resources").and_then(Value::as_array_mut) else {
            return;
        };
        for mut resource in resources.clone() {
            if resource["type"].as_str().is_some_and(&is_chosen) {
                resource["name"] = REPLACED_LABEL.into();
                resources.push(resource);
            }
        }
        self.workspace.write_state(&state);
    }
}
