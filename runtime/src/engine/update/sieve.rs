//! Follows the building of one model, and says which of its parts the refusals so far take out.

use std::collections::BTreeSet;

use ccforge_constraints::codes;

use super::refusals::{Condition, Part, Refusals};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine::compare::{Comparison, Mode, Whole};
use crate::engine::document::Document;
use crate::engine::filled::Filled;
use crate::engine::node::NULL;
use crate::engine::site::{Kind, Site};
use crate::engine::{convert, refresh};

pub struct Sieve<'r> {
    root: Site,
    pub refusals: &'r Refusals,
    filled: &'r Filled,
    /// Property names down to the value at hand, with `*` for the entries of a collection.
    pub path: Vec<String>,
    /// Every part that the model has, if that is asked for.
    pub parts: Option<BTreeSet<Part>>,
    left_out: BTreeSet<Part>,
}

impl<'r> Sieve<'r> {
    pub fn new(root: Site, refusals: &'r Refusals, filled: &'r Filled) -> Self {
        Self { root, refusals, filled, path: Vec::new(), parts: None, left_out: BTreeSet::new() }
    }

    /// One that takes nothing out.
    pub fn open(root: Site) -> Self {
        static NO_REFUSALS: Refusals = Refusals::NONE;
        static NOTHING_FILLED: Filled = Filled::NONE;
        Self::new(root, &NO_REFUSALS, &NOTHING_FILLED)
    }

    /// The same, and it lists the parts.
    pub fn listing(self) -> Self {
        Self { parts: Some(BTreeSet::new()), ..self }
    }

    /// Whether the value here is to go, when nothing would be lost with it.
    pub fn drops(&mut self, condition: Condition) -> bool {
        !self.is_idle() && self.sifts(Part::new(self.path.clone(), condition))
    }

    /// Whether the value here, which the service reported, is to go.
    pub fn drops_read(
        &mut self,
        site: Site,
        value: &Document,
        condition: impl FnOnce() -> Condition,
    ) -> bool {
        if self.is_idle() {
            return false;
        }
        let is_named = self.path.last().is_some_and(|step| step != "*");
        self.sifts(Part {
            is_spare: self.is_spare(site, &attribute_path(self.root, &self.path), value),
            is_undeclared: is_named && site.attribute().is_none(),
            ..Part::new(self.path.clone(), condition())
        })
    }

    fn is_idle(&self) -> bool {
        self.parts.is_none() && self.refusals.left_out.is_empty()
    }

    fn sifts(&mut self, part: Part) -> bool {
        let goes = self.refusals.left_out.contains(&part);
        if goes {
            self.left_out.insert(part);
        } else if let Some(parts) = &mut self.parts {
            parts.insert(part);
        }
        goes
    }

    /// Whether the value is nobody's data: the service would come to it again by itself.
    fn is_spare(&self, site: Site, path: &Path, value: &Document) -> bool {
        if value.is_hollow() || site.table.is_derived() || site.read_only {
            return true;
        }
        let node = refresh::adopt(site, &convert::read(site, value));
        if Comparison::new(Mode::Read, &Whole::new(site, &NULL)).is_usual(site, &node) {
            return true;
        }
        match (value, site.kind()) {
            (Document::Object(members), Kind::Object(_)) => members.iter().all(|(key, member)| {
                let site = site.property(key);
                let name = site.attribute().map_or(key.as_str(), |attribute| attribute.name);
                self.is_spare(site, &path.attribute(name), member)
            }),
            _ => self.filled.covers(site, path, &node),
        }
    }

    pub fn warning(&self) -> Option<Diagnostic> {
        if self.left_out.is_empty() {
            return None;
        }
        let line = |part: &Part| {
            let path = attribute_path(self.root, &part.path);
            match &part.condition {
                Condition::Added(key) => format!("- {path}, the entry {key:?}"),
                Condition::Hollow => format!("- {path}, which was empty"),
                Condition::Twin => format!("- {path}, which says the same as a configured value"),
                Condition::Reset => format!("- {path}, the value that would have reset it"),
                _ => format!("- {path}"),
            }
        };
        let lines: Vec<_> = self.left_out.iter().map(line).collect();
        let detail = format!(
            "The service refused the update while it held these values, none of which is \
             configured. It was sent again without them:\n{}",
            lines.join("\n")
        );
        let warning = Diagnostic::warning("Values left out of the update", detail);
        Some(warning.code(codes::plans::VALUES_LEFT_OUT))
    }
}

/// Terraform's names for a path of properties. Inside JSON and past the schema there are no others.
pub fn attribute_path(root: Site, properties: &[String]) -> Path {
    let (mut site, mut is_in_json) = (root, false);
    let step = |property: &String| {
        is_in_json |= site.is_json();
        site = site.property(property);
        match site.attribute() {
            _ if property == "*" => Step::Element,
            Some(attribute) if !is_in_json => Step::Attribute(attribute.name.to_owned()),
            _ => Step::Attribute(property.clone()),
        }
    };
    Path(properties.iter().map(step).collect())
}
