//! Everything that decides what a plan, a patch or a state holds. It is pure: no network, no gRPC.
//!
//! The values here hold a resource's own attributes, its all-tags attribute and its record of
//! managed attributes. `id` and the timeouts are the caller's.

mod applying;
mod attempt;
mod compare;
mod convert;
mod counterparts;
mod document;
mod filled;
mod fingerprint;
mod home;
mod likeness;
mod memory;
mod node;
mod pairing;
mod plan;
mod planning;
mod refresh;
mod reset;
mod review;
mod settle;
mod site;
mod storing;
mod table;
mod tags;
mod update;
mod upgrade;
mod validate;

use serde_json::Value as Json;

pub use self::applying::{Next, Update};
use self::compare::{Comparison, Whole};
pub use self::document::Document;
use self::home::Home;
pub use self::likeness::are_alike;
use self::memory::History;
use self::node::{NULL, Node};
pub use self::planning::Plan;
use self::site::Site;
use self::tags::Provided;
pub use self::tags::TagPolicy;
pub use self::update::patch::Patch;
pub use self::update::refusals::Refusals;
use crate::diagnostic::{Diagnostic, Path};
use crate::private::Private;
use crate::schema::{Place, Resource, Shape};
use crate::value::Value;

type Answer<T> = Result<T, Diagnostic>;

/// A state or a plan, with its private state.
#[derive(Clone, Debug, Default)]
pub struct Stored {
    pub value: Value,
    pub private: Private,
}

/// What the provider block says to the engine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub tags: TagPolicy,
    /// Unconfigured attributes that an update may leave out, each as `resource_type.attribute`.
    pub allow_dropping: Vec<String>,
}

/// The engine for one resource type.
#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub resource: &'static Resource,
    settings: &'a Settings,
    home: Home,
}

/// A [`Stored`] value with its private state applied.
#[derive(Clone, Default)]
struct Opened {
    node: Node,
    history: History,
    provided: Provided,
    all_tags: Value,
    managed_attributes: Value,
}

impl<'a> Engine<'a> {
    pub fn new(resource: &'static Resource, settings: &'a Settings) -> Self {
        Self { resource, settings, home: Home::default() }
    }

    /// The state after a read.
    pub fn refresh(&self, prior: &Stored, live: &Json) -> Answer<Stored> {
        let engine = self.at_home_of(prior);
        let (root, live) = (engine.root(), Document::from(live));
        let mut state = engine.open_state(prior)?;
        if state.history.awaits_read {
            engine.take_in(&mut state, &Opened::default(), &Document::Null, &live);
        }
        let visible = engine.refresh_tags(&mut state, &live);

        let whole = Whole::new(root, &state.node);
        let comparison = Comparison::of_state(&whole);
        comparison.log_excuses(self.resource.type_name, root, &state.node, &visible);
        let mut fresh = refresh::refresh(comparison, root, &state.node, &visible);
        attempt::claim(comparison, (root, ""), &state.history.attempted, &state.node, &mut fresh);
        refresh::hold_to_resets(comparison, root, &mut fresh);

        state.node = fresh;
        state.all_tags = engine.all_tags(&state);
        Ok(engine.store(&state, None))
    }

    /// The state of a resource that Terraform did not create.
    pub fn import(&self, live: &Json) -> Stored {
        let mut state = Opened { history: History::of_import(), ..Opened::default() };
        let root = self.root();
        state.node = refresh::adopt(root, &self.refresh_tags(&mut state, &live.into()));
        review::presume(Comparison::of_state(&Whole::new(root, &NULL)), root, &mut state.node);
        state.all_tags = self.all_tags(&state);
        self.store(&state, None)
    }

    fn at_home_of(&self, stored: &Stored) -> Self {
        Self { home: Home::of(&stored.private), ..*self }
    }

    fn root(&self) -> Site {
        Site::root(self.resource.shape, self.resource.facts).at_home(self.home)
    }

    fn document(&self, node: &Node) -> Document {
        convert::write(self.root(), node)
    }

    /// How `allow_dropping` names an attribute.
    fn setting_for(&self, path: &Path) -> String {
        format!("{}.{}", self.resource.name, site::dotted(path))
    }

    /// Whether `allow_dropping` names the attribute, or one that holds it.
    fn may_drop(&self, path: &Path) -> bool {
        let name = self.setting_for(path) + ".";
        self.settings.allow_dropping.iter().any(|allowed| name.starts_with(&format!("{allowed}.")))
    }

    /// The provider block that lets updates leave these attributes out.
    fn lines_that_allow(&self, paths: &[Path]) -> String {
        let provider = self.resource.name.split('_').next().unwrap_or_default();
        let mut names = self.settings.allow_dropping.clone();
        names.extend(paths.iter().map(|path| self.setting_for(path)));
        names.dedup();
        format!("  provider {provider:?} {{\n    allow_dropping = {names:?}\n  }}")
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
    if let Document::List(names) = stored.get(resource.own.managed_attributes) {
        let names = names.iter().filter_map(Document::as_str).map(Value::from);
        value.set(resource.own.managed_attributes, Value::List(names.collect()));
    }
    Ok(value)
}
