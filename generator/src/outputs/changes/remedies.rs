//! What would avert each break: overrides where there are any, or else holding the type.
//!
//! Cloud Control holds every request to the service's own schema. An override that makes a value
//! optional, updatable or free of its pattern would only move the failure from the plan to the
//! apply, and hide it from the changelog. So only what stays on Terraform's side is offered.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use toml::Value;

use super::declarations::Document;
use super::{Change, Report, Side};
use crate::load::policy::{Class, Rule};
use crate::support::pointer;

const REASON: &str = "users rely on it";

/// A `[[kept]]` entry.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Kept {
    #[serde(rename = "type")]
    pub type_name: String,
    pub pointer: String,
    schema: String,
    reason: String,
}

impl Report {
    /// `trial` gives the report on some types with one more file of overrides, if those can be
    /// obeyed. Only overrides that it shows to work are offered.
    pub fn add_remedies(
        &mut self,
        [old, new]: [Side; 2],
        trial: impl Fn(&[&str], &str) -> Option<Self>,
    ) {
        let working = working_overrides(&self.changes, old, trial);
        let base = self.short_base().to_owned();
        for entry in self.entries.iter_mut().filter(|entry| entry.class == Class::Breaking) {
            let overrides: Vec<_> = entry.changes.iter().filter_map(|at| working.get(at)).collect();
            entry.averted = overrides.len();
            if entry.averted > 0 {
                entry.overrides = Some(file(overrides));
            }
            let types = entry.changes.iter().map(|&at| self.changes[at].type_name.as_str());
            let mut types: BTreeSet<_> = types.collect();
            types.retain(|name| has_other_schema(name, old, new));
            if !types.is_empty() && !base.is_empty() {
                let (types, rule) = (Vec::from_iter(types).join(" "), entry.rule.id());
                entry.command = Some(format!("ccforge hold {types} --at {base} --reason {rule}"));
            }
        }
    }

    /// The entries that would keep the attributes whose removal breaks. The old side may owe some of
    /// those attributes to `earlier` entries.
    pub fn kept(&self, old: Side, earlier: &[Kept]) -> BTreeSet<Kept> {
        let mut kept = BTreeSet::new();
        for change in self.breaks().filter(|change| change.rule == Rule::AttributeRemoved) {
            kept.extend(keep(change, old));
            let is_needed = |it: &&Kept| is_within(Some(&it.pointer), change.pointer.as_ref());
            kept.extend(earlier.iter().filter(is_needed).cloned());
        }
        kept
    }
}

fn is_within(pointer: Option<&String>, parent: Option<&String>) -> bool {
    pointer.zip(parent).is_some_and(|(path, parent)| pointer::is_within(path, parent, '/'))
}

fn has_other_schema(type_name: &str, old: Side, new: Side) -> bool {
    let Some(resource) = old.provider.resource(type_name) else { return false };
    let now = Document::bytes(new, type_name).or(new.sources.get(&resource.file));
    now != old.sources.get(&resource.file)
}

/// The override that averts each change, by the change's position.
fn working_overrides(
    changes: &[Change],
    old: Side,
    trial: impl Fn(&[&str], &str) -> Option<Report>,
) -> BTreeMap<usize, String> {
    let breaks = changes.iter().enumerate().filter(|(_, change)| change.class == Class::Breaking);
    let mut proposed: Vec<_> =
        breaks.filter_map(|(at, change)| Some((at, change, propose(change, old)?))).collect();
    proposed.sort_by_key(|(_, change, _)| &change.type_name);
    let try_together = |proposed: &[(usize, &Change, String)]| -> Option<Vec<_>> {
        let types: Vec<_> = proposed.iter().map(|(_, change, _)| &*change.type_name).collect();
        let tried = trial(&types, &file(proposed.iter().map(|(.., text)| text)))?;
        // The override must also have made no break of its own.
        let is_left = |change: &Change| {
            tried.breaks().filter(|left| left.resource == change.resource).any(|left| {
                let is_as_before = changes.iter().any(|it| it.key() == left.key());
                left.key() == change.key()
                    || (!is_as_before
                        && (left.pointer.is_none()
                            || is_within(left.pointer.as_ref(), change.pointer.as_ref())))
            })
        };
        let working = proposed.iter().filter(|(_, change, _)| !is_left(change));
        Some(working.map(|(at, _, text)| (*at, text.clone())).collect())
    };
    // One that contradicts an override of the project should not cost the other types theirs.
    let type_by_type = || {
        let by_type = proposed.chunk_by(|a, b| a.1.type_name == b.1.type_name);
        by_type.filter_map(try_together).flatten().collect()
    };
    if proposed.is_empty() {
        return BTreeMap::new();
    }
    try_together(&proposed).unwrap_or_else(type_by_type).into_iter().collect()
}

fn file<'a>(overrides: impl IntoIterator<Item = &'a String>) -> String {
    let distinct: BTreeSet<_> = overrides.into_iter().map(String::as_str).collect();
    Vec::from_iter(distinct).join("\n")
}

/// The property that an override can reach, which none in JSON or among a listing's arguments is.
fn pointer(change: &Change) -> Option<&str> {
    if change.is_of_listing() || !change.json_path.is_empty() {
        return None;
    }
    change.pointer.as_deref()
}

fn keep(change: &Change, old: Side) -> Option<Kept> {
    let pointer = pointer(change)?.to_owned();
    // The service still has a property that only goes by another name, or is part of a JSON string.
    if change.after.is_some() || change.cause != Rule::AttributeRemoved {
        return None;
    }
    let document = Document::of(old, &change.type_name)?;
    let schema = document.self_contained(document.declaration(change)?.schema)?.to_string();
    Some(Kept { type_name: change.type_name.clone(), pointer, schema, reason: REASON.into() })
}

/// The override that should undo a change.
fn propose(change: &Change, old: Side) -> Option<String> {
    let (table, key, value): (_, _, Value) = match change.rule {
        Rule::CreateOnlyReadBack => ("property", "write_only", true.into()),
        Rule::NowSensitive => ("property", "sensitive", false.into()),
        Rule::AttributeRemoved if change.after.is_some() => {
            ("property", "name", change.attribute.as_ref()?.rsplit('.').next()?.into())
        }
        Rule::AttributeRemoved => ("kept", "schema", keep(change, old)?.schema.into()),
        _ => return None,
    };
    let [type_name, pointer] = [&*change.type_name, pointer(change)?].map(Value::from);
    Some(format!(
        "[[{table}]]\ntype = {type_name}\npointer = {pointer}\n{key} = {value}\nreason = \"{REASON}\"\n"
    ))
}
