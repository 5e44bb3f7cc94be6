//! Keeps unchanged write-only values out of an update, where sending one again does something.

use crate::engine::document::Document;
use crate::engine::site::{Kind, Site};
use crate::engine::validate::rules;
use crate::schema::Attribute;

/// Takes such values out of one member of an object, as far as the schema allows.
pub fn hold_back(
    site: Site,
    attribute: &'static Attribute,
    object: &mut Document,
    live: &Document,
) {
    let (member, property) = (site.member(attribute), attribute.property);
    let (Kind::Object(shape), full) = (site.kind(), object.get(property).clone()) else { return };
    if full.is_null() || !member.table.holds_back() {
        return;
    }
    let obeys = |object: &Document| rules::are_obeyed(shape, object);
    let (did_obey, live) = (obeys(object), live.get(property));
    let lean = lean(member, &full, live);
    let may_go = is_held(member) || (live.is_null() && lean.is_empty() && !full.is_empty());
    for candidate in may_go.then(|| live.clone()).into_iter().chain([lean, full]) {
        let is_missing = candidate.is_null() && member.is_required();
        object.set(property, candidate);
        if !is_missing && (!did_obey || obeys(object)) {
            break;
        }
    }
}

/// The value without what can be held back inside it.
pub fn lean(site: Site, full: &Document, live: &Document) -> Document {
    let site = site.inside();
    match (full, site.kind()) {
        _ if !site.table.holds_back() => full.clone(),
        (Document::Object(_), Kind::Object(shape)) => {
            let mut object = full.clone();
            shape.attributes.iter().for_each(|each| hold_back(site, each, &mut object, live));
            object
        }
        // An emptied element would say something else, so a write-only collection goes whole or not at all.
        _ if is_held(site) => full.clone(),
        (Document::Object(entries), _) => Document::object(
            entries.iter().map(|(key, each)| (key, lean(site.element(), each, live.get(key)))),
        ),
        (Document::List(elements), _) => Document::List(
            elements.iter().map(|each| lean(site.element(), each, &Document::Null)).collect(),
        ),
        _ => full.clone(),
    }
}

/// Whether the value still has something that ought to be held back.
pub fn carries_held(site: Site, value: &Document, live: &Document) -> bool {
    let site = site.inside();
    match value {
        _ if value == live || !site.table.holds_back() => false,
        Document::Object(members) => {
            members.iter().any(|(key, each)| carries_held(site.property(key), each, live.get(key)))
        }
        Document::List(elements) => {
            elements.iter().any(|each| carries_held(site.element(), each, &Document::Null))
        }
        _ => is_held(site) && !value.is_null(),
    }
}

fn is_held(site: Site) -> bool {
    site.is_unreported() && !site.table.resends
}
