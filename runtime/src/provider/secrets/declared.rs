//! The secrets of a type, as its facts place them, and the seals that stand for them.

use crate::diagnostic::{Path, Step};
use crate::schema::{Attribute, Place, Resource, Secret, Type};
use crate::value::{Number, Value};

const SEAL: (&str, &str) = ("\0<version ", " of a secret>");
/// The one key of a sealed map.
const SEAL_KEY: &str = "secret";

/// A secret in one object of a value, whether or not it is set there.
pub struct Declared {
    /// The path of that object.
    pub holder: Path,
    pub name: &'static str,
    pub value_name: &'static str,
    pub version_name: &'static str,
    /// A string, or a list or a map of strings.
    ty: Type,
}

impl Declared {
    pub fn all(resource: &Resource, value: &Value) -> Vec<Self> {
        let mut all = Vec::new();
        collect(Type::Object(resource.shape), resource.facts, value, Path::default(), &mut all);
        all
    }

    /// What stands for the secret of an object as Terraform has it. A value that is given without a
    /// version has version 0, so that state shows that there is one.
    pub fn seal_for(&self, holder: &Value) -> Value {
        let seal = |version: &str| self.holding([SEAL.0, version, SEAL.1].concat());
        match holder.get(self.version_name) {
            Value::Number(version) => seal(version.as_str()),
            Value::Null if !holder.get(self.value_name).is_null() => seal("0"),
            null_or_unknown => null_or_unknown.clone(),
        }
    }

    /// The version that the secret of an object is sealed with, if it is.
    pub fn version_in(&self, holder: &Value) -> Option<Number> {
        let text = match holder.get(self.name) {
            Value::List(elements) => elements.first()?,
            map @ Value::Object(_) => map.get(SEAL_KEY),
            text => text,
        };
        Number::parse(text.as_str()?.strip_prefix(SEAL.0)?.strip_suffix(SEAL.1)?)
    }

    /// A value of the secret's type that holds nothing but this text.
    pub fn holding(&self, text: String) -> Value {
        let text = Value::String(text);
        match self.ty {
            Type::List(..) => Value::List(vec![text]),
            Type::Map(..) => Value::Object([(SEAL_KEY.to_owned(), text)].into()),
            _ => text,
        }
    }
}

fn collect(ty: Type, place: &Place, value: &Value, path: Path, all: &mut Vec<Declared>) {
    if !place.any(&|facts| facts.secret.is_some()) {
        return;
    }
    match (ty, value) {
        (Type::Object(shape), Value::Object(_)) => {
            for place in place.below {
                let Some(&Attribute { name, ty, .. }) = shape.property(place.step) else {
                    continue;
                };
                if let Some(&Secret { value_name, version_name }) = place.facts.secret {
                    all.push(Declared { holder: path.clone(), name, value_name, version_name, ty });
                } else {
                    collect(ty, place, value.get(name), path.attribute(name), all);
                }
            }
        }
        (Type::List(element, ..), Value::List(elements)) => {
            for (index, each) in elements.iter().enumerate() {
                collect(*element, place.at("*"), each, path.join(Step::Index(index)), all);
            }
        }
        (Type::Map(element, _), Value::Object(entries)) => {
            for (key, each) in entries {
                collect(*element, place.at("*"), each, path.join(Step::Key(key.clone())), all);
            }
        }
        _ => {}
    }
}
