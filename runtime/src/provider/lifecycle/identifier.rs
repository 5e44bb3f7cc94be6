//! A resource's id, the parts of its primary identifier, and the identifier that calls take.

use serde::de::IgnoredAny;
use serde_json::Value as Json;

use crate::schema::{IdentifierPart, Resource};
use crate::value::Value;

/// A part's value in a state or a plan.
pub fn part_value<'a>(part: &IdentifierPart, model: &'a Value) -> &'a Value {
    part.path.iter().fold(model, |value, name| value.get(name))
}

/// Every part as text, if a state or a plan holds them all.
pub fn parts_in(resource: &Resource, model: &Value) -> Option<Vec<String>> {
    let text = |part| match part_value(part, model) {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    };
    let parts: Vec<_> = resource.identifier.iter().map(text).collect::<Option<_>>()?;
    if parts.is_empty() { None } else { Some(parts) }
}

/// The identifier to send for these parts. It takes the JSON form when a part holds `|`, which has
/// no escape, and when the plain form would be mistaken for JSON.
pub fn join(resource: &Resource, parts: &[String]) -> String {
    let plain = parts.join("|");
    let is_ambiguous = parts.len() > 1 && parts.iter().any(|part| part.contains('|'));
    match properties(resource) {
        Some(names) if is_ambiguous || begins_like_json(&plain) => {
            names.into_iter().zip(parts.iter().map(String::as_str)).collect::<Json>().to_string()
        }
        _ => plain,
    }
}

/// The parts of an id, unless a `|` inside one of them leaves that in doubt.
pub fn split(resource: &Resource, id: &str) -> Option<Vec<String>> {
    if let [_] = resource.identifier {
        return Some(vec![id.to_owned()]);
    }
    let (mut parts, mut rest) = (Vec::new(), Some(id));
    while let Some(text) = rest {
        // A bar within a part that is JSON divides nothing.
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let is_json = begins_like_json(text) && values.next().is_some_and(|it| it.is_ok());
        let start = if is_json { values.byte_offset() } else { 0 };
        let bar = text[start..].find('|').map(|offset| start + offset);
        parts.push(text[..bar.unwrap_or(text.len())].to_owned());
        rest = bar.map(|bar| &text[bar + 1..]);
    }
    if parts.len() == resource.identifier.len() { Some(parts) } else { None }
}

/// The identifier to send for a resource with this id. One in the JSON form stays as it is.
pub fn address(resource: &Resource, id: &str, model: &Value) -> String {
    let parts = match parts_in(resource, model) {
        Some(parts) if parts.join("|") == id => Some(parts),
        _ if is_json_form(resource, id) => None,
        _ => split(resource, id),
    };
    match parts {
        Some(parts) => join(resource, &parts),
        None => id.to_owned(),
    }
}

/// An id with its parts' names in their places.
pub fn id_form(resource: &Resource) -> String {
    let names = resource.identifier.iter().map(|part| format!("<{}>", part.name));
    names.collect::<Vec<_>>().join("|")
}

/// An `import` block, indented for a message.
pub fn import_block(to: &str, id: &str) -> String {
    let id = format!("{id:?}").replace("${", "$${").replace("%{", "%%{");
    format!("  import {{\n    to = {to}\n    id = {id}\n  }}")
}

fn begins_like_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

/// An object whose keys are the type's properties, as for any of its additional identifiers.
fn is_json_form(resource: &Resource, id: &str) -> bool {
    let Ok(Json::Object(members)) = serde_json::from_str(id) else { return false };
    members.keys().all(|name| resource.shape.property(name).is_some())
}

/// The keys of the JSON form, which is not known for an identifier with a nested part.
fn properties(resource: &Resource) -> Option<Vec<&'static str>> {
    let property = |part: &IdentifierPart| match part.path {
        [name] => Some(resource.shape.attribute(name)?.property),
        _ => None,
    };
    resource.identifier.iter().map(property).collect()
}
