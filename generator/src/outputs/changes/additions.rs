//! Compares what the provider adds to a type's schema: attributes of its own, and moves.

use std::collections::BTreeSet;

use super::Change;
use super::difference::{joined, spans};
use crate::load::policy::Rule;
use crate::model::own::Block;
use crate::model::{Move, Place, Resource};
use crate::outputs::prose::code;

/// `places` are those of the two resources.
pub(super) fn compare(resources: [&Resource; 2], places: &[Vec<Place>; 2]) -> Vec<Change> {
    let in_both = |path: &str| places.iter().all(|all| all.iter().any(|place| place.path == path));
    // What comes or goes with its parent is not a change of its own.
    let is_own = |path: &String| path.rsplit_once('.').is_none_or(|(parent, _)| in_both(parent));
    let added = resources.map(|resource| {
        let paths = secret_arguments(resource).chain(own_names(resource, Block::Resource));
        paths.filter(is_own).collect()
    });
    let mut changes = attributes(added);
    let classic: BTreeSet<_> =
        resources.iter().flat_map(|it| &it.moves).map(|it| &it.from).collect();
    for from in classic {
        let [was, now] = resources
            .map(|resource| Vec::from_iter(resource.moves.iter().filter(|it| it.from == *from)));
        changes.extend(moves(from, &was, &now));
    }
    changes
}

pub(super) fn compare_plural(resources: [&Resource; 2]) -> Vec<Change> {
    attributes(resources.map(|resource| own_names(resource, Block::Plural).collect()))
}

fn own_names(resource: &Resource, block: Block) -> impl Iterator<Item = String> {
    resource.own.in_block(block).into_iter().map(|added| added.name)
}

fn secret_arguments(resource: &Resource) -> impl Iterator<Item = String> {
    resource.secrets.iter().flat_map(|secret| {
        let parents = secret.path.split_last().map_or(&[][..], |(_, parents)| parents);
        [&secret.value_name, &secret.version_name]
            .map(|name| parents.iter().chain([name]).cloned().collect::<Vec<_>>().join("."))
    })
}

fn attributes([old, new]: [BTreeSet<String>; 2]) -> Vec<Change> {
    let removed = old.difference(&new).map(|path| Rule::AttributeRemoved.found_at(path));
    removed.chain(new.difference(&old).map(|path| Rule::AttributeAdded.found_at(path))).collect()
}

/// Compares the moves from one classic type.
fn moves(from: &str, old: &[&Move], new: &[&Move]) -> Option<Change> {
    let (classic, name) = (Some(from.to_owned()), code(from));
    let summary = |others: &[&Move]| match others {
        [] => format!("from {name}"),
        _ => format!("for some resources of {name}"),
    };
    if !old.iter().all(|was| new.iter().any(|now| fits_all_of(now, was))) {
        return Some(Rule::MoveRemoved.with(classic, None).saying(summary(new)));
    }
    if !new.iter().all(|now| old.iter().any(|was| fits_all_of(was, now))) {
        return Some(Rule::MoveAdded.with(None, classic).saying(summary(old)));
    }
    let [before, after] = [old, new].map(|moves| {
        let versions = |it: &Move| it.versions.iter().map(|(_, classic)| classic.clone()).collect();
        Vec::from_iter(moves.iter().flat_map(|it| [it.identifier.clone(), versions(it)].concat()))
    });
    if before == after {
        return None;
    }
    let summary = format!("now reads {} of {name}", spans(&after));
    Some(Rule::MoveChanged.with(joined(before), joined(after)).saying(summary))
}

/// Whether every state that meets the conditions of `other` meets those of `this`.
fn fits_all_of(this: &Move, other: &Move) -> bool {
    this.when.iter().all(|(attribute, allowed)| {
        let mut conditions = other.when.iter().filter(|(name, _)| name == attribute);
        conditions.any(|(_, texts)| texts.iter().all(|text| allowed.contains(text)))
    })
}
