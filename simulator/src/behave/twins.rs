//! Two properties that say the same thing.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Update;
use crate::catalog::Schema;
use crate::facts::Fact;
use crate::fill;
use crate::json::plain;
use crate::node::Node;
use crate::pointer::{Pointer, any_covers};
use crate::resource::Resource;

/// Fills in whichever of the two is missing.
pub fn fill(schema: &Schema, facts: &[Fact], resource: &mut Resource) {
    let all: Vec<_> = facts.iter().flat_map(directions).collect();
    for (given, other) in &all {
        // With several twins, nothing says which of them a value means.
        if all.iter().any(|(start, end)| start == given && end != other) {
            continue;
        }
        let Some(node) = schema.at(other) else { continue };
        let model = &resource.model;
        let edits = given.found(model).into_iter().filter_map(|(path, value)| {
            let place = other.beside(given, &path).places(model).pop()?;
            if model.pointer(&place).is_some() || any_covers(&schema.write_only, &place) {
                return None;
            }
            Some((place, mirror(value, given.leaf(), &node, other.leaf())?))
        });
        let edits = edits.collect();
        fill::apply_valid(schema, resource, edits);
    }
}

/// Refuses an update that changes one of two that agreed, and leaves the other as it was.
pub fn refusal(fact: &Fact, update: &Update) -> Option<String> {
    directions(fact).into_iter().find_map(|(changed, stale)| {
        let before = pairs(&changed, &stale, update.read);
        let is_stale = |pair: &(&Value, &Value)| {
            !agree(pair.0, pair.1)
                && !before.contains(pair)
                && before.iter().any(|&(old, kept)| kept == pair.1 && agree(old, kept))
        };
        pairs(&changed, &stale, update.patched).iter().any(is_stale).then(|| {
            format!(
                "You cannot provide {} and {} with different values",
                changed.leaf(),
                stale.leaf()
            )
        })
    })
}

fn directions(fact: &Fact) -> Vec<(Pointer, Pointer)> {
    let both_ways = |twin: &Pointer| {
        let (one, other) = (fact.pointer.apart_from(twin), twin.apart_from(&fact.pointer));
        [(one.clone(), other.clone()), (other, one)]
    };
    fact.twins.iter().flat_map(both_ways).collect()
}

fn pairs<'a>(one: &Pointer, other: &Pointer, model: &'a Value) -> Vec<(&'a Value, &'a Value)> {
    let found = one.found(model).into_iter();
    found
        .filter_map(|(path, value)| Some((value, other.beside(one, &path).found(model).pop()?.1)))
        .collect()
}

/// What the property `from` holds, in the form of the property `to`.
fn mirror(value: &Value, from: &str, node: &Node, to: &str) -> Option<Value> {
    match (value, *node.types().first()?) {
        (Value::Array(items), "array") => {
            let node = node.items()?;
            items.iter().map(|item| mirror(item, from, &node, to)).collect()
        }
        (Value::Array(items), _) if node.member(from).is_none() => {
            mirror(items.first()?, from, node, to)
        }
        (_, "array") if value.get(to).is_none() => {
            Some(json!([mirror(value, from, &node.items()?, to)?]))
        }
        (Value::Object(_), "object") => Some(value.clone()),
        (Value::Object(members), _) => {
            let name = main_member(members.keys().map(String::as_str).collect(), to)?;
            mirror(&members[name], name, node, to)
        }
        (_, "object") => {
            let name = main_member(node.required(), from)
                .or_else(|| main_member(node.members().into_keys().collect(), from))?;
            Some(json!({ name: mirror(value, from, &node.member(name)?, name)? }))
        }
        (Value::String(text), _) if to.ends_with("Base64") => {
            Some(BASE64_STANDARD.encode(text).into())
        }
        (Value::String(text), _) if from.ends_with("Base64") => {
            String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok().map(Value::from)
        }
        _ => Some(value.clone()),
    }
}

/// The member that stands for an object in a list such as `Subnets`: `SubnetId`, or the only one.
fn main_member<'a>(names: Vec<&'a str>, list: &str) -> Option<&'a str> {
    let named = names.iter().find(|name| name.starts_with(list.trim_end_matches('s')));
    named.or(names.first().filter(|_| names.len() == 1)).copied()
}

/// All that one of them says is in the other.
fn agree(one: &Value, other: &Value) -> bool {
    let is_within = |inner: &Value, outer: &Value| {
        let outer = scalars(outer);
        let is_there =
            |text: &String| outer.contains(text) || outer.contains(&BASE64_STANDARD.encode(text));
        scalars(inner).iter().all(is_there)
    };
    let lengths = one.as_array().zip(other.as_array());
    lengths.is_none_or(|(one, other)| one.len() == other.len())
        && (is_within(one, other) || is_within(other, one))
}

fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(members) => members.values().flat_map(scalars).collect(),
        scalar => vec![plain(scalar)],
    }
}
