//! Fits a default to its property's type. Schemas often write `"5"` for 5, or `true` for `"true"`.

use serde_json::{Number, Value};

use crate::resolve::{Form, Graph, Kind, NodeId};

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
        | (Form::FreeForm, Value::Object(_)) => Some(value.clone()),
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
