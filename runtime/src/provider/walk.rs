//! The attributes that a value sets, each with what is known of its place.

use serde_json::json;

use crate::diagnostic::{Path, Step};
use crate::engine::{self, Document};
use crate::schema::{Attribute, Facts, Literal, Place, Shape, Type};
use crate::value::Value;

/// An attribute that is neither null nor unknown.
pub struct Setting<'a> {
    pub path: Path,
    pub holder: &'static Shape,
    pub attribute: &'static Attribute,
    pub facts: &'static Facts,
    pub value: &'a Value,
}

/// Those that pass the test, at any depth. Nothing below one of them is looked at.
pub fn settings<'a>(
    shape: &'static Shape,
    facts: &'static Place,
    value: &'a Value,
    test: impl Fn(&Setting) -> bool,
) -> Vec<Setting<'a>> {
    let mut found = Vec::new();
    collect(Type::Object(shape), facts, value, &Path::default(), &test, &mut found);
    found
}

/// A constant of the service's, as Terraform holds it in this attribute of a shape.
pub fn literal(holder: &'static Shape, attribute: &Attribute, constant: Literal) -> Value {
    let object = json!({ attribute.property: Document::from(constant).to_json() });
    engine::from_document(holder, &object).get(attribute.name).clone()
}

/// Every text and number in a value.
pub fn scalars(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Number(number) => vec![number.to_string()],
        Value::List(elements) => elements.iter().flat_map(scalars).collect(),
        _ => value.members().flat_map(|(_, member)| scalars(member)).collect(),
    }
}

fn collect<'a>(
    ty: Type,
    place: &'static Place,
    value: &'a Value,
    path: &Path,
    test: &impl Fn(&Setting) -> bool,
    found: &mut Vec<Setting<'a>>,
) {
    match ty {
        Type::Object(holder) => {
            for (name, value) in value.members() {
                if matches!(value, Value::Null | Value::Unknown) {
                    continue;
                }
                let Some(attribute) = holder.attribute(name) else { continue };
                let (place, path) = (place.at(attribute.property), path.attribute(name));
                let setting = Setting { path, holder, attribute, facts: place.facts, value };
                if test(&setting) {
                    found.push(setting);
                } else {
                    collect(attribute.ty, place, value, &setting.path, test, found);
                }
            }
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            for (index, value) in value.elements().iter().enumerate() {
                let step = if let Type::Set(..) = ty { Step::Element } else { Step::Index(index) };
                collect(*element, place.at("*"), value, &path.join(step), test, found);
            }
        }
        Type::Map(element, _) => {
            for (key, value) in value.members() {
                let path = path.join(Step::Key(key.clone()));
                collect(*element, place.at("*"), value, &path, test, found);
            }
        }
        _ => {}
    }
}
