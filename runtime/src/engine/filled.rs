//! The values that the service itself filled in during our own writes. While one stays as it was,
//! it is nobody's data.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::node::Node;
use super::site::{self, Kind, Site};
use crate::diagnostic::Path;

/// A mark for each value: a hash of the value and of the attribute that holds it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Filled(BTreeSet<String>);

impl Filled {
    pub const NONE: Self = Self(BTreeSet::new());

    /// The marks of a value and of all that it holds.
    pub fn of(site: Site, path: &Path, value: &Node) -> Self {
        let mut filled = Self::default();
        filled.add(site, &site::dotted(path), value);
        filled
    }

    /// Adds what the value holds, unless it held that already.
    pub fn learn(&mut self, site: Site, path: &Path, value: &Node, earlier: &Node) {
        let [now, earlier] = [value, earlier].map(|it| Self::of(site, path, it));
        self.0.extend(now.0.difference(&earlier.0).cloned());
    }

    /// Adds an entry that the service put in a collection.
    pub fn learn_entry(&mut self, collection: Site, path: &Path, key: Option<&str>, entry: &Node) {
        self.add_entry(collection, &site::dotted(path), key, entry);
    }

    /// Takes over the earlier marks that are still among the present ones.
    pub fn inherit(&mut self, earlier: &Self, present: &Self) {
        self.0.extend(earlier.0.intersection(&present.0).cloned());
    }

    /// Whether the service filled in all of this value.
    pub fn covers(&self, site: Site, path: &Path, value: &Node) -> bool {
        let holds_secret = site.any(value, &|site, part| site.is_secret() && !part.is_empty());
        let marks = Self::of(site, path, value).0;
        !holds_secret && !marks.is_empty() && marks.is_subset(&self.0)
    }

    fn add(&mut self, site: Site, place: &str, value: &Node) {
        if site.read_only || site.is_secret() || value.is_empty() {
            return;
        }
        match site.kind() {
            Kind::Leaf => self.mark(site, place, value),
            Kind::Object(_) => {
                for (each, member) in site.members() {
                    self.add(member, &site::dotted_member(place, each.name), value.get(each.name));
                }
            }
            Kind::List | Kind::Map => {
                value.entries().for_each(|(key, each)| self.add_entry(site, place, key, each));
            }
        }
    }

    /// An entry has a mark as a whole, since its members may each equal those of other entries.
    fn add_entry(&mut self, collection: Site, place: &str, key: Option<&str>, entry: &Node) {
        let element = collection.element();
        self.mark(element, &format!("{place}[{}]", key.unwrap_or_default()), entry);
        if matches!(element.kind(), Kind::Object(_)) {
            self.add(element, place, entry);
        }
    }

    fn mark(&mut self, site: Site, place: &str, value: &Node) {
        self.0.insert(site.fingerprint_at(place, value));
    }
}
