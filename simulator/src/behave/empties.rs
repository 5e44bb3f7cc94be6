//! Empty values that a handler reports, and then refuses.

use serde_json::{Value, json};

use super::Update;
use crate::catalog::Schema;
use crate::facts::Fact;
use crate::fill;
use crate::pointer::Pointer;

pub fn add(schema: &Schema, fact: &Fact, model: &mut Value) {
    // An object that is there only to hold such values comes with them.
    if let Some(holder) = fact.pointer.holder()
        && let Some(node) = schema.at(&holder)
        && node.required().is_empty()
        && !node.members_interact()
    {
        add_at(schema, &holder, model);
    }
    add_at(schema, &fact.pointer, model);
}

fn add_at(schema: &Schema, pointer: &Pointer, model: &mut Value) {
    let Some(node) = schema.at(pointer) else { return };
    let empty = match node.types().first() {
        Some(&"array") => json!([]),
        Some(&"object") => json!({}),
        Some(&"string") => json!(""),
        _ => return,
    };
    for path in pointer.places(model) {
        if model.pointer(&path).is_none() && !schema.is_protected(&path) {
            fill::apply(model, &[(path, empty.clone())]);
        }
    }
}

/// It names the member as the service's own API spells it.
pub fn refusal(fact: &Fact, update: &Update) -> Option<String> {
    let is_empty = |value: &Value| [json!([]), json!({}), json!("")].contains(value);
    if !fact.empty_refused || !fact.pointer.found(update.patched).iter().any(|it| is_empty(it.1)) {
        return None;
    }
    let names: Vec<_> = fact.pointer.segments().iter().map(|name| api_name(name)).collect();
    Some(format!(
        "1 validation error detected: Value at '{}' failed to satisfy constraint: Member must not be empty",
        names.join(".")
    ))
}

/// An object with nothing in it but such objects.
pub fn is_hollow(value: &Value) -> bool {
    value.as_object().is_some_and(|members| members.values().all(is_hollow))
}

fn api_name(segment: &str) -> String {
    let mut characters = segment.chars();
    match characters.next() {
        Some('*') => "1.member".to_owned(),
        first => first.into_iter().flat_map(char::to_lowercase).chain(characters).collect(),
    }
}
