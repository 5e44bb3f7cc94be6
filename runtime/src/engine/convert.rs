//! Converts between Terraform's values and the service's documents.

use super::document::Document;
use super::node::{Data, Node, Owner};
use super::site::Site;
use crate::schema::Type;
use crate::value::{Number, Value};

/// The document for a Terraform value. Unknown parts stay unknown.
pub fn write(site: Site, node: &Node) -> Document {
    match (&node.data, site.ty) {
        (Data::Null, _) => Document::Null,
        (Data::Unknown, _) => Document::Unknown,
        (Data::Scalar(Value::String(text)), ty) if site.is_json() => parse_as(ty, text),
        (Data::Scalar(scalar), _) => Document::scalar(scalar),
        (Data::List(elements), _) => {
            let element = site.element();
            Document::List(elements.iter().map(|each| write(element, each)).collect())
        }
        (Data::Object(_), Type::Object(_)) => Document::object(
            site.members()
                .map(|(each, member)| (each.property, write(member, node.get(each.name)))),
        ),
        (Data::Object(entries), _) => {
            Document::object(entries.iter().map(|(key, entry)| (key, write(site.element(), entry))))
        }
    }
}

/// The Terraform value for a document. It never fails: a scalar of the wrong type is converted
/// where its meaning is plain, and what fits nowhere is left out.
pub fn read(site: Site, document: &Document) -> Node {
    let data = match (site.ty, document) {
        (_, Document::Null | Document::Unknown) => Data::Null,
        (Type::Bool, _) => scalar(as_bool(document).map(Value::Bool)),
        (Type::Integer(_) | Type::Number(_), _) => scalar(as_number(document).map(Value::Number)),
        (Type::String(_), Document::Number(_)) => {
            Data::Scalar(Value::String(document.to_json().to_string()))
        }
        (Type::String(_) | Type::Json(_) | Type::Any | Type::Union(_), _) => {
            Data::Scalar(Value::String(document.text()))
        }
        (Type::List(..) | Type::Set(..), Document::List(elements)) => {
            let element = site.element();
            let all = elements.iter().map(|each| read(element, each));
            Data::List(all.filter(|each| !each.is_null()).collect())
        }
        (Type::Map(..), Document::Object(entries)) => {
            members(entries.iter().map(|(key, entry)| (key.as_str(), read(site.element(), entry))))
        }
        (Type::Object(_), Document::Object(_)) => members(
            site.members().map(|(each, site)| (each.name, read(site, document.get(each.property)))),
        ),
        (_, Document::String(text)) if text.is_empty() => Data::Null,
        (ty, other) => match (other.as_str().and_then(Document::parse_container), ty) {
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

/// The attribute's default, as Terraform holds it.
pub fn default(site: Site) -> Option<Node> {
    Some(read(site, &site.default()?)).filter(|default| !default.is_null())
}

/// The same for its fallback.
pub fn fallback(site: Site) -> Option<Node> {
    Some(read(site, &site.fallback()?)).filter(|fallback| !fallback.is_null())
}

/// The document in a JSON string. Where the schema takes a plain string too, text that is not the
/// JSON of another allowed type is that string: a YAML template, say.
pub fn parse_as(ty: Type, text: &str) -> Document {
    match Document::parse(text) {
        Some(parsed) if parsed.is_of(ty) || !Document::from("").is_of(ty) => parsed,
        _ => text.into(),
    }
}

fn scalar(value: Option<Value>) -> Data {
    value.map_or(Data::Null, Data::Scalar)
}

fn members<'a>(all: impl Iterator<Item = (&'a str, Node)>) -> Data {
    let set = all.filter(|(_, node)| !node.is_null());
    Data::Object(set.map(|(name, node)| (name.to_owned(), node)).collect())
}

fn as_bool(document: &Document) -> Option<bool> {
    match document {
        Document::Bool(flag) => Some(*flag),
        _ => document.as_str()?.to_ascii_lowercase().parse().ok(),
    }
}

fn as_number(document: &Document) -> Option<Number> {
    match document {
        Document::Number(numeral) => numeral.number(),
        _ => Number::parse(document.as_str()?.trim()),
    }
}
