//! What a service adds to the model that it was given.

use serde_json::{Value, json};

use crate::catalog::Schema;
use crate::node::Node;
use crate::pointer::{self, Pointer};
use crate::resource::Resource;

/// A value to put at a JSON pointer whose parent exists.
pub type Edit = (String, Value);

/// Fills in the defaults that the schema declares.
pub fn defaults(schema: &Schema, resource: &mut Resource) {
    let edits =
        absent_members(schema, &mut resource.model, |member, _| member.get("default").cloned());
    apply_valid(schema, resource, edits);
}

/// Makes up the parts of the identifier that the caller left out.
pub fn identifier(schema: &Schema, resource: &mut Resource, as_json: bool) {
    for part in &schema.identifier {
        if part.value(&resource.model).is_none() {
            let node = schema.at(part).unwrap_or_else(|| Node::root(&Value::Null));
            let mut value = resource.origin.value(&node, part.leaf(), None);
            if as_json {
                value = json!({ part.leaf(): value }).to_string().into();
            }
            part.set(&mut resource.model, value);
            resource.generated.push(part.clone());
        }
    }
}

/// Makes up every read-only value that the model lacks and has a place for.
pub fn read_only(schema: &Schema, resource: &mut Resource) {
    let Resource { model, origin, .. } = resource;
    let identifier = schema.identify(model);
    let own_name = identifier.rsplit('|').next().filter(|name| !name.starts_with('{'));
    let mut pointers = Vec::from_iter(&schema.read_only);
    pointers.sort_by_key(|pointer| pointer.segments().len());
    for pointer in pointers {
        let Some(node) = schema.at(pointer) else { continue };
        if !pointer.has_wildcard() && !pointer.has_parent(model) && top_is_output(schema, pointer) {
            pointer.set(model, origin.value(&node, pointer.leaf(), own_name));
        }
        for (index, parent) in pointer.parents(model).into_iter().enumerate() {
            // Each element of a list gets values of its own.
            let name = if pointer.has_wildcard() {
                format!("{index}{}", pointer.leaf())
            } else {
                pointer.leaf().to_owned()
            };
            parent.entry(pointer.leaf()).or_insert_with(|| origin.value(&node, &name, own_name));
        }
    }
}

/// Asks `value_for` about each writable member that an object of the model lacks.
pub fn absent_members(
    schema: &Schema,
    model: &mut Value,
    mut value_for: impl FnMut(&Node, &str) -> Option<Value>,
) -> Vec<Edit> {
    let mut edits = Vec::new();
    schema.root().walk(model, "", &|_| true, &mut |node, value, path| {
        for (path, member) in absent(node, value, path) {
            if !pointer::any_covers(&schema.read_only, &path)
                && !pointer::any_covers(&schema.write_only, &path)
            {
                edits.extend(value_for(&member, &path).map(|value| (path, value)));
            }
        }
    });
    edits
}

/// The declared members that a value lacks, if it is an object, with their paths.
pub fn absent<'a>(node: &Node<'a>, value: &Value, path: &str) -> Vec<(String, Node<'a>)> {
    let Some(object) = value.as_object() else { return Vec::new() };
    let members = node.members().into_iter().filter(|(name, _)| !object.contains_key(*name));
    members.map(|(name, member)| (pointer::child(path, name), member)).collect()
}

/// Applies the edits that leave the model no less valid. Some defaults break their own schema.
pub fn apply_valid(schema: &Schema, resource: &mut Resource, edits: Vec<Edit>) {
    if !edits.is_empty() {
        let allowed = schema.violations(&resource.model, &resource.generated).len();
        bisect(schema, resource, &edits, allowed);
    }
}

fn bisect(schema: &Schema, resource: &mut Resource, edits: &[Edit], allowed: usize) {
    let mut edited = resource.model.clone();
    apply(&mut edited, edits);
    if schema.violations(&edited, &resource.generated).len() <= allowed {
        resource.model = edited;
    } else if edits.len() > 1 {
        let (left, right) = edits.split_at(edits.len() / 2);
        bisect(schema, resource, left, allowed);
        bisect(schema, resource, right, allowed);
    }
}

pub fn apply(model: &mut Value, edits: &[Edit]) {
    for (path, value) in edits {
        if let Some(slot) = model.pointer_mut(path) {
            *slot = value.clone();
        } else if let Ok(add) =
            serde_json::from_value(json!({ "op": "add", "path": path, "value": value }))
        {
            // The parent is gone only if an earlier edit replaced it, which then stands.
            let _ = json_patch::patch(model, &[add]);
        }
    }
}

/// Whether every member of the top-level property is read-only, as in an `Endpoint`.
fn top_is_output(schema: &Schema, pointer: &Pointer) -> bool {
    let top = &pointer.segments()[0];
    schema.root().member(top).is_some_and(|node| {
        node.members()
            .keys()
            .all(|name| pointer::any_covers(&schema.read_only, &format!("/{top}/{name}")))
    })
}
