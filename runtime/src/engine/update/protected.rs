//! Finds the parts of a document that no patch may touch.

use crate::engine::document;
use crate::engine::site::{Site, is_system_tag_key};
use crate::value::Value;

/// The document cut down to its create-only values. Null when it has none.
pub fn create_only_part(site: Site, document: &Value) -> Value {
    part(site, document, &|site, _| site.is_create_only() && !site.read_only)
}

/// The document cut down to its read-only and create-only values and its `aws:` tags.
pub fn protected_part(site: Site, document: &Value) -> Value {
    part(site, document, &is_protected)
}

/// Whether the whole value is read-only, create-only or an `aws:` tag.
pub fn is_protected(site: Site, value: &Value) -> bool {
    let is_system_key = |key: &&str| value.get(key).as_str().is_some_and(is_system_tag_key);
    site.is_protected() || ["Key", "TagKey", "key"].iter().any(is_system_key)
}

fn part(site: Site, document: &Value, wanted: &impl Fn(Site, &Value) -> bool) -> Value {
    let site = site.inside();
    let found = match document {
        _ if wanted(site, document) => return document.clone(),
        Value::Object(members) => document::object(
            members.iter().map(|(key, member)| (key, part(site.property(key), member, wanted))),
        ),
        Value::List(elements) => Value::List(
            elements
                .iter()
                .map(|each| part(site.element(), each, wanted))
                .filter(|each| !each.is_null())
                .collect(),
        ),
        _ => Value::Null,
    };
    if document::is_empty(&found) { Value::Null } else { found }
}
