//! Random configurations of a type, and random edits of them.

use ccforge_runtime::schema::{Presence, Replace, Type};
use serde_json::{Value as Json, json};

use crate::choices::Choices;

/// Few words, so that elements often resemble each other.
pub fn word(random: &mut Choices) -> String {
    format!("v{}", random.below(4))
}

pub fn arbitrary(random: &mut Choices, ty: Type) -> Json {
    match ty {
        Type::Object(shape) => {
            let settable =
                shape.attributes.iter().filter(|each| each.presence != Presence::ReadOnly);
            let chosen: Vec<_> = settable
                .filter(|each| each.presence == Presence::Required || random.bool())
                .collect();
            chosen.into_iter().map(|each| (each.name, arbitrary(random, each.ty))).collect()
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            distinct(ty, (0..random.below(4)).map(|_| arbitrary(random, *element)).collect())
        }
        Type::Map(element, _) => {
            (0..random.below(3)).map(|_| (word(random), arbitrary(random, *element))).collect()
        }
        Type::Json(_) => format!("{{ \"{}\": [\"{}\"] }}", word(random), word(random)).into(),
        Type::Integer(_) => random.below(4).into(),
        _ => word(random).into(),
    }
}

/// The elements without repeated keys, or in a set repeated values.
fn distinct(ty: Type, elements: Vec<Json>) -> Json {
    let mut kept: Vec<Json> = Vec::new();
    for element in elements {
        let same_key = |other: &Json| {
            ["key", "name"].iter().any(|key| element.get(key).is_some_and(|own| other[key] == *own))
        };
        if !kept
            .iter()
            .any(|other| same_key(other) || (matches!(ty, Type::Set(..)) && *other == element))
        {
            kept.push(element);
        }
    }
    kept.into()
}

/// The configuration with values changed, added, removed and reordered, but nothing create-only.
pub fn edited(random: &mut Choices, ty: Type, config: &Json) -> Json {
    match ty {
        Type::Object(shape) => {
            let members = shape
                .attributes
                .iter()
                .filter(|each| each.presence != Presence::ReadOnly)
                .map(|each| {
                    let old = &config[each.name];
                    let new = match random.below(6) {
                        _ if each.replace == Replace::Always => old.clone(),
                        0 if each.presence != Presence::Required && old.get("family").is_none() => {
                            Json::Null
                        }
                        1 if !matches!(each.ty, Type::Object(_)) => arbitrary(random, each.ty),
                        1..4 if !old.is_null() || matches!(each.ty, Type::Object(_)) => {
                            edited(random, each.ty, old)
                        }
                        _ => old.clone(),
                    };
                    (each.name, new)
                });
            members.filter(|(_, member)| !member.is_null()).collect()
        }
        Type::List(element, ..) | Type::Set(element, _) => {
            let old = config.as_array().into_iter().flatten();
            let mut elements: Vec<_> = old.map(|each| edited(random, *element, each)).collect();
            elements.retain(|_| random.below(4) > 0);
            if random.bool() {
                elements.insert(random.below(elements.len() + 1), arbitrary(random, *element));
            }
            if random.below(3) == 0 {
                random.shuffle(&mut elements);
            }
            distinct(ty, elements)
        }
        _ => config.clone(),
    }
}

/// The pointer of each scalar.
pub fn scalars(json: &Json, at: &str) -> Vec<String> {
    match json {
        Json::Object(members) => {
            members.iter().flat_map(|(key, each)| scalars(each, &format!("{at}/{key}"))).collect()
        }
        Json::Array(elements) => elements
            .iter()
            .enumerate()
            .flat_map(|(index, each)| scalars(each, &format!("{at}/{index}")))
            .collect(),
        _ => vec![at.to_owned()],
    }
}

pub fn change(scalar: &mut Json) {
    *scalar = scalar.as_str().map_or(json!(77), |text| text.replace('v', "w").into());
}
