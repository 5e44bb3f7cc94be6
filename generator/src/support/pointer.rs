//! JSON pointers, and the `/properties/A/*/B` kind that follows a resource's data.

use serde_json::Value;

/// The most properties that a pointer may pass through.
const MAX_STEPS: usize = 64;

/// The pointer of the resource itself.
pub const ROOT: &str = "/properties";

/// The property names in a pointer. `*` is left out, since schemas sometimes forget it.
pub fn properties(pointer: &str) -> Option<Vec<String>> {
    let rest = pointer.trim_start_matches('/').strip_prefix("properties/")?;
    let names = rest.split('/').filter(|&segment| segment != "*");
    let names: Vec<_> = names.map(unescape).collect();
    (names.len() <= MAX_STEPS).then_some(names)
}

/// Whether a path whose steps are joined by `separator` is `parent` or lies below it.
pub fn is_within(path: &str, parent: &str, separator: char) -> bool {
    path.strip_prefix(parent).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
}

pub fn escape(segment: &str) -> String {
    segment.replace('~', "~0").replace('/', "~1")
}

pub fn unescape(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}

/// The JSON pointer of `target`, which is a part of `document` and not merely equal to one.
pub fn find(document: &Value, target: &Value) -> Option<String> {
    match document {
        _ if std::ptr::eq(document, target) => Some(String::new()),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| find(item, target).map(|rest| format!("/{index}{rest}"))),
        Value::Object(members) => members.iter().find_map(|(key, member)| {
            find(member, target).map(|rest| format!("/{}{rest}", escape(key)))
        }),
        _ => None,
    }
}
