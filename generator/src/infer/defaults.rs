//! Fits a default to its property's type. Schemas often write `"5"` for 5, or `true` for `"true"`.
//!
//! # Defaults
//!
//! A default of the wrong type is converted where that is obvious, as `"5"` is, and is otherwise
//! ignored with a warning. So is one that cannot be meant: a boolean for an ARN or a name, a
//! template with a part such as `<account-id>`, or a value that breaks the property's own
//! constraints, unless it is empty and optional. A required property with such a default is Required.

use ccforge_constraints::Check as _;
use serde_json::{Number, Value};

use crate::resolve::{Declaration, Form, Graph, Kind, NodeId};
use crate::support::names;

/// The schema's default for a property, or why the one that it gives is ignored.
pub fn of_schema(graph: &Graph, step: Declaration) -> Result<Option<Value>, &'static str> {
    let Some(written) = graph.node(step.node).notes.default else { return Ok(None) };
    let value = fit(graph, step.node, written)
        .ok_or("the default does not fit the property's type, and is ignored")?;
    let body = graph.body_of(step.node);
    let checks = match value {
        Value::String(_) => &body.string[..],
        Value::Number(_) => &body.number,
        Value::Array(_) => &body.array.sizes,
        _ => &[],
    };
    let is_valid = checks.iter().all(|check| check.passes(&value));
    let is_sent = step.owner.object.required.contains(step.property);
    if !is_valid && is_sent {
        return Err("the default breaks the property's own constraints, so a value is required");
    }
    // An empty default only says that there is nothing, which is true whatever the constraints.
    let is_empty = value == "" || value.as_array().is_some_and(Vec::is_empty);
    if !is_valid && !is_empty {
        return Err("the default breaks the property's own constraints, and is ignored");
    }
    if written.is_boolean() && value.is_string() && names_a_thing(step) {
        return Err("the default is a boolean, which no name or id can be, and is ignored");
    }
    if value.as_str().is_some_and(is_template) {
        return Err("the default is a template with a part to fill in, and is ignored");
    }
    Ok(Some(value))
}

/// It holds a placeholder such as `<account-id>`, and is no markup, which would close the tag.
fn is_template(text: &str) -> bool {
    let is_word = |word: &str| {
        word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || "-_".contains(c))
    };
    let mut bracketed = text.split('<').skip(1).filter_map(|rest| rest.split_once('>'));
    !text.contains("</") && bracketed.any(|(word, _)| is_word(word))
}

fn names_a_thing(step: Declaration) -> bool {
    const ENDINGS: [&str; 10] =
        ["arn", "id", "identifier", "key", "name", "namespace", "path", "role", "uri", "url"];
    names::snake(step.property).rsplit('_').next().is_some_and(|last| ENDINGS.contains(&last))
}

/// The value in the property's own type, if that is obvious. Constraints are not checked.
pub fn fit(graph: &Graph, node: NodeId, value: &Value) -> Option<Value> {
    let body = graph.body_of(node);
    let fit_element = |form, value: &Value| match body.element(form) {
        Some(element) => fit(graph, element, value),
        None => Some(value.clone()),
    };
    match (body.form(), value) {
        (Form::Any, _)
        | (Form::Bool, Value::Bool(_))
        | (Form::Number, Value::Number(_))
        | (Form::String, Value::String(_))
        | (Form::Open, Value::Object(_)) => Some(value.clone()),
        (Form::Union, _) => body.allows(Kind::of(value)).then(|| value.clone()),
        (Form::Integer, Value::Number(number)) => whole(number).map(Value::from),
        (Form::String, Value::Bool(_) | Value::Number(_)) => Some(value.to_string().into()),
        (Form::Bool, Value::String(text)) => text.to_lowercase().parse().ok().map(Value::Bool),
        (_, Value::String(text)) => {
            let parsed: Value = serde_json::from_str(text).ok()?;
            if parsed.is_string() { None } else { fit(graph, node, &parsed) }
        }
        (Form::Array, Value::Array(items)) => {
            items.iter().map(|item| fit_element(Form::Array, item)).collect()
        }
        (Form::Map, Value::Object(entries)) if graph.is_map_of_flags(body) => {
            entries.values().all(Value::is_boolean).then(|| value.clone())
        }
        (Form::Map, Value::Object(entries)) => {
            entries.iter().map(|(key, entry)| Some((key, fit_element(Form::Map, entry)?))).collect()
        }
        (Form::Object, Value::Object(members)) => members
            .iter()
            .filter(|(_, member)| !member.is_null())
            .map(|(key, member)| {
                Some((key, fit(graph, *body.object.properties.get(key.as_str())?, member)?))
            })
            .collect(),
        _ => None,
    }
}

fn whole(number: &Number) -> Option<i64> {
    let float = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 9e15);
    number.as_i64().or(float.map(|float| float as i64))
}
