//! Merges schemas. A merger never refuses a value that its parts together accept.

use std::collections::{BTreeMap, BTreeSet};

use super::resolver::{Junction, Resolver};
use super::{Array, Body, BodyId, Kind, Node, NodeId, Notes, Object, text_weight};
use crate::model::{Check, Rule};

impl<'a> Resolver<'a> {
    /// The node that accepts what every part accepts. Earlier parts' notes win.
    pub(super) fn all_of(&mut self, parts: Vec<Node<'a>>) -> Node<'a> {
        let mut bodies = distinct_bodies(&parts);
        bodies.retain(|&body| body != BodyId::ANY);
        let body = match bodies[..] {
            [] => BodyId::ANY,
            [only] => only,
            _ => {
                let mut merged = Body::default();
                for body in bodies {
                    let body = self.copy(body);
                    self.narrow(&mut merged, body);
                }
                self.add(merged)
            }
        };
        Node { notes: merge_notes(parts), body }
    }

    fn narrow(&mut self, body: &mut Body<'a>, by: Body<'a>) {
        body.kinds = match (body.kinds.take(), by.kinds) {
            (Some(first), Some(second)) if !first.is_disjoint(&second) => Some(&first & &second),
            (first, second) => first.or(second),
        };
        body.type_list |= by.type_list;
        body.weight += by.weight;
        body.string.extend(by.string);
        body.number.extend(by.number);

        let array = &mut body.array;
        array.items = self.merged(Junction::All, array.items.into_iter().chain(by.array.items));
        array.sizes.extend(by.array.sizes);
        array.unique |= by.array.unique;
        array.unordered |= by.array.unordered;
        array.attribute_list |= by.array.attribute_list;

        let (object, by) = (&mut body.object, by.object);
        for (name, node) in by.properties {
            let tentative = by.tentative.contains(name);
            let merged = match object.properties.get(name) {
                Some(_) if tentative => continue,
                Some(_) if object.tentative.remove(name) => node,
                Some(&own) => self.merged(Junction::All, [own, node]).unwrap_or(own),
                None => node,
            };
            object.properties.insert(name, merged);
            object.tentative.extend(tentative.then_some(name));
        }
        object.entries = self.merged(Junction::All, object.entries.into_iter().chain(by.entries));
        object.required.extend(by.required);
        object.closed |= by.closed;
        object.checks.extend(by.checks);
        object.rules.extend(by.rules);
    }

    /// The node that accepts what any branch accepts. `beside` holds the branches' siblings.
    pub(super) fn any_of(
        &mut self,
        branches: Vec<Node<'a>>,
        exclusive: bool,
        beside: BodyId,
    ) -> Node<'a> {
        let body = match distinct_bodies(&branches)[..] {
            [only] => only,
            ref several => {
                let bodies: Vec<_> = several.iter().map(|&body| self.copy(body)).collect();
                let widened = self.widen(&bodies, exclusive, beside);
                self.add(widened)
            }
        };
        let first = branches.first().and_then(|branch| branch.notes.default);
        let is_shared = branches.iter().all(|branch| branch.notes.default == first);
        let default = if is_shared { first } else { None };
        Node { notes: Notes { default, ..merge_notes(branches) }, body }
    }

    fn widen(&mut self, bodies: &[Body<'a>], exclusive: bool, beside: BodyId) -> Body<'a> {
        let of_kind = |kind| bodies.iter().filter(move |body| body.allows(kind));
        let numeric = bodies.iter().filter(|b| b.allows(Kind::Integer) || b.allows(Kind::Number));
        let arrays: Vec<_> = of_kind(Kind::Array).map(|body| &body.array).collect();
        let objects: Vec<_> = of_kind(Kind::Object).map(|body| &body.object).collect();
        let kinds: Option<Vec<_>> = bodies.iter().map(|body| body.kinds.as_ref()).collect();
        let items: Option<Vec<_>> = arrays.iter().map(|array| array.items).collect();
        let every_array = |test: fn(&&Array) -> bool| !arrays.is_empty() && arrays.iter().all(test);
        let object = self.widen_objects(&objects, exclusive, beside);
        // A branch that only lists what it requires is about the object that the others declare.
        let implied = (!object.properties.is_empty()).then(|| [Kind::Object].into());
        let forbidden = object.rules.iter().flat_map(Rule::branches).flat_map(|b| &b.forbidden);
        let weight = bodies.iter().map(|body| body.weight).chain(forbidden.map(text_weight)).sum();
        Body {
            kinds: kinds.map(|kinds| kinds.into_iter().flatten().copied().collect()).or(implied),
            string: either_checks(of_kind(Kind::String).map(|body| body.string.clone())),
            number: either_checks(numeric.map(|body| body.number.clone())),
            array: Array {
                items: items.and_then(|items| self.merged(Junction::Any, items)),
                sizes: either_checks(arrays.iter().map(|array| array.sizes.clone())),
                unique: every_array(|array| array.unique),
                unordered: every_array(|array| array.unordered),
                attribute_list: every_array(|array| array.attribute_list),
            },
            object,
            weight,
            ..Body::default()
        }
    }

    fn widen_objects(
        &mut self,
        branches: &[&Object<'a>],
        exclusive: bool,
        beside: BodyId,
    ) -> Object<'a> {
        let mut declared: BTreeMap<&'a str, Vec<NodeId>> = BTreeMap::new();
        for (&name, &node) in branches.iter().flat_map(|branch| &branch.properties) {
            declared.entry(name).or_default().push(node);
        }
        // Each branch is compared with every other, and with every member.
        let members = declared.keys().map(text_weight).sum::<usize>();
        self.spend(branches.len() * (branches.len() + members));
        if self.exhausted() {
            return Object::default();
        }
        let required = branches.iter().map(|branch| branch.required.clone());
        let mut object = Object {
            required: required.reduce(|a, b| &a & &b).unwrap_or_default(),
            closed: !branches.is_empty() && branches.iter().all(|branch| branch.closed),
            entries: self.merged(Junction::Any, branches.iter().filter_map(|b| b.entries)),
            checks: either_checks(branches.iter().map(|branch| branch.checks.clone())),
            rules: self.alternatives(branches, &declared, exclusive, beside),
            ..Object::default()
        };
        for (name, nodes) in declared {
            object.properties.extend(self.merged(Junction::Any, nodes).map(|node| (name, node)));
            let settles = |branch: &&Object| match branch.properties.contains_key(name) {
                true => !branch.tentative.contains(name),
                false => branch.closed,
            };
            object.tentative.extend((!branches.iter().all(settles)).then_some(name));
        }
        object
    }
}

/// The checks that pass wherever those of any one group do.
pub(super) fn either_checks(groups: impl IntoIterator<Item = Vec<Check>>) -> Vec<Check> {
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.dedup();
    if groups.iter().any(Vec::is_empty) {
        return Vec::new();
    }
    let enums = groups.iter().map(|group| match &group[..] {
        [Check::Enum(values)] => Some(values),
        _ => None,
    });
    match enums.collect::<Option<Vec<_>>>() {
        _ if groups.len() < 2 => groups.pop().unwrap_or_default(),
        Some(enums) => {
            let mut seen = BTreeSet::new();
            let values = enums.into_iter().flatten().filter(|&value| seen.insert(value));
            vec![Check::Enum(values.cloned().collect())]
        }
        None => vec![Check::AnyOf(groups)],
    }
}

fn distinct_bodies(nodes: &[Node]) -> Vec<BodyId> {
    let mut seen = BTreeSet::new();
    nodes.iter().map(|node| node.body).filter(|&body| seen.insert(body)).collect()
}

fn merge_notes<'a>(nodes: Vec<Node<'a>>) -> Notes<'a> {
    let mut merged = Notes::default();
    for Node { notes, .. } in nodes {
        if merged.description.is_empty() {
            merged.description = notes.description;
        }
        if merged.examples.is_empty() {
            merged.examples = notes.examples;
        }
        merged.default = merged.default.or(notes.default);
        merged.format = merged.format.or(notes.format);
        merged.references.extend(notes.references);
        merged.weight = merged.weight.max(notes.weight);
    }
    merged
}
