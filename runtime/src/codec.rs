//! Terraform's values on the wire. Requests carry MessagePack, and stored state is JSON.
//!
//! Neither form says what its values mean: a long number travels as a string, and an object looks
//! like a map. So both directions follow a [`Layout`].

use std::fmt;

use rmpv::Value as Pack;
use serde_json::Value as Json;

use crate::diagnostic::{Path, Step};
use crate::schema::{Place, Shape, Type};
use crate::value::{Members, Number, Value};

/// The decoder recurses, so deeper input is refused. It counts two for each level of a value.
const MAX_DEPTH: usize = 256;

/// The members of a whole configuration, state or identity.
#[derive(Clone, Default)]
pub struct Layout(Vec<Member>);

/// A type, with the facts that say where secrets add members to it.
#[derive(Clone, Copy)]
struct Typed(Type, &'static Place);

type Member = (&'static str, Typed);

/// A value that does not fit its layout. It names the place and never the value.
#[derive(Debug, PartialEq, Eq)]
pub struct Error {
    path: Path,
    problem: String,
}

impl Layout {
    pub fn of(shape: &Shape) -> Self {
        Self::with_secrets(shape, &Place::NONE)
    }

    /// The attributes of a resource, with the two arguments of each secret.
    pub fn with_secrets(shape: &Shape, facts: &'static Place) -> Self {
        Self(members(shape, facts).collect())
    }

    pub fn add(&mut self, name: &'static str, ty: Type) {
        self.0.push((name, Typed::plain(ty)));
    }

    /// Objects leave their null members out. Maps keep their null entries.
    pub fn decode(&self, msgpack: &[u8]) -> Result<Value, Error> {
        self.read(unpack(msgpack)?)
    }

    pub fn decode_json(&self, json: &Json) -> Result<Value, Error> {
        self.read(pack_json(json))
    }

    pub fn encode(&self, value: &Value) -> Vec<u8> {
        bytes(&match value {
            Value::Object(_) => write_object(self.0.iter().copied(), value),
            other => write(Typed::plain(Type::Any), other),
        })
    }

    fn read(&self, pack: Pack) -> Result<Value, Error> {
        let type_of = |name: &str| self.0.iter().find(|member| member.0 == name).map(|m| m.1);
        match pack {
            Pack::Map(entries) => read_object(type_of, entries),
            other => read(Typed::plain(Type::Object(&Shape::BASE)), other),
        }
    }
}

impl FromIterator<(&'static str, Type)> for Layout {
    fn from_iter<I: IntoIterator<Item = (&'static str, Type)>>(members: I) -> Self {
        Self(members.into_iter().map(|(name, ty)| (name, Typed::plain(ty))).collect())
    }
}

impl Typed {
    fn plain(ty: Type) -> Self {
        Self(ty, &Place::NONE)
    }

    fn element(self) -> Self {
        match self.0 {
            Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => {
                Self(*element, self.1.at("*"))
            }
            _ => Self::plain(Type::Any),
        }
    }
}

/// The attributes of the object at `owner`, each secret with the two arguments that go with it.
fn members(shape: &Shape, owner: &'static Place) -> impl Iterator<Item = Member> {
    shape.attributes.iter().flat_map(move |attribute| {
        let (place, ty) = (owner.at(attribute.property), attribute.ty);
        let arguments = place.facts.secret.into_iter().flat_map(move |secret| {
            [(secret.value_name, ty), (secret.version_name, Type::Number(&[]))]
        });
        let arguments = arguments.map(|(name, ty)| (name, Typed::plain(ty)));
        std::iter::once((attribute.name, Typed(ty, place))).chain(arguments)
    })
}

/// A value that stands alone, as the argument of a function does.
pub fn decode(ty: Type, msgpack: &[u8]) -> Result<Value, Error> {
    read(Typed::plain(ty), unpack(msgpack)?)
}

pub fn encode(ty: Type, value: &Value) -> Vec<u8> {
    bytes(&write(Typed::plain(ty), value))
}

fn unpack(mut msgpack: &[u8]) -> Result<Pack, Error> {
    let pack = rmpv::decode::read_value_with_max_depth(&mut msgpack, MAX_DEPTH)
        .map_err(|error| Error::new(format!("not MessagePack ({error})")))?;
    if msgpack.is_empty() { Ok(pack) } else { Err(Error::new("bytes follow the value")) }
}

fn bytes(pack: &Pack) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, pack).expect("a vector takes every write");
    bytes
}

fn read(typed: Typed, pack: Pack) -> Result<Value, Error> {
    let number = |number: Option<Number>| {
        number.map(Value::Number).ok_or_else(|| Error::new("not a finite number"))
    };
    match (typed.0, pack) {
        (_, Pack::Nil) => Ok(Value::Null),
        // Each kind of unknown value has an extension type of its own.
        (_, Pack::Ext(..)) => Ok(Value::Unknown),
        (Type::Bool, Pack::Boolean(flag)) => Ok(Value::Bool(flag)),
        (Type::Integer(_) | Type::Number(_), pack) => number(match pack {
            Pack::Integer(integer) => Number::parse(&integer.to_string()),
            Pack::F32(float) => Number::from_f64(float.into()),
            Pack::F64(float) => Number::from_f64(float),
            other => other.as_str().and_then(Number::parse),
        }),
        (Type::String(_) | Type::Json(_), pack) => text(pack).map(Value::String),
        (Type::List(..) | Type::Set(..), Pack::Array(elements)) => {
            let elements = elements.into_iter().enumerate().map(|(index, pack)| {
                read(typed.element(), pack).map_err(|error| error.below(Step::Index(index)))
            });
            elements.collect::<Result<_, _>>().map(Value::List)
        }
        (Type::Map(..), Pack::Map(entries)) => {
            let entries = entries.into_iter().map(|(key, pack)| {
                let key = text(key)?;
                match read(typed.element(), pack) {
                    Ok(value) => Ok((key, value)),
                    Err(error) => Err(error.below(Step::Key(key))),
                }
            });
            entries.collect::<Result<_, _>>().map(Value::Object)
        }
        (Type::Object(shape), Pack::Map(entries)) => {
            read_object(|name| Some(members(shape, typed.1).find(|it| it.0 == name)?.1), entries)
        }
        _ => Err(Error::new("not of the declared type")),
    }
}

fn read_object(
    type_of: impl Fn(&str) -> Option<Typed>,
    entries: Vec<(Pack, Pack)>,
) -> Result<Value, Error> {
    let mut members = Members::new();
    for (name, pack) in entries.into_iter().filter(|(_, pack)| !pack.is_nil()) {
        let name = text(name)?;
        let ty = type_of(&name).ok_or_else(|| Error::new("not declared"));
        match ty.and_then(|ty| read(ty, pack)) {
            Ok(value) => members.insert(name, value),
            Err(error) => return Err(error.below(Step::Attribute(name))),
        };
    }
    Ok(Value::Object(members))
}

fn text(pack: Pack) -> Result<String, Error> {
    String::try_from(pack).map_err(|_| Error::new("not a UTF-8 string"))
}

fn pack_json(json: &Json) -> Pack {
    match json {
        Json::Null => Pack::Nil,
        Json::Bool(flag) => Pack::Boolean(*flag),
        Json::Number(number) => number.to_string().into(),
        Json::String(text) => text.as_str().into(),
        Json::Array(elements) => elements.iter().map(pack_json).collect(),
        Json::Object(members) => Pack::Map(
            members.iter().map(|(name, json)| (name.as_str().into(), pack_json(json))).collect(),
        ),
    }
}

fn write(typed: Typed, value: &Value) -> Pack {
    let element = typed.element();
    match (typed.0, value) {
        (_, Value::Null) => Pack::Nil,
        (_, Value::Unknown) => Pack::Ext(0, vec![0]),
        (_, Value::Bool(flag)) => Pack::Boolean(*flag),
        (_, Value::Number(number)) => {
            number.as_i64().map_or_else(|| number.as_str().into(), Pack::from)
        }
        (_, Value::String(text)) => text.as_str().into(),
        (_, Value::List(elements)) => elements.iter().map(|value| write(element, value)).collect(),
        (Type::Object(shape), Value::Object(_)) => write_object(members(shape, typed.1), value),
        (_, Value::Object(entries)) => Pack::Map(
            entries
                .iter()
                .map(|(key, value)| (key.as_str().into(), write(element, value)))
                .collect(),
        ),
    }
}

/// Terraform wants every declared member, null ones too, and no other.
fn write_object(members: impl Iterator<Item = Member>, object: &Value) -> Pack {
    Pack::Map(members.map(|(name, ty)| (name.into(), write(ty, object.get(name)))).collect())
}

impl Error {
    fn new(problem: impl Into<String>) -> Self {
        Self { path: Path::default(), problem: problem.into() }
    }

    fn below(mut self, step: Step) -> Self {
        self.path.0.insert(0, step);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.path.0.is_empty() {
            f.write_str(&self.problem)
        } else {
            write!(f, "{}: {}", self.path, self.problem)
        }
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::{Attribute, Order};

    static INNER: Shape = Shape {
        attributes: &[
            Attribute { name: "on", ty: Type::Bool, ..Attribute::OPTIONAL },
            Attribute { name: "size", ty: Type::Number(&[]), ..Attribute::OPTIONAL },
        ],
        ..Shape::BASE
    };

    fn layout() -> Layout {
        static OBJECT: Type = Type::Object(&INNER);
        [
            ("items", Type::List(&OBJECT, Order::Ordered, &[])),
            ("labels", Type::Map(&Type::String(&[]), &[])),
            ("size", Type::Number(&[])),
        ]
        .into_iter()
        .collect()
    }

    fn decode(name: &str, pack: Pack) -> Result<Value, Error> {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &Pack::Map(vec![(name.into(), pack)])).unwrap();
        layout().decode(&bytes)
    }

    #[test]
    fn a_value_survives_the_round_trip_with_every_digit() {
        let digits = "3.14159265358979323846264338327950288";
        let json = json!({"items": [{"on": true}, null], "labels": {"a": null}, "size": digits});
        let mut value = layout().decode_json(&json).unwrap();
        assert_eq!(value.get("size"), &Value::Number(Number::parse(digits).unwrap()));
        assert_eq!(layout().decode(&layout().encode(&value)).unwrap(), value);
        value.set("items", Value::Unknown);
        assert_eq!(layout().decode(&layout().encode(&value)).unwrap(), value);
    }

    #[test]
    fn an_object_is_written_with_all_its_members() {
        let value = layout().decode_json(&json!({"items": [{"on": true}]})).unwrap();
        let pack = rmpv::decode::read_value(&mut layout().encode(&value).as_slice()).unwrap();
        let expected = json!({"items": [{"on": true, "size": null}], "labels": null, "size": null});
        assert_eq!(pack, pack_json(&expected));
    }

    #[test]
    fn a_refined_unknown_is_unknown() {
        assert_eq!(decode("size", Pack::Ext(12, vec![0x80])).unwrap().get("size"), &Value::Unknown);
    }

    #[test]
    fn an_error_names_the_place() {
        let error = layout().decode_json(&json!({"items": [{"on": "secret"}]})).unwrap_err();
        assert_eq!(error.to_string(), "items[0].on: not of the declared type");
        let error = decode("size", Pack::F64(f64::INFINITY)).unwrap_err();
        assert_eq!(error.to_string(), "size: not a finite number");
    }

    #[test]
    fn hostile_lengths_and_depths_are_refused() {
        assert!(layout().decode(&[0xdd, 0xff, 0xff, 0xff, 0xff]).is_err());
        assert!(layout().decode(&[0xdb, 0xff, 0xff, 0xff, 0xff]).is_err());
        assert!(layout().decode(&[0x91; 100_000]).is_err());
        assert!(layout().decode(&[0xc0, 0xc0]).is_err());
    }
}
