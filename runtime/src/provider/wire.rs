//! Values in Terraform's requests and in the answers to them.

use super::Answer;
use crate::codec::Layout;
use crate::diagnostic::Diagnostic;
use crate::protocol::DynamicValue;
use crate::schema::Resource;
use crate::value::Value;

pub fn decode(layout: &Layout, value: &Option<DynamicValue>) -> Answer<Value> {
    let decoded = match value {
        Some(DynamicValue { msgpack, .. }) if !msgpack.is_empty() => layout.decode(msgpack),
        Some(DynamicValue { json, .. }) if !json.is_empty() => layout.decode_json(&parse(json)?),
        _ => Ok(Value::Null),
    };
    decoded.map_err(|error| misuse(format!("a value does not fit the schema ({error})")))
}

pub fn encode(layout: &Layout, value: &Value) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: layout.encode(value), json: Vec::new() })
}

/// The value of a resource that does not exist.
pub fn null() -> Option<DynamicValue> {
    encode(&Layout::default(), &Value::Null)
}

pub fn parse(json: &[u8]) -> Answer<serde_json::Value> {
    serde_json::from_slice(json).map_err(|error| misuse(format!("a value is not JSON ({error})")))
}

/// A call that no working Terraform makes.
pub fn misuse(problem: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("Unexpected request from Terraform", format!("Cannot answer: {problem}."))
}

pub fn check_version(resource: &Resource, what: &str, stored: i64, ours: i64) -> Answer<()> {
    if stored <= ours {
        return Ok(());
    }
    Err(Diagnostic::error(
        "State from a newer provider",
        format!(
            "The {what} of this {} has version {stored}, and this provider reads up to {ours}. \
             Upgrade the provider.",
            resource.name
        ),
    ))
}
