//! What traces teach, and how one place adds to it.

use serde_json::Value;

use super::sighting::Seen;
use crate::model::behaviour::{Behaviour, Kind, pointer};
use crate::model::{Attribute, Resource};

/// So many of the lines that show a fact are named.
const MAX_EVIDENCE: usize = 3;

#[derive(Default)]
pub struct Lesson {
    pub proposals: Vec<Proposal>,
    pub contradictions: Vec<String>,
    pub notes: Vec<String>,
}

/// One key of an override.
pub struct Proposal {
    /// `behaviour` or `property`.
    pub table: &'static str,
    pub type_name: String,
    pub pointer: String,
    pub key: &'static str,
    pub value: Value,
    pub reason: String,
}

/// One place, with the facts in force there and all that was seen there.
pub struct Place<'a> {
    pub resource: &'a Resource,
    pub attribute: &'a Attribute,
    pub path: &'a [String],
    pub known: &'a [Behaviour],
    pub seen: &'a [(Seen, String)],
    pub lesson: &'a mut Lesson,
}

impl<'a> Place<'a> {
    /// The one value that the service filled in, if it never took another.
    pub fn filled(&self) -> Option<&'a Value> {
        let mut values = self.all().filter_map(|seen| match seen {
            Seen::Filled(value) => Some(value),
            _ => None,
        });
        let first = values.next()?;
        let is_only = values.all(|other| other == first) && self.count(&Seen::FilledWithOwn) == 0;
        if is_only { Some(first) } else { None }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Seen> + use<'a> {
        self.seen.iter().map(|(seen, _)| seen)
    }

    pub fn count(&self, wanted: &Seen) -> usize {
        self.all().filter(|seen| *seen == wanted).count()
    }

    pub fn knows(&self, is_wanted: impl Fn(&Kind) -> bool) -> bool {
        self.known.iter().any(|fact| is_wanted(&fact.kind))
    }

    /// A guess gains from being observed. Any other fact is as good already.
    pub fn is_firm(&self, kind: &Kind) -> bool {
        self.known.iter().any(|fact| fact.kind == *kind && !fact.basis.is_guess())
    }

    /// Proposes a fact, if it was seen and is not firmly known.
    pub fn propose(
        &mut self,
        kind: Kind,
        key: &'static str,
        value: Value,
        seen: &Seen,
        shown: &str,
    ) {
        if self.count(seen) > 0 && !self.is_firm(&kind) {
            self.add("behaviour", key, value, seen, shown);
        }
    }

    pub fn add(
        &mut self,
        table: &'static str,
        key: &'static str,
        value: Value,
        seen: &Seen,
        shown: &str,
    ) {
        let (type_name, pointer) = (self.resource.type_name.clone(), pointer(self.path));
        let reason = format!("{shown} ({})", self.evidence(seen));
        self.lesson.proposals.push(Proposal { table, type_name, pointer, key, value, reason });
    }

    /// Names the fact in force that a sighting speaks against, and tells whether there is one.
    pub fn contradict(
        &mut self,
        is_wrong: impl Fn(&Kind) -> bool,
        seen: &Seen,
        shown: &str,
    ) -> bool {
        let Some(fact) = self.known.iter().find(|fact| is_wrong(&fact.kind)) else { return false };
        if self.count(seen) == 0 {
            return false;
        }
        let origin = fact.origin.as_ref().map(|origin| format!(", {origin}")).unwrap_or_default();
        let ours = format!("{} is \"{}\" ({}{origin})", self.subject(), fact.kind, fact.basis);
        let contradiction = format!("{ours}, but {shown} ({}).", self.evidence(seen));
        self.lesson.contradictions.push(contradiction);
        true
    }

    pub fn subject(&self) -> String {
        format!("{} {}", self.resource.type_name, pointer(self.path))
    }

    pub fn evidence(&self, wanted: &Seen) -> String {
        let lines = self.seen.iter().filter(|(seen, _)| seen == wanted);
        let lines: Vec<_> = lines.take(MAX_EVIDENCE).map(|(_, line)| line.as_str()).collect();
        match self.count(wanted) - lines.len() {
            0 => lines.join(", "),
            more => format!("{} and {more} more", lines.join(", ")),
        }
    }
}
