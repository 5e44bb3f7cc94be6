//! What services do beyond their schemas, as override files state it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::pointer::Pointer;

/// The `[[behaviour]]` entries of override files, and the types that they call global.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    by_type: Arc<BTreeMap<String, Vec<Fact>>>,
    global: Arc<BTreeSet<String>>,
}

/// All that is stated about one place in one type.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Fact {
    pub(crate) pointer: Pointer,
    #[serde(default)]
    pub spelling: Vec<Spelling>,
    pub order: Option<Order>,
    #[serde(default)]
    pub key: Vec<String>,
    #[serde(default)]
    pub extended: bool,
    pub read_back: Option<bool>,
    pub usual: Option<Value>,
    removal_ignored: Option<bool>,
    pub reset: Option<Value>,
    pub(crate) twin: Option<Pointer>,
    #[serde(default)]
    pub(crate) derived_from: Vec<Pointer>,
    pub resend: Option<bool>,
    #[serde(default)]
    pub empty_refused: bool,
    #[serde(default)]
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
struct File {
    #[serde(default)]
    baseline: bool,
    #[serde(default)]
    behaviour: Vec<Entry>,
    #[serde(default)]
    resource: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "type")]
    type_name: String,
    #[serde(flatten)]
    keys: Map<String, Value>,
}

impl Facts {
    /// Adds the text of an override file. Each key that it states wins over what was added before.
    pub fn add(&mut self, file_name: &str, text: &str) -> Result<()> {
        self.merge(file_name, parse(file_name, text)?)
    }

    /// Adds the `.toml` files in and below a folder: the baseline ones first, and else by name.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let mut files = Vec::new();
        read_folder(folder, &mut files)?;
        files.sort_by_key(|(name, file)| (!file.baseline, name.clone()));
        files.into_iter().try_for_each(|(name, file)| self.merge(&name, file))
    }

    /// Only the facts that a provider relies on, and that a plain service would contradict: global
    /// types, values that survive when left out, lists that keep their order, and exact texts.
    pub fn essentials(&self) -> Self {
        let essential = |fact: &Fact| Fact {
            spelling: fact.spelling.iter().copied().filter(|&one| one == Spelling::Exact).collect(),
            order: fact.order.filter(|&order| order == Order::Ordered),
            resend: fact.resend,
            ..Fact::at(fact.pointer.clone())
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

    pub(crate) fn set_global(&mut self, type_name: &str, is_global: bool) {
        let global = Arc::make_mut(&mut self.global);
        global.remove(type_name);
        global.extend(is_global.then(|| type_name.to_owned()));
    }

    fn merge(&mut self, file_name: &str, file: File) -> Result<()> {
        for Entry { type_name, keys } in file.resource {
            if let Some(&Value::Bool(is_global)) = keys.get("global") {
                self.set_global(&type_name, is_global);
            }
        }
        for (index, entry) in file.behaviour.into_iter().enumerate() {
            let place = format!("{file_name}: [[behaviour]] {}, of {}", index + 1, entry.type_name);
            self.state(entry).context(place)?;
        }
        Ok(())
    }

    fn state(&mut self, Entry { type_name, mut keys }: Entry) -> Result<()> {
        let Fact { pointer, .. } = serde_json::from_value(keys.clone().into())?;
        let facts = Arc::make_mut(&mut self.by_type).entry(type_name).or_default();
        if let Some(index) = facts.iter().position(|fact| fact.pointer == pointer)
            && let Value::Object(earlier) = serde_json::to_value(facts.remove(index))?
        {
            keys = earlier.into_iter().chain(keys).collect();
        }
        facts.push(serde_json::from_value(keys.into())?);
        facts.sort_by_key(|fact| fact.pointer.segments().len());
        Ok(())
    }
}

impl Fact {
    /// Whether it is about the value at this JSON pointer into a model.
    pub fn is_at(&self, path: &str) -> bool {
        self.pointer.covers(path) && path.matches('/').count() == self.pointer.segments().len()
    }

    pub fn ignores_removal(&self) -> bool {
        self.removal_ignored.unwrap_or(self.reset.is_some())
    }

    fn at(pointer: Pointer) -> Self {
        let keys = serde_json::json!({ "pointer": pointer });
        serde_json::from_value(keys).expect("every other key is optional")
    }
}

fn parse(file_name: &str, text: &str) -> Result<File> {
    toml::from_str(text).with_context(|| format!("cannot read {file_name}"))
}

fn read_folder(folder: &Path, files: &mut Vec<(String, File)>) -> Result<()> {
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let path = entry?.path();
        let name = path.display().to_string();
        if path.is_dir() {
            read_folder(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "toml") {
            let text = fs::read_to_string(&path).with_context(|| format!("cannot read {name}"))?;
            let file = parse(&name, &text)?;
            files.push((name, file));
        }
    }
    Ok(())
}
