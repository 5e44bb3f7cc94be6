//! Lists and maps that the service extends or sorts.

use std::cmp::Reverse;

use serde_json::{Map, Value, json};

use crate::catalog::Schema;
use crate::facts::{Fact, Order};
use crate::fill;
use crate::invent::Origin;
use crate::node::Node;
use crate::resource::Resource;

const OWN_KEY: &str = "service.default";

pub fn arrange(schema: &Schema, fact: &Fact, resource: &mut Resource) {
    let Some(node) = schema.at(&fact.pointer) else { return };
    if fact.extended {
        let own = fact.usual.clone().unwrap_or_else(|| own_entries(fact, &node, &resource.origin));
        let found = fact.pointer.found(&resource.model).into_iter();
        let edits = found.map(|(path, given)| (path, extended(fact, given, &own))).collect();
        fill::apply_valid(schema, resource, edits);
    }
    if fact.order == Some(Order::Unordered) {
        for path in fact.pointer.places(&resource.model) {
            if let Some(Value::Array(items)) = resource.model.pointer_mut(&path) {
                // Descending, since people tend to write lists the other way.
                items.sort_by_cached_key(|item| Reverse(identity(fact, item).to_string()));
            }
        }
    }
}

/// The given entries, and those of the service's own that they do not replace.
fn extended(fact: &Fact, given: &Value, own: &Value) -> Value {
    match (given, own) {
        (Value::Array(given), Value::Array(own)) => {
            let taken: Vec<_> = given.iter().map(|item| identity(fact, item)).collect();
            let added = own.iter().filter(|item| !taken.contains(&identity(fact, item)));
            given.iter().chain(added).cloned().collect()
        }
        (Value::Object(given), Value::Object(own)) => {
            own.clone().into_iter().chain(given.clone()).collect::<Map<_, _>>().into()
        }
        _ => given.clone(),
    }
}

fn identity(fact: &Fact, item: &Value) -> Value {
    match item.get("Key") {
        _ if !fact.key.is_empty() => fact.key.iter().map(|name| item[name].clone()).collect(),
        Some(key) => key.clone(),
        None => item.clone(),
    }
}

fn own_entries(fact: &Fact, node: &Node, origin: &Origin) -> Value {
    let Some(items) = node.items() else {
        let value = node.member(OWN_KEY).map(|values| origin.value(&values, "Value", None));
        return json!({ OWN_KEY: value.unwrap_or("true".into()) });
    };
    let mut entry = origin.value(&items, fact.pointer.leaf(), None);
    if let Some(members) = entry.as_object_mut().filter(|members| members.len() > 2) {
        let needed = items.required();
        members.retain(|name, _| {
            needed.contains(&name.as_str()) || fact.key.contains(name) || name.ends_with("Value")
        });
    }
    json!([entry])
}
