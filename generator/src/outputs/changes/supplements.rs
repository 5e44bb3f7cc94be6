//! Compares what is inferred beside a resource: behaviours, moves and the provider's own arguments.

use std::collections::{BTreeMap, BTreeSet};

use super::Change;
use super::constraints::joined;
use super::rule::{Difference, Rule};
use crate::model::behaviour::{Basis, Behaviour, Kind, Path};
use crate::model::supplement::Supplement;
use crate::model::{Place, Resource};
use crate::support::pointer;

pub(super) fn compare(resources: [&Resource; 2], supplements: [&Supplement; 2]) -> Vec<Change> {
    let ([old, new], [was, now]) = (resources, supplements);
    if was == now && old.global == new.global {
        return Vec::new();
    }
    let places = resources.map(Resource::places);
    let mut changes = behaviours(new, &places, supplements);

    let in_both = |path: &str| places.iter().all(|all| all.iter().any(|place| place.path == path));
    // What comes or goes with its parent is not a change of its own.
    let own = |path: &String| path.rsplit_once('.').is_none_or(|(parent, _)| in_both(parent));
    let arguments = [(old, was), (new, now)].map(|(resource, supplement)| {
        arguments(resource, supplement).filter(own).collect::<BTreeSet<_>>()
    });
    changes.extend(attributes(&new.name, new, arguments));

    if let (Some(before), Some(after)) = (&old.listing, &new.listing)
        && before.plural_name == after.plural_name
    {
        let arguments = [(old, was), (new, now)].map(|(resource, supplement)| {
            region(resource, supplement)
                .into_iter()
                .chain([supplement.match_name.clone()])
                .collect()
        });
        changes.extend(attributes(&format!("data.{}", after.plural_name), new, arguments));
    }
    changes.extend(moves(was, now).map(|difference| Change::new(&new.name, new, difference)));
    changes
}

fn region(resource: &Resource, supplement: &Supplement) -> Option<String> {
    (!resource.global).then(|| supplement.region_name.clone())
}

/// The paths of the attributes that the supplement gives a resource.
fn arguments(resource: &Resource, supplement: &Supplement) -> impl Iterator<Item = String> {
    let secrets = supplement.secrets.iter().flat_map(|secret| {
        let parents = secret.path.split_last().map_or(&[][..], |(_, parents)| parents);
        [&secret.value_name, &secret.version_name]
            .map(|name| parents.iter().chain([name]).cloned().collect::<Vec<_>>().join("."))
    });
    secrets.chain(region(resource, supplement))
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

fn moves(old: &Supplement, new: &Supplement) -> impl Iterator<Item = Difference> {
    let [old, new]: [BTreeMap<_, _>; 2] = [old, new].map(|supplement| {
        supplement.moves.iter().map(|it| (it.from.clone(), it.identifier.join("|"))).collect()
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
fn behaviours(
    resource: &Resource,
    places: &[Vec<Place>; 2],
    supplements: [&Supplement; 2],
) -> Vec<Change> {
    let [old_places, new_places]: [BTreeMap<_, _>; 2] = places.each_ref().map(|places| {
        places.iter().filter_map(|it| Some((pointer::properties(&it.pointer)?, it))).collect()
    });
    let [old, new] = supplements.map(|supplement| {
        let mut by_path = BTreeMap::<(&Path, Rule), BTreeSet<String>>::new();
        for behaviour in &supplement.behaviours {
            // A usual value is never planned or sent.
            let is_prose = matches!(behaviour.kind, Kind::Usual(_));
            let rule = if is_prose { Rule::DocsChanged } else { Rule::BehaviourChanged };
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
    format!("{kind}{}", if *basis == Basis::Guessed { " (guessed)" } else { "" })
}
