//! CloudFormation resource schemas as they are stored: from bytes to checked JSON.

use serde_json::Value;

use super::json::Unambiguous;
use crate::Error;
use crate::support::text;

/// The largest schema that we read. AWS's largest is about a third of a mebibyte.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// A JSON document that has the outline of a resource schema.
#[derive(Clone, Debug)]
pub struct Schema {
    /// Where it came from, for errors.
    pub file: String,
    pub type_name: String,
    /// The keys of every object are sorted.
    pub json: Value,
}

impl Schema {
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self, Error> {
        Self::from_json(file, parse_json(file, bytes)?)
    }

    pub fn from_json(file: &str, mut json: Value) -> Result<Self, Error> {
        json.sort_all_objects();
        let Some(type_name) = json.get("typeName") else {
            return Err(not_a_schema(file, &json).at("/typeName"));
        };
        let Some(type_name) = type_name.as_str().filter(|name| is_type_name(name)) else {
            let message = format!("{type_name} is not a type name");
            let remedy = "write it as Organization::Service::Resource, in letters and digits";
            return Err(Error::new(file, message, remedy).at("/typeName"));
        };
        if !json["properties"].is_object() {
            let remedy = "declare the resource's properties in an object";
            return Err(Error::new(file, "the schema has no properties", remedy).at("/properties"));
        }
        Ok(Self { file: file.into(), type_name: type_name.into(), json })
    }
}

/// Parses any JSON file, within the limits for size and nesting.
pub fn parse_json(file: &str, bytes: &[u8]) -> Result<Value, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        let message = format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(Error::new(file, message, "remove it, or share parts through `definitions`"));
    }
    let text = text::decode(file, bytes)?;
    serde_json::from_str(&text).map(|Unambiguous(json)| json).map_err(|error| {
        let place = format!("line {} column {}", error.line(), error.column());
        let message = error.to_string().replace(&format!(" at {place}"), "");
        if message == "recursion limit exceeded" {
            let remedy = "move nested objects into `definitions`";
            Error::new(file, "the JSON nests over the limit of 127 levels", remedy).at(place)
        } else if error.is_data() {
            Error::new(file, message, "remove one of the two, or merge them").at(place)
        } else if text.lines().any(|line| line.trim_end() == "Resources:") {
            template(file).at(place)
        } else {
            let remedy = "mend the JSON, or fetch the schema again with `ccforge sync`";
            Error::new(file, format!("this is not JSON: {message}"), remedy).at(place)
        }
    })
}

fn template(file: &str) -> Error {
    let remedy = "remove it; `ccforge sync` fetches the schemas of the types that it uses";
    Error::new(file, "this is a CloudFormation template, not a resource schema", remedy)
}

/// A schema may have any file name, but a README beside the schemas is not one.
pub(crate) fn is_meant_as_schema(file: &str, bytes: &[u8]) -> bool {
    let extension = std::path::Path::new(file).extension().unwrap_or_default().to_ascii_lowercase();
    ["json", "yaml", "yml", "template"].iter().any(|known| extension == *known)
        || text::decode(file, bytes).is_ok_and(|text| text.trim_start().starts_with('{'))
}

fn not_a_schema(file: &str, json: &Value) -> Error {
    if json.get("Resources").or(json.get("AWSTemplateFormatVersion")).is_some() {
        template(file)
    } else if json["Schema"].is_string() {
        let remedy = "move it out of the project and give it to `ccforge sync --from`";
        Error::new(file, "this is the output of `describe-type`, not the schema in it", remedy)
    } else {
        let remedy = "remove it, or add the `typeName` that every resource schema has";
        Error::new(file, "this is not a CloudFormation resource schema", remedy)
    }
}

/// Whether this is three runs of up to 64 letters and digits, joined by `::`.
pub fn is_type_name(name: &str) -> bool {
    let is_part = |part: &str| {
        (1..=64).contains(&part.len()) && part.chars().all(|c| c.is_ascii_alphanumeric())
    };
    name.split("::").count() == 3 && name.split("::").all(is_part)
}

/// The elements of a list. A string that has lost its brackets is a list of one.
pub(crate) fn elements(list: &Value) -> &[Value] {
    match list {
        Value::Array(elements) => elements,
        Value::String(_) => std::slice::from_ref(list),
        _ => &[],
    }
}

/// The keys and values of an object.
pub(crate) fn members(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The strings in a list.
pub(crate) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    elements(list).iter().filter_map(Value::as_str)
}

/// A number, in quotes or not.
pub(crate) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok().filter(|it: &f64| it.is_finite()))
}
