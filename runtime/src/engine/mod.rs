//! Everything that decides what a plan, a patch or a state holds. It is pure: no network, no gRPC.
//!
//! The values here hold a resource's own attributes and its all-tags attribute. `id` and the
//! timeouts are the caller's.

mod compare;
mod convert;
mod counterparts;
mod document;
mod likeness;
mod memory;
mod node;
mod pairing;
mod plan;
mod refresh;
mod settle;
mod site;
mod table;
mod tags;
mod update;
mod upgrade;
mod validate;

use serde_json::Value as Json;

use self::compare::{Comparison, Mode, Whole};
pub use self::document::Document;
pub use self::likeness::are_alike;
use self::memory::Memory;
use self::node::{NULL, Node, Owner};
use self::site::Site;
use self::tags::Provided;
pub use self::tags::TagPolicy;
pub use self::update::patch::Patch;
pub use self::update::refusals::Refusals;
use self::update::refusals::Sieve;
use crate::diagnostic::{Diagnostic, Path};
use crate::private::Private;
use crate::schema::{Place, Resource, Shape};
use crate::value::Value;

/// A state or a plan, with its private state.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub value: Value,
    pub private: Private,
}

#[derive(Debug)]
pub struct Plan {
    pub planned: Stored,
    /// The attributes that force replacement.
    pub replace: Vec<Path>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct Update {
    pub patch: Patch,
    /// Names what the patch leaves out because the service refused it.
    pub warning: Option<Diagnostic>,
}

/// What the provider block says to the engine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub tags: TagPolicy,
    /// Unconfigured attributes that an update may leave out, each as `resource_type.attribute`.
    pub allow_dropping: Vec<String>,
}

/// The engine for one resource type. Its methods fail only on private state that they cannot read.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub resource: &'static Resource,
    pub tags: &'a TagPolicy,
}

/// A [`Stored`] value with its private state applied.
#[derive(Default)]
struct Opened {
    node: Node,
    imported: bool,
    provided: Provided,
}

impl<'a> Engine<'a> {
    pub fn new(resource: &'static Resource, settings: &'a Settings) -> Self {
        Self { resource, tags: &settings.tags }
    }

    /// Plans an update, or a create when there is no prior state.
    pub fn plan(&self, config: &Value, prior: Option<&Stored>) -> Result<Plan, Diagnostic> {
        let before = prior.map(|prior| self.open_state(prior)).transpose()?.unwrap_or_default();
        let config = Node::from(config);
        let whole = Whole::new(self.root(), &config);
        let comparison = Comparison::new(Mode::Edit, &whole);
        let plan::Outcome { planned, replace, mut warnings } =
            plan::plan(comparison, self.root(), &config, &before.node, before.imported);
        let mut after =
            Opened { node: planned, imported: before.imported, provided: Provided::new() };

        let mut all_tags = Value::Null;
        if let Some(tagging) = self.tagging() {
            let kept = prior.map(|prior| (&before, prior.value.get(tagging.all_name)));
            all_tags =
                self.plan_tags(tagging, &self.document(&config), kept, &mut after, &mut warnings);
        }
        let tags_change = self
            .tagging()
            .zip(prior)
            .is_some_and(|(each, prior)| *prior.value.get(each.all_name) != all_tags);
        let is_update = prior.is_some() && self.resource.updatable;
        if is_update && (tags_change || !after.node.is_identical(&before.node)) {
            let tags = self.resource.tags.as_ref().filter(|_| tags_change);
            let (imported, retagged) = (before.imported, tags.map(|tags| tags.path));
            let update = plan::dependents::Update { comparison, imported, retagged };
            update.forget_dependents(self.root(), &mut after.node, &before.node);
            plan::dependents::forget_absent_values(self.root(), &mut after.node, &before.node);
            plan::dependents::forget_changing_values(self.root(), &mut after.node);
            if replace.is_empty() {
                let is_certain = tags_change || !config.is_known();
                warnings.extend(plan::foresight::warnings(
                    self.root(),
                    &after.node,
                    &before.node,
                    is_certain,
                ));
            }
        }
        let mut private = self.private(&after);
        private.before = prior.map(|_| Box::new(self.private(&before)));
        Ok(Plan { planned: self.store(&after.node, all_tags, &private), replace, warnings })
    }

    /// The model that a create sends.
    pub fn creation(&self, planned: &Stored) -> Result<Document, Diagnostic> {
        let (planned, _) = self.open_plan(planned, None)?;
        let mut model = update::target::for_create(self.root(), &planned.node);
        if let Some(tagging) = self.tagging() {
            tagging.restore(&mut model, &planned.provided, &Document::Null, |_| false);
        }
        Ok(model)
    }

    /// What an update sends, built against a fresh read. `None` when nothing changes there.
    pub fn update(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        refusals: &Refusals,
    ) -> Result<Option<Update>, Diagnostic> {
        let (planned, prior) = self.open_plan(planned, Some(prior))?;
        let mut sieve = Sieve::new(refusals);
        let patch = self.build_patch(&planned, &prior, &live.into(), &mut sieve);
        Ok(patch.map(|patch| Update { patch, warning: sieve.warning(self.root()) }))
    }

    /// The patch that an update would send if the read equalled the prior state.
    pub fn foreseen_patch(
        &self,
        prior: &Value,
        planned: &Stored,
    ) -> Result<Option<Patch>, Diagnostic> {
        let (planned, prior) = self.open_plan(planned, Some(prior))?;
        let live = self.document(&refresh::adopt(self.root(), &prior.node));
        Ok(self.build_patch(&planned, &prior, &live, &mut Sieve::new(&Refusals::default())))
    }

    /// For each path in a plan, the path in the configuration that it was planned from, and the
    /// path in the prior state that it continues.
    pub fn counterparts(
        &self,
        config: &Value,
        prior: Option<&Value>,
        planned: &Stored,
        paths: &[Path],
    ) -> Result<Vec<(Path, Option<Path>)>, Diagnostic> {
        let (after, before) = self.open_plan(planned, prior)?;
        let (root, config) = (self.root(), Node::from(config));
        let whole = Whole::new(root, &config);
        let comparison = Comparison::new(Mode::Edit, &whole);
        let find = |path| {
            let written = counterparts::in_config(comparison, root, &config, &after.node, path);
            let earlier = counterparts::in_prior(comparison, root, &before.node, &after.node, path);
            (written, prior.and(earlier))
        };
        Ok(paths.iter().map(find).collect())
    }

    /// What to try when the service has refused that update with this message. It gives another
    /// patch. `None` when nothing is left to try.
    pub fn after_refusal(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        refusals: &Refusals,
        message: &str,
    ) -> Result<Option<Refusals>, Diagnostic> {
        let (planned, prior) = self.open_plan(planned, Some(prior))?;
        let (live, mut sieve) = (live.into(), Sieve::listing(refusals));
        let refused = self.build_patch(&planned, &prior, &live, &mut sieve);
        Ok(refusals.steps(message, &sieve.parts.unwrap_or_default()).into_iter().find(|step| {
            let patch = self.build_patch(&planned, &prior, &live, &mut Sieve::new(step));
            patch.is_some() && patch != refused
        }))
    }

    fn build_patch(
        &self,
        planned: &Opened,
        prior: &Opened,
        live: &Document,
        sieve: &mut Sieve,
    ) -> Option<Patch> {
        let target = self.update_tags(planned, prior, live, |visible| {
            update::target::for_update(self.root(), &planned.node, &prior.node, visible, sieve)
        });
        let edits_in_place = !sieve.refusals.is_plain;
        let patch = || update::patch::between(self.root(), live, &target.model, edits_in_place);
        target.is_needed.then(patch).flatten()
    }

    /// The state after a create or an update, given the read that followed it, if there was one.
    pub fn settle(
        &self,
        prior: Option<&Value>,
        planned: &Stored,
        live: Option<&Json>,
    ) -> Result<(Stored, Vec<Diagnostic>), Diagnostic> {
        let planned_tags = self.tagging().map(|tagging| planned.value.get(tagging.all_name));
        let (mut state, before) = self.open_plan(planned, prior)?;
        let mut warnings = Vec::new();
        match live.map(Document::from) {
            None => state.node = settle::unread(&state.node),
            Some(live) => {
                let visible = self.settle_tags(&mut state, &before, &live);
                (state.node, warnings) =
                    settle::settle(self.root(), &state.node, &before.node, &visible);
            }
        }
        let all_tags = planned_tags
            .filter(|all| all.is_known())
            .cloned()
            .unwrap_or_else(|| self.all_tags(&state));
        Ok((self.store(&state.node, all_tags, &self.private(&state)), warnings))
    }

    /// The state after a read.
    pub fn refresh(&self, prior: &Stored, live: &Json) -> Result<Stored, Diagnostic> {
        let mut state = self.open_state(prior)?;
        let visible = self.refresh_tags(&mut state, live);
        state.node = refresh::refresh(self.root(), &state.node, &visible);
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
        Site::root(self.resource.shape, self.resource.facts)
    }

    fn document(&self, node: &Node) -> Document {
        convert::write(self.root(), node)
    }

    fn open(&self, value: &Value, private: Option<&Memory>) -> Opened {
        let mut node = Node::from(value);
        let blank = Memory::default();
        private.unwrap_or(&blank).notes.annotate(self.root(), &mut node, Owner::Service);
        let Some(private) = private else {
            refresh::presume_notes(
                Comparison::new(Mode::Edit, &Whole::new(self.root(), &NULL)),
                self.root(),
                &mut node,
            );
            return Opened { node, imported: true, provided: Provided::new() };
        };
        Opened { node, imported: private.imported, provided: private.default_tags.clone() }
    }

    fn open_state(&self, state: &Stored) -> Result<Opened, Diagnostic> {
        Ok(self.open(&state.value, Memory::of(&state.private)?.as_ref()))
    }

    /// Opens a plan and the state that it started from.
    fn open_plan(
        &self,
        planned: &Stored,
        prior: Option<&Value>,
    ) -> Result<(Opened, Opened), Diagnostic> {
        let private = Memory::of(&planned.private)?.ok_or_else(|| {
            Diagnostic::error(
                "The plan is not this provider's",
                "It lacks the private state that applying it needs. Plan again.",
            )
        })?;
        let prior = prior.map(|prior| self.open(prior, private.before.as_deref()));
        Ok((self.open(&planned.value, Some(&private)), prior.unwrap_or_default()))
    }

    fn private(&self, state: &Opened) -> Memory {
        Memory::new(self.root(), &state.node, state.imported, state.provided.clone())
    }

    fn store(&self, node: &Node, all_tags: Value, private: &Memory) -> Stored {
        let mut value = Value::from(node);
        if let Some(name) = self.resource.own.all_tags {
            value.set(name, all_tags);
        }
        Stored { value, private: private.store() }
    }
}

/// Every way in which a configuration breaks its schema. Unknown values pass.
pub fn validate(shape: &'static Shape, config: &Value) -> Vec<Diagnostic> {
    let site = Site::root(shape, &Place::NONE);
    validate::configuration(site, &convert::write(site, &config.into()))
}

/// A configuration as the service spells it.
pub fn to_document(shape: &'static Shape, value: &Value) -> Json {
    convert::write(Site::root(shape, &Place::NONE), &value.into()).to_json()
}

/// A model as Terraform spells it. What does not fit the schema is left out.
pub fn from_document(shape: &'static Shape, live: &Json) -> Value {
    Value::from(&convert::read(Site::root(shape, &Place::NONE), &live.into()))
}

/// State that was written under any version of the schema, in today's types.
pub fn upgrade(resource: &'static Resource, stored: &Json) -> Result<Value, Vec<Diagnostic>> {
    let stored = Document::from(stored);
    let mut value = upgrade::upgrade(Site::root(resource.shape, &Place::NONE), &stored)?;
    if let Some(name) = resource.own.all_tags {
        let all = stored.get(name);
        let entries = all.members().map(|(key, entry)| Some((key.clone(), entry.as_str()?.into())));
        let map = entries.collect::<Option<_>>().filter(|_| matches!(all, Document::Object(_)));
        value.set(name, map.map_or(Value::Null, Value::Object));
    }
    Ok(value)
}
