//! Traces changes to the definitions whose edits caused them, and groups them into entries.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde_json::Value;

use super::declarations::Document;
use super::{Change, Entry, Side};
use crate::load::policy::Rule;

/// Where in a schema the cause of a change is written.
#[derive(PartialEq)]
enum Written {
    /// In the property's own schema, which may refer to a definition.
    InValue,
    /// In the object that has the property.
    InOwner,
    /// In a list of pointers, an override or the like.
    Elsewhere,
}

fn written(rule: Rule) -> Written {
    use Rule::*;
    match rule {
        AttributeRetyped | EnumNarrowed | EnumWidened | LimitNarrowed | LimitWidened
        | PatternAdded | PatternNarrowed | PatternChanged | PatternRemoved | DefaultChanged
        | CombinationsNarrowed | CombinationsWidened | OrderingChanged => Written::InValue,
        AttributeAdded | AttributeRemoved | NowRequired | NowOptional => Written::InOwner,
        _ => Written::Elsewhere,
    }
}

pub(super) fn name_definitions(changes: &mut [Change], old: Side, new: Side) {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for change in changes.iter_mut().filter(|change| written(change.rule) != Written::Elsewhere) {
        by_type.entry(change.type_name.clone()).or_default().push(change);
    }
    by_type.into_par_iter().for_each(|(type_name, changes)| {
        if let [Some(old), Some(new)] = [old, new].map(|side| Document::of(side, &type_name)) {
            for change in changes {
                change.definition = edited_definition(change, &old, &new).map(Into::into);
            }
        }
    });
}

fn edited_definition<'a>(change: &Change, old: &'a Document, new: &'a Document) -> Option<&'a str> {
    let reference = |schema: &'a Value| schema.get("$ref").or(schema["items"].get("$ref"));
    let is_edited = |name: &&str| old.definition(name) != new.definition(name);
    match (old.declaration(change), new.declaration(change)) {
        (Some(was), Some(now))
            if written(change.rule) == Written::InValue
                && reference(was.schema).is_some_and(|it| reference(now.schema) == Some(it)) =>
        {
            let owner = now.owner;
            let used = new.parts(now).into_iter().filter_map(|part| part.owner);
            used.filter(|name| Some(*name) != owner).chain(owner).find(is_edited)
        }
        (was, now) => now.or(was)?.owner.filter(is_edited),
    }
}

/// An object that becomes a string loses its members for that one reason.
pub(super) fn blame_retyped_parents(changes: &mut [Change]) {
    let retyped = changes.iter().filter(|change| change.rule == Rule::AttributeRetyped);
    let retyped: BTreeSet<_> =
        retyped.filter_map(|it| Some((it.resource.clone(), it.attribute.clone()?))).collect();
    for change in changes.iter_mut().filter(|change| change.rule == Rule::AttributeRemoved) {
        if let Some((parent, _)) = change.attribute.as_ref().and_then(|path| path.rsplit_once('.'))
            && retyped.contains(&(change.resource.clone(), parent.to_owned()))
        {
            change.cause = Rule::AttributeRetyped;
            change.summary = "no longer an attribute of its own".into();
        }
    }
}

/// A service repeats its definitions in each of its types, and edits them together. So an entry is
/// all that a service changed under one rule, and one definition never makes two under that rule.
pub(super) fn entries(changes: &[Change]) -> Vec<Entry> {
    let mut grouped = BTreeMap::<_, Vec<_>>::new();
    for (index, change) in changes.iter().enumerate() {
        // One edit of a role's policy answers them all.
        let is_permission =
            matches!(change.rule, Rule::ReadPermissionAdded | Rule::PermissionAdded);
        let service = match change.type_name.rsplit_once("::") {
            Some((service, _)) if !is_permission => service,
            _ => "",
        };
        let key = (change.class, change.cause, change.accepted.is_some(), service);
        grouped.entry(key).or_default().push(index);
    }
    let entry = |((class, rule, accepted, service), changes)| {
        let (service, overrides, command) = (String::from(service), None, None);
        Entry { class, rule, accepted, service, changes, overrides, averted: 0, command }
    };
    grouped.into_iter().map(entry).collect()
}
