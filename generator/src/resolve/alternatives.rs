//! Turns the object branches of a `oneOf` or `anyOf` into a rule on which members are set.
//!
//! # Validation
//!
//! `terraform validate` checks enums, ranges, lengths, patterns, sizes, uniqueness, required
//! members, `dependencies` and alternatives. Where a merged schema cannot be stated exactly, it errs
//! towards accepting, and the service has the last word. Merged branches widen enums and limits. A
//! `oneOf` means "exactly one" where its branches differ in the members that they require, forbid or
//! fix to a value, and otherwise "at least one". Beside a `$ref`, only `description`, `default` and
//! other annotations count, as in JSON Schema draft 7.

use std::collections::BTreeMap;

use serde_json::Value;

use super::resolver::Resolver;
use super::{BodyId, NodeId, Object};
use crate::load::cfn::strings;
use crate::model::{Branch, Rule};

/// Nested alternatives are spelt out while they stay this few.
const MAX_NESTED_BRANCHES: usize = 16;

/// A branch accepts everything that its schema does. An exact one accepts nothing more.
struct Alternative {
    branch: Branch,
    exact: bool,
}

impl<'a> Resolver<'a> {
    pub(super) fn alternatives(
        &mut self,
        objects: &[&Object<'a>],
        declared: &BTreeMap<&'a str, Vec<NodeId>>,
        exclusive: bool,
        beside: BodyId,
    ) -> Vec<Rule> {
        match objects {
            [] => return Vec::new(),
            [only] => return only.rules.clone(),
            _ => {}
        }
        let alternatives: Vec<_> = objects
            .iter()
            .flat_map(|object| spell_out(self.alternative(object, declared, beside), object))
            .collect();
        // Two loose branches could both match a value that only one of their schemas accepts.
        let exclusive = exclusive
            && alternatives.iter().enumerate().all(|(index, first)| {
                alternatives[..index].iter().all(|second| {
                    (first.exact && second.exact) || disjoint(&first.branch, &second.branch)
                })
            });
        let branches: Vec<_> = alternatives.into_iter().map(|each| each.branch).collect();
        if exclusive && branches.iter().any(|branch| *branch != Branch::default()) {
            vec![Rule::ExactlyOne(branches)]
        } else if branches.contains(&Branch::default()) {
            Vec::new()
        } else {
            vec![Rule::AtLeastOne(branches)]
        }
    }

    /// The rules for one entry of `dependencies`: a list of members, or a schema for the object.
    pub(super) fn dependency(&mut self, member: &str, dependency: &'a Value) -> Vec<Rule> {
        if dependency.is_array() {
            let needed = strings(dependency).map(String::from).collect();
            return vec![Rule::Needs(member.into(), needed)];
        }
        let object = self.body_of(dependency).object;
        let needs =
            Rule::Needs(member.into(), object.required.iter().map(|&name| name.into()).collect());
        let unset = Branch { forbidden: vec![member.into()], ..Branch::default() };
        let unless_unset = object.rules.into_iter().filter_map(|rule| {
            let branches = match rule {
                // Beside a branch that always matches, no other may.
                Rule::ExactlyOne(branches) if branches.contains(&Branch::default()) => {
                    let forbidden = branches.iter().filter_map(sole_requirement).collect();
                    vec![Branch { forbidden, ..Branch::default() }]
                }
                Rule::ExactlyOne(branches) | Rule::AtLeastOne(branches) => branches,
                _ => return None,
            };
            Some(Rule::AtLeastOne([vec![unset.clone()], branches].concat()))
        });
        std::iter::once(needs).chain(unless_unset).collect()
    }

    fn alternative(
        &self,
        object: &Object<'a>,
        declared: &BTreeMap<&'a str, Vec<NodeId>>,
        beside: BodyId,
    ) -> Alternative {
        let siblings = &self.body(beside).object.properties;
        let undeclared = |name: &&&str| object.closed && !object.properties.contains_key(*name);
        let mut branch = Branch {
            required: object.required.iter().map(|&name| name.into()).collect(),
            forbidden: declared.keys().filter(undeclared).map(|&name| name.into()).collect(),
            values: Vec::new(),
        };
        let mut exact = object.rules.is_empty()
            && object.checks.is_empty()
            && object.entries.is_none()
            && siblings.keys().filter(undeclared).all(|name| declared.contains_key(name));
        for (&name, &node) in &object.properties {
            let written = self.written(node);
            let same = |other: &NodeId| {
                *other == node || written.is_some_and(|_| self.written(*other) == written)
            };
            // The merged member's own checks say all that this branch does.
            if declared[name].iter().chain(siblings.get(name)).all(same) {
                continue;
            }
            match written.and_then(|schema| self.listed_values(schema)) {
                Some(values) => branch.values.push((name.into(), values.to_vec())),
                None => exact = false,
            }
        }
        Alternative { branch, exact }
    }

    /// The `enum` or `const` of a schema, or of the definition that it refers to.
    fn listed_values(&self, schema: &'a Value) -> Option<&'a [Value]> {
        let schema = match schema.get("$ref") {
            Some(reference) => self.document().pointer(reference.as_str()?.strip_prefix('#')?)?,
            None => schema,
        };
        super::keywords::values(schema)
    }
}

/// The member that a branch requires, if it asks for nothing else.
fn sole_requirement(branch: &Branch) -> Option<String> {
    let is_sole =
        branch.required.len() == 1 && branch.forbidden.is_empty() && branch.values.is_empty();
    is_sole.then(|| branch.required[0].clone())
}

/// Joins a branch with each alternative nested in it.
fn spell_out(outer: Alternative, object: &Object) -> Vec<Alternative> {
    let [rule] = &object.rules[..] else { return vec![outer] };
    let inner = rule.branches();
    if !(1..=MAX_NESTED_BRANCHES).contains(&inner.len()) {
        return vec![outer];
    }
    // A choice among single members splits exactly, into branches that exclude each other.
    let only_chooses = object.properties.is_empty() && object.checks.is_empty() && !object.closed;
    let members: Option<Vec<_>> = inner.iter().map(sole_requirement).collect();
    let members = members.filter(|_| only_chooses).unwrap_or_default();
    let outer = outer.branch;
    let join = |(index, inner): (usize, &Branch)| {
        let excluded = members.iter().enumerate().filter(|&(other, _)| match rule {
            Rule::ExactlyOne(_) => other != index,
            _ => other < index,
        });
        let mut branch = Branch {
            required: [&outer.required[..], &inner.required].concat(),
            forbidden: [&outer.forbidden[..], &inner.forbidden].concat(),
            values: [&outer.values[..], &inner.values].concat(),
        };
        branch.forbidden.extend(excluded.map(|(_, member)| member.clone()));
        Alternative { branch, exact: !members.is_empty() }
    };
    inner.iter().enumerate().map(join).collect()
}

/// Whether no object can match both branches.
fn disjoint(first: &Branch, second: &Branch) -> bool {
    let excludes = |one: &Branch, other: &Branch| {
        one.required.iter().any(|name| other.forbidden.contains(name))
    };
    let discriminates = |(name, values): &(String, Vec<Value>)| {
        (first.required.contains(name) || second.required.contains(name))
            && second.values.iter().any(|(other_name, other_values)| {
                other_name == name && !values.iter().any(|value| other_values.contains(value))
            })
    };
    excludes(first, second) || excludes(second, first) || first.values.iter().any(discriminates)
}
