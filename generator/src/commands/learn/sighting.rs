//! What one write showed at one place.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::model::Type;
use crate::model::behaviour::{Path, Spelling};

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    /// Nothing was sent, and the read has a value that any account could get.
    Filled(Value),
    /// Nothing was sent, and the read has a value of this resource or account.
    FilledWithOwn,
    /// Nothing was sent, and the read has nothing, or the declared default.
    LeftAlone,
    /// A value was sent, and the read has one.
    Held,
    /// A value that is neither empty nor a default was sent, and the read has none.
    Unread,
    Respelled(Spelling),
    /// The read has another value, and no spelling explains it.
    Differs,
    Reordered,
    Extended,
    SystemTags,
    /// An update removed this value, and the read still has it.
    Kept(Value),
    /// An update removed the value, and it went.
    Removed,
    /// An update sent this value in place of another, and the other went.
    Overwritten(Value),
    EmptyRefused,
    EmptyAccepted,
    /// A read-only value changed in an update of these properties.
    ChangedWith(BTreeSet<String>),
    StayedWith(BTreeSet<String>),
    /// The same, for a time or a counter, which may change with anything.
    Advanced,
    /// A create lacked this part of the identifier, and the service made one up.
    Generated,
    /// The same, and it took a fixed value.
    Defaulted,
}

/// Each sighting with its file and line, by type and place.
pub type Sightings = BTreeMap<(String, Path), Vec<(Seen, String)>>;

pub fn below(path: &[String], step: &str) -> Path {
    [path, &[step.to_owned()]].concat()
}

/// The type of the document in a JSON string, or the type itself.
pub fn document(ty: &Type) -> &Type {
    match ty {
        Type::Json(inner, _) => document(inner),
        _ => ty,
    }
}

/// Null, `""`, `[]`, or an object with nothing in it but those.
pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.values().all(is_empty),
        _ => false,
    }
}

/// What a service may well report as nothing.
pub fn is_slight(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.values().all(is_slight),
        _ => is_empty(value) || matches!(plain(value).as_str(), "false" | "0"),
    }
}

/// Handlers take `"1"` for `1`.
pub fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(members), Value::Object(others)) => {
            members.len() == others.len()
                && members.iter().all(|(name, member)| is_same(member, &other[name]))
        }
        (Value::Array(items), Value::Array(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(a, b)| is_same(a, b))
        }
        (Value::Number(number), text) | (text, Value::Number(number)) => {
            plain(text).parse().ok() == number.as_f64()
        }
        (Value::Bool(_), _) | (_, Value::Bool(_)) => plain(one) == plain(other),
        _ => one == other,
    }
}

/// Whether `part` is `whole` with some members taken out. `is_equal` compares what is left.
pub fn is_part(part: &Value, whole: &Value, is_equal: fn(&Value, &Value) -> bool) -> bool {
    match (part, whole) {
        (Value::Object(members), Value::Object(_)) => {
            members.iter().all(|(name, member)| is_part(member, &whole[name], is_equal))
        }
        (Value::Array(items), Value::Array(all)) => {
            items.len() == all.len() && items.iter().zip(all).all(|(a, b)| is_part(a, b, is_equal))
        }
        _ => is_equal(part, whole),
    }
}

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub fn scalars(value: &Value) -> Vec<&Value> {
    match value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(members) => members.values().flat_map(scalars).collect(),
        scalar => vec![scalar],
    }
}
