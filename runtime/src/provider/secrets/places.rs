//! The places in a value at which a secret may stand.

use crate::diagnostic::{Path, Step};
use crate::schema::Type;
use crate::value::Value;

/// The path of each object that these attribute names lead to, through any lists and maps.
pub fn objects(ty: Type, names: &[&str], value: &Value) -> Vec<Path> {
    let below = |step: Step, ty, names, value| {
        let paths = objects(ty, names, value).into_iter();
        paths.map(move |path| Path([step.clone()].into_iter().chain(path.0).collect()))
    };
    match (ty, value, names) {
        (Type::Object(_), Value::Object(_), []) => vec![Path::default()],
        (Type::Object(shape), _, [name, rest @ ..]) => (shape.attribute(name).into_iter())
            .flat_map(|it| below(Step::Attribute(it.name.into()), it.ty, rest, value.get(name)))
            .collect(),
        (Type::List(element, ..), Value::List(elements), _) => (elements.iter().enumerate())
            .flat_map(|(index, each)| below(Step::Index(index), *element, names, each))
            .collect(),
        (Type::Map(element, _), Value::Object(entries), _) => (entries.iter())
            .flat_map(|(key, each)| below(Step::Key(key.clone()), *element, names, each))
            .collect(),
        _ => Vec::new(),
    }
}

fn step<'a>(value: &'a Value, step: &Step) -> &'a Value {
    match step {
        Step::Attribute(name) | Step::Key(name) => value.get(name),
        Step::Index(index) => value.elements().get(*index).unwrap_or(&Value::Null),
        Step::Element => &Value::Null,
    }
}

pub fn at<'a>(value: &'a Value, path: &Path) -> &'a Value {
    path.0.iter().fold(value, step)
}

pub fn at_mut<'a>(value: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.0.iter().try_fold(value, |value, step| match (value, step) {
        (Value::Object(members), Step::Attribute(name) | Step::Key(name)) => members.get_mut(name),
        (Value::List(elements), Step::Index(index)) => elements.get_mut(*index),
        _ => None,
    })
}

/// Sets a member of the object at a path.
pub fn set(value: &mut Value, path: &Path, name: &str, member: Value) {
    if let Some(holder) = at_mut(value, path) {
        holder.set(name, member);
    }
}
