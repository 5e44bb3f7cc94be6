//! Puts properties that a schema has dropped back into it, where an override keeps them.

use serde_json::Value;

use super::marks::{self, Mark, Ruling};
use crate::Error;
use crate::load::cfn::Schema;
use crate::load::overrides::{Entry, KeptOverride};
use crate::model::{Presence, Replace};
use crate::support::pointer;

/// More `$ref`s and collections than this between two properties are a loop.
const MAX_STEPS: usize = 64;

/// Adds the kept properties, and gives the entries that took effect. One whose property is still
/// there, or whose parent is not, gets a warning.
pub fn restore<'a>(
    schema: &mut Schema,
    entries: &'a [Entry<KeptOverride>],
    warnings: &mut Vec<Error>,
) -> Result<Vec<&'a Entry<KeptOverride>>, Error> {
    if entries.is_empty() {
        return Ok(Vec::new());
    }
    let original = schema.json.clone();
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|entry| entry.value.pointer.len());
    let mut restored = Vec::new();
    for entry @ Entry { origin, value, .. } in entries {
        let definition = definition(&value.schema).ok_or_else(|| {
            let remedy = "give the property's JSON Schema, such as { type = \"string\" }";
            origin.error("`schema` is not a JSON object", remedy)
        })?;
        let path = pointer::properties(&value.pointer).unwrap_or_default();
        let place = path.split_last().and_then(|(name, parents)| {
            let owner = owner(&schema.json, parents)?;
            Some((format!("{owner}/properties"), name))
        });
        let Some((owner, name)) = place else {
            let message = format!("the schema has no parent for {}", value.pointer);
            warnings.push(origin.error(message, "keep the parent instead, or correct the pointer"));
            continue;
        };
        if original.pointer(&owner).is_some_and(|declared| declared.get(name).is_some()) {
            let message = format!("the schema still declares {}", value.pointer);
            warnings.push(origin.error(message, "delete the override"));
        } else if let Some(Value::Object(declared)) = schema.json.pointer_mut(&owner) {
            declared.insert(name.clone(), definition);
            restored.push(entry);
        }
    }
    if !restored.is_empty() {
        schema.json.sort_all_objects();
    }
    Ok(restored)
}

fn definition(written: &Value) -> Option<Value> {
    let parsed = match written {
        Value::String(text) => serde_json::from_str(text).ok()?,
        table => table.clone(),
    };
    Some(parsed).filter(Value::is_object)
}

/// Where in the file the object at this path of property names declares its properties.
fn owner(json: &Value, path: &[String]) -> Option<String> {
    path.iter().try_fold(String::new(), |owner, name| {
        let mut at = format!("{owner}/properties/{}", pointer::escape(name));
        for _ in 0..MAX_STEPS {
            let schema = json.pointer(&at)?;
            at = if let Some(reference) = schema["$ref"].as_str() {
                reference.strip_prefix('#')?.to_owned()
            } else if schema["properties"].is_object() {
                return Some(at);
            } else if let Some(patterns) = schema["patternProperties"].as_object() {
                format!("{at}/patternProperties/{}", pointer::escape(patterns.keys().next()?))
            } else if let Some(junction) =
                ["allOf", "anyOf", "oneOf"].into_iter().find(|it| schema[it].is_array())
            {
                format!("{at}/{junction}/0")
            } else {
                format!("{at}/items")
            };
        }
        None
    })
}

/// A kept attribute may be set, and does nothing: the service would refuse it.
pub fn mark(root: &mut Mark, Entry { origin, value, .. }: &Entry<KeptOverride>) {
    let reason = marks::override_reason(origin, &value.reason);
    let mark = root.at(&pointer::properties(&value.pointer).unwrap_or_default());
    mark.presence = Some(Ruling::new(Presence::Optional, reason.clone()));
    mark.replace = Some(Ruling::new(Replace::Never, reason.clone()));
    mark.default = Some(Ruling::new(None, reason.clone()));
    mark.write_only = Some(Ruling::new(true, reason.clone()));
    mark.deprecated = Some(Ruling::new(true, reason.clone()));
    let note = "The service no longer has this. It has no effect, and a later release removes it.";
    mark.note = Some(Ruling::new(note.into(), reason));
}
