//! Compares what belongs to a resource as a whole.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::difference::{Difference, spans};
use super::{Change, PresumedIdentifier, Side, additions, attributes, facts, permissions};
use crate::load::policy::Rule;
use crate::model::{IdentifierPart, Listing, Provider, Resource, Shape, Supplier, TagForm};
use crate::outputs::prose::{code, escape};

/// Every change, in no order.
pub(super) fn changes(old_side: Side, new_side: Side) -> Vec<Change> {
    let (old, new) = (&old_side.provider.resources, new_side.provider);
    let (before, after) = (by_name(old), by_name(&new.resources));
    let mut changes: Vec<_> = after
        .par_iter()
        .flat_map_iter(|(name, now)| {
            let Some(was) = before.get(name) else {
                return vec![whole(now, Rule::ResourceAdded.found())];
            };
            if was == now { Vec::new() } else { compare(was, now) }
        })
        .collect();
    let of_provider = [
        Rule::ProviderRenamed.between(&old_side.provider.name, &new.name),
        Rule::SourceChanged.between(&old_side.provider.source, &new.source),
    ];
    changes.extend(of_provider.into_iter().flatten().map(|it| Change::of_provider(it.in_code())));
    for was in old.iter().filter(|was| !after.contains_key(&*was.name)) {
        let skipped = new.skipped.iter().find(|skipped| skipped.type_name == was.type_name);
        let removed = match new.resource(&was.type_name) {
            Some(now) => Rule::ResourceRemoved
                .with(None, Some(format!("renamed to {}", now.name)))
                .saying(format!("now {}", code(&now.name))),
            None => Rule::ResourceRemoved.with(None, skipped.map(|it| it.reason.clone())).saying(
                match skipped {
                    Some(skipped) if skipped.lacks_handlers => "Cloud Control no longer manages it",
                    _ => "",
                },
            ),
        };
        changes.push(whole(was, removed));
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
        between(Rule::IdentifierChanged, identifier).map(|it| it.saying(identifier_in_words(new))),
        between(Rule::PropertyRenamed, |it| it.type_name.clone()).map(Difference::in_code),
        between(Rule::TaggingChanged, tagging).map(|it| it.saying(tagging_in_words(new))),
        if old.updatable() == new.updatable() {
            between(Rule::TimeoutChanged, timeouts)
        } else {
            None
        },
        deprecation(old, new),
        between(Rule::StatefulChanged, |it| {
            if it.stateful { "known to hold data" } else { "not known to hold data" }.into()
        })
        .map(|it| Difference { before: None, ..it }.shown(escape)),
    ];
    let change = |difference| Change::new(&new.name, new, difference);
    let mut changes: Vec<_> = differences.into_iter().flatten().map(change).collect();
    changes.extend(permissions::compare(&old.handlers, &new.handlers).into_iter().map(change));
    if prose(old) != prose(new) {
        changes.push(change(Rule::DocsChanged.found()));
    }
    let places = [old, new].map(Resource::places);
    changes.extend(facts::compare([old, new], &places));
    changes.extend(additions::compare([old, new], &places));
    changes.extend(attributes::compare(
        &new.name,
        [old, new],
        [old.root_shape(), new.root_shape()],
    ));
    changes.extend(listing(old, new));
    facts::fold_withdrawals(&mut changes);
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

fn identifier_in_words(resource: &Resource) -> String {
    let parts = spans(resource.identifier.iter().map(|part| part.path.join(".")));
    let place = if resource.global { "no region" } else { "a region" };
    format!("now identified by {parts}, in {place}")
}

fn deprecation(old: &Resource, new: &Resource) -> Option<Difference> {
    if old.deprecated == new.deprecated {
        return None;
    }
    let difference = Rule::ResourceDeprecated.with(old.deprecated.clone(), new.deprecated.clone());
    Some(difference.saying(new.deprecated.as_deref().map_or("no longer deprecated".into(), escape)))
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
    let handlers = &resource.handlers;
    let update = handlers.update.iter().map(|handler| ("update", handler));
    let all = [("create", &handlers.create)]
        .into_iter()
        .chain(update)
        .chain([("delete", &handlers.delete)]);
    let all: Vec<_> = all
        .map(|(name, handler)| format!("{} minutes to {name}", handler.timeout_minutes))
        .collect();
    all.join(", ")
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
