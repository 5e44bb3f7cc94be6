//! A model as a flat map of its values, so that two can be compared place by place.

use std::collections::BTreeMap;

use ccforge_runtime::schema::*;
use serde_json::Value as Json;

/// One value, with what is known of the attribute that holds it.
pub struct Leaf {
    pub value: Json,
    pub attribute: &'static Attribute,
    pub facts: &'static Facts,
}

/// By pointer. An object in a list goes by its name, and a list's elements are one more value.
pub type Flat = BTreeMap<String, Leaf>;

pub fn flat(resource: &Resource, model: &Json) -> Flat {
    let mut found = Flat::new();
    flatten("", resource.shape, resource.facts, model, &mut found);
    found
}

/// The pointers at which two models differ, each with what one of them has there.
pub fn differences<'a>(a: &'a Flat, b: &'a Flat) -> BTreeMap<&'a str, &'a Leaf> {
    let value = |flat: &'a Flat, pointer: &str| flat.get(pointer).map(|leaf| &leaf.value);
    let all = a.iter().chain(b).map(|(pointer, leaf)| (pointer.as_str(), leaf));
    all.filter(|(pointer, _)| value(a, pointer) != value(b, pointer)).collect()
}

fn flatten(at: &str, shape: &'static Shape, place: &Place, model: &Json, found: &mut Flat) {
    for attribute in shape.attributes {
        let (place, value) = (place.at(attribute.property), &model[attribute.property]);
        let at = format!("{at}{}/", attribute.property);
        let mut add = |pointer: String, value: Json| {
            found.insert(pointer, Leaf { value, attribute, facts: place.facts });
        };
        match (attribute.ty, value) {
            (_, Json::Null) => {}
            (Type::Object(shape), _) => flatten(&at, shape, place, value, found),
            (Type::Map(..), Json::Object(entries)) => {
                entries.iter().for_each(|(key, entry)| add(format!("{at}{key}/"), entry.clone()));
            }
            (Type::List(element, ..) | Type::Set(element, _), Json::Array(elements)) => {
                let name = |each: &Json| each.get("Name").unwrap_or(each).to_string();
                let mut names: Vec<_> = elements.iter().map(name).collect();
                if is_unordered(attribute, place.facts) {
                    names.sort();
                }
                if !names.is_empty() {
                    add(at.clone(), names.into());
                }
                let Type::Object(shape) = element else { continue };
                for each in elements {
                    flatten(&format!("{at}{}/", name(each)), shape, place.at("*"), each, found);
                }
            }
            _ => add(at, value.clone()),
        }
    }
}

pub fn is_unordered(attribute: &Attribute, facts: &Facts) -> bool {
    match facts.order {
        Some((order, _)) => order == Order::Unordered,
        None => matches!(attribute.ty, Type::Set(..) | Type::List(_, Order::Unordered, _)),
    }
}
