//! What a user wrote, joined with the values that it has in the state.

use std::collections::BTreeMap;
use std::ptr;

use serde_json::Value;

use super::written::{Form, Written};
use crate::commands::adopt::likeness::{affinity, document, is_same, leaves};

/// An argument, or a piece of one. It has one value for each sample: an instance, or one round of
/// a dynamic block.
#[derive(Clone)]
pub struct Source<'a> {
    pub written: &'a Written<'a>,
    /// Its names from the resource down.
    pub path: Vec<String>,
    /// What encloses it, and itself.
    lineage: Vec<&'a Written<'a>>,
    /// Those of them that are one of several elements.
    pub elements: Vec<&'a Written<'a>>,
    pub values: Vec<Value>,
    /// Nothing tells which element in the state it is, so `values` has the whole list.
    pub is_unpaired: bool,
}

impl<'a> Source<'a> {
    /// Arguments with all their pieces. `objects` are what they are members of.
    pub fn all(
        arguments: impl IntoIterator<Item = &'a Written<'a>>,
        path: &[String],
        objects: &[Value],
    ) -> Vec<Self> {
        let mut all = Vec::new();
        for written in arguments {
            let path = [path, &[written.name.to_owned()]].concat();
            let values = objects.iter().map(|it| it[written.name].clone()).collect();
            let (lineage, elements) = (vec![written], Vec::new());
            Self { written, path, lineage, elements, values, is_unpaired: false }
                .add(false, &mut all);
        }
        all
    }

    fn add(self, in_json: bool, all: &mut Vec<Self>) {
        all.push(self.clone());
        let child = |written: &'a Written<'a>, value: &dyn Fn(&Value) -> Value| {
            let mut child =
                Self { written, values: self.values.iter().map(value).collect(), ..self.clone() };
            child.lineage.push(written);
            child
        };
        match &self.written.form {
            Form::Opaque | Form::Dynamic { .. } => {}
            Form::Json(inner) => {
                child(inner, &|it| document(it).unwrap_or_default()).add(true, all)
            }
            Form::Object(members) => {
                for member in members {
                    let mut child = child(member, &|it| it[member.name].clone());
                    child.path.push(member.name.to_owned());
                    child.add(in_json, all);
                }
            }
            Form::List(elements) => {
                let pairings: Vec<_> =
                    self.values.iter().map(|it| pair(elements, it, in_json)).collect();
                for (index, element) in elements.iter().enumerate() {
                    let mut child = child(element, &Value::clone);
                    if elements.len() > 1 {
                        child.elements.push(element);
                    }
                    match pairings.iter().map(|it| it[index].cloned()).collect() {
                        Some(values) => Self { values, ..child }.add(in_json, all),
                        None => all.push(Self { is_unpaired: true, ..child }),
                    }
                }
            }
        }
    }

    /// No other source is a piece of it.
    pub fn is_leaf(&self) -> bool {
        self.is_unpaired
            || self.written.children().is_empty()
            || matches!(self.written.form, Form::Dynamic { .. })
    }

    /// It is one of these, or a piece of one.
    pub fn is_within(&self, others: &[&Written]) -> bool {
        self.lineage.iter().any(|it| others.iter().any(|other| ptr::addr_eq(*it, *other)))
    }

    /// Its own comments, and those of the blocks that it is the first thing in.
    pub fn comments(&self) -> Vec<&'a str> {
        let mut comments = self.written.comments.clone();
        for pair in self.lineage.windows(2).rev() {
            if !ptr::eq(&pair[0].children()[0], pair[1]) {
                break;
            }
            comments.splice(0..0, pair[0].comments.iter().copied());
        }
        comments
    }
}

/// The element of a list in the state that each written one is. The state keeps a set in an order
/// of its own, so only constants tell.
fn pair<'v>(written: &[Written], stored: &'v Value, is_ordered: bool) -> Vec<Option<&'v Value>> {
    let stored = stored.as_array().map_or(std::slice::from_ref(stored), Vec::as_slice);
    if written.len() == 1 && stored.len() <= 1 {
        return vec![Some(stored.first().unwrap_or(&Value::Null))];
    }
    let fitting = |element: &Written| -> Vec<usize> {
        let known = element.known();
        let fits = |index: &usize| {
            let held = leaves(&stored[*index]);
            leaves(&known).iter().all(|(path, it)| {
                held.iter().any(|(other, value)| other == path && is_same(it, value))
            })
        };
        (0..stored.len()).filter(fits).collect()
    };
    let mut candidates: Vec<_> = written.iter().map(fitting).collect();
    let mut paired = vec![None; written.len()];
    while let Some(index) = candidates.iter().position(|it| it.len() == 1) {
        let taken = candidates[index][0];
        paired[index] = Some(&stored[taken]);
        candidates.iter_mut().for_each(|it| it.retain(|other| *other != taken));
    }
    for (index, candidates) in candidates.iter().enumerate() {
        if is_ordered && candidates.contains(&index) {
            paired[index] = Some(&stored[index]);
        }
    }
    paired
}

/// The values in the state that no argument gives, by path. The service or the provider chose them.
#[derive(Clone, Default)]
pub struct Unwritten(BTreeMap<Vec<String>, Vec<Value>>);

impl Unwritten {
    pub fn add(&mut self, path: &[String], objects: &[Value], sources: &[Source]) {
        for (below, value) in objects.iter().flat_map(leaves) {
            let path = [path, &below].concat();
            let gives =
                |it: &Source| it.path == path || (it.is_leaf() && path.starts_with(&it.path));
            if !sources.iter().any(gives) {
                let values = self.0.entry(path).or_default();
                if !values.contains(value) {
                    values.push(value.clone());
                }
            }
        }
    }

    /// The affinity of the best name under which the state holds all of these values.
    pub fn holds(&self, path: &[String], values: &[Value]) -> Option<u32> {
        let wanted: Vec<_> = values.iter().flat_map(leaves).collect();
        let has_all = |held: &[Value]| {
            wanted.iter().all(|(_, it)| held.iter().any(|other| is_same(it, other)))
        };
        let holders = self.0.iter().filter(|(_, held)| has_all(held));
        holders.map(|(other, _)| affinity(path, other)).max()
    }
}
