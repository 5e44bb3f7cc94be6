//! An update that failed or was cut short may still have had its effect, now or later.

use std::collections::BTreeSet;

use super::compare::{Comparison, entry_id};
use super::node::{Data, Node, Owner};
use super::site::{Kind, Site, dotted, dotted_member};
use crate::diagnostic::{Path, Step};

/// The attributes that an update may have set, or may have failed to take out unseen.
pub fn places(root: Site, planned: &Node, prior: &Node) -> BTreeSet<String> {
    let (mut earlier, mut found) = Default::default();
    configured_places(root, "", prior, &mut earlier);
    configured_places(root, "", planned, &mut found);
    found.extend(unseen_strays(root, &earlier, planned).iter().map(dotted));
    found
}

/// The attributes that a value has from the configuration.
fn configured_places(site: Site, place: &str, planned: &Node, found: &mut BTreeSet<String>) {
    for (each, member) in site.members().filter(|(each, _)| planned.get(each.name).is_configured())
    {
        let place = dotted_member(place, each.name);
        configured_places(member, &place, planned.get(each.name), found);
        found.insert(place);
    }
    if !matches!(site.kind(), Kind::List | Kind::Map) {
        return;
    }
    planned.children().for_each(|each| configured_places(site.element(), place, each, found));
    if matches!(site.element().kind(), Kind::Object(_)) {
        for (key, entry) in planned.entries().filter(|(_, entry)| entry.is_configured()) {
            let place = entry_place(site, place, key, entry);
            configured_places(site.element(), &place, entry, found);
            found.insert(place);
        }
    }
}

/// The place of one entry, as against the place that all entries of its collection share.
fn entry_place(collection: Site, place: &str, key: Option<&str>, entry: &Node) -> String {
    format!("{place}[{}]", entry_id(collection, key, entry))
}

/// The attributes among those that no read shows and the plan no longer configures. The resource may
/// have them, until an update goes without them.
pub fn unseen_strays(root: Site, attempted: &BTreeSet<String>, planned: &Node) -> Vec<Path> {
    let mut configured = BTreeSet::new();
    if !attempted.is_empty() {
        configured_places(root, "", planned, &mut configured);
    }
    let stray = |place: &String| {
        let (mut site, mut path) = (root, Path::default());
        for name in place.split('.') {
            while matches!(site.kind(), Kind::List | Kind::Map) {
                (site, path) = (site.element(), path.join(Step::Element));
            }
            // The outermost speaks for what it holds.
            let (_, member) =
                site.members().find(|(it, _)| it.name == name && !site.is_unreported())?;
            (site, path) = (member, path.attribute(name));
        }
        let can_go = site.table.resends && !site.is_protected() && !site.is_inert;
        (site.is_unreported() && can_go).then_some(path)
    };
    attempted.difference(&configured).filter_map(stray).collect()
}

/// Takes a change that a read shows in one of those attributes for the update's, so that deleting
/// the line undoes it.
pub fn claim(
    comparison: Comparison,
    (site, place): (Site, &str),
    attempted: &BTreeSet<String>,
    old: &Node,
    fresh: &mut Node,
) {
    if attempted.is_empty() || fresh.is_null() || fresh.is_identical(old) {
        return;
    }
    if attempted.contains(place) && !fresh.is_configured() {
        fresh.note.owner = Owner::Adopted;
    }
    // An entry that cannot be recognised may be any that was sent.
    let place_of = |key: Option<&str>, entry: &Node| {
        let own = entry_place(site, place, key, entry);
        if attempted.contains(&own) { own } else { place.to_owned() }
    };
    let pairs = comparison.pairs(site, old, fresh);
    match &mut fresh.data {
        Data::Object(members) => {
            for (name, member) in members {
                let below = match site.kind() {
                    Kind::Object(_) => dotted_member(place, name),
                    _ => place_of(Some(name), member),
                };
                claim(comparison, (site.child(name), &below), attempted, old.get(name), member);
            }
        }
        Data::List(elements) => {
            for (index, element) in elements.iter_mut().enumerate() {
                let (old, place) = (old.at(pairs.ours(index)), place_of(None, element));
                claim(comparison, (site.element(), &place), attempted, old, element);
            }
        }
        _ => {}
    }
}

/// Puts into state what the plan knew. A configured value that state had already is the user's from
/// now on. A value that was to change and that no read shows leaves state: nothing says which the
/// resource has, so the next plan sends whichever is configured.
pub fn record(comparison: Comparison, site: Site, planned: &Node, state: &mut Node) {
    if state.is_null() || site.is_protected() || site.is_inert {
        return;
    }
    if site.is_unreported() {
        let is_edited = planned.is_configured() && !comparison.agrees(site, planned, state);
        let is_removed = !planned.is_configured() && state.is_configured();
        if is_edited || is_removed {
            *state = Node::default();
            return;
        }
    }
    let origins = comparison.origins(site, planned, state);
    if site.extended().is_some() {
        let keys = planned.members().filter(|(key, _)| state.get(key).is_null());
        let elements = origins.ours_alone().into_iter().map(|it| (None, planned.at(Some(it))));
        let added = keys.map(|(key, entry)| (Some(key.as_str()), entry)).chain(elements);
        let ids: Vec<_> = added.map(|(key, entry)| entry_id(site, key, entry)).collect();
        state.note.attempted.extend(ids);
    }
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
    if !planned.is_configured() || state.is_configured() {
        return;
    }
    if planned.is_identical(state) {
        state.note.owner = planned.note.owner;
        state.note.written.clone_from(&planned.note.written);
    } else if state.children().any(Node::is_configured) {
        state.note.owner = Owner::Adopted;
    }
}
