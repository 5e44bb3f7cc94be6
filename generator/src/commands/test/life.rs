//! The steps that the types of a batch go through.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::Value;

use super::batch::Batch;
use super::case::Case;
use super::outcome::{Service, Step, Values};
use super::output::{self, Plan};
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
        self.plan_nothing(Step::PlanAfterCreate, |_| true)?;
        let idle = self.edit(Step::Update, |case| case.updated.as_ref())?;
        self.plan_nothing(Step::PlanAfterUpdate, |case| case.updated.is_some())?;
        self.plan_real_changes()?;
        // A line that only stated the service's own choice leaves nothing to undo.
        let trimmed =
            |case: &'a Case| case.trimmed.as_ref().filter(|_| !idle.contains(case.module()));
        self.edit(Step::DeleteLine, trimmed)?;
        self.import()?;
        self.destroy()
    }

    fn create(&mut self) -> Result<()> {
        self.begin(Step::Create, |_| true);
        self.terraform("apply", &["-auto-approve"])?;
        self.check_stored(|stored| stored.missing(stored.current))
    }

    fn plan_nothing(&mut self, step: Step, takes_it: impl Fn(&Case) -> bool) -> Result<()> {
        if !self.begin(step, takes_it) {
            return Ok(());
        }
        let plan = self.plan()?;
        self.check(|_, case| unsettled(case, &plan))
    }

    /// Applies another model, which must take an update in place. Gives the modules that needed none.
    fn edit(
        &mut self,
        step: Step,
        model: impl Fn(&'a Case<'a>) -> Option<&'a Value>,
    ) -> Result<BTreeSet<&'a str>> {
        let takers = self.alive.iter().filter(|case| !self.refused.contains(case.module()));
        let edits: BTreeMap<_, _> =
            takers.filter_map(|&case| Some((case.module(), model(case)?))).collect();
        let is_edited = |case: &Case| edits.contains_key(case.module());
        if !self.begin(step, is_edited) {
            return Ok(BTreeSet::new());
        }
        let before = self.current.clone();
        // Where the service has chosen the new values already, there is nothing to plan.
        let due = self.in_service(|stored| {
            let model = edits.get(stored.case.module())?;
            stored.missing(model).or(stored.leftover(stored.current, model))
        })?;
        self.current.extend(&edits);
        self.configure(|_| String::new())?;
        let actions = self.terraform("apply", &["-auto-approve"])?;
        self.check(|_, case| match actions.get(&case.address()).map(String::as_str) {
            _ if !is_edited(case) => None,
            Some("update") => None,
            None if !due.contains_key(case.module()) => None,
            action => Some(format!("planned {}, not an update", action.unwrap_or("nothing"))),
        })?;
        // The hostile service may fill in again what was removed.
        let may_refill = self.mode.service == Service::Hostile;
        self.check_stored(|stored| {
            let leftover = stored.leftover(before[stored.case.module()], stored.current);
            stored.missing(stored.current).or(if may_refill { None } else { leftover })
        })?;
        self.configure(|_| String::new())?;
        let edited = self.alive.iter().filter(|case| is_edited(case));
        let idle = edited.filter(|case| !actions.contains_key(&case.address()));
        Ok(idle.map(|case| case.module()).collect())
    }

    /// One plan, which is not applied. A value has drifted under the resource's own address, and a
    /// create-only one is edited under a second.
    fn plan_real_changes(&mut self) -> Result<()> {
        let replacements = self.in_service(|stored| {
            let models = stored.case.replacements(stored.current);
            models.into_iter().find(|model| stored.missing(model).is_some())
        })?;
        let drifts = self.in_service(|stored| stored.drift())?;
        let is_replaced = |case: &Case| replacements.contains_key(case.module());
        let has_replacements = self.begin(Step::Replace, is_replaced);
        let has_drifts = self.begin(Step::Drift, |case| drifts.contains_key(case.module()));
        if !has_replacements && !has_drifts {
            return Ok(());
        }
        let copied = self.alive.iter().filter(|case| is_replaced(case));
        self.copy_in_state(&copied.map(|case| case.address()).collect())?;
        self.configure(|case| {
            let model = replacements.get(case.module());
            model.map(|model| case.block(REPLACED, model)).unwrap_or_default()
        })?;
        let plan = self.plan()?;

        self.check(|_, case| {
            let (address, drift) = (case.address(), drifts.get(case.module()));
            if plan.action(&address) == drift.map(|_| "update") {
                return None;
            }
            let path = drift.map_or("nothing", |(path, _)| path);
            Some(format!("{path} drifted, and it {}", plan.described(&address)))
        })?;
        self.step = Step::Replace;
        self.check(|batch, case| {
            let model = replacements.get(case.module())?;
            let action = plan.action(&case.address_as(REPLACED)).unwrap_or("nothing");
            let edit = output::first_difference(batch.current[case.module()], model, "");
            (action != "replace")
                .then(|| format!("planned {action} for {}", edit.unwrap_or_default()))
        })?;
        self.forget(REPLACED)?;
        let restored = self.in_service(|stored| {
            let (path, former) = drifts.get(stored.case.module())?;
            Some(stored.swap(path, former.clone()))
        });
        restored.map(drop)
    }

    /// Its plan also shows whether the deleted line has settled.
    fn import(&mut self) -> Result<()> {
        let instances = self.workspace.instances()?;
        for case in &self.alive {
            let own = case.address();
            let id = instances.iter().find(|it| it.address == own).map_or("", |it| &it.id);
            let (to, id) = (case.address_as(IMPORTED), example::quoted(id));
            self.call(case, &format!("\nimport {{\n  to = {to}\n  id = {id}\n}}\n"))?;
        }
        self.configure(|case| case.block(IMPORTED, self.current[case.module()]))?;
        let last_step = self.step;
        self.begin(Step::Import, |_| true);
        let plan = self.plan()?;
        // Only what a read cannot show has to be sent again.
        let hidden = self.in_service(|stored| stored.hidden())?;
        let mut causes = Vec::new();
        for &case in &self.alive {
            let address = case.address_as(IMPORTED);
            let is_fine = match plan.action(&address) {
                Some("update") if hidden.contains_key(case.module()) => true,
                Some("update") => {
                    self.mode.values == Values::Example && plan.only_fills_gaps(&address)
                }
                action => matches!(action, None | Some("import")),
            };
            if let Some(cause) = unsettled(case, &plan) {
                causes.push((last_step, case.module(), cause));
            } else if !is_fine {
                causes.push((Step::Import, case.module(), plan.described(&address)));
            }
        }
        // To apply a replacement would delete what the first address stands for.
        let is_harmless = plan.actions.values().all(|it| matches!(&**it, "import" | "update"));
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
        self.check_stored(|stored| stored.missing(stored.current))
    }

    /// With the state of before the destroy, the resource has disappeared.
    fn destroy(&mut self) -> Result<()> {
        let mut state = self.workspace.state()?;
        let held = self.in_service(|stored| Some(stored.identifier.clone()))?;
        self.begin(Step::Destroy, |_| true);
        self.terraform("destroy", &["-auto-approve", "-refresh=false"])?;
        self.check(|batch, case| {
            let left = batch.cloud.as_ref()?.simulator.models(&case.resource.type_name);
            left.get(held.get(case.module())?).map(|_| "it is left in the service".to_owned())
        })?;
        if !self.begin(Step::Disappear, |_| true) {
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
        let plan = planned?;
        self.check(|_, case| match plan.action(&case.address()) {
            Some("create") => None,
            _ => Some(plan.described(&case.address())),
        })
    }

    /// Asks about each type's resource in the simulator. On an account there is nothing to ask.
    fn in_service<T>(&self, ask: impl Fn(&Stored) -> Option<T>) -> Result<BTreeMap<&'a str, T>> {
        let instances = self.workspace.instances()?;
        let answers = self.alive.iter().filter_map(|case| {
            Some((case.module(), ask(&Stored::find(self, case, &instances)?.ok()?)?))
        });
        Ok(answers.collect())
    }

    fn check_stored(&mut self, cause: impl Fn(&Stored) -> Option<String>) -> Result<()> {
        let instances = self.workspace.instances()?;
        self.check(|batch, case| match Stored::find(batch, case, &instances)? {
            Ok(stored) => cause(&stored),
            Err(cause) => Some(cause),
        })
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

/// The first thing that a plan does in a type's module, but for its import.
fn unsettled(case: &Case, plan: &Plan) -> Option<String> {
    let start = format!("module.{}.", case.module());
    let address = plan.actions.keys().find(|it| it.starts_with(&start) && !it.ends_with(IMPORTED));
    Some(plan.described(address?))
}
