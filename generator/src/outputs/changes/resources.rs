//! Compares what belongs to a resource as a whole.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::difference::{joined, spans};
use super::{Change, PresumedIdentifier, additions, attributes, facts, permissions};
use crate::load::policy::Rule;
use crate::model::{
    Handler, Handlers, IdentifierPart, Listing, Provider, Resource, Shape, Supplier, TagForm,
};
use crate::outputs::prose::{code, escape};

/// Every change, in no order.
pub(super) fn changes(old: &Provider, new: &Provider) -> Vec<Change> {
    let (before, after) = (by_name(&old.resources), by_name(&new.resources));
    let of_resource = |now: &Resource| match before.get(&*now.name) {
        None => vec![whole(now, Rule::ResourceAdded.found())],
        Some(&was) if was == now => Vec::new(),
        Some(was) => compare(was, now),
    };
    let mut changes: Vec<_> = new.resources.par_iter().flat_map_iter(of_resource).collect();
    changes.extend(Rule::ProviderRenamed.between(&old.name, &new.name).map(Change::in_code));
    changes.extend(Rule::SourceChanged.between(&old.source, &new.source).map(Change::in_code));
    for was in old.resources.iter().filter(|was| !after.contains_key(&*was.name)) {
        let skipped = new.skipped.iter().find(|skipped| skipped.type_name == was.type_name);
        let (after, summary) = match (new.resource(&was.type_name), skipped) {
            (Some(now), _) => {
                (Some(format!("renamed to {}", now.name)), format!("now {}", code(&now.name)))
            }
            (_, Some(it)) if it.lacks_handlers => {
                (Some(it.reason.clone()), "Cloud Control no longer manages it".into())
            }
            _ => (skipped.map(|it| it.reason.clone()), String::new()),
        };
        changes.push(whole(was, Rule::ResourceRemoved.with(None, after).saying(summary)));
    }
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
fn whole(resource: &Resource, change: Change) -> Change {
    let members = resource.listing.iter().map(plural_name).collect();
    Change { members, ..change.of(&resource.name, resource) }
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
    let mut changes = attributes::compare([old, new], [old.root_shape(), new.root_shape()]);
    let identified = between(Rule::IdentifierChanged, identifier);
    changes.extend(identified.map(|it| it.saying(identifier_in_words(new))));
    let renamed = Rule::PropertyRenamed.between(&old.type_name, &new.type_name);
    changes.extend(renamed.map(Change::in_code));
    let retagged = between(Rule::TaggingChanged, tagging);
    changes.extend(retagged.map(|it| it.saying(tagging_in_words(new))));
    if old.updatable() == new.updatable() {
        changes.extend(between(Rule::TimeoutChanged, timeouts));
    }
    if old.deprecated != new.deprecated {
        let change = Rule::ResourceDeprecated.with(old.deprecated.clone(), new.deprecated.clone());
        let summary = new.deprecated.as_deref().map_or("no longer deprecated".into(), escape);
        changes.push(change.saying(summary));
    }
    if old.stateful != new.stateful {
        let now = if new.stateful { "known to hold data" } else { "not known to hold data" };
        changes.push(Rule::StatefulChanged.with(None, Some(now.into())));
    }
    changes.extend(permissions::compare(&old.handlers, &new.handlers));
    if prose(old) != prose(new) {
        changes.push(Rule::DocsChanged.found());
    }
    let places = [old, new].map(Resource::places);
    changes.extend(facts::compare([old, new], &places));
    changes.extend(facts::blocked_updates([old, new], &places));
    changes.extend(additions::compare([old, new], &places));
    facts::fold_withdrawals(&mut changes);
    let named = changes.into_iter().map(|change| change.of(&new.name, new));
    let mut changes: Vec<_> = named.chain(listing(old, new)).collect();
    // So that no changed page goes unnamed: a limit on a read-only value, say, or a reason.
    if changes.is_empty() && (old.shapes != new.shapes || old.identifier != new.identifier) {
        changes.push(Rule::DocsChanged.found().of(&new.name, new));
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

fn identifier_in_words(resource: &Resource) -> String {
    let parts = spans(resource.identifier.iter().map(|part| part.path.join(".")));
    let place = if resource.global { "no region" } else { "a region" };
    format!("now identified by {parts}, in {place}")
}

fn tagging_in_words(resource: &Resource) -> &'static str {
    match &resource.tags {
        None => "no longer gets them",
        Some(tags) if tags.updatable => "now gets them on create and on update",
        Some(_) => "now gets them on create only",
    }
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
    let Handlers { create, update, delete, .. } = &resource.handlers;
    let all = [("create", Some(create)), ("update", update.as_ref()), ("delete", Some(delete))];
    let text = |(name, handler): (&str, Option<&Handler>)| {
        Some(format!("{} minutes to {name}", handler?.timeout_minutes))
    };
    joined(all.into_iter().filter_map(text)).unwrap_or_default()
}

fn listing(old: &Resource, new: &Resource) -> Vec<Change> {
    match (&old.listing, &new.listing) {
        (Some(was), Some(now)) if was.plural_name == now.plural_name => {
            let none = Shape::default();
            let shapes = [(old, was), (new, now)].map(|(resource, listing)| {
                listing.arguments.as_ref().map_or(&none, |shape| resource.shape(shape))
            });
            let mut changes = attributes::compare([old, new], shapes);
            changes.extend(additions::compare_plural([old, new]));
            changes.into_iter().map(|change| change.of(&plural_name(now), new)).collect()
        }
        (was, now) => {
            let removed = was.iter().map(|was| (was, Rule::ListingRemoved));
            let all = removed.chain(now.iter().map(|now| (now, Rule::ListingAdded)));
            all.map(|(listing, rule)| rule.found().of(&plural_name(listing), new)).collect()
        }
    }
}
