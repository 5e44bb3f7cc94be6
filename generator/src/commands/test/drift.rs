//! Changes one configured value in the service, behind Terraform's back.

use serde_json::Value;

use super::case::Case;
use super::editor::Editor;
use crate::model::Type;
use crate::support::pointer::escape;

/// A scalar that can be updated in place.
struct Leaf<'a> {
    /// Keys from the model's root. None stands for any element, since the service may reorder them.
    keys: Vec<Option<&'a str>>,
    value: &'a Value,
}

/// The JSON pointer to a seeded choice among the stored values that are configured and that a read
/// shows, and another value for it.
pub fn choose(
    case: &Case,
    configured: &Value,
    stored: &Value,
    reported: &Value,
) -> Option<(String, Value)> {
    let root = Type::Object(case.resource.root.clone());
    let leaves = case.shuffled(leaves(&case.editor(), &root, configured, &[]));
    leaves.into_iter().find_map(|Leaf { keys, value }| {
        locate(reported, &keys, value)?;
        let other = match value {
            Value::Bool(flag) => (!flag).into(),
            Value::Number(number) if number.as_f64() == Some(7.0) => 8.into(),
            Value::Number(_) => 7.into(),
            _ => Value::from("drifted"),
        };
        Some((locate(stored, &keys, value)?, other))
    })
}

fn leaves<'a>(editor: &Editor, ty: &Type, value: &'a Value, path: &[&str]) -> Vec<Leaf<'a>> {
    let below = |key: Option<&'a str>, ty: &Type, value: &'a Value, path: &[&str]| {
        let mut found = leaves(editor, ty, value, path);
        found.iter_mut().for_each(|leaf| leaf.keys.insert(0, key));
        found
    };
    let element = ty.element().unwrap_or(&Type::Any);
    match (ty, value) {
        (Type::Json(inner, _), _) => leaves(editor, inner, value, path),
        (Type::Object(name), Value::Object(members)) => (members.iter())
            .flat_map(|(key, member)| {
                let attribute = editor.resource.shape(name).property(key)?;
                let path = [path, &[&attribute.name]].concat();
                (!editor.is_fixed(attribute, &path))
                    .then(|| below(Some(key), &attribute.ty, member, &path))
            })
            .flatten()
            .collect(),
        // An element that drifts may pass for another, whose create-only members differ.
        _ if editor.has_fixed(ty, value, path) => Vec::new(),
        (_, Value::Object(entries)) => {
            entries.iter().flat_map(|(key, entry)| below(Some(key), element, entry, path)).collect()
        }
        (_, Value::Array(items)) => {
            items.iter().flat_map(|item| below(None, element, item, path)).collect()
        }
        _ => vec![Leaf { keys: Vec::new(), value }],
    }
}

/// The JSON pointer to the only place in a model that has these keys and this value. A second one
/// could be an entry that the service added.
fn locate(model: &Value, keys: &[Option<&str>], value: &Value) -> Option<String> {
    let mut places = vec![(String::new(), model)];
    for key in keys {
        for (path, parent) in std::mem::take(&mut places) {
            if let Some(key) = key {
                places.extend(parent.get(key).map(|it| (format!("{path}/{}", escape(key)), it)));
            } else if let Value::Array(items) = parent {
                places
                    .extend(items.iter().enumerate().map(|(at, it)| (format!("{path}/{at}"), it)));
            }
        }
    }
    places.retain(|(_, found)| *found == value);
    if let [(path, _)] = &places[..] { Some(path.clone()) } else { None }
}
