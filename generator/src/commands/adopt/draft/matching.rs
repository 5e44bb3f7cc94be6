//! Walks our attributes beside the classic arguments, and finds what each level can take.

use std::collections::BTreeSet;
use std::{ptr, slice};

use serde_json::Value;

use super::node::{ANY, Content, Node, open};
use super::pairing::{Evidence, pair};
use super::sources::{Source, Unwritten};
use super::written::{Form, Written};
use crate::commands::adopt::likeness::{
    KINDRED, affinity, aligned, document, is_distinctive, is_empty, is_same, leaves,
};
use crate::model::behaviour::Kind;
use crate::model::{Resource, Type};

pub struct Matcher<'a> {
    pub resource: &'a Resource,
    /// The paths that Terraform generates for an import. It leaves out what would not validate.
    pub generated: &'a BTreeSet<Vec<String>>,
    pub unwritten: Unwritten,
    /// The arguments inside the dynamic blocks that were carried.
    pub looped: Vec<Source<'a>>,
}

impl<'a> Matcher<'a> {
    /// `within` are the classic elements that these nodes stand for, from the outside in.
    pub fn fill(
        &mut self,
        nodes: &mut [Node<'a>],
        sources: &[Source<'a>],
        within: &[&'a Written<'a>],
    ) {
        let mut taken = Vec::new();
        for node in nodes.iter_mut() {
            self.open_object(node, sources, &mut taken);
        }
        let visible: Vec<_> =
            sources.iter().filter(|it| starts_with(within, &it.elements)).cloned().collect();
        for evidence in [Evidence::ValuesAndNames, Evidence::Respelling, Evidence::Collection] {
            pair(evidence, &mut open(nodes), &visible, &self.unwritten, &mut taken);
        }
        self.omit_twins(nodes);
        for node in open(nodes) {
            let free: Vec<_> = sources.iter().filter(|it| !it.is_within(&taken)).cloned().collect();
            self.open_collection(node, &free, within);
            taken.extend(node.carried().into_iter().map(|(_, source)| source.written));
        }
        for evidence in [Evidence::Text, Evidence::Names] {
            pair(evidence, &mut open(nodes), &visible, &self.unwritten, &mut taken);
        }
        self.omit_twins(nodes);
        for node in open(nodes) {
            node.is_idle |= self.is_explained(node);
        }
    }

    /// The service or the classic provider chose the value.
    fn is_explained(&self, node: &Node) -> bool {
        let least = if node.values.iter().any(is_distinctive) { 0 } else { KINDRED };
        let is_attribute = !node.in_json() && node.place.last().is_some_and(|it| it != "*");
        node.values.iter().all(is_empty)
            || self.unwritten.holds(&node.path, &node.values).is_some_and(|score| score >= least)
            || (is_attribute && !self.generated.is_empty() && !self.generated.contains(&node.path))
    }

    /// The providers nest differently, so the members of an object are paired with all around it.
    fn open_object(
        &mut self,
        node: &mut Node<'a>,
        sources: &[Source<'a>],
        taken: &mut Vec<&'a Written<'a>>,
    ) {
        let Type::Object(name) = node.ty else { return };
        if let Some(source) = self.open_loop(node, sources) {
            taken.push(source);
        } else if node.is_write_only || node.values.iter().all(Value::is_object) {
            let mut members = node.attributes(self.resource, self.resource.shape(name));
            name_setting(&mut members);
            members.iter_mut().for_each(|it| self.open_object(it, sources, taken));
            node.content = Content::Members(members);
        }
    }

    fn omit_twins(&self, nodes: &mut [Node<'a>]) {
        let places: Vec<_> =
            nodes.iter().flat_map(Node::carried).map(|(it, _)| it.place.clone()).collect();
        let is_carried = |kind: &Kind| matches!(kind, Kind::Twin(twin) if places.iter().any(|it| it.starts_with(twin)));
        let mut pending: Vec<_> = nodes.iter_mut().collect();
        while let Some(node) = pending.pop() {
            let has_twin =
                self.resource.facts_at(&node.place).iter().any(|it| is_carried(&it.kind));
            if has_twin && !node.is_required && node.carried().is_empty() {
                node.content = Content::Omitted;
            } else if let Content::Members(members) = &mut node.content {
                pending.extend(members);
            }
        }
    }

    /// Goes into a list, a map or a document that no one expression gives.
    fn open_collection(
        &mut self,
        node: &mut Node<'a>,
        sources: &[Source<'a>],
        within: &[&'a Written<'a>],
    ) {
        if node.values.iter().all(is_empty) || self.open_loop(node, sources).is_some() {
            return;
        }
        if matches!(node.ty, Type::Json(..)) {
            if let Some(documents) = node.values.iter().map(document).collect()
                && !self.is_explained(node)
            {
                let mut inner = node.inner(&ANY, documents);
                self.fill(slice::from_mut(&mut inner), sources, within);
                node.content = Content::Json(Box::new(inner));
            }
        } else if let Value::Object(first) = &node.values[0] {
            let has_its_keys =
                |it: &Value| it.as_object().is_some_and(|it| it.keys().eq(first.keys()));
            if node.values.iter().all(has_its_keys) {
                let entry = |key: &String| {
                    node.entry(Some(key), node.values.iter().map(|it| it[key].clone()).collect())
                };
                let mut entries: Vec<_> = first.keys().map(entry).collect();
                self.fill(&mut entries, sources, within);
                node.content = Content::Members(entries);
            }
        } else if let Value::Array(first) = &node.values[0] {
            let like_first = |it: &Value| {
                Some(aligned(first, it.as_array().filter(|it| it.len() == first.len())?))
            };
            let Some(lists) = node.values.iter().map(like_first).collect::<Option<Vec<_>>>() else {
                return;
            };
            let column = |index: usize| lists.iter().map(|it| it[index].clone()).collect();
            let mut elements: Vec<_> =
                (0..first.len()).map(|index| node.entry(None, column(index))).collect();
            for element in &mut elements {
                let within = anchor(element, sources, within).map_or(within, |it| &it.elements);
                self.fill(slice::from_mut(element), sources, within);
            }
            node.content = Content::Elements(elements);
        }
    }

    /// Makes a node of the dynamic block that has as many rounds as it has elements, and resembles it.
    fn open_loop(
        &mut self,
        node: &mut Node<'a>,
        sources: &[Source<'a>],
    ) -> Option<&'a Written<'a>> {
        let is_object = matches!(node.ty, Type::Object(_));
        let holds_objects = node.ty.nested_shape().is_some() && !matches!(node.ty, Type::Map(..));
        // An element of a list is one round, and not a loop.
        if node.is_write_only || !holds_objects || node.name.is_empty() {
            return None;
        }
        let as_list = |value: &Value| match value {
            Value::Array(elements) => elements.clone(),
            Value::Null => Vec::new(),
            _ => vec![value.clone()],
        };
        let lists: Vec<_> = node.values.iter().map(as_list).collect();
        let rounds: Vec<_> = lists.iter().map(Vec::len).collect();
        let fits = |it: &&Source| {
            matches!(it.written.form, Form::Dynamic { .. })
                && it.values.iter().map(|it| as_list(it).len()).eq(rounds.iter().copied())
                && shared(&node.values, &it.values) > 0
                && affinity(&node.path, &it.path) >= if is_object { KINDRED } else { 1 }
        };
        let source =
            sources.iter().filter(fits).max_by_key(|it| shared(&node.values, &it.values))?;
        let Form::Dynamic { content, .. } = &source.written.form else { return None };

        let ours = lists.concat();
        let mut body = if is_object { node.inner(node.ty, ours) } else { node.entry(None, ours) };
        let in_our_order =
            |(ours, classic): (&Vec<Value>, &Value)| aligned(ours, &as_list(classic));
        let objects: Vec<_> = lists.iter().zip(&source.values).flat_map(in_our_order).collect();
        let inner = Source::all(content.children(), &source.path, &objects);
        self.unwritten.add(&source.path, &objects, &inner);
        self.fill(slice::from_mut(&mut body), &inner, &[]);
        if body.carried().is_empty() {
            return None;
        }
        self.looped.extend(inner);
        node.content = Content::Loop { source: source.clone(), rounds, body: Box::new(body) };
        Some(source.written)
    }
}

/// In `{ key = "idle_timeout.timeout_seconds", value = "60" }`, the key is the value's name.
fn name_setting(members: &mut [Node]) {
    if let [key, value] = members
        && matches!((&*key.name, &*value.name), ("key" | "name", "value"))
        && let Some(name) = key.values[0].as_str()
        && key.values.iter().all(|it| it == name)
        && !key.is_required
    {
        value.path = vec![name.replace('.', "_")];
        // It is now an entry, like one of a map, and no longer the attribute `value`.
        value.place.push("*".into());
        (key.is_required, key.is_idle, value.is_required) = (true, true, true);
    }
}

/// The classic element, among several, that shares most with one of ours.
fn anchor<'s, 'a>(
    node: &Node,
    sources: &'s [Source<'a>],
    within: &[&Written],
) -> Option<&'s Source<'a>> {
    let is_next = |it: &&Source| {
        let is_element = it.elements.last().is_some_and(|last| ptr::eq(*last, it.written));
        is_element
            && !it.is_unpaired
            && it.elements.len() == within.len() + 1
            && starts_with(&it.elements, within)
    };
    let scored = sources.iter().filter(is_next).map(|it| (shared(&node.values, &it.values), it));
    let best = scored
        .filter(|(shared, _)| *shared > 0)
        .max_by_key(|(shared, it)| (*shared, affinity(&node.path, &it.path)));
    best.map(|(_, source)| source)
}

/// How many of our scalars the classic value of the same sample holds.
fn shared(ours: &[Value], classic: &[Value]) -> usize {
    let count = |(ours, classic)| {
        let held = leaves(classic);
        let is_held = |value| held.iter().any(|(_, other)| is_same(value, other));
        leaves(ours).into_iter().filter(|(_, it)| is_held(*it)).count()
    };
    ours.iter().zip(classic).map(count).sum()
}

fn starts_with(all: &[&Written], start: &[&Written]) -> bool {
    start.len() <= all.len() && all.iter().zip(start).all(|(a, b)| ptr::addr_eq(*a, *b))
}
