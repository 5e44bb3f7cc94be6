//! Finds the parts of a document that no patch may touch.

use crate::engine::document::Document;
use crate::engine::site::{Site, is_system_tag_key};

/// The document cut down to its create-only values. Null when it has none.
pub fn create_only_part(site: Site, document: &Document) -> Document {
    part(site, document, &|site, _| site.is_create_only() && !site.read_only)
}

/// The document cut down to its read-only and create-only values and its `aws:` tags.
pub fn protected_part(site: Site, document: &Document) -> Document {
    part(site, document, &is_protected)
}

/// Whether the whole value is read-only, create-only or an `aws:` tag.
pub fn is_protected(site: Site, value: &Document) -> bool {
    let tag_key = site.table.tag_key().and_then(|property| value.get(property).as_str());
    site.is_protected() || tag_key.is_some_and(is_system_tag_key)
}

fn part(site: Site, document: &Document, wanted: &impl Fn(Site, &Document) -> bool) -> Document {
    let site = site.inside();
    let found = match document {
        _ if wanted(site, document) => return document.clone(),
        Document::Object(members) => Document::object(
            members.iter().map(|(key, member)| (key, part(site.property(key), member, wanted))),
        ),
        Document::List(elements) => Document::List(
            elements
                .iter()
                .map(|each| part(site.element(), each, wanted))
                .filter(|each| !each.is_null())
                .collect(),
        ),
        _ => Document::Null,
    };
    if found.is_empty() { Document::Null } else { found }
}
