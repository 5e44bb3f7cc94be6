//! What the engine keeps in private state.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::filled::Filled;
use super::node::{Data, Node, Note, Owner, is_default};
use super::site::{Kind, Site};
use super::tags::Provided;
use crate::diagnostic::Diagnostic;
use crate::private::{Key, Private};

const VERSION: u64 = 1;
/// Goes up when the notes say more, in a way that an earlier provider may ignore.
const EDITION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    version: u64,
    edition: u64,
    #[serde(flatten)]
    history: History,
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Notes,
    #[serde(skip_serializing_if = "is_default")]
    pub default_tags: Provided,
    /// In a plan, the private state that it started from: Terraform gives an apply only the plan's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Box<Memory>>,
}

/// What has happened to a resource as a whole.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// No write of ours has reached it, so it may have write-only values that state lacks.
    #[serde(skip_serializing_if = "is_default")]
    pub imported: bool,
    /// Nothing was applied since its import, so what no read can confirm is taken on trust.
    #[serde(skip_serializing_if = "is_default")]
    pub is_trusting: bool,
    /// No read has followed its create.
    #[serde(skip_serializing_if = "is_default")]
    pub awaits_read: bool,
    /// The attributes that were configured in an update which failed, and may have had its effect.
    #[serde(skip_serializing_if = "is_default")]
    pub attempted: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub filled: Filled,
}

impl History {
    pub fn of_import() -> Self {
        Self { imported: true, is_trusting: true, ..Self::default() }
    }
}

impl Memory {
    pub fn new(site: Site, node: &Node, history: History, default_tags: Provided) -> Self {
        let notes = Notes::of(site, node, Owner::Service);
        Self { version: VERSION, edition: EDITION, history, notes, default_tags, before: None }
    }

    /// Release dddc436 or 26a6323 wrote it.
    pub fn is_of_first_edition(&self) -> bool {
        self.edition == 0
    }

    pub fn history(&self) -> History {
        if !self.is_of_first_edition() {
            return self.history.clone();
        }
        // There `imported` lasted for ever, and only an apply gave the root an owner.
        let was_applied = self.notes.owner.is_some();
        if self.history.imported && !was_applied {
            History::of_import()
        } else {
            History::default()
        }
    }

    /// `None` when the resource has no private state of ours.
    pub fn of(private: &Private) -> Result<Option<Self>, Diagnostic> {
        let damaged = |error: serde_json::Error| {
            Diagnostic::error(
                "Private state is damaged",
                format!(
                    "This resource's private state cannot be read: {error}. Restore the state from a backup, or \
                     remove the resource from state and import it again."
                ),
            )
        };
        let stored = private.get::<serde_json::Value>(Key::Notes).map_err(damaged)?;
        let Some(json) = stored else { return Ok(None) };
        if let Some(version) = json["version"].as_u64().filter(|version| *version > VERSION) {
            return Err(Diagnostic::error(
                "State was written by a newer provider",
                format!(
                    "This resource's private state has format {version}, and this provider reads up to format \
                     {VERSION}. Upgrade the provider."
                ),
            ));
        }
        serde_json::from_value(json).map(Some).map_err(damaged)
    }

    pub fn store(&self) -> Private {
        let mut private = Private::default();
        private.set(Key::Notes, self);
        private
    }
}

/// The notes of a value and of everything below it. What goes without saying is left out: a member
/// of an object is the service's, and an element of a collection has the collection's owner.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    #[serde(skip_serializing_if = "is_default")]
    owner: Option<Owner>,
    #[serde(flatten)]
    note: Note,
    #[serde(skip_serializing_if = "is_default")]
    members: BTreeMap<String, Notes>,
    /// Notes, each with the fingerprints of the elements that it describes. Positions would not do,
    /// because Terraform reorders sets.
    #[serde(skip_serializing_if = "is_default")]
    elements: Vec<(Notes, Vec<String>)>,
}

impl Notes {
    fn of(site: Site, node: &Node, assumed: Owner) -> Self {
        let mut note = node.note.clone();
        let owner = std::mem::take(&mut note.owner);
        let mut notes =
            Self { owner: (owner != assumed).then_some(owner), note, ..Self::default() };
        for (name, member) in node.members() {
            let Some((site, assumed)) = child(site, name, owner) else { continue };
            let below = Self::of(site, member, assumed);
            if !is_default(&below) {
                notes.members.insert(name.clone(), below);
            }
        }
        let mut positions = HashMap::new();
        for element in node.elements() {
            let below = Self::of(site.element(), element, owner);
            if is_default(&below) {
                continue;
            }
            let fingerprint = site.element().fingerprint(element);
            let position = *positions.entry(below).or_insert_with_key(|below| {
                notes.elements.push((below.clone(), Vec::new()));
                notes.elements.len() - 1
            });
            notes.elements[position].1.push(fingerprint);
        }
        notes
    }

    /// Puts the notes back on a value. A part that has changed since, as in a state upgrade, gets
    /// none, and so counts as the service's.
    pub fn annotate(&self, site: Site, node: &mut Node, assumed: Owner) {
        let owner = self.owner.unwrap_or(assumed);
        node.note = Note { owner, ..self.note.clone() };
        let none = Self::default();
        match &mut node.data {
            Data::Object(members) => {
                if matches!(site.kind(), Kind::Object(_)) {
                    // A configured member that has drifted to null still has its note.
                    for name in self.members.keys() {
                        members.entry(name.clone()).or_default();
                    }
                }
                members.retain(|name, member| {
                    let Some((site, assumed)) = child(site, name, owner) else { return false };
                    self.members.get(name).unwrap_or(&none).annotate(site, member, assumed);
                    true
                });
            }
            Data::List(elements) => {
                let mut unclaimed = BTreeMap::<&str, Vec<&Notes>>::new();
                for (notes, fingerprints) in self.elements.iter().rev() {
                    fingerprints
                        .iter()
                        .for_each(|each| unclaimed.entry(each).or_default().push(notes));
                }
                for element in elements {
                    let fingerprint = site.element().fingerprint(element);
                    let notes = unclaimed.get_mut(fingerprint.as_str()).and_then(Vec::pop);
                    notes.unwrap_or(&none).annotate(site.element(), element, owner);
                }
            }
            _ => {}
        }
    }
}

/// The site and the assumed owner of what an object or a map holds under `name`.
fn child(site: Site, name: &str, owner: Owner) -> Option<(Site, Owner)> {
    match site.kind() {
        Kind::Object(shape) => Some((site.member(shape.attribute(name)?), Owner::Service)),
        _ => Some((site.element(), owner)),
    }
}
