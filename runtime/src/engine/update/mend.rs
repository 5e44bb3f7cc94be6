//! Makes what the service reported fit to be sent back. Reads often break their own schema, with
//! `""` for a description or `[]` for tags, and the service then refuses every update.

use super::Attempt;
use super::protected::{is_protected, protected_part};
use crate::engine::document;
use crate::engine::site::{Kind, Site};
use crate::engine::validate::{self, rules};
use crate::schema::{Attribute, Shape};
use crate::value::Value;

/// The value with as little changed or removed as lets it pass. Null when it has to go as a whole.
pub fn mend(site: Site, live: &Value, attempt: Attempt) -> Value {
    let inner = site.inside();
    if live.is_null() || is_protected(site, live) {
        return live.clone();
    }
    let mended = match (live, inner.kind()) {
        (Value::Object(members), Kind::Object(shape)) => {
            let kept = members
                .iter()
                .filter(|(key, _)| shape.property(key).is_some() || !attempt.blames(key));
            let mut object = document::object(
                kept.map(|(key, member)| (key, mend(inner.property(key), member, attempt))),
            );
            resolve_conflicts(inner, shape, &mut object, |_| false);
            object
        }
        (Value::Object(entries), Kind::Map) => document::object(
            entries.iter().map(|(key, entry)| (key, mend(inner.element(), entry, attempt))),
        ),
        (Value::List(elements), Kind::List(_)) => {
            let mended = elements.iter().map(|each| mend(inner.element(), each, attempt));
            Value::List(mended.filter(|each| !each.is_null()).collect())
        }
        _ if document::takes(site.ty, live) => live
            .as_str()
            .and_then(|text| site.schema_spelling(text))
            .map_or_else(|| live.clone(), Value::from),
        _ => document::write(site, &document::read(site, live)),
    };
    // The service checks more than we can, such as the format of a timestamp.
    let is_blamed = document::is_empty(&mended)
        && site.attribute().is_some_and(|each| attempt.blames(each.property));
    match mended {
        Value::Null if site.is_required() => live.clone(),
        _ if may_go(site, &mended, attempt) && (is_blamed || !validate::accepts(site, &mended)) => {
            Value::Null
        }
        _ => mended,
    }
}

/// An enum value may only be newer than our schema, and a collection or an object with something in
/// it is someone's setting. Those go only once the service has refused them.
fn may_go(site: Site, value: &Value, attempt: Attempt) -> bool {
    let is_plain_scalar =
        !matches!(value, Value::List(_) | Value::Object(_)) && site.allowed_strings().is_none();
    !site.is_required()
        && (document::is_empty(value)
            || (is_plain_scalar && site.attribute().is_some())
            || (matches!(attempt, Attempt::Stripped { .. })
                && protected_part(site, value).is_null()))
}

/// Takes out the members that the service added and that cannot stand beside the others.
pub fn resolve_conflicts(
    site: Site,
    shape: &'static Shape,
    object: &mut Value,
    is_ours: impl Fn(&Attribute) -> bool,
) {
    let expendable = |each: &'static Attribute| {
        !is_ours(each) && !site.member(each).is_protected() && !site.member(each).is_required()
    };
    let mut surplus = rules::surplus(shape, object, expendable);
    // A service that takes a string either plain or in base64 reports both, and refuses both.
    for encoded in shape.attributes {
        let Some(plain) =
            encoded.property.strip_suffix("Base64").and_then(|name| shape.property(name))
        else {
            continue;
        };
        if [plain, encoded].iter().all(|each| !object.get(each.property).is_null()) {
            let twin = if expendable(encoded) && is_ours(plain) { encoded } else { plain };
            surplus.extend(Some(twin).filter(|twin| !site.member(twin).is_protected()));
        }
    }
    if let Value::Object(members) = object {
        surplus.iter().for_each(|attribute| drop(members.remove(attribute.property)));
    }
}
