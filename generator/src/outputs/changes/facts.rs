//! Compares a resource's facts, its moves and the attributes that the provider adds.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::constraints::joined;
use super::rule::{Difference, Rule};
use crate::model::behaviour::{Behaviour, Kind, Path};
use crate::model::own::Block;
use crate::model::{Place, Resource};
use crate::support::pointer;

pub(super) fn compare(resources @ [old, new]: [&Resource; 2]) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let places = resources.map(Resource::places);
    let mut changes = behaviours(resources, &places);

    let in_both = |path: &str| places.iter().all(|all| all.iter().any(|place| place.path == path));
    // What comes or goes with its parent is not a change of its own.
    let is_own = |path: &String| path.rsplit_once('.').is_none_or(|(parent, _)| in_both(parent));
    let added = resources.map(|resource| {
        let paths = secret_arguments(resource).chain(own_names(resource, Block::Resource));
        paths.filter(is_own).collect()
    });
    changes.extend(attributes(&new.name, new, added));

    if let (Some(before), Some(after)) = (&old.listing, &new.listing)
        && before.plural_name == after.plural_name
    {
        let added = resources.map(|resource| own_names(resource, Block::Plural).collect());
        changes.extend(attributes(&format!("data.{}", after.plural_name), new, added));
    }
    changes.extend(moves(old, new).map(|difference| Change::new(&new.name, new, difference)));
    changes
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

fn attributes(name: &str, resource: &Resource, [old, new]: [BTreeSet<String>; 2]) -> Vec<Change> {
    let removed = old.difference(&new).map(|path| (Rule::AttributeRemoved, path));
    let added = new.difference(&old).map(|path| (Rule::AttributeAdded, path));
    let change = |(rule, path): (Rule, &String)| Change {
        attribute: Some(path.clone()),
        ..Change::new(name, resource, rule.found())
    };
    removed.chain(added).map(change).collect()
}

fn moves(old: &Resource, new: &Resource) -> impl Iterator<Item = Difference> {
    let [old, new]: [BTreeMap<_, _>; 2] = [old, new].map(|resource| {
        resource.moves.iter().map(|it| (it.from.clone(), it.identifier.join("|"))).collect()
    });
    let sources: BTreeSet<_> = old.keys().chain(new.keys()).cloned().collect();
    sources.into_iter().filter_map(move |from| match (old.get(&from), new.get(&from)) {
        (Some(was), Some(now)) => Rule::BehaviourChanged
            .between(format!("moved from {from} by {was}"), format!("moved from {from} by {now}")),
        (Some(_), None) => Some(Rule::MoveRemoved.with(Some(from), None)),
        (None, _) => Some(Rule::MoveAdded.with(None, Some(from))),
    })
}

/// Those of an attribute that has come or gone are not changes of their own.
fn behaviours(resources @ [_, resource]: [&Resource; 2], places: &[Vec<Place>; 2]) -> Vec<Change> {
    let [old_places, new_places]: [BTreeMap<_, _>; 2] = places.each_ref().map(|places| {
        places.iter().filter_map(|it| Some((pointer::properties(&it.pointer)?, it))).collect()
    });
    let [old, new] = resources.map(|resource| {
        let mut by_path = BTreeMap::<(&Path, Rule), BTreeSet<String>>::new();
        for behaviour in &resource.facts {
            // A usual value is never planned or sent.
            let rule = match behaviour.kind {
                Kind::Usual(_) => Rule::DocsChanged,
                Kind::FollowsEveryUpdate => Rule::UpdateEffectChanged,
                _ => Rule::BehaviourChanged,
            };
            by_path.entry((&behaviour.path, rule)).or_default().insert(describe(behaviour));
        }
        by_path
    });
    let none = BTreeSet::new();
    let change = |key @ &(path, rule): &(&Path, Rule)| {
        let [was, now] = [&old, &new].map(|all| all.get(key).unwrap_or(&none));
        if was == now {
            return None;
        }
        let names: Vec<_> = path.iter().filter(|name| *name != "*").cloned().collect();
        // The path may go on inside a JSON string.
        let depth = |places: &BTreeMap<Vec<String>, _>| {
            (1..=names.len()).rev().find(|&depth| places.contains_key(&names[..depth]))
        };
        let depth = depth(&new_places).filter(|found| depth(&old_places) == Some(*found))?;
        let place = new_places[&names[..depth]];
        let difference = rule.with(joined(was.difference(now)), joined(now.difference(was)));
        Some(Change {
            attribute: Some(place.path.clone()),
            pointer: Some(place.pointer.clone()),
            json_path: names[depth..].to_vec(),
            ..Change::new(&resource.name, resource, difference)
        })
    };
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    keys.into_iter().filter_map(change).collect()
}

/// Of the basis, only whether it is a guess bears on a plan.
fn describe(Behaviour { kind, basis, .. }: &Behaviour) -> String {
    format!("{kind}{}", if basis.is_guess() { " (guessed)" } else { "" })
}
