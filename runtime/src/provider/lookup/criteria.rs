//! What `match` asks of a resource: a value at each of some attribute paths.

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::{Resource, Shape, TagForm, Type};
use crate::value::{Number, Value};

#[derive(Default)]
pub struct Criteria(Vec<Criterion>);

struct Criterion {
    hops: Vec<Hop>,
    /// The type at the end of the hops.
    ty: Type,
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

    /// Whether a resource meets them all, or none if that depends on a value that is missing.
    pub fn judge(&self, resource: &Value) -> Option<bool> {
        let verdicts: Vec<_> = self.0.iter().map(|each| each.judge(&each.hops, resource)).collect();
        if verdicts.contains(&Some(false)) {
            Some(false)
        } else {
            (!verdicts.contains(&None)).then_some(true)
        }
    }
}

impl Criterion {
    fn parse(resource: &Resource, path: &str, wanted: &Value) -> Result<Self, String> {
        let (hops, ty) = match path {
            "id" => (vec![Hop::Member("id")], Type::String(&[])),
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
            _ => return Ok(Self { hops, ty, wanted: wanted.as_str().unwrap_or_default().into() }),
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
        match (value, self.ty) {
            (Value::Bool(flag), _) => Some(self.wanted.parse() == Ok(*flag)),
            (Value::Number(number), _) => {
                Some(Number::parse(&self.wanted).as_ref() == Some(number))
            }
            (Value::String(text), _) if *text == self.wanted => Some(true),
            // A listing may put an empty text where it has not looked.
            (Value::String(text), _) if text.is_empty() => None,
            (Value::String(text), Type::Json(_)) => {
                Some(serde_json::from_str(text).is_ok_and(|document| self.is_json(&document)))
            }
            (Value::String(_), _) => Some(false),
            _ => None,
        }
    }

    fn is_json(&self, document: &Json) -> bool {
        serde_json::from_str::<Json>(&self.wanted).is_ok_and(|wanted| wanted == *document)
    }
}

/// The hops that a path stands for, and the type that they lead to.
fn route(resource: &Resource, path: &str) -> Result<(Vec<Hop>, Type), String> {
    let (mut hops, mut ty, mut rest) = (Vec::new(), Type::Object(resource.shape), Some(path));
    loop {
        let reached = match path[..path.len() - rest.map_or(0, str::len)].trim_end_matches('.') {
            "" => resource.name,
            reached => reached,
        };
        let first = |rest| str::split_once(rest, '.').map_or((rest, None), |(a, b)| (a, Some(b)));
        let hop;
        (hop, ty, rest) = match (ty, rest) {
            (Type::List(element, ..) | Type::Set(element, _), _) => {
                match rest.zip(pair_names(resource, *element)) {
                    Some((key, names)) => (Hop::Pair { key: key.into(), names }, Type::Any, None),
                    None => (Hop::Element, *element, rest),
                }
            }
            (Type::Object(shape), Some(rest)) => {
                let (name, rest) = first(rest);
                let attribute = shape.attribute(name).ok_or_else(|| lacks(reached, shape, name))?;
                if attribute.write_only {
                    return Err(format!("The service never reports `{name}`."));
                }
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
            (_, None) => return Ok((hops, ty)),
        };
        hops.push(hop);
    }
}

fn has_members(ty: Type) -> bool {
    match ty {
        Type::List(element, ..) | Type::Set(element, _) => has_members(*element),
        _ => matches!(ty, Type::Object(_) | Type::Map(..)),
    }
}

/// The names of the key and the value, if the element is a tag or another such pair.
fn pair_names(resource: &Resource, element: Type) -> Option<[&'static str; 2]> {
    let Type::Object(shape) = element else { return None };
    let of_tags = resource.tags.as_ref().and_then(|tags| match tags.form {
        TagForm::Pairs { key, value } => Some((shape.property(key)?, shape.property(value)?)),
        TagForm::Map => None,
    });
    let (key, value) = of_tags.or_else(|| shape.attribute("key").zip(shape.attribute("value")))?;
    matches!((key.ty, value.ty), (Type::String(_), Type::String(_)))
        .then_some([key.name, value.name])
}

fn lacks(holder: &str, shape: &Shape, name: &str) -> String {
    let readable = shape.attributes.iter().filter(|attribute| !attribute.write_only);
    let names: Vec<_> = readable.map(|attribute| attribute.name).collect();
    format!("`{holder}` has no attribute {name:?}. It has {}.", names.join(", "))
}
