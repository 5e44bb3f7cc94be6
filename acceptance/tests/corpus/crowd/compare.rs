//! The tests' own comparisons, which know none of the provider's equivalences.

use ccforge::model::{Presence, Resource, Type};
use serde_json::Value;

/// The declared values that a model lacks or has otherwise. A template may quote a number, a
/// boolean or a document, and Terraform sorts sets, so neither counts.
pub fn unmet(declared: &Value, model: &Value, pointer: &str) -> Vec<String> {
    match (declared, model) {
        (Value::Object(members), Value::Object(_)) => members
            .iter()
            .flat_map(|(key, member)| unmet(member, &model[key], &format!("{pointer}/{key}")))
            .collect(),
        (Value::Array(items), Value::Array(others)) if !others.is_empty() => {
            let pointer = format!("{pointer}/*");
            let nearest =
                |item| others.iter().map(|other| unmet(item, other, &pointer)).min_by_key(Vec::len);
            items.iter().filter_map(nearest).flatten().collect()
        }
        _ if declared == model || declared.is_null() || same_number(declared, model) => Vec::new(),
        (Value::String(_), Value::String(_)) => vec![difference(pointer, declared, model)],
        _ => match (unquoted(declared), unquoted(model)) {
            (Some(declared), _) => unmet(&declared, model, pointer),
            (_, Some(model)) => unmet(declared, &model, pointer),
            _ => vec![difference(pointer, declared, model)],
        },
    }
}

/// The values of a read that a patched model has lost or respelled. An empty one may go, since
/// handlers refuse many of their own, and so may the base64 copy of one that stays. Only the list at
/// `tags` may grow or change its order.
pub fn lost(read: &Value, patched: &Value, pointer: &str, tags: &str) -> Vec<String> {
    match (read, patched) {
        _ if read == patched || same_number(read, patched) => Vec::new(),
        (_, Value::Null) if is_empty(read) => Vec::new(),
        (Value::Object(members), Value::Object(_)) => members
            .iter()
            .filter(|(key, _)| key.strip_suffix("Base64").is_none_or(|it| patched[it].is_null()))
            .flat_map(|(key, old)| lost(old, &patched[key], &format!("{pointer}/{key}"), tags))
            .collect(),
        (Value::Array(items), Value::Array(others)) if pointer == tags => {
            let gone = items.iter().filter(|item| !others.contains(item));
            gone.map(|item| difference(pointer, item, &Value::Null)).collect()
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            let pointer = format!("{pointer}/*");
            items.iter().zip(others).flat_map(|(old, new)| lost(old, new, &pointer, tags)).collect()
        }
        _ => vec![difference(pointer, read, patched)],
    }
}

/// The values in state that a plan changes. It may add to them, and a read-only one may follow.
pub fn changed(resource: &Resource, ty: &Type, [old, new]: [&Value; 2], at: &str) -> Vec<String> {
    let within = |ty, pair, step: &str| changed(resource, ty, pair, &format!("{at}/{step}"));
    match (ty, old, new) {
        _ if old == new || is_empty(old) => Vec::new(),
        (Type::Object(name), _, Value::Object(_)) => (resource.shape(name).attributes.iter())
            .filter(|attribute| attribute.presence != Presence::ReadOnly)
            .flat_map(|each| within(&each.ty, [&old[&each.name], &new[&each.name]], &each.name))
            .collect(),
        (Type::Map(element, _), Value::Object(entries), Value::Object(_)) => {
            entries.iter().flat_map(|(key, old)| within(element, [old, &new[key]], key)).collect()
        }
        (Type::List(element, ..), Value::Array(old), Value::Array(new))
            if old.len() == new.len() =>
        {
            old.iter().zip(new).flat_map(|(old, new)| within(element, [old, new], "*")).collect()
        }
        (Type::Set(element, _), Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let nearest =
                |old| new.iter().map(|new| within(element, [old, new], "*")).min_by_key(Vec::len);
            old.iter().filter_map(nearest).flatten().collect()
        }
        _ => vec![difference(at, old, new)],
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.values().all(is_empty),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

fn same_number(a: &Value, b: &Value) -> bool {
    a.is_number() && a.as_f64() == b.as_f64()
}

fn unquoted(value: &Value) -> Option<Value> {
    serde_json::from_str(value.as_str()?).ok()
}

fn difference(pointer: &str, old: &Value, new: &Value) -> String {
    format!("{pointer} from {:.200} to {:.200}", old.to_string(), new.to_string())
}

#[test]
fn the_comparisons_see_what_they_must() {
    use serde_json::json;

    let model = json!({ "Size": 5, "Ids": ["a", "b"], "Tags": [{ "Key": "k" }], "Note": "" });
    assert_eq!(unmet(&json!({ "Size": "5", "Ids": ["b", "a"] }), &model, ""), [""; 0]);
    assert_eq!(unmet(&json!({ "Size": 6, "Ids": ["A"], "On": false }), &model, "").len(), 3);

    let tagged = json!({ "Size": 5, "Ids": ["a", "b"], "Tags": [{ "Key": "j" }, { "Key": "k" }] });
    assert_eq!(lost(&model, &tagged, "", "/Tags"), [""; 0]);
    let rewritten = json!({ "Size": "5", "Ids": ["b", "a"], "Tags": [] });
    assert_eq!(lost(&model, &rewritten, "", "/Tags").len(), 4);
}
