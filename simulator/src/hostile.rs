//! The liberties that real services take with a model, all at once.
//!
//! None of them changes what the caller asked for, and none leaves a resource that cannot be updated.

use serde_json::{Value, json};

use crate::catalog::Schema;
use crate::facts::{Fact, Order, Spelling};
use crate::node::Node;
use crate::pointer::any_covers;
use crate::resource::Resource;
use crate::{fill, tags};

/// Fills in undeclared defaults and reformats JSON text, as far as the schema allows.
pub fn on_write(schema: &Schema, facts: &[Fact], resource: &mut Resource) {
    let Resource { model, origin, .. } = resource;
    let mut edits = fill::absent_members(schema, model, |member, path| {
        let mut random = origin.random(&format!("default {}", without_indexes(path)));
        let chosen = random.bool() && !any_covers(&schema.identifier, path);
        undeclared_default(member, &mut random).filter(|_| chosen)
    });
    schema.root().walk(model, "", &|_| true, &mut |node, value, path| {
        let is_exact =
            |fact: &Fact| fact.spelling.contains(&Spelling::Exact) && fact.pointer.covers(path);
        if !any_covers(&schema.write_only, path)
            && !any_covers(&schema.identifier, path)
            && !facts.iter().any(is_exact)
        {
            edits.extend(reformatted(node, value).map(|value| (path.to_owned(), value)));
        }
    });
    fill::apply_valid(schema, resource, edits);
}

/// Adds a system tag and empty values, valid or not, and shuffles unordered lists anew for each read.
pub fn on_read(schema: &Schema, facts: &[Fact], resource: &Resource, model: &mut Value) {
    let origin = &resource.origin;
    if schema.tags.as_ref().is_some_and(|tags| !schema.write_only.contains(tags)) {
        tags::add_system(schema, model);
    }
    let mut edits = Vec::new();
    // The root's alternatives are about a few members, so its other objects still get their share.
    let is_root = |node: &Node| node.get("typeName").is_some();
    let enter = |node: &Node| is_root(node) || !node.members_interact();
    schema.root().walk(model, "", &enter, &mut |node, value, path| {
        if node.members_interact() {
            return;
        }
        for (path, member) in fill::absent(node, value, path) {
            let chosen = origin.random(&format!("empty {}", without_indexes(&path))).u8(..3) == 0;
            if chosen && !schema.is_protected(&path) {
                edits.extend(empty(&member).map(|value| (path, value)));
            }
        }
    });
    fill::apply(model, &edits);

    let mut random = origin.random(&format!("read {}", resource.reads));
    schema.root().walk(model, "", &|_| true, &mut |node, value, path| {
        let is_ordered = |fact: &Fact| fact.order == Some(Order::Ordered) && fact.is_at(path);
        if let Value::Array(items) = value
            && !facts.iter().any(is_ordered)
            && node.get("insertionOrder").is_some_and(|ordered| ordered == false)
        {
            random.shuffle(items);
        }
    });
}

fn undeclared_default(node: &Node, random: &mut fastrand::Rng) -> Option<Value> {
    if node.get("default").is_some() {
        return None;
    }
    if let Some(Value::Array(allowed)) = node.get("enum") {
        return random.choice(allowed).cloned();
    }
    match node.types()[..] {
        ["boolean"] => Some(random.bool().into()),
        ["integer" | "number"] => {
            Some(node.get("minimum").and_then(Value::as_i64).unwrap_or(1).max(1).into())
        }
        ["string"] => Some("service-default".into()),
        _ => None,
    }
}

/// JSON text as an object where the schema takes one, and else indented.
fn reformatted(node: &Node, value: &Value) -> Option<Value> {
    let document = serde_json::from_str::<Value>(value.as_str()?).ok().filter(Value::is_object)?;
    Some(if node.types().contains(&"object") { document } else { format!("{document:#}\n").into() })
}

fn empty(node: &Node) -> Option<Value> {
    match node.types()[..] {
        ["string"] if node.get("format").is_none() => Some(json!("")),
        ["array"] => Some(json!([])),
        ["object"] if node.get("patternProperties").is_some() => Some(json!({})),
        _ => None,
    }
}

/// Elements are treated alike, so that what an element gets does not depend on its position.
fn without_indexes(path: &str) -> String {
    let names = path.split('/').filter(|segment| segment.parse::<usize>().is_err());
    names.collect::<Vec<_>>().join("/")
}
