//! Compares what belongs to a resource as a whole.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::constraints::joined;
use super::rule::{Difference, Rule};
use super::{Change, PresumedIdentifier, Side, attributes, facts};
use crate::model::{
    Handler, IdentifierPart, Listing, Provider, Resource, Shape, Supplier, TagForm,
};

/// Every change, in the order of the report.
pub(super) fn changes(old_side: Side, new_side: Side) -> Vec<Change> {
    let (old, new) = (&old_side.provider.resources, new_side.provider);
    let (before, after) = (by_name(old), by_name(&new.resources));
    let mut changes: Vec<_> = after
        .par_iter()
        .flat_map_iter(|(name, now)| {
            let Some(was) = before.get(name) else {
                return vec![whole(now, Rule::ResourceAdded.found())];
            };
            let mut changes = if was == now { Vec::new() } else { compare(was, now) };
            changes.extend(facts::compare([was, now]));
            changes
        })
        .collect();
    let of_provider = [
        Rule::ProviderRenamed.between(&old_side.provider.name, &new.name),
        Rule::SourceChanged.between(&old_side.provider.source, &new.source),
    ];
    changes.extend(of_provider.into_iter().flatten().map(Change::of_provider));
    for was in old.iter().filter(|was| !after.contains_key(&*was.name)) {
        let skipped = new.skipped.iter().find(|skipped| skipped.type_name == was.type_name);
        let renamed = new.resource(&was.type_name).map(|now| format!("renamed to {}", now.name));
        let why = renamed.or(skipped.map(|skipped| skipped.reason.clone()));
        changes.push(whole(was, Rule::ResourceRemoved.with(None, why)));
    }
    changes.sort();
    changes.dedup();
    changes
}

/// Identifiers that are now required only because nothing says that the service generates them.
pub(super) fn presumed_identifiers(old: &Provider, new: &Provider) -> Vec<PresumedIdentifier> {
    let before = by_name(&old.resources);
    let is_presumed = |part: &&IdentifierPart| part.supplier == Supplier::Presumed;
    let mut found = Vec::new();
    for resource in &new.resources {
        let earlier = before.get(&*resource.name).map_or(&[][..], |was| &was.identifier);
        for part in resource.identifier.iter().filter(is_presumed) {
            if !earlier.iter().filter(is_presumed).any(|was| was.path == part.path) {
                found.push(PresumedIdentifier {
                    resource: resource.name.clone(),
                    type_name: resource.type_name.clone(),
                    attribute: part.path.join("."),
                    pointer: part.pointer.clone(),
                });
            }
        }
    }
    found
}

/// A resource that comes or goes takes its plural data source with it.
fn whole(resource: &Resource, difference: Difference) -> Change {
    let members = resource.listing.iter().map(plural_name).collect();
    Change { members, ..Change::new(&resource.name, resource, difference) }
}

fn plural_name(listing: &Listing) -> String {
    format!("data.{}", listing.plural_name)
}

fn by_name(resources: &[Resource]) -> BTreeMap<&str, &Resource> {
    resources.iter().map(|resource| (resource.name.as_str(), resource)).collect()
}

fn compare(old: &Resource, new: &Resource) -> Vec<Change> {
    let between = |rule: Rule, text: fn(&Resource) -> String| rule.between(text(old), text(new));
    let prose = |r: &Resource| {
        (r.description.clone(), r.note.clone(), r.documentation_url.clone(), r.replacement_strategy)
    };
    let differences = [
        between(Rule::IdentifierChanged, identifier),
        between(Rule::PropertyRenamed, |resource| resource.type_name.clone()),
        between(Rule::TaggingChanged, tagging),
        between(Rule::TimeoutChanged, timeouts).filter(|_| old.updatable() == new.updatable()),
        permissions(old, new),
        read_permissions(&old.handlers.read, &new.handlers.read),
        (prose(old) != prose(new)).then(|| Rule::DocsChanged.found()),
    ];
    let change = |difference| Change::new(&new.name, new, difference);
    let mut changes: Vec<_> = differences.into_iter().flatten().map(change).collect();
    changes.extend(attributes::compare(
        &new.name,
        [old, new],
        [old.root_shape(), new.root_shape()],
    ));
    changes.extend(listing(old, new));
    // So that no changed page goes unnamed: a limit on a read-only value, say, or a reason.
    if changes.is_empty() && (old.shapes != new.shapes || old.identifier != new.identifier) {
        changes.push(change(Rule::DocsChanged.found()));
    }
    changes
}

/// The parts in the order of an import id, and how the resource identity names them.
fn identifier(resource: &Resource) -> String {
    let part = |part: &IdentifierPart| match part.path.join(".") {
        path if path == part.name => path,
        path => format!("{path} as {}", part.name),
    };
    let parts: Vec<_> = resource.identifier.iter().map(part).collect();
    parts.join("|") + if resource.global { ", in no region" } else { "" }
}

fn tagging(resource: &Resource) -> String {
    let Some(tags) = &resource.tags else { return "none".into() };
    let form = match &tags.form {
        TagForm::Pairs { key, value } => format!("{key} and {value} pairs"),
        TagForm::Map => "a map".into(),
    };
    let when = if tags.updatable { "" } else { ", only on create" };
    format!("{form} in {}{when}", tags.path.join("/"))
}

fn timeouts(resource: &Resource) -> String {
    let handlers = &resource.handlers;
    let update = handlers.update.iter().map(|handler| ("update", handler));
    let all = [("create", &handlers.create)]
        .into_iter()
        .chain(update)
        .chain([("delete", &handlers.delete)]);
    let all: Vec<_> =
        all.map(|(name, handler)| format!("{name} {}m", handler.timeout_minutes)).collect();
    all.join(", ")
}

fn permissions(old: &Resource, new: &Resource) -> Option<Difference> {
    let actions = |resource: &Resource| -> BTreeSet<String> {
        let all = &resource.handlers;
        let handlers = [
            ("create", Some(&all.create)),
            ("read", Some(&all.read)),
            ("update", all.update.as_ref()),
            ("delete", Some(&all.delete)),
            ("list", all.list.as_ref()),
        ];
        let of = |(operation, handler): (&str, Option<&Handler>)| -> Vec<_> {
            let actions = handler.into_iter().flat_map(|handler| &handler.permissions);
            actions.map(|action| format!("{action} to {operation}")).collect()
        };
        handlers.into_iter().flat_map(of).collect()
    };
    let (old, new) = (actions(old), actions(new));
    let (lost, gained) = (joined(old.difference(&new)), joined(new.difference(&old)));
    (old != new).then(|| Rule::PermissionsChanged.with(lost, gained))
}

/// Every plan reads, so a role that allows only what was needed can no longer plan.
fn read_permissions(old: &Handler, new: &Handler) -> Option<Difference> {
    let allowed = |action: &str| {
        let action = action.to_ascii_lowercase();
        old.permissions.iter().map(|had| had.to_ascii_lowercase()).any(|had| {
            had.strip_suffix('*').map_or(had == action, |start| action.starts_with(start))
        })
    };
    let gained = joined(new.permissions.iter().filter(|action| !allowed(action)))?;
    Some(Rule::ReadPermissionAdded.with(None, Some(gained)))
}

fn listing(old: &Resource, new: &Resource) -> Vec<Change> {
    match (&old.listing, &new.listing) {
        (Some(was), Some(now)) if was.plural_name == now.plural_name => {
            let none = Shape::default();
            let shapes = [(old, was), (new, now)].map(|(resource, listing)| {
                listing.arguments.as_ref().map_or(&none, |shape| resource.shape(shape))
            });
            attributes::compare(&plural_name(now), [old, new], shapes)
        }
        (was, now) => {
            let removed = was.iter().map(|was| (was, Rule::ListingRemoved));
            let all = removed.chain(now.iter().map(|now| (now, Rule::ListingAdded)));
            all.map(|(listing, rule)| Change::new(&plural_name(listing), new, rule.found()))
                .collect()
        }
    }
}
