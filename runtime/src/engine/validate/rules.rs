//! The constraints on which members of an object are set.

use ccforge_constraints::count;

use crate::engine::document::Document;
use crate::schema::{Attribute, Branch, DefaultValue, Literal, Rule, Shape};

/// An object of a document, to be held against its shape's rules.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub shape: &'static Shape,
    pub object: &'a Document,
    /// Messages name properties, as the user wrote them inside a JSON string.
    pub in_json: bool,
}

impl Members<'_> {
    /// What the object must do and does not. A rule that hinges on an unknown value passes.
    pub fn violation(self, rule: &Rule) -> Option<String> {
        let outcomes = |branches: &[Branch]| {
            branches.iter().map(|branch| self.meets(branch)).collect::<Vec<_>>()
        };
        let set = |state| {
            self.shape.attributes.iter().filter(move |each| self.is_set(each.name) == state).count()
                as u64
        };
        let unmet = |branches| outcomes(branches).iter().all(|outcome| *outcome == Some(false));
        let met = |branches| outcomes(branches).iter().filter(|it| **it == Some(true)).count();
        Some(match *rule {
            Rule::ExactlyOne(branches) if unmet(branches) || met(branches) > 1 => {
                format!("must set exactly one of: {}", self.describe(branches))
            }
            Rule::AtLeastOne(branches) if unmet(branches) => {
                format!("must set at least one of: {}", self.describe(branches))
            }
            Rule::Needs(member, needed) if self.is_set(member) == Some(true) => {
                let missing = needed.iter().find(|name| self.is_set(name) == Some(false))?;
                format!("sets {}, so it must set {} too", self.name(member), self.name(missing))
            }
            Rule::MinMembers(least) if set(Some(true)) + set(None) < least => {
                format!("must set at least {}", count(least, "member"))
            }
            Rule::MaxMembers(most) if set(Some(true)) > most => {
                format!("must set at most {}", count(most, "member"))
            }
            _ => return None,
        })
    }

    /// The same, for a member beside which none of the others may be set.
    pub fn exclusion(self, member: &'static str, others: &[&'static str]) -> Option<String> {
        let is_set = |name| self.is_set(name) == Some(true);
        let other = others.iter().find(|other| is_set(member) && is_set(other))?;
        Some(format!("sets {}, so it must not set {}", self.name(member), self.name(other)))
    }

    fn value(&self, name: &str) -> &Document {
        self.shape
            .attribute(name)
            .map_or(&Document::Null, |attribute| self.object.get(attribute.property))
    }

    /// `None` while that depends on an unknown value, or on a default that will be sent.
    fn is_set(self, name: &str) -> Option<bool> {
        let is_sent =
            |attribute: &Attribute| matches!(attribute.default, Some(DefaultValue::Sent(_)));
        match self.value(name) {
            Document::Unknown => None,
            Document::Null if self.shape.attribute(name).is_some_and(is_sent) => None,
            value => Some(!value.is_null()),
        }
    }

    fn meets(self, branch: &Branch) -> Option<bool> {
        let required = branch.required.iter().map(|name| self.is_set(name));
        let forbidden = branch.forbidden.iter().map(|name| self.is_set(name).map(|set| !set));
        let values = branch.values.iter().map(|(name, allowed)| {
            let value = self.value(name);
            let is_value = |each: &Literal| Document::from(*each).to_json() == value.to_json();
            self.is_set(name).map(|set| !set || allowed.iter().any(is_value))
        });
        let parts: Vec<_> = required.chain(forbidden).chain(values).collect();
        if parts.contains(&Some(false)) {
            Some(false)
        } else if parts.contains(&None) {
            None
        } else {
            Some(true)
        }
    }

    fn name(self, name: &'static str) -> &'static str {
        match self.shape.attribute(name) {
            Some(attribute) if self.in_json => attribute.property,
            _ => name,
        }
    }

    fn describe(self, branches: &[Branch]) -> String {
        let describe = |branch: &Branch| {
            let is_pinned = |name: &&&str| branch.values.iter().any(|(pinned, _)| pinned == *name);
            let required = branch
                .required
                .iter()
                .filter(|name| !is_pinned(name))
                .map(|name| self.name(name).to_owned());
            let values = branch.values.iter().map(|(name, allowed)| {
                let allowed = allowed.iter().map(|each| Document::from(*each).to_string());
                format!("{} = {}", self.name(name), allowed.collect::<Vec<_>>().join(" or "))
            });
            // Only the forbidden members that the user did set are worth naming.
            let set = branch.forbidden.iter().filter(|name| self.is_set(name) == Some(true));
            let parts: Vec<_> = required
                .chain(values)
                .chain(set.map(|name| format!("no {}", self.name(name))))
                .collect();
            if parts.is_empty() { "none of the others".to_owned() } else { parts.join(" and ") }
        };
        branches.iter().map(describe).collect::<Vec<_>>().join("; ")
    }
}

pub fn are_obeyed(shape: &'static Shape, object: &Document) -> bool {
    let members = Members { shape, object, in_json: false };
    shape.rules.iter().all(|rule| members.violation(rule).is_none())
}

/// The properties to take out of an object so that it obeys its rules, chosen from those that are
/// `expendable`. None if it already obeys them, or if that would not be enough.
pub fn surplus(
    shape: &'static Shape,
    object: &Document,
    expendable: impl Fn(&'static Attribute) -> bool,
) -> Vec<&'static Attribute> {
    let obeys_without = |dropped: &[&Attribute]| {
        let mut object = object.clone();
        dropped.iter().for_each(|each| object.set(each.property, Document::Null));
        are_obeyed(shape, &object)
    };
    if are_obeyed(shape, object) {
        return Vec::new();
    }
    let mut candidates: Vec<_> = shape
        .attributes
        .iter()
        .filter(|each| expendable(each) && !object.get(each.property).is_null())
        .collect();
    candidates.sort_by_key(|each| !object.get(each.property).is_empty());
    // Drop ever more, empty values first, and then put back all that can come back.
    let Some(enough) = (1..=candidates.len()).find(|count| obeys_without(&candidates[..*count]))
    else {
        return candidates.into_iter().find(|each| obeys_without(&[each])).into_iter().collect();
    };
    candidates.truncate(enough);
    for index in (0..enough).rev() {
        let spared = candidates.remove(index);
        if !obeys_without(&candidates) {
            candidates.insert(index, spared);
        }
    }
    candidates
}
