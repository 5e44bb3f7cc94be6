//! What services do beyond their schemas, as the overrides in force state it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::pointer::Pointer;

/// What is stated of each place, and the types that are global.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    by_type: Arc<BTreeMap<String, Vec<Fact>>>,
    global: Arc<BTreeSet<String>>,
}

/// All that is stated about one place in one type.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Fact {
    pub(crate) pointer: Pointer,
    pub spelling: Vec<Spelling>,
    pub order: Option<Order>,
    pub key: Vec<String>,
    pub extended: bool,
    pub read_back: Option<bool>,
    pub usual: Option<Value>,
    removal_ignored: Option<bool>,
    pub reset: Option<Value>,
    pub(crate) twins: Vec<Pointer>,
    pub(crate) derived_from: Vec<Pointer>,
    pub resend: Option<bool>,
    pub(crate) goes_with: Vec<Pointer>,
    pub dropped_when_missing: bool,
    delete_only: bool,
    keeps_data: Option<Value>,
    pub empty_refused: bool,
    pub(crate) follows: Vec<Pointer>,
    /// The words in which the handler refuses. Only tests state them.
    pub(crate) message: Option<String>,
    /// Keys that mean nothing to a service, such as `reason`.
    #[serde(flatten)]
    pub(crate) remarks: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Spelling {
    Exact,
    Json,
    Policy,
    Timestamp,
    ArnOrId,
    AnyCase,
    VersionPrefix,
    Latest,
    TrailingDot,
    TrailingSlash,
    SshKey,
    Rate,
    JsonText,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Ordered,
    Unordered,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    type_name: String,
    pointer: Pointer,
    #[serde(flatten)]
    keys: Map<String, Value>,
}

impl Facts {
    /// Takes `[[behaviour]]` entries as JSON, after layering. Several may be about one place.
    pub fn new(entries: impl IntoIterator<Item = Value>) -> Result<Self> {
        let mut facts = Self::default();
        for entry in entries {
            let described = format!("the simulator cannot act out {entry}");
            facts.state(entry).context(described)?;
        }
        Ok(facts)
    }

    /// The regions of an account share the resources of these types.
    pub fn with_global<'a>(mut self, type_names: impl IntoIterator<Item = &'a str>) -> Self {
        type_names.into_iter().for_each(|name| self.make_global(name));
        self
    }

    /// Only the facts that a provider relies on, and that a plain service would contradict: global
    /// types, values that survive when left out, lists that keep their order, and exact texts.
    pub fn essentials(&self) -> Self {
        let essential = |fact: &Fact| Fact {
            spelling: fact.spelling.iter().copied().filter(|&one| one == Spelling::Exact).collect(),
            order: fact.order.filter(|&order| order == Order::Ordered),
            resend: fact.resend,
            dropped_when_missing: fact.dropped_when_missing,
            pointer: fact.pointer.clone(),
            ..Fact::default()
        };
        let by_type = (self.by_type.iter())
            .map(|(name, facts)| (name.clone(), facts.iter().map(essential).collect()));
        Self { by_type: Arc::new(by_type.collect()), global: Arc::clone(&self.global) }
    }

    /// Outer places come before those within them.
    pub fn of(&self, type_name: &str) -> &[Fact] {
        self.by_type.get(type_name).map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.by_type.is_empty() && self.global.is_empty()
    }

    pub(crate) fn is_global(&self, type_name: &str) -> bool {
        self.global.contains(type_name)
    }

    pub(crate) fn make_global(&mut self, type_name: &str) {
        Arc::make_mut(&mut self.global).insert(type_name.to_owned());
    }

    /// Twins and spellings add up. Any other key replaces what was stated of the place.
    pub(crate) fn state(&mut self, entry: Value) -> Result<()> {
        let Entry { type_name, pointer, mut keys } = serde_json::from_value(entry)?;
        if let Some(twin) = keys.remove("twin") {
            keys.insert("twins".to_owned(), vec![twin].into());
        }
        let mut fact = Fact { pointer, ..serde_json::from_value(keys.clone().into())? };
        let facts = Arc::make_mut(&mut self.by_type).entry(type_name).or_default();
        if let Some(index) = facts.iter().position(|other| other.pointer == fact.pointer) {
            let earlier = facts.remove(index);
            let mut joined = serde_json::to_value(&earlier)?;
            keys.into_iter().for_each(|(key, value)| joined[key] = value);
            fact = serde_json::from_value(joined)?;
            add_missing(&mut fact.twins, earlier.twins);
            add_missing(&mut fact.spelling, earlier.spelling);
        }
        facts.push(fact);
        facts.sort_by_key(|fact| fact.pointer.segments().len());
        Ok(())
    }
}

fn add_missing<T: PartialEq>(list: &mut Vec<T>, mut earlier: Vec<T>) {
    list.retain(|item| !earlier.contains(item));
    earlier.append(list);
    *list = earlier;
}

impl Fact {
    /// Whether it is about the value at this JSON pointer into a model.
    pub fn is_at(&self, path: &str) -> bool {
        self.pointer.covers(path) && path.matches('/').count() == self.pointer.segments().len()
    }

    /// Reads leave it out. No service stores what only its delete takes.
    pub fn is_unread(&self) -> bool {
        self.read_back == Some(false) || self.delete_only || self.keeps_data.is_some()
    }

    pub fn ignores_removal(&self) -> bool {
        self.removal_ignored.unwrap_or(self.reset.is_some())
    }
}
