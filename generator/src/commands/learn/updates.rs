//! What only updates show: the empty values that they may not carry, and the read-only values that
//! they change.

use std::collections::BTreeSet;

use serde_json::Value;

use super::sighting::{Seen, document, is_empty, scalars};
use super::spelling;
use super::writes::Write;
use crate::model::behaviour::{Path, pointer};
use crate::model::{Presence, Resource, Type};
use crate::support::pointer::escape;

pub fn sightings(resource: &Resource, write: &Write, later: &[Write]) -> Vec<(Path, Seen)> {
    let Some(before) = write.before else { return Vec::new() };
    let mut empties = empties(resource, &Type::Object(resource.root.clone()), &write.sent);
    empties.retain(|(_, at)| before.pointer(at) == write.sent.pointer(at));
    if !write.event.succeeded() {
        return refused(write, later, empties).map(|path| (path, Seen::EmptyRefused)).collect();
    }
    let accepted = empties.into_iter().map(|(path, _)| (path, Seen::EmptyAccepted));
    accepted.chain(read_only_changes(resource, write, before)).collect()
}

/// The empty values that the refusal names, unless the update then passed with them. If it names
/// none, the only one without which the same update passed.
fn refused(
    write: &Write,
    later: &[Write],
    mut empties: Vec<(Path, String)>,
) -> impl Iterator<Item = Path> {
    let is_retry = |other: &&Write| without_empties(&other.sent) == without_empties(&write.sent);
    let passed = later.iter().take_while(is_retry).find(|other| other.event.succeeded());
    if let Some(passed) = passed {
        empties.retain(|(_, at)| passed.sent.pointer(at).is_none());
    }
    let message = write.event.message.to_lowercase();
    let is_named = |(path, _): &(Path, String)| {
        let name = path.last().map(|name| name.to_lowercase()).unwrap_or_default();
        message.split(|c: char| !c.is_alphanumeric()).any(|word| word == name)
    };
    let is_only_one = empties.iter().all(|(path, _)| *path == empties[0].0);
    if passed.is_none() || !is_only_one {
        empties.retain(is_named);
    }
    empties.into_iter().map(|(path, _)| path)
}

/// The innermost empty members, each with its place and its JSON pointer.
fn empties(resource: &Resource, ty: &Type, value: &Value) -> Vec<(Path, String)> {
    let mut found = Vec::new();
    let mut add = |step: &str, segment: String, inner: Vec<(Path, String)>| {
        for (path, at) in inner {
            found.push(([vec![step.to_owned()], path].concat(), format!("/{segment}{at}")));
        }
    };
    match (document(ty), value) {
        (Type::Object(name), Value::Object(members)) => {
            for (key, member) in members {
                let Some(attribute) = resource.shape(name).property(key) else { continue };
                if attribute.presence == Presence::ReadOnly {
                    continue;
                }
                if is_empty(member) && member.as_object().is_none_or(|inner| inner.is_empty()) {
                    add(key, escape(key), vec![(Path::new(), String::new())]);
                } else {
                    add(key, escape(key), empties(resource, &attribute.ty, member));
                }
            }
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::Array(items)) => {
            for (index, item) in items.iter().enumerate() {
                add("*", index.to_string(), empties(resource, element, item));
            }
        }
        _ => {}
    }
    found
}

fn without_empties(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let filled = members.iter().filter(|(_, member)| !is_empty(member));
            filled.map(|(name, member)| (name, without_empties(member))).collect()
        }
        Value::Array(items) => items.iter().map(without_empties).collect(),
        other => other.clone(),
    }
}

fn read_only_changes(resource: &Resource, write: &Write, before: &Value) -> Vec<(Path, Seen)> {
    let Some(after) = write.reads.first() else { return Vec::new() };
    let (old, new) = (without_empties(before), without_empties(&write.sent));
    let properties = resource.root_shape().attributes.iter().map(|attribute| &attribute.property);
    let edited: BTreeSet<_> = properties.filter(|&name| old[name] != new[name]).cloned().collect();
    let (mut seen, mut outermost) = (Vec::new(), String::new());
    for place in resource.places() {
        let is_inner = !outermost.is_empty() && place.pointer.starts_with(&outermost);
        if place.presence != Presence::ReadOnly || place.pointer.contains('*') || is_inner {
            continue;
        }
        outermost = format!("{}/", place.pointer);
        let path = crate::support::pointer::properties(&place.pointer).unwrap_or_default();
        let value = |model: &Value| path.iter().fold(model, |value, name| &value[name]).clone();
        let is_steady = write.reads.iter().all(|read| value(read) == value(after));
        if !is_steady || resource.identifier.iter().any(|part| part.pointer == pointer(&path)) {
            continue;
        }
        let (was, is) = (value(before), value(after));
        let is_time = is.is_number() || is.as_str().and_then(spelling::instant).is_some();
        let sighting = if sorted(&was) == sorted(&is) {
            Seen::StayedWith(edited.clone())
        } else if is_time && !was.is_null() {
            Seen::Advanced
        } else {
            Seen::ChangedWith(edited.clone())
        };
        seen.push((path, sighting));
    }
    seen
}

/// A list that comes back in another order has not changed.
fn sorted(value: &Value) -> Vec<String> {
    let scalars = scalars(value).into_iter().filter(|scalar| !is_empty(scalar));
    let mut texts: Vec<_> = scalars.map(Value::to_string).collect();
    texts.sort();
    texts
}
