//! The steps that the types of a batch go through.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::batch::{Batch, Causes};
use super::case::Case;
use super::outcome::{Service, Step, Values};
use super::output::{self, Actions, Change};
use super::stored::Stored;
use super::terraform::{self, PLAN_FILE};
use crate::outputs::example;

/// Further addresses for the same resource. With them one plan serves two steps, and the state never
/// loses sight of what was created.
const REPLACED: &str = "replaced_by_test";
pub const IMPORTED: &str = "imported_by_test";

impl<'a> Batch<'a> {
    pub fn live(&mut self) -> Result<()> {
        self.create()?;
        self.plan_nothing(Step::PlanAfterCreate, |_, _| true)?;
        let idle = self.edit(Step::Update, |case| case.updated.as_ref())?;
        self.plan_nothing(Step::PlanAfterUpdate, |_, case| case.updated.is_some())?;
        self.plan_real_changes()?;
        // A line that only stated the service's own choice leaves nothing to undo.
        let trimmed =
            |case: &'a Case| case.trimmed.as_ref().filter(|_| !idle.contains(case.module()));
        self.edit(Step::DeleteLine, trimmed)?;
        self.import()?;
        self.destroy()
    }

    fn create(&mut self) -> Result<()> {
        self.begin(Step::Create, |_, _| true);
        self.terraform("apply", &["-auto-approve"])?;
        self.check_stored(|_, stored| stored.missing(&stored.case.created))
    }

    fn plan_nothing(&mut self, step: Step, takes_it: impl Fn(&Self, &Case) -> bool) -> Result<()> {
        if !self.begin(step, takes_it) {
            return Ok(());
        }
        let (actions, shown) = self.plan()?;
        self.check(|batch, case| batch.unsettled(case, &actions, &shown))
    }

    /// Applies another model, which must take an update in place. Gives the modules that needed none.
    fn edit(
        &mut self,
        step: Step,
        model: impl Fn(&'a Case<'a>) -> Option<&'a Value>,
    ) -> Result<BTreeSet<String>> {
        let takers = self.alive.iter().filter(|case| !self.refused.contains(case.module()));
        let edits: BTreeMap<_, _> =
            takers.filter_map(|&case| Some((case.module(), model(case)?))).collect();
        if !self.begin(step, |_, case| edits.contains_key(case.module())) {
            return Ok(BTreeSet::new());
        }
        let before = self.current.clone();
        // Where the service has chosen the new values already, there is nothing to plan.
        let due = self.in_service(|_, stored| {
            let (module, model) = edits.get_key_value(stored.case.module())?;
            stored.missing(model).or(stored.leftover(before[module], model))
        })?;
        self.current.extend(&edits);
        self.configure(|_| String::new())?;
        let actions = self.terraform("apply", &["-auto-approve"])?;
        self.check(|_, case| {
            match actions.get(&case.address(&case.frame.label)).map(String::as_str) {
                _ if !edits.contains_key(case.module()) => None,
                Some("update") => None,
                None if !due.contains_key(case.module()) => None,
                action => Some(format!("planned {}, not an update", action.unwrap_or("nothing"))),
            }
        })?;
        self.check_stored(|batch, stored| {
            let (old, new) = (before[stored.case.module()], batch.current[stored.case.module()]);
            // The hostile service may fill in again what was removed.
            let leftover =
                stored.leftover(old, new).filter(|_| batch.mode.service != Service::Hostile);
            stored.missing(new).or(leftover)
        })?;
        self.configure(|_| String::new())?;
        let idle = self.alive.iter().filter(|case| {
            edits.contains_key(case.module())
                && !actions.contains_key(&case.address(&case.frame.label))
        });
        Ok(idle.map(|case| case.module().to_owned()).collect())
    }

    /// One plan, which is not applied. A value has drifted under the resource's own address, and a
    /// create-only one is edited under a second.
    fn plan_real_changes(&mut self) -> Result<()> {
        let replacements = self.in_service(|batch, stored| {
            let models = stored.case.replacements(batch.current[stored.case.module()]);
            models.into_iter().find(|model| stored.missing(model).is_some())
        })?;
        let drifts =
            self.in_service(|batch, stored| stored.drift(batch.current[stored.case.module()]))?;
        let has_replacements =
            self.begin(Step::Replace, |_, case| replacements.contains_key(case.module()));
        if !self.begin(Step::Drift, |_, case| drifts.contains_key(case.module()))
            && !has_replacements
        {
            return Ok(());
        }
        let copied = self.alive.iter().filter(|case| replacements.contains_key(case.module()));
        self.copy_in_state(&copied.map(|case| case.address(&case.frame.label)).collect())?;
        self.configure(|case| {
            replacements
                .get(case.module())
                .map(|model| case.block(REPLACED, model))
                .unwrap_or_default()
        })?;
        let (actions, shown) = self.plan()?;

        self.check(|batch, case| {
            let (address, drift) = (case.address(&case.frame.label), drifts.get(case.module()));
            if actions.get(&address).map(String::as_str) == drift.map(|_| "update") {
                return None;
            }
            let path = drift.map_or("nothing", |(path, _)| path);
            Some(format!("{path} drifted, and it {}", batch.described(&actions, &shown, &address)))
        })?;
        self.step = Step::Replace;
        self.check(|batch, case| {
            let model = replacements.get(case.module())?;
            let action = actions.get(&case.address(REPLACED)).map_or("nothing", String::as_str);
            let edit = output::first_difference(batch.current[case.module()], model, "");
            (action != "replace")
                .then(|| format!("planned {action} for {}", edit.unwrap_or_default()))
        })?;
        self.forget(REPLACED)?;
        let restored = self.in_service(|_, stored| {
            let (path, former) = drifts.get(stored.case.module())?;
            Some(stored.swap(path, former.clone()))
        });
        restored.map(drop)
    }

    /// Its plan also shows whether the deleted line has settled.
    fn import(&mut self) -> Result<()> {
        let instances = self.workspace.instances()?;
        for case in &self.alive {
            let own = case.address(&case.frame.label);
            let id = instances.iter().find(|it| it.address == own).map_or("", |it| &it.id);
            let (to, id) = (case.address(IMPORTED), example::quoted(id));
            self.call(case, &format!("\nimport {{\n  to = {to}\n  id = {id}\n}}\n"))?;
        }
        self.configure(|case| case.block(IMPORTED, self.current[case.module()]))?;
        let last_step = self.step;
        self.begin(Step::Import, |_, _| true);
        let (actions, shown) = self.plan()?;
        // Only what a read cannot show has to be sent again.
        let hidden =
            self.in_service(|batch, stored| stored.hidden(batch.current[stored.case.module()]))?;
        let is_fine = |case: &Case, address: &str| match actions.get(address).map(String::as_str) {
            Some("update") if hidden.contains_key(case.module()) => true,
            Some("update") if self.mode.values == Values::Example => {
                Change::find(&shown, case.resource, address).is_some_and(|it| it.only_fills_gaps())
            }
            action => matches!(action, None | Some("import")),
        };
        let mut causes = Vec::new();
        for &case in &self.alive {
            let address = case.address(IMPORTED);
            if let Some(cause) = self.unsettled(case, &actions, &shown) {
                causes.push((last_step, case.module(), cause));
            } else if !is_fine(case, &address) {
                causes.push((
                    Step::Import,
                    case.module(),
                    self.described(&actions, &shown, &address),
                ));
            }
        }
        // To apply a replacement would delete what the first address stands for.
        let is_harmless =
            actions.values().all(|action| matches!(action.as_str(), "import" | "update"));
        if is_harmless || self.cloud.is_some() {
            self.terraform("apply", &[PLAN_FILE])?;
        }
        for (step, module, cause) in causes {
            self.step = step;
            self.check(|_, case| if case.module() == module { Some(cause.clone()) } else { None })?;
        }
        self.step = Step::Import;
        self.alive.iter().try_for_each(|case| self.call(case, ""))?;
        self.forget(IMPORTED)?;
        self.check_stored(|batch, stored| stored.missing(batch.current[stored.case.module()]))
    }

    /// With the state of before the destroy, the resource has disappeared.
    fn destroy(&mut self) -> Result<()> {
        let (mut state, held) =
            (self.workspace.state()?, self.in_service(|_, it| Some(it.identifier.clone()))?);
        self.begin(Step::Destroy, |_, _| true);
        self.terraform("destroy", &["-auto-approve", "-refresh=false"])?;
        self.check(|batch, case| {
            let left = batch.cloud.as_ref()?.simulator.models(&case.resource.type_name);
            left.get(held.get(case.module())?).map(|_| "it is left in the service".to_owned())
        })?;
        if !self.begin(Step::Disappear, |_, _| true) {
            return Ok(());
        }
        if let Some(Value::Array(resources)) = state.get_mut("resources") {
            let is_alive = |it: &Value| {
                self.alive.iter().any(|case| it["module"] == format!("module.{}", case.module()))
            };
            resources.retain(is_alive);
        }
        let emptied = self.workspace.state()?;
        self.workspace.write_state(&state)?;
        let planned = self.plan();
        self.workspace.write_state(&emptied)?;
        let (actions, shown) = planned?;
        self.check(|batch, case| {
            let address = case.address(&case.frame.label);
            let is_gone = actions.get(&address).is_some_and(|action| action == "create");
            if is_gone { None } else { Some(batch.described(&actions, &shown, &address)) }
        })
    }

    /// The first thing that a plan does in a type's module, but for its import.
    fn unsettled(&self, case: &Case, actions: &Actions, shown: &Value) -> Option<String> {
        let start = format!("module.{}.", case.module());
        let mut addresses =
            actions.keys().filter(|it| it.starts_with(&start) && !it.ends_with(IMPORTED));
        addresses.next().map(|address| self.described(actions, shown, address))
    }

    /// Asks about each type's resource in the simulator. On an account there is nothing to ask.
    fn in_service<T>(
        &self,
        ask: impl Fn(&Self, &Stored) -> Option<T>,
    ) -> Result<BTreeMap<String, T>> {
        let Some(cloud) = &self.cloud else { return Ok(BTreeMap::new()) };
        let instances = self.workspace.instances()?;
        let answers = self.alive.iter().filter_map(|case| {
            let answer = ask(self, &Stored::find(cloud, case, &instances).ok()?)?;
            Some((case.module().to_owned(), answer))
        });
        Ok(answers.collect())
    }

    fn check_stored(&mut self, cause: impl Fn(&Self, &Stored) -> Option<String>) -> Result<()> {
        let instances = self.workspace.instances()?;
        let mut causes: Causes = self.in_service(cause)?;
        for case in &self.alive {
            if let Some(Err(cause)) =
                self.cloud.as_ref().map(|it| Stored::find(it, case, &instances))
            {
                causes.insert(case.module().to_owned(), cause);
            }
        }
        self.check(|_, case| causes.get(case.module()).cloned())
    }

    fn copy_in_state(&self, addresses: &BTreeSet<String>) -> Result<()> {
        self.workspace.edit_state(|resources| {
            for mut resource in resources.clone() {
                if resource["mode"] == "managed"
                    && addresses.contains(&terraform::address(&resource))
                {
                    resource["name"] = REPLACED.into();
                    resources.push(resource);
                }
            }
        })
    }

    /// Takes a further address out of the configuration and the state.
    fn forget(&self, label: &str) -> Result<()> {
        self.workspace.edit_state(|resources| resources.retain(|it| it["name"] != label))?;
        self.configure(|_| String::new())
    }
}
