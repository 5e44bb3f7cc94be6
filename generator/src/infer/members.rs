//! Names the members of one object, and restates its rules in those names.

use std::collections::BTreeMap;

use super::marks::{Mark, Ruling};
use crate::model::{Attribute, Branch, Check, Presence, Rule};
use crate::resolve::Object;
use crate::support::names::{self, Taken};

/// The top level of a resource or of its list arguments.
pub struct TopLevel<'a> {
    pub type_name: &'a str,
    /// Names that the provider has already given to attributes of its own.
    pub taken: Vec<&'a str>,
}

/// Overrides choose first, then released names, then the plainest spelling, then the rest in order.
pub fn name<'a>(
    object: &Object<'a>,
    mark: &Mark,
    top: Option<&TopLevel>,
) -> BTreeMap<&'a str, Ruling<String>> {
    let mut taken = Taken::of(top.iter().flat_map(|top| &top.taken).copied());
    let mut wishes: Vec<_> = (object.properties.keys())
        .map(|&property| {
            let usual = match top {
                Some(top) => names::top_level_attribute(top.type_name, property),
                None => names::attribute(property),
            };
            let mark = mark.member(property);
            let chosen = mark.and_then(|mark| mark.name.as_ref());
            let released = mark.and_then(|mark| mark.released_name.as_ref());
            let released = released.filter(|name| top.is_none() || !names::is_reserved(name));
            let (rank, wish) = match (chosen, released) {
                (Some(chosen), _) => (0, chosen.value.clone()),
                (None, Some(released)) => (1, released.clone()),
                _ if names::is_plain_spelling(property, &usual) => (2, usual.clone()),
                _ if usual == names::attribute(property) => (3, usual.clone()),
                _ => (4, usual.clone()),
            };
            (rank, property, wish, usual, chosen)
        })
        .collect();
    wishes.sort_by_key(|&(rank, property, ..)| (rank, property));
    let granted: Vec<_> = wishes.iter().map(|(_, _, wish, ..)| taken.claim(wish)).collect();
    let named =
        wishes.into_iter().zip(granted).map(|((_, property, wish, usual, chosen), granted)| {
            let name = if granted { wish } else { taken.claim_or_number(&wish) };
            let reason = match chosen {
                Some(chosen) if granted => chosen.reason.clone(),
                _ if name != usual => "another attribute has, or had, its usual name".into(),
                _ if top.is_some() && name != names::attribute(property) => {
                    "its usual name is reserved at the top level of a resource".into()
                }
                _ => "it is the property's name in snake case".into(),
            };
            (property, Ruling::new(name, reason))
        });
    named.collect()
}

/// The object's rules, about only those members that a user can choose to set.
pub fn rules(object: &Object, attributes: &[Attribute]) -> Vec<Rule> {
    if object.rules.is_empty() && object.checks.is_empty() {
        return Vec::new();
    }
    let settable = attributes.iter().filter(|a| a.presence != Presence::ReadOnly);
    let members = Members { object, settable: settable.map(|a| (&*a.property, a)).collect() };
    let sizes = object.checks.iter().filter_map(|check| match *check {
        Check::MinSize(size) => Some(Rule::MinMembers(size)),
        Check::MaxSize(size) if size < attributes.len() as u64 => Some(Rule::MaxMembers(size)),
        _ => None,
    });
    object.rules.iter().filter_map(|rule| members.rule(rule)).chain(sizes).collect()
}

struct Members<'a> {
    object: &'a Object<'a>,
    settable: BTreeMap<&'a str, &'a Attribute>,
}

impl Members<'_> {
    fn rule(&self, rule: &Rule) -> Option<Rule> {
        let possible = |branches: &[Branch]| -> Option<Vec<_>> {
            let branches: Vec<_> = branches.iter().filter_map(|b| self.branch(b)).collect();
            branches.iter().any(|branch| *branch != Branch::default()).then_some(branches)
        };
        match rule {
            Rule::ExactlyOne(branches) => possible(branches).map(Rule::ExactlyOne),
            Rule::AtLeastOne(branches) => possible(branches)
                .filter(|branches| !branches.contains(&Branch::default()))
                .map(Rule::AtLeastOne),
            Rule::Needs(member, needed) => {
                let needed = self.names(needed.iter().filter(|p| !self.is_always_sent(p)));
                self.name(member).filter(|_| !needed.is_empty()).map(|m| Rule::Needs(m, needed))
            }
            Rule::MinMembers(_) | Rule::MaxMembers(_) => Some(rule.clone()),
        }
    }

    /// `None` where the branch requires something that cannot be set.
    fn branch(&self, branch: &Branch) -> Option<Branch> {
        let required = branch.required.iter().filter(|property| !self.is_always_sent(property));
        let values = branch.values.iter();
        required.clone().all(|property| self.settable.contains_key(&**property)).then(|| Branch {
            required: self.names(required),
            forbidden: self.names(branch.forbidden.iter()),
            values: values
                .filter_map(|(p, values)| Some((self.name(p)?, values.clone())))
                .collect(),
        })
    }

    fn is_always_sent(&self, property: &str) -> bool {
        self.object.required.contains(property)
    }

    fn name(&self, property: &str) -> Option<String> {
        self.settable.get(property).map(|attribute| attribute.name.clone())
    }

    fn names<'p>(&self, properties: impl Iterator<Item = &'p String>) -> Vec<String> {
        let mut names: Vec<_> = properties.filter_map(|property| self.name(property)).collect();
        names.sort();
        names.dedup();
        names
    }
}
