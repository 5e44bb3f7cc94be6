//! Tags whose keys start with `aws:`, which only AWS may write.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::catalog::Schema;
use crate::node::Node;

const SYSTEM_KEY: &str = "aws:cloudformation:stack-name";
const SYSTEM_VALUE: &str = "simulated";

/// The system tags of a model, by key.
pub fn system(schema: &Schema, model: &Value) -> BTreeMap<String, Value> {
    take_system(schema, &mut model.clone())
}

/// Removes the system tags, and the property too if it held no others.
pub fn take_system(schema: &Schema, model: &mut Value) -> BTreeMap<String, Value> {
    let mut taken = BTreeMap::new();
    let Some(pointer) = &schema.tags else { return taken };
    for parent in pointer.parents(model) {
        let mut took = false;
        let mut keep = |key: Option<&str>, tag: &Value| {
            let Some(key) = key.filter(|key| key.starts_with("aws:")) else { return true };
            taken.insert(key.to_owned(), tag.clone());
            took = true;
            false
        };
        let left = match parent.get_mut(pointer.leaf()) {
            Some(Value::Array(pairs)) => {
                pairs.retain(|pair| keep(key_of(pair), pair));
                pairs.len()
            }
            Some(Value::Object(map)) => {
                map.retain(|key, value| keep(Some(key), value));
                map.len()
            }
            _ => continue,
        };
        if took && left == 0 {
            parent.remove(pointer.leaf());
        }
    }
    taken
}

/// Gives the model a system tag, unless it has one or its tags are neither pairs nor a map.
pub fn add_system(schema: &Schema, model: &mut Value) {
    let Some(pointer) = schema.tags.as_ref().filter(|_| system(schema, model).is_empty()) else {
        return;
    };
    let Some(node) = schema.at(pointer) else { return };
    let pair = node.items().and_then(|items| system_pair(&items));
    let is_map = node.types() == ["object"] && node.get("patternProperties").is_some();
    for parent in pointer.parents(model) {
        if let Some(pair) = &pair
            && let Value::Array(pairs) = parent.entry(pointer.leaf()).or_insert(json!([]))
        {
            pairs.insert(0, pair.clone());
        } else if is_map
            && let Value::Object(map) = parent.entry(pointer.leaf()).or_insert(json!({}))
        {
            map.insert(SYSTEM_KEY.to_owned(), SYSTEM_VALUE.into());
        }
    }
}

fn system_pair(items: &Node) -> Option<Value> {
    let members = items.members();
    let named = |suffix| members.keys().copied().find(|name| ends_with(name, suffix));
    Some(json!({ named("key")?: SYSTEM_KEY, named("value")?: SYSTEM_VALUE }))
}

fn key_of(pair: &Value) -> Option<&str> {
    pair.as_object()?.iter().find(|(name, _)| ends_with(name, "key"))?.1.as_str()
}

/// Schemas say `Key`, `key` and `TagKey`.
fn ends_with(name: &str, suffix: &str) -> bool {
    name.to_lowercase().ends_with(suffix)
}
