//! Compares two JSON documents, guided by their schema where they have one.

use super::policy;
use crate::engine::document::{Document, Numeral};
use crate::engine::likeness;
use crate::engine::pairing::Pairs;
use crate::engine::site::Site;
use crate::schema::{Spelling, Trust, Type};

/// How much their document may differ from ours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tolerance {
    /// The user wrote both, so only layout, policy forms and what the table knows may differ.
    Exact,
    /// The service wrote theirs. It may have filled in declared members, added or dropped empty
    /// values, respelled or quoted numbers, and done what the table guesses.
    Imported,
    /// The same, and theirs may lack write-only members.
    Read,
}

impl Tolerance {
    fn admits(self, trust: Trust) -> bool {
        trust == Trust::Fact || self != Self::Exact
    }
}

pub fn agree(site: Site, ours: &Document, theirs: &Document, tolerance: Tolerance) -> bool {
    Judge { tolerance, is_open: false }.agree(site, ours, theirs)
}

#[derive(Clone, Copy)]
struct Judge {
    tolerance: Tolerance,
    /// The service adds members that no schema declares.
    is_open: bool,
}

impl Judge {
    fn agree(mut self, site: Site, ours: &Document, theirs: &Document) -> bool {
        let (site, lenient) = (site.inside(), self.tolerance != Tolerance::Exact);
        if ours == theirs {
            return true;
        }
        if !site.table.is_exact()
            && let (Some(ours), Some(theirs)) = (policy::canonical(ours), policy::canonical(theirs))
        {
            return ours == theirs
                || (lenient && policy::abbreviated(&ours, &theirs) == Some(ours));
        }
        self.is_open |= lenient && site.extended().is_some() && !matches!(site.ty, Type::List(..));
        match (ours, theirs) {
            (Document::Number(ours), Document::Number(theirs)) => {
                lenient && ours.has_value_of(theirs)
            }
            (Document::String(ours), Document::String(theirs)) => {
                let spellings = site.table.spellings().filter(|(each, trust)| {
                    lenient || (*trust == Trust::Fact && !likeness::is_loose(*each))
                });
                site.spells_alike(spellings.map(|(each, _)| each), ours, theirs)
            }
            (Document::Object(_), Document::Object(_)) => self.objects_agree(site, ours, theirs),
            (Document::List(ours), Document::List(theirs)) => self.lists_agree(site, ours, theirs),
            (Document::String(text), other @ (Document::Bool(_) | Document::Number(_)))
            | (other @ (Document::Bool(_) | Document::Number(_)), Document::String(text)) => {
                lenient && (*text == other.text() || *text == canonical(site, other).text())
            }
            (_, Document::String(text)) if site.table.spelling(Spelling::JsonText).is_some() => {
                Document::parse_container(text).is_some_and(|inner| self.agree(site, ours, &inner))
            }
            _ => false,
        }
    }

    fn objects_agree(self, site: Site, ours: &Document, theirs: &Document) -> bool {
        let (Document::Object(members), Document::Object(others)) = (ours, theirs) else {
            return false;
        };
        let lenient = self.tolerance != Tolerance::Exact;
        let is_filled_in = |key: &str, added: &Document| {
            let is_declared = site.property(key).attribute().is_some();
            lenient && (self.is_open || is_declared || (added.is_empty() && !added.is_null()))
        };
        members.iter().all(|(key, ours)| match others.get(key) {
            Some(theirs) => self.agree(site.property(key), ours, theirs),
            None => lenient && self.may_be_left_out(site.property(key), ours),
        }) && others
            .iter()
            .all(|(key, added)| members.contains_key(key) || is_filled_in(key, added))
    }

    fn lists_agree(self, site: Site, ours: &[Document], theirs: &[Document]) -> bool {
        let may_grow = matches!(site.ty, Type::List(..) | Type::Set(..))
            && site.table.extended().is_some()
            && self.tolerance != Tolerance::Exact;
        if ours.len() != theirs.len() && !(may_grow && ours.len() < theirs.len()) {
            return false;
        }
        let element = site.element();
        let fits = |a: usize, b: usize| self.agree(element, &ours[a], &theirs[b]);
        if !may_grow && !site.unordered().is_some_and(|trust| self.tolerance.admits(trust)) {
            return (0..ours.len()).all(|index| fits(index, index));
        }
        let same = Pairs::none(ours.len(), theirs.len()).by_key(|a| &ours[a], |b| &theirs[b], fits);
        same.maximum([ours, theirs], fits).ours_alone().is_empty()
    }

    fn may_be_left_out(self, site: Site, ours: &Document) -> bool {
        let says_nothing = match ours {
            // Where no schema says otherwise, null is a value.
            Document::Null => site.attribute().is_some(),
            Document::Object(_) => false,
            _ => ours.is_empty(),
        };
        says_nothing
            || (site.is_unreported() && self.tolerance == Tolerance::Read)
            || site.default().is_some_and(|default| default.to_json() == ours.to_json())
    }
}

/// The document with its numbers and policies in one spelling, and its unordered lists in one
/// order. Private state stores fingerprints of this, so it must never change.
pub fn canonical(site: Site, document: &Document) -> Document {
    sorted(site, &Document::from(&document.to_json()))
}

fn sorted(site: Site, document: &Document) -> Document {
    let site = site.inside();
    policy::canonical(document).unwrap_or_else(|| match document {
        Document::Object(members) => Document::object(
            members.iter().map(|(key, member)| (key, sorted(site.property(key), member))),
        ),
        Document::List(elements) => {
            let mut elements: Vec<_> =
                elements.iter().map(|each| sorted(site.element(), each)).collect();
            if site.unordered().is_some() {
                elements.sort_by_cached_key(Document::text);
            }
            Document::List(elements)
        }
        scalar => scalar.clone(),
    })
}

/// The two hold the same numbers, and spell one of them differently.
pub fn respells_a_number(ours: &Document, theirs: &Document) -> bool {
    fn collect<'a>(document: &'a Document, found: &mut Vec<&'a Numeral>) {
        match document {
            Document::Number(number) => found.push(number),
            _ => document.children().for_each(|child| collect(child, found)),
        }
    }
    let [ours, theirs] = [ours, theirs].map(|document| {
        let mut found = Vec::new();
        collect(document, &mut found);
        found.sort_by(|a, b| a.as_f64().total_cmp(&b.as_f64()).then(a.cmp(b)));
        found
    });
    ours != theirs
        && ours.len() == theirs.len()
        && ours.iter().zip(&theirs).all(|(a, b)| a.has_value_of(b))
}
