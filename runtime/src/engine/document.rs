//! Converts between Terraform's values and the service's documents.
//!
//! A document is a [`Value`] whose objects go by property name and whose JSON strings are parsed.

use serde_json::Value as Json;

use super::node::{Data, Node, Owner};
use super::site::Site;
use crate::schema::{Literal, Type};
use crate::value::{Number, Value};

/// The document for a Terraform value. Unknown parts stay unknown.
pub fn write(site: Site, node: &Node) -> Value {
    match (&node.data, site.ty) {
        (Data::Scalar(Value::String(text)), ty) if site.is_json() => parse_as(ty, text),
        (Data::List(elements), _) => {
            Value::List(elements.iter().map(|each| write(site.element(), each)).collect())
        }
        (Data::Object(_), Type::Object(_)) => object(site.members().map(|(attribute, member)| {
            (attribute.property, write(member, node.get(attribute.name)))
        })),
        (Data::Object(entries), _) => {
            object(entries.iter().map(|(key, entry)| (key, write(site.element(), entry))))
        }
        _ => node.into(),
    }
}

/// The Terraform value for a document. It never fails: a scalar of the wrong type is converted
/// where its meaning is plain, and what fits nowhere is left out.
pub fn read(site: Site, document: &Value) -> Node {
    let data = match (site.ty, document) {
        (_, Value::Null | Value::Unknown) => Data::Null,
        (Type::Bool, _) => scalar(as_bool(document).map(Value::Bool)),
        (Type::Integer(_) | Type::Number(_), Value::Number(_)) => Data::Scalar(document.clone()),
        (Type::Integer(_) | Type::Number(_), _) => {
            scalar(document.as_str().and_then(|text| Number::parse(text.trim())).map(Value::Number))
        }
        (Type::String(_) | Type::Json(_) | Type::Any | Type::Union(_), _) => {
            Data::Scalar(Value::String(text(document)))
        }
        (Type::List(..) | Type::Set(..), Value::List(elements)) => Data::List(
            elements
                .iter()
                .map(|each| read(site.element(), each))
                .filter(|element| !element.is_null())
                .collect(),
        ),
        (Type::Map(..), Value::Object(entries)) => {
            members(entries.iter().map(|(key, entry)| (key.as_str(), read(site.element(), entry))))
        }
        (Type::Object(_), Value::Object(_)) => {
            members(site.members().map(|(attribute, member)| {
                (attribute.name, read(member, document.get(attribute.property)))
            }))
        }
        (_, Value::String(text)) if text.is_empty() => Data::Null,
        (ty, other) => match (other.as_str().and_then(parse_container), ty) {
            (Some(parsed), _) => return read(site, &parsed),
            (None, Type::List(..) | Type::Set(..)) => match read(site.element(), other) {
                only if only.is_empty() => Data::Null,
                only => Data::List(vec![only]),
            },
            (None, _) => Data::Null,
        },
    };
    Node::new(data, Owner::Service)
}

fn scalar(value: Option<Value>) -> Data {
    value.map_or(Data::Null, Data::Scalar)
}

fn members<'a>(all: impl Iterator<Item = (&'a str, Node)>) -> Data {
    Data::Object(
        all.filter(|(_, node)| !node.is_null())
            .map(|(name, node)| (name.to_owned(), node))
            .collect(),
    )
}

fn as_bool(document: &Value) -> Option<bool> {
    match document {
        Value::Bool(flag) => Some(*flag),
        _ => document.as_str()?.to_ascii_lowercase().parse().ok(),
    }
}

/// An object of the members that are set.
pub fn object<K: Into<String>>(members: impl IntoIterator<Item = (K, Value)>) -> Value {
    Value::Object(
        members
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.into(), value))
            .collect(),
    )
}

/// A string as it is, and anything else as JSON with sorted keys.
pub fn text(document: &Value) -> String {
    match document {
        Value::String(text) => text.clone(),
        other => to_json(other).to_string(),
    }
}

/// The document in a JSON string. Where the schema takes a plain string too, text that is not the
/// JSON of another allowed type is that string: a YAML template, say.
fn parse_as(ty: Type, text: &str) -> Value {
    match parse(text) {
        Some(parsed) if takes(ty, &parsed) || !takes(ty, &Value::from("")) => parsed,
        _ => text.into(),
    }
}

/// Whether a document is of the right JSON type, whatever it holds.
pub fn takes(ty: Type, document: &Value) -> bool {
    match (ty, document) {
        (Type::Json(inner), _) => takes(*inner, document),
        (Type::Union(choices), _) => choices.iter().any(|choice| takes(*choice, document)),
        (Type::Integer(_), Value::Number(number)) => number.as_f64().fract() == 0.0,
        (Type::Any, _)
        | (Type::Bool, Value::Bool(_))
        | (Type::Number(_), Value::Number(_))
        | (Type::String(_), Value::String(_))
        | (Type::List(..) | Type::Set(..), Value::List(_))
        | (Type::Map(..) | Type::Object(_), Value::Object(_)) => true,
        _ => false,
    }
}

pub fn parse(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok().as_ref().map(from_json)
}

/// The object or array that a string spells.
pub fn parse_container(text: &str) -> Option<Value> {
    text.trim_start().starts_with(['{', '[']).then(|| parse(text)).flatten()
}

pub fn is_empty(document: &Value) -> bool {
    match document {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::List(elements) => elements.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => {
            Number::parse(&number.to_string()).map_or(Value::Null, Value::Number)
        }
        Json::String(text) => text.as_str().into(),
        Json::Array(elements) => Value::List(elements.iter().map(from_json).collect()),
        Json::Object(members) => Value::Object(
            members.iter().map(|(key, member)| (key.clone(), from_json(member))).collect(),
        ),
    }
}

pub fn to_json(document: &Value) -> Json {
    match document {
        Value::Null | Value::Unknown => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(number) => {
            number.as_str().parse().map_or_else(|_| number.as_f64().into(), Json::Number)
        }
        Value::String(text) => text.as_str().into(),
        Value::List(elements) => elements.iter().map(to_json).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(_, member)| **member != Value::Unknown)
            .map(|(key, member)| (key.as_str(), to_json(member)))
            .collect(),
    }
}

pub fn from_literal(literal: Literal) -> Value {
    match literal {
        Literal::Null => Value::Null,
        Literal::Bool(flag) => Value::Bool(flag),
        Literal::Integer(integer) => Value::Number(integer.into()),
        Literal::Number(float) => Number::from_f64(float).map_or(Value::Null, Value::Number),
        Literal::String(text) => text.into(),
        Literal::List(elements) => {
            Value::List(elements.iter().copied().map(from_literal).collect())
        }
        Literal::Object(members) => {
            object(members.iter().map(|(key, member)| (*key, from_literal(*member))))
        }
    }
}
