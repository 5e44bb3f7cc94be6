//! Everything that decides what a plan, a patch or a state holds. It is pure: no network, no gRPC.
//!
//! The values here hold a resource's own attributes and its all-tags attribute. `id` and the
//! timeouts are the caller's.

mod compare;
mod document;
mod node;
mod pairing;
mod plan;
mod private;
mod refresh;
mod settle;
mod site;
mod tags;
mod update;
mod upgrade;
mod validate;

use json_patch::Patch;
use serde_json::Value as Json;

use self::compare::{Comparison, Mode};
use self::node::{NULL, Node, Owner};
use self::private::Private;
use self::site::Site;
use self::tags::Provided;
pub use self::tags::TagPolicy;
pub use self::update::Attempt;
use crate::behaviour::Behaviour;
use crate::diagnostic::{Diagnostic, Path};
use crate::schema::{Resource, Shape};
use crate::value::Value;

/// A state or a plan, with its private state.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub value: Value,
    pub private: Vec<u8>,
}

#[derive(Debug)]
pub struct Plan {
    pub planned: Stored,
    /// The attributes that force replacement.
    pub replace: Vec<Path>,
    pub warnings: Vec<Diagnostic>,
}

/// The engine for one resource type. Its methods fail only on private state that they cannot read.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub resource: &'static Resource,
    pub behaviours: &'static [Behaviour],
    pub tags: &'a TagPolicy,
}

/// A [`Stored`] value with its private state applied.
#[derive(Default)]
struct Opened {
    node: Node,
    imported: bool,
    provided: Provided,
}

impl Engine<'_> {
    /// Plans an update, or a create when there is no prior state.
    pub fn plan(&self, config: &Value, prior: Option<&Stored>) -> Result<Plan, Diagnostic> {
        let before = prior.map(|prior| self.open_state(prior)).transpose()?.unwrap_or_default();
        let config = Node::from(config);
        let plan::Outcome { planned, replace, mut warnings } =
            plan::plan(self.resource.shape, &config, &before.node, before.imported);
        let mut after =
            Opened { node: planned, imported: before.imported, provided: Provided::new() };

        let mut all_tags = Value::Null;
        if let Some(tagging) = self.tagging() {
            let kept = prior.map(|prior| (&before, prior.value.get(tagging.tags.all_name)));
            all_tags =
                self.plan_tags(tagging, &self.document(&config), kept, &mut after, &mut warnings);
        }
        let tags_change = self
            .tagging()
            .zip(prior)
            .is_some_and(|(each, prior)| *prior.value.get(each.tags.all_name) != all_tags);
        if self.resource.updatable && (tags_change || !after.node.is_identical(&before.node)) {
            plan::forget_changing_values(self.root(), &mut after.node);
        }
        let mut private = self.private(&after);
        private.before = prior.map(|_| Box::new(self.private(&before)));
        Ok(Plan { planned: self.store(&after.node, all_tags, &private), replace, warnings })
    }

    /// The model that a create sends.
    pub fn desired_state(&self, planned: &Stored) -> Result<Json, Diagnostic> {
        let (planned, _) = self.open_plan(planned, None)?;
        let mut model = update::target::for_create(self.resource.shape, &planned.node);
        if let Some(tagging) = self.tagging() {
            tagging.restore(&mut model, &planned.provided, &Value::Null, |_| false);
        }
        Ok(document::to_json(&model))
    }

    /// The patch that an update sends, built against a fresh read. `None` when nothing changes there.
    pub fn patch(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        attempt: Attempt,
    ) -> Result<Option<Patch>, Diagnostic> {
        let (planned, prior) = self.open_plan(planned, Some(prior))?;
        let live = document::from_json(live);
        let target = self.update_tags(&planned, &prior, &live, |visible| {
            update::target::for_update(
                self.resource.shape,
                &planned.node,
                &prior.node,
                visible,
                attempt,
            )
        });
        Ok(target
            .is_needed
            .then(|| update::patch::between(self.root(), &live, &target.model, attempt))
            .flatten())
    }

    /// The state after a create or an update, given the read that followed it, if there was one.
    pub fn settle(
        &self,
        prior: Option<&Value>,
        planned: &Stored,
        live: Option<&Json>,
    ) -> Result<(Stored, Vec<Diagnostic>), Diagnostic> {
        let planned_tags = self.tagging().map(|tagging| planned.value.get(tagging.tags.all_name));
        let (mut state, before) = self.open_plan(planned, prior)?;
        let mut warning = None;
        match live.map(document::from_json) {
            None => state.node = settle::unread(&state.node),
            Some(live) => {
                let visible = self.settle_tags(&mut state, &before, &live);
                (state.node, warning) =
                    settle::settle(self.resource.shape, &state.node, &before.node, &visible);
            }
        }
        let all_tags = planned_tags
            .filter(|all| all.is_known())
            .cloned()
            .unwrap_or_else(|| self.all_tags(&state));
        Ok((
            self.store(&state.node, all_tags, &self.private(&state)),
            warning.into_iter().collect(),
        ))
    }

    /// The state after a read.
    pub fn refresh(&self, prior: &Stored, live: &Json) -> Result<Stored, Diagnostic> {
        let mut state = self.open_state(prior)?;
        let visible = self.refresh_tags(&mut state, live);
        state.node = refresh::refresh(self.resource.shape, &state.node, &visible);
        Ok(self.store(&state.node, self.all_tags(&state), &self.private(&state)))
    }

    /// The state of a resource that Terraform did not create.
    pub fn import(&self, live: &Json) -> Stored {
        let mut tags = Opened::default();
        let adopted = refresh::adopt(self.root(), &self.refresh_tags(&mut tags, live));
        let state = Opened { provided: tags.provided, ..self.open(&Value::from(&adopted), None) };
        self.store(&state.node, self.all_tags(&state), &self.private(&state))
    }

    fn root(&self) -> Site {
        Site::root(self.resource.shape)
    }

    fn document(&self, node: &Node) -> Value {
        document::write(self.root(), node)
    }

    fn open(&self, value: &Value, private: Option<&Private>) -> Opened {
        let mut node = Node::from(value);
        let blank = Private::default();
        private.unwrap_or(&blank).notes.annotate(self.root(), &mut node, Owner::Service);
        let Some(private) = private else {
            refresh::presume_notes(
                Comparison::new(Mode::Edit, self.resource.shape, &NULL),
                self.root(),
                &mut node,
            );
            return Opened { node, imported: true, provided: Provided::new() };
        };
        Opened { node, imported: private.imported, provided: private.default_tags.clone() }
    }

    fn open_state(&self, state: &Stored) -> Result<Opened, Diagnostic> {
        Ok(self.open(&state.value, Private::decode(&state.private)?.as_ref()))
    }

    /// Opens a plan and the state that it started from.
    fn open_plan(
        &self,
        planned: &Stored,
        prior: Option<&Value>,
    ) -> Result<(Opened, Opened), Diagnostic> {
        let private = Private::decode(&planned.private)?.ok_or_else(|| {
            Diagnostic::error(
                "The plan is not this provider's",
                "It lacks the private state that applying it needs. Plan again.",
            )
        })?;
        let prior = prior.map(|prior| self.open(prior, private.before.as_deref()));
        Ok((self.open(&planned.value, Some(&private)), prior.unwrap_or_default()))
    }

    fn private(&self, state: &Opened) -> Private {
        Private::new(self.root(), &state.node, state.imported, state.provided.clone())
    }

    fn store(&self, node: &Node, all_tags: Value, private: &Private) -> Stored {
        let mut value = Value::from(node);
        if let Some(tags) = &self.resource.tags {
            value.set(tags.all_name, all_tags);
        }
        Stored { value, private: private.encode() }
    }
}

/// Every way in which a configuration breaks its schema. Unknown values pass.
pub fn validate(shape: &'static Shape, config: &Value) -> Vec<Diagnostic> {
    let site = Site::root(shape);
    validate::configuration(site, &document::write(site, &config.into()))
}

/// A configuration as the service spells it.
pub fn to_document(shape: &'static Shape, value: &Value) -> Json {
    document::to_json(&document::write(Site::root(shape), &value.into()))
}

/// A model as Terraform spells it. What does not fit the schema is left out.
pub fn from_document(shape: &'static Shape, live: &Json) -> Value {
    Value::from(&document::read(Site::root(shape), &document::from_json(live)))
}

/// State that was written under any version of the schema, in today's types.
pub fn upgrade(resource: &'static Resource, stored: &Json) -> Result<Value, Vec<Diagnostic>> {
    let stored = document::from_json(stored);
    let mut value = upgrade::upgrade(Site::root(resource.shape), &stored)?;
    if let Some(tags) = &resource.tags {
        let all = stored.get(tags.all_name);
        let is_map = matches!(all, Value::Object(entries) if entries.values().all(|entry| entry.as_str().is_some()));
        value.set(tags.all_name, if is_map { all.clone() } else { Value::Null });
    }
    Ok(value)
}
