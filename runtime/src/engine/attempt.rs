//! An update that failed or was cut short may still have had its effect, now or later.

use std::collections::{BTreeSet, HashSet};

use super::compare::Comparison;
use super::node::{Data, NULL, Node, Owner};
use super::site::{Kind, Site, dotted_member};

/// The attributes that a plan has from the configuration.
pub fn configured_places(site: Site, place: &str, planned: &Node, found: &mut BTreeSet<String>) {
    for (each, member) in site.members().filter(|(each, _)| planned.get(each.name).is_configured())
    {
        let place = dotted_member(place, each.name);
        configured_places(member, &place, planned.get(each.name), found);
        found.insert(place);
    }
    if matches!(site.kind(), Kind::List | Kind::Map) {
        planned.children().for_each(|each| configured_places(site.element(), place, each, found));
    }
}

/// Takes a change that a read shows in one of those attributes for the update's, so that deleting
/// the line undoes it.
pub fn claim(root: Site, attempted: &BTreeSet<String>, old: &Node, fresh: &mut Node) {
    if !attempted.is_empty() {
        claim_below(root, "", attempted, old, fresh);
    }
}

fn claim_below(
    site: Site,
    place: &str,
    attempted: &BTreeSet<String>,
    old: &Node,
    fresh: &mut Node,
) {
    if fresh.is_null() || fresh.is_identical(old) {
        return;
    }
    if attempted.contains(place) && !fresh.is_configured() {
        fresh.note.owner = Owner::Adopted;
    }
    match &mut fresh.data {
        Data::Object(members) => {
            for (name, member) in members {
                let below = match site.kind() {
                    Kind::Object(_) => dotted_member(place, name),
                    _ => place.to_owned(),
                };
                claim_below(site.child(name), &below, attempted, old.get(name), member);
            }
        }
        Data::List(elements) => {
            let known: HashSet<_> = old.elements().iter().map(Node::digest).collect();
            for element in elements.iter_mut().filter(|each| !known.contains(&each.digest())) {
                claim_below(site.element(), place, attempted, &NULL, element);
            }
        }
        _ => {}
    }
}

/// Puts into state what the plan knew. A configured value that state had already is the user's from
/// now on. A write-only value that was to change leaves state: no read can say which the resource
/// has, so the next plan sends whichever is configured.
pub fn record<'a>(comparison: Comparison<'a>, site: Site, planned: &'a Node, state: &mut Node) {
    if !planned.is_configured() || state.is_null() || site.is_protected() || site.is_inert {
        return;
    }
    if site.write_only && !comparison.agrees(site, planned, state) {
        state.data = Data::Null;
        return;
    }
    let origins = comparison.origins(site, planned, state);
    match &mut state.data {
        Data::Object(members) => {
            for (name, member) in members {
                record(comparison, site.child(name), planned.get(name), member);
            }
        }
        Data::List(elements) => {
            for (index, element) in elements.iter_mut().enumerate() {
                record(comparison, site.element(), planned.at(origins.ours(index)), element);
            }
        }
        _ => {}
    }
    let matches = planned.is_identical(state) || state.children().any(Node::is_configured);
    if matches && !state.is_configured() {
        state.note.owner = Owner::Adopted;
    }
}
