//! The shapes inside JSON strings.

use super::Writer;
use crate::model::{Attribute, Shape, Type};
use crate::outputs::docs::view::Members;
use crate::outputs::docs::{Detail, constraints, series};
use crate::outputs::example::hcl;
use crate::outputs::prose::code;

impl<'a> Writer<'a> {
    /// The contents of a JSON document as a noun phrase, with links to its shapes.
    pub(super) fn json_type(&self, ty: &Type, plural: bool) -> String {
        let noun = |one: &str, many: &str| String::from(if plural { many } else { one });
        match ty {
            Type::Bool => noun("a boolean", "booleans"),
            Type::Integer(_) => noun("an integer", "integers"),
            Type::Number(_) => noun("a number", "numbers"),
            Type::String(_) => noun("a string", "strings"),
            Type::Any => noun("any value", "any values"),
            Type::Json(inner, _) => self.json_type(inner, plural),
            Type::Union(types) => series(types.iter().map(|ty| self.json_type(ty, plural)), "or"),
            Type::Map(element, _) if **element == Type::Any => noun("an object", "objects"),
            Type::Map(element, _) => {
                noun("an object of ", "objects of ") + &self.json_type(element, true)
            }
            Type::List(element, ..) | Type::Set(element, _) => {
                noun("an array of ", "arrays of ") + &self.json_type(element, true)
            }
            Type::Object(name) => {
                let shape = self.resource.shape(name);
                let (name, anchor) = match self.outline.twin(shape) {
                    Some(twin) => (twin.path(), twin.anchor()),
                    None => (name.as_str(), json_anchor(shape)),
                };
                format!("{} of the shape [`{name}`](#{anchor})", noun("an object", "objects"))
            }
        }
    }

    pub(super) fn json_members(&self, shape: &'a Shape, detail: Detail) -> Members {
        let key = |attribute: &Attribute| hcl::encoded(attribute.property.as_str().into());
        let spell = |name: &str| code(&shape.attribute(name).map_or_else(|| name.into(), key));
        let mut members =
            Members { notes: constraints::rules(shape, &spell), ..Members::default() };
        for attribute in &shape.attributes {
            let mut item = self.described(attribute, detail);
            item.name = key(attribute);
            item.labels = vec![self.json_type(&attribute.ty, false)];
            if detail < Detail::NoConstraints {
                item.sentences.extend(constraints::default(self.resource, &Type::Any, attribute));
                item.sentences.extend(constraints::limits(&attribute.ty));
            }
            members.add(attribute.presence, item);
        }
        members
    }
}

pub fn json_anchor(shape: &Shape) -> String {
    format!("json--{}", shape.name.to_ascii_lowercase())
}
