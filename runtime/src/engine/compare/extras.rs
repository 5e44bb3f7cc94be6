//! The entries that a service adds to a collection that someone else configures.

use crate::engine::node::{Data, Node, Owner};
use crate::engine::pairing;
use crate::engine::site::Site;
use crate::schema::Trust;

/// An entry that the service reports in a collection, and that state leaves out.
pub fn is_hidden(site: Site, state: &Node, key: Option<&str>, entry: &Node) -> bool {
    if site.is_system_tag(key, entry) {
        return true;
    }
    let attempted = &state.note.attempted;
    if !attempted.is_empty() && attempted.contains(&entry_id(site, key, entry)) {
        return false;
    }
    if site.extended() == Some(Trust::Fact) && state.is_configured() {
        return true;
    }
    may_gain_entries(site, state) && noted_id(site, state, key, entry).is_some()
}

/// Whether entries that the service adds are no contradiction. They are one where none are
/// configured, unless the only answer would be to replace the resource for ever.
pub fn may_gain_entries(site: Site, ours: &Node) -> bool {
    !ours.is_empty() || !ours.is_configured() || site.extended().is_some() || site.is_create_only()
}

/// The name under which state notes that the service added this entry.
pub fn noted_id(site: Site, state: &Node, key: Option<&str>, entry: &Node) -> Option<String> {
    let extras = &state.note.extras;
    if extras.is_empty() {
        return None;
    }
    if let Some(key) = key {
        return extras.get(key).cloned();
    }
    // What was the key when the note was made need not be the key now.
    let names: Vec<_> = entry.members().map(|(name, _)| name.as_str()).collect();
    let couples = names.iter().enumerate().flat_map(|(at, first)| {
        names[at..].iter().map(move |second| id_by(site, &[*first, *second], entry))
    });
    let mut ids = [extra_id(site, entry), id_by(site, &[], entry)].into_iter().chain(couples);
    ids.find(|id| extras.contains(id))
}

/// An entry of an extended collection that state holds only because the service reported it.
pub fn is_unconfigured_setting(site: Site, entry: &Node) -> bool {
    site.extended().is_some() && !entry.note.owner.is_configured()
}

pub fn entry_id(site: Site, key: Option<&str>, entry: &Node) -> String {
    key.map_or_else(|| extra_id(site, entry), str::to_owned)
}

/// Names an element that the service added to a list: by its key if it has one, since the service
/// is free to change the rest.
pub fn extra_id(site: Site, element: &Node) -> String {
    id_by(site, &pairing::key_names(site.element()), element)
}

fn id_by(site: Site, names: &[&str], element: &Node) -> String {
    let keys = names.iter().map(|name| ((*name).to_owned(), element.get(name).clone()));
    let keys = Node::new(Data::Object(keys.collect()), Owner::Service);
    site.element().fingerprint(if keys.is_empty() { element } else { &keys })
}
