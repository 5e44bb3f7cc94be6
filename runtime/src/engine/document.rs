//! JSON as the service has it, which is not Terraform's value: objects go by property name, JSON
//! strings are parsed, and numbers keep their spelling.

use std::collections::BTreeMap;
use std::fmt::{self, Write as _};

use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::schema::{Literal, Type};
use crate::value::{Number, Value};

/// It displays as JSON text with sorted keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Document {
    #[default]
    Null,
    /// Only in the document of a configuration or a plan.
    Unknown,
    Bool(bool),
    Number(Numeral),
    String(String),
    List(Vec<Document>),
    Object(BTreeMap<String, Document>),
}

/// A JSON number as it was written. To some services `7` and `7.0` are two things.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Numeral(String);

impl Numeral {
    pub fn number(&self) -> Option<Number> {
        Number::parse(&self.0)
    }

    pub fn as_f64(&self) -> f64 {
        self.0.parse().unwrap_or_default()
    }

    /// A read carries a fraction or a long number as a float, so digits past a float's do not count.
    pub fn has_value_of(&self, other: &Self) -> bool {
        match (self.0.parse::<i64>(), other.0.parse::<i64>()) {
            (Ok(ours), Ok(theirs)) => ours == theirs,
            _ => self.as_f64() == other.as_f64(),
        }
    }

    fn to_json(&self) -> Json {
        let exact = self.number().and_then(|number| number.as_str().parse().ok());
        exact.map_or_else(|| self.as_f64().into(), Json::Number)
    }
}

impl From<&Number> for Numeral {
    fn from(number: &Number) -> Self {
        // Terraform's numbers are read from text such as `.5` too, which JSON does not allow.
        match number.as_str().parse::<serde_json::Number>() {
            Ok(_) => Self(number.as_str().to_owned()),
            Err(_) => Self(number.as_f64().to_string()),
        }
    }
}

impl Document {
    pub fn parse(text: &str) -> Option<Self> {
        // Raw values have no limit on nesting, so the ordinary parser goes first.
        serde_json::from_str::<Json>(text).ok()?;
        Self::from_raw(serde_json::from_str(text).ok()?).ok()
    }

    fn from_raw(raw: &RawValue) -> serde_json::Result<Self> {
        let text = raw.get();
        Ok(match text.as_bytes().first() {
            Some(b'{') => {
                let members: BTreeMap<String, &RawValue> = serde_json::from_str(text)?;
                let members = members.into_iter().map(|(key, it)| Ok((key, Self::from_raw(it)?)));
                Self::Object(members.collect::<serde_json::Result<_>>()?)
            }
            Some(b'[') => {
                let elements: Vec<&RawValue> = serde_json::from_str(text)?;
                Self::List(elements.into_iter().map(Self::from_raw).collect::<Result<_, _>>()?)
            }
            Some(b'-' | b'0'..=b'9') => Self::Number(Numeral(text.to_owned())),
            _ => Self::from(&serde_json::from_str::<Json>(text)?),
        })
    }

    /// The object or array that a string spells.
    pub fn parse_container(text: &str) -> Option<Self> {
        text.trim_start().starts_with(['{', '[']).then(|| Self::parse(text)).flatten()
    }

    /// A boolean, a number or a string, which are the same on both sides. Null for anything else.
    pub(super) fn scalar(value: &Value) -> Self {
        match value {
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.into()),
            Value::String(text) => Self::String(text.clone()),
            _ => Self::Null,
        }
    }

    /// An object of the members that are set.
    pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Self)>) -> Self {
        let set = members.into_iter().filter(|(_, member)| !member.is_null());
        Self::Object(set.map(|(key, member)| (key.into(), member)).collect())
    }

    /// The member with this key, which is null where there is none.
    pub fn get(&self, key: &str) -> &Self {
        match self {
            Self::Object(members) => members.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    /// Sets a member of an object, or with null removes it.
    pub fn set(&mut self, key: &str, member: Self) {
        match self {
            Self::Object(members) if member.is_null() => drop(members.remove(key)),
            Self::Object(members) => drop(members.insert(key.to_owned(), member)),
            _ => {}
        }
    }

    pub fn elements(&self) -> &[Self] {
        match self {
            Self::List(elements) => elements,
            _ => &[],
        }
    }

    pub fn members(&self) -> impl Iterator<Item = (&String, &Self)> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
        .into_iter()
        .flatten()
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.elements().iter().chain(self.members().map(|(_, member)| member))
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown) && self.children().all(Self::is_known)
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::String(text) => text.is_empty(),
            Self::List(elements) => elements.is_empty(),
            Self::Object(members) => members.is_empty(),
            _ => false,
        }
    }

    /// How many nulls it holds.
    pub fn count_nulls(&self) -> usize {
        self.children().map(|child| usize::from(child.is_null()) + child.count_nulls()).sum()
    }

    /// Empty, or an object of nothing but such values.
    pub fn is_hollow(&self) -> bool {
        self.is_empty() || (matches!(self, Self::Object(_)) && self.children().all(Self::is_hollow))
    }

    /// Whether it is of the right JSON type, whatever it holds.
    pub fn is_of(&self, ty: Type) -> bool {
        match (ty, self) {
            (Type::Json(inner), _) => self.is_of(*inner),
            (Type::Union(choices), _) => choices.iter().any(|choice| self.is_of(*choice)),
            (Type::Integer(_), Self::Number(number)) => number.as_f64().fract() == 0.0,
            (Type::Any, _)
            | (Type::Bool, Self::Bool(_))
            | (Type::Number(_), Self::Number(_))
            | (Type::String(_), Self::String(_))
            | (Type::List(..) | Type::Set(..), Self::List(_))
            | (Type::Map(..) | Type::Object(_), Self::Object(_)) => true,
            _ => false,
        }
    }

    /// A string as it is, and anything else as JSON.
    pub fn text(&self) -> String {
        self.as_str().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// Whether a read can hold its numbers as they are written. Reads are parsed into floats.
    pub fn survives_a_read(&self) -> bool {
        match self {
            Self::Number(Numeral(spelling)) => {
                spelling.parse().is_ok_and(|read: Json| Self::from(&read) == *self)
            }
            _ => self.children().all(Self::survives_a_read),
        }
    }

    /// A copy in which each number has one spelling, and no more digits than a float.
    pub fn to_json(&self) -> Json {
        match self {
            Self::Null | Self::Unknown => Json::Null,
            Self::Bool(flag) => Json::Bool(*flag),
            Self::Number(number) => number.to_json(),
            Self::String(text) => text.as_str().into(),
            Self::List(elements) => elements.iter().map(Self::to_json).collect(),
            Self::Object(_) => {
                self.known_members().map(|(key, member)| (key, member.to_json())).collect()
            }
        }
    }

    fn known_members(&self) -> impl Iterator<Item = (&str, &Self)> {
        let known = self.members().filter(|(_, member)| **member != Self::Unknown);
        known.map(|(key, member)| (key.as_str(), member))
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Number(Numeral(spelling)) => f.write_str(spelling),
            Self::List(elements) => {
                f.write_char('[')?;
                for (index, element) in elements.iter().enumerate() {
                    write!(f, "{}{element}", comma(index))?;
                }
                f.write_char(']')
            }
            Self::Object(_) => {
                f.write_char('{')?;
                for (index, (key, member)) in self.known_members().enumerate() {
                    write!(f, "{}{}:{member}", comma(index), Json::from(key))?;
                }
                f.write_char('}')
            }
            scalar => write!(f, "{}", scalar.to_json()),
        }
    }
}

impl From<&str> for Document {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<&Json> for Document {
    fn from(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Bool(flag) => Self::Bool(*flag),
            Json::Number(number) => Self::Number(Numeral(number.to_string())),
            Json::String(text) => text.as_str().into(),
            Json::Array(elements) => Self::List(elements.iter().map(Self::from).collect()),
            Json::Object(members) => {
                Self::Object(members.iter().map(|(key, each)| (key.clone(), each.into())).collect())
            }
        }
    }
}

impl From<Literal> for Document {
    fn from(literal: Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Bool(flag) => Self::Bool(flag),
            Literal::Integer(integer) => Self::Number(Numeral(integer.to_string())),
            Literal::Number(float) => {
                Number::from_f64(float).map_or(Self::Null, |number| Self::Number((&number).into()))
            }
            Literal::String(text) => text.into(),
            Literal::List(elements) => {
                Self::List(elements.iter().copied().map(Self::from).collect())
            }
            Literal::Object(members) => {
                Self::object(members.iter().map(|(key, member)| (*key, (*member).into())))
            }
        }
    }
}
