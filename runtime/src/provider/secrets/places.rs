//! The places in a value at which a secret may stand.

use crate::diagnostic::{Path, Step};
use crate::value::Value;

pub fn at<'a>(value: &'a Value, path: &Path) -> &'a Value {
    path.0.iter().fold(value, |value, step| match step {
        Step::Attribute(name) | Step::Key(name) => value.get(name),
        Step::Index(index) => value.elements().get(*index).unwrap_or(&Value::Null),
        Step::Element => &Value::Null,
    })
}

pub fn at_mut<'a>(value: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.0.iter().try_fold(value, |value, step| match (value, step) {
        (Value::Object(members), Step::Attribute(name) | Step::Key(name)) => members.get_mut(name),
        (Value::List(elements), Step::Index(index)) => elements.get_mut(*index),
        _ => None,
    })
}

/// Sets a member of the object at a path.
pub fn set(value: &mut Value, path: &Path, name: &str, member: Value) {
    if let Some(holder) = at_mut(value, path) {
        holder.set(name, member);
    }
}
