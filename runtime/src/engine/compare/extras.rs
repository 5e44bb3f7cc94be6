//! The entries that a service adds to a collection that someone else configures.

use crate::engine::node::{Data, Node, Owner};
use crate::engine::pairing;
use crate::engine::site::Site;
use crate::schema::Trust;

/// An entry that the service reports in a collection, and that state leaves out.
pub fn is_hidden(site: Site, state: &Node, key: Option<&str>, entry: &Node) -> bool {
    let extras = &state.note.extras;
    site.is_system_tag(key, entry)
        || (site.extended() == Some(Trust::Fact) && state.note.owner.is_configured())
        || (!extras.is_empty() && noted_id(site, state, key, entry).is_some())
}

/// The name under which state notes that the service added this entry. State that was written
/// without the table has the name that the schema alone gives.
pub fn noted_id(site: Site, state: &Node, key: Option<&str>, entry: &Node) -> Option<String> {
    let ids = [site, site.without_table()].into_iter();
    ids.map(|site| key.map_or_else(|| extra_id(site, entry), str::to_owned))
        .find(|id| state.note.extras.contains(id))
}

/// An entry of an extended collection that state holds only because the service reported it.
pub fn is_unconfigured_setting(site: Site, entry: &Node) -> bool {
    site.extended().is_some() && !entry.note.owner.is_configured()
}

/// Names an element that the service added to a list: by its key if it has one, since the service
/// is free to change the rest.
pub fn extra_id(site: Site, element: &Node) -> String {
    let keys = pairing::key_names(site.element())
        .into_iter()
        .map(|name| (name.to_owned(), element.get(name).clone()));
    let keys = Node::new(Data::Object(keys.collect()), Owner::Service);
    site.element().fingerprint(if keys.is_empty() { element } else { &keys })
}
