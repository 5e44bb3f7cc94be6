//! What `match` asks of a resource: a value at each of some attribute paths.

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Path, Step};
use crate::engine;
use crate::schema::{Attribute, Facts, Place, Resource, Shape, Spelling, TagForm, TagKeys, Type};
use crate::value::{Number, Value};

#[derive(Default)]
pub struct Criteria(Vec<Criterion>);

struct Criterion {
    hops: Vec<Hop>,
    /// The type at the end of the hops.
    ty: Type,
    /// Which texts the service takes for the same there.
    spellings: Vec<Spelling>,
    wanted: String,
}

/// One move from a value to values inside it.
enum Hop {
    Member(&'static str),
    /// Any element of a list or set.
    Element,
    Entry(String),
    /// The value of the pair with this key, given the names of a pair's two members.
    Pair {
        key: String,
        names: [&'static str; 2],
    },
    /// The member of the object in a JSON string, which is how some types hold their tags.
    Inside(String),
}

impl Criteria {
    /// The criteria in the entries of the argument with this name. An unknown value stands for any.
    pub fn parse<'a>(
        resource: &Resource,
        argument: &str,
        entries: impl Iterator<Item = (&'a String, &'a Value)>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut criteria, mut errors) = (Vec::new(), Vec::new());
        for (path, wanted) in entries {
            match Criterion::parse(resource, path, wanted) {
                Ok(criterion) => criteria.push(criterion),
                Err(problem) => errors.push(
                    Diagnostic::error(format!("Cannot match by {path:?}"), problem)
                        .at(Path::of([argument]).join(Step::Key(path.clone()))),
                ),
            }
        }
        if errors.is_empty() { Ok(Self(criteria)) } else { Err(errors) }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a resource meets them all, or none if that depends on a value that is missing.
    pub fn judge(&self, resource: &Value) -> Option<bool> {
        let verdicts: Vec<_> = self.0.iter().map(|each| each.judge(&each.hops, resource)).collect();
        if verdicts.contains(&Some(false)) {
            Some(false)
        } else if verdicts.contains(&None) {
            None
        } else {
            Some(true)
        }
    }
}

impl Criterion {
    fn parse(resource: &Resource, path: &str, wanted: &Value) -> Result<Self, String> {
        let (hops, ty, spellings) = match path {
            "id" => (vec![Hop::Member("id")], Type::String(&[]), Vec::new()),
            _ => route(resource, path)?,
        };
        let problem = match (ty, wanted) {
            (_, Value::Null) => "The value is null. Leave the entry out to accept any value.",
            (Type::Bool, Value::String(text)) if text.parse::<bool>().is_err() => {
                "The value must be true or false."
            }
            (Type::Integer(_) | Type::Number(_), Value::String(text))
                if Number::parse(text).is_none() =>
            {
                "The value must be a number."
            }
            _ => {
                let wanted = wanted.as_str().unwrap_or_default().into();
                return Ok(Self { hops, ty, spellings, wanted });
            }
        };
        Err(problem.to_owned())
    }

    fn judge(&self, hops: &[Hop], value: &Value) -> Option<bool> {
        let Some((hop, rest)) = hops.split_first() else { return self.equals(value) };
        match hop {
            Hop::Member(name) => self.judge(rest, value.get(name)),
            Hop::Element => {
                let verdicts: Vec<_> =
                    value.elements().iter().map(|it| self.judge(rest, it)).collect();
                verdicts.into_iter().flatten().max()
            }
            Hop::Entry(key) if value.get(key).is_null() => value.members().next().map(|_| false),
            Hop::Entry(key) => self.judge(rest, value.get(key)),
            Hop::Pair { key, names: [key_name, value_name] } => {
                let holds = |pair: &Value| {
                    pair.get(key_name).as_str() == Some(key)
                        && pair.get(value_name).as_str().unwrap_or_default() == self.wanted
                };
                value.elements().iter().map(holds).max()
            }
            Hop::Inside(key) => {
                let document: Json = serde_json::from_str(value.as_str()?).ok()?;
                let members = document.as_object().filter(|members| !members.is_empty())?;
                Some(members.get(key).is_some_and(|member| match member.as_str() {
                    Some(text) => text == self.wanted,
                    None => self.is_json(member),
                }))
            }
        }
    }

    fn equals(&self, value: &Value) -> Option<bool> {
        match value {
            Value::Bool(flag) => Some(self.wanted.parse() == Ok(*flag)),
            Value::Number(number) => Some(Number::parse(&self.wanted).as_ref() == Some(number)),
            Value::String(text) if *text == self.wanted => Some(true),
            // A listing may put an empty text where it has not looked.
            Value::String(text) if text.is_empty() => None,
            Value::String(text) => Some(self.is_spelled(text)),
            _ => None,
        }
    }

    /// Whether the service may report the wanted text as this one.
    fn is_spelled(&self, text: &str) -> bool {
        let has = |spelling| self.spellings.contains(&spelling);
        if matches!(self.ty, Type::Json(_)) || has(Spelling::Json) || has(Spelling::Policy) {
            return serde_json::from_str(text).is_ok_and(|document| self.is_json(&document));
        }
        let spellings = self.spellings.iter().copied();
        !has(Spelling::Exact) && engine::are_alike(spellings, &self.wanted, text)
    }

    fn is_json(&self, document: &Json) -> bool {
        serde_json::from_str::<Json>(&self.wanted).is_ok_and(|wanted| wanted == *document)
    }
}

/// The hops that a path stands for, and the type and the spellings that they lead to.
fn route(resource: &Resource, path: &str) -> Result<(Vec<Hop>, Type, Vec<Spelling>), String> {
    let (mut hops, mut ty, mut rest) = (Vec::new(), Type::Object(resource.shape), Some(path));
    let (mut place, mut spellings): (&Place, _) = (resource.facts, Vec::new());
    loop {
        let reached = match path[..path.len() - rest.map_or(0, str::len)].trim_end_matches('.') {
            "" => resource.name,
            reached => reached,
        };
        let mut step = "*";
        let hop;
        (hop, ty, rest) = match (ty, rest) {
            (Type::List(element, ..) | Type::Set(element, _), _) => {
                match rest.and_then(|key| pair(resource, place.facts, *element, key)) {
                    Some(hop) => (hop, Type::Any, None),
                    None => (Hop::Element, *element, rest),
                }
            }
            (Type::Object(shape), Some(rest)) => {
                let (name, rest) = first(rest);
                let attribute = shape.attribute(name).ok_or_else(|| lacks(reached, shape, name))?;
                if attribute.write_only {
                    return Err(format!("The service never reports `{name}`."));
                }
                // A collection's spellings hold for its elements, and for nothing below those.
                spellings.clear();
                step = attribute.property;
                (Hop::Member(attribute.name), attribute.ty, rest)
            }
            (Type::Map(element, _), Some(rest)) => {
                // A key may hold dots where nothing can follow it.
                let (key, rest) = if has_members(*element) { first(rest) } else { (rest, None) };
                (Hop::Entry(key.into()), *element, rest)
            }
            (Type::Json(_), Some(key)) => (Hop::Inside(key.into()), Type::Any, None),
            (Type::Object(_) | Type::Map(..), None) => {
                return Err(format!(
                    "It holds more than one value. Name one, as in `{path}.NAME`."
                ));
            }
            (_, Some(_)) => return Err(format!("`{reached}` is a single value, with no members.")),
            (_, None) => return Ok((hops, ty, spellings)),
        };
        hops.push(hop);
        place = place.at(step);
        spellings.extend(place.facts.spellings.iter().map(|(spelling, _)| *spelling));
    }
}

/// The first name of a path, and the rest of it.
fn first(path: &str) -> (&str, Option<&str>) {
    path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)))
}

fn has_members(ty: Type) -> bool {
    match ty {
        Type::List(element, ..) | Type::Set(element, _) => has_members(*element),
        _ => matches!(ty, Type::Object(_) | Type::Map(..)),
    }
}

/// The hop to the value with this key, if the list holds tags or other pairs with a key.
fn pair(resource: &Resource, list: &Facts, element: Type, key: &str) -> Option<Hop> {
    let Type::Object(shape) = element else { return None };
    let key_property = match (list.holds_tags, list.key) {
        (Some(TagKeys::In(property)), _) => property,
        (_, [property]) if shape.attribute(first(key).0).is_none() => *property,
        _ => return None,
    };
    let is_text = |attribute: &&Attribute| matches!(attribute.ty, Type::String(_));
    let (keys, others): (Vec<_>, Vec<_>) =
        shape.attributes.iter().filter(is_text).partition(|it| it.property == key_property);
    let value = match (&others[..], resource.tags.as_ref().map(|tags| tags.form)) {
        ([only], _) => *only,
        (_, Some(TagForm::Pairs { value, .. })) => shape.property(value)?,
        _ => return None,
    };
    Some(Hop::Pair { key: key.into(), names: [keys.first()?.name, value.name] })
}

fn lacks(holder: &str, shape: &Shape, name: &str) -> String {
    let readable = shape.attributes.iter().filter(|attribute| !attribute.write_only);
    let names: Vec<_> = readable.map(|attribute| attribute.name).collect();
    format!("`{holder}` has no attribute {name:?}. It has {}.", names.join(", "))
}
