//! A Terraform value, apart from any wire format.

use std::collections::BTreeMap;
use std::fmt;

/// The members of an object by attribute name, or the entries of a map.
pub type Members = BTreeMap<String, Value>;

/// A member that an object lacks is null, and encodes as null.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Unknown,
    Bool(bool),
    Number(Number),
    String(String),
    /// A list or a set.
    List(Vec<Value>),
    /// An object or a map.
    Object(Members),
}

impl Value {
    /// The member or entry with this name, which is null where there is none.
    pub fn get(&self, name: &str) -> &Value {
        match self {
            Self::Object(members) => members.get(name).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }

    /// Sets a member of an object. Other values have no members and stay as they are.
    pub fn set(&mut self, name: &str, value: Value) {
        if let Self::Object(members) = self {
            members.insert(name.to_owned(), value);
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Nothing in the value is unknown.
    pub fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::List(elements) => elements.iter().all(Self::is_known),
            Self::Object(members) => members.values().all(Self::is_known),
            _ => true,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The elements of a list or set, and none for any other value.
    pub fn elements(&self) -> &[Value] {
        match self {
            Self::List(elements) => elements,
            _ => &[],
        }
    }

    /// The members of an object or map, and none for any other value.
    pub fn members(&self) -> impl Iterator<Item = (&String, &Value)> {
        match self {
            Self::Object(members) => Some(members),
            _ => None,
        }
        .into_iter()
        .flatten()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

/// A finite number in decimal. Terraform's numbers have 512 bits, and a plan must return every one
/// of them, so the digits are kept as text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Number(String);

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(integer) = text.parse::<i128>() {
            return Some(Self(integer.to_string()));
        }
        let float = text.parse::<f64>().ok().filter(|float| float.is_finite())?;
        // Text that a float can hold takes the float's spelling, so that `1.0` equals `1`.
        if text.bytes().filter(u8::is_ascii_digit).count() <= f64::DIGITS as usize {
            Self::from_f64(float)
        } else {
            Some(Self(text.to_owned()))
        }
    }

    pub fn from_f64(float: f64) -> Option<Self> {
        // Adding zero turns a negative zero into zero.
        float.is_finite().then(|| Self((float + 0.0).to_string()))
    }

    pub fn as_i64(&self) -> Option<i64> {
        self.0.parse().ok()
    }

    pub fn as_f64(&self) -> f64 {
        self.0.parse().unwrap_or_default()
    }

    /// The form in which Terraform takes any number that is not an `i64`.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<i64> for Number {
    fn from(integer: i64) -> Self {
        Self(integer.to_string())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
