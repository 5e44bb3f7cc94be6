//! Opens state that was written under another version of the schema.

use super::convert::{read, write};
use super::document::Document;
use super::site::{Kind, Site};
use crate::diagnostic::{Diagnostic, Path, Step};
use crate::schema::Type;
use crate::value::Value;

/// The stored value in today's types. Dropped attributes go, and new ones are null. What does not
/// convert is null too, for the refresh to fill, unless no refresh can: then it is an error.
pub fn upgrade(site: Site, stored: &Document) -> Result<Value, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let value = convert(site, &Path::default(), stored, &mut errors);
    if errors.is_empty() { Ok(value) } else { Err(errors) }
}

fn convert(site: Site, path: &Path, stored: &Document, errors: &mut Vec<Diagnostic>) -> Value {
    let mut element =
        |step: Step, stored: &Document| convert(site.element(), &path.join(step), stored, errors);
    let converted = match (site.kind(), stored) {
        (_, Document::Null) => return Value::Null,
        (Kind::Object(_), Document::Object(_)) => Value::Object(site.map_members(|name, site| {
            convert(site, &path.attribute(name), stored.get(name), errors)
        })),
        (Kind::Map, Document::Object(entries)) => {
            let converted =
                entries.iter().map(|(key, it)| (key.clone(), element(Step::Key(key.clone()), it)));
            Value::Object(converted.collect())
        }
        (Kind::List, Document::List(elements)) => {
            let converted =
                elements.iter().enumerate().map(|(index, each)| element(site.step(index), each));
            Value::List(converted.filter(|each| !each.is_null()).collect())
        }
        (Kind::List, Document::Object(_))
            if matches!(site.element().kind(), Kind::Object(_)) && is_element(site, stored) =>
        {
            Value::List(vec![element(site.step(0), stored)])
        }
        (Kind::Object(_), Document::List(elements)) if elements.len() == 1 => {
            convert(site, path, &elements[0], errors)
        }
        (Kind::Leaf, Document::Object(_) | Document::List(_)) if site.is_json() => {
            with_property_names(site, stored)
                .map_or(Value::Null, |document| document.text().as_str().into())
        }
        (_, Document::Object(_) | Document::List(_)) => Value::Null,
        (_, scalar) => {
            // A JSON string that has become an object converts only if all of it has a place.
            let parsed = scalar
                .as_str()
                .and_then(Document::parse_container)
                .filter(|_| !matches!(site.kind(), Kind::Leaf));
            let node = read(site, scalar);
            let is_whole = parsed
                .is_none_or(|parsed| count_scalars(&parsed) <= count_scalars(&write(site, &node)));
            if is_whole { Value::from(&node) } else { Value::Null }
        }
    };
    if converted.is_null() && !stored.is_empty() && holds_write_only(site, stored) {
        errors.push(refusal(path));
    }
    converted
}

/// The object has an attribute of the list's elements, so it is one of them and not a map.
fn is_element(list: Site, stored: &Document) -> bool {
    list.element().members().any(|(attribute, _)| !stored.get(attribute.name).is_null())
}

/// The document for a value that was typed and is now a JSON string. `None` when the schema no
/// longer says which property an attribute stood for.
fn with_property_names(site: Site, stored: &Document) -> Option<Document> {
    let site = site.inside();
    match (stored, site.kind()) {
        (Document::Object(_), Kind::Object(_)) => {
            let members = site.members().map(|(each, site)| {
                Some((each.property, with_property_names(site, stored.get(each.name))?))
            });
            members.collect::<Option<Vec<_>>>().map(Document::object)
        }
        (Document::Object(entries), _) => {
            // Terraform stores every attribute of an object, null or not, and no null in a map.
            let was_object = entries.values().any(|entry| !matches!(entry, Document::String(_)));
            if was_object && matches!(site.element().ty, Type::Any) {
                return None;
            }
            let named = |(key, entry)| Some((key, with_property_names(site.element(), entry)?));
            entries.iter().map(named).collect::<Option<Vec<_>>>().map(Document::object)
        }
        (Document::List(elements), _) => elements
            .iter()
            .map(|each| with_property_names(site.element(), each))
            .collect::<Option<_>>()
            .map(Document::List),
        // A JSON string inside what is now one document.
        (Document::String(text), _) if !matches!(site.ty, Type::String(_)) => {
            Some(Document::parse_container(text).unwrap_or_else(|| stored.clone()))
        }
        _ => Some(stored.clone()),
    }
}

fn count_scalars(document: &Document) -> usize {
    match document {
        Document::Null => 0,
        Document::List(_) | Document::Object(_) => document.children().map(count_scalars).sum(),
        _ => 1,
    }
}

/// Whether a read could not bring all of the stored value back.
fn holds_write_only(site: Site, stored: &Document) -> bool {
    let site = site.inside();
    let parsed = stored.as_str().and_then(Document::parse_container);
    let stored = parsed.as_ref().unwrap_or(stored);
    site.write_only
        || stored.elements().iter().any(|element| holds_write_only(site.element(), element))
        || site.members().any(|(attribute, site)| {
            [attribute.name, attribute.property]
                .iter()
                .any(|key| !stored.get(key).is_null() && holds_write_only(site, stored.get(key)))
        })
}

fn refusal(path: &Path) -> Diagnostic {
    let detail = format!(
        "The type of {path} has changed, and its value in state does not convert. It is write-only, so the service \
         cannot supply it either. State is unchanged. Remove the resource from state and import it again, and the \
         configured value will be adopted."
    );
    Diagnostic::error("State cannot be upgraded", detail).at(path.clone())
}
