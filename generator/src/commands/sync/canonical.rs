//! The one form in which schemas are stored, so that a diff shows only changes of meaning.

use std::fmt::{self, Write};

use serde_json::Value;

use crate::Error;
use crate::load::cfn::{MAX_FILE_BYTES, Schema};

/// Lists at the top of a schema whose order means nothing. `primaryIdentifier` is not one: it
/// gives the order of a compound id.
const UNORDERED_AT_ROOT: &[&str] = &[
    "additionalIdentifiers",
    "conditionalCreateOnlyProperties",
    "createOnlyProperties",
    "deprecatedProperties",
    "nonPublicDefinitions",
    "nonPublicProperties",
    "readOnlyProperties",
    "writeOnlyProperties",
];

/// The schema with keys and unordered lists sorted, indented by two spaces.
pub(super) fn bytes(Schema { file, mut json, .. }: Schema) -> Result<Vec<u8>, Error> {
    for keyword in UNORDERED_AT_ROOT {
        if let Some(list) = json.get_mut(keyword) {
            sort(list);
        }
    }
    sort_keywords(&mut json);
    let mut buffer = Bounded::default();
    writeln!(buffer, "{json:#}").map_err(|_| {
        let message = format!("indented, it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        Error::new(file, message, "remove it, or share parts through `definitions`")
    })?;
    Ok(buffer.0.into_bytes())
}

/// Stops at the limit for a file, because indentation can multiply its size by a hundred.
#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_FILE_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Follows keywords only, so that data such as a default keeps its order whatever its keys are.
fn sort_keywords(node: &mut Value) {
    if let Value::Array(branches) = node {
        branches.iter_mut().for_each(sort_keywords);
    }
    for (keyword, value) in node.as_object_mut().into_iter().flatten() {
        match keyword.as_str() {
            "enum" | "permissions" | "required" | "type" => sort(value),
            "additionalProperties"
            | "allOf"
            | "anyOf"
            | "contains"
            | "handlerSchema"
            | "items"
            | "oneOf"
            | "tagging"
            | "typeConfiguration" => sort_keywords(value),
            "definitions" | "handlers" | "patternProperties" | "properties" => {
                members(value).for_each(sort_keywords);
            }
            "dependencies" => members(value).for_each(|needed| match needed {
                Value::Array(_) => sort(needed),
                _ => sort_keywords(needed),
            }),
            _ => {}
        }
    }
}

fn members(object: &mut Value) -> impl Iterator<Item = &mut Value> {
    object.as_object_mut().into_iter().flat_map(|members| members.values_mut())
}

fn sort(list: &mut Value) {
    let Value::Array(items) = list else { return };
    items.sort_by_cached_key(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned));
    if items.iter().all(Value::is_number) {
        let number = |item: &Value| item.as_f64().unwrap_or_default();
        items.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
}
