//! Makes what the service reported fit to be sent back. Reads often break their own schema, with
//! `""` for a description or `[]` for tags, and the service then refuses every update.

use crate::engine::document;
use crate::engine::site::{Kind, Site};
use crate::engine::validate::{self, rules};
use crate::schema::{Attribute, Shape};
use crate::value::Value;

/// The value with as little changed or removed as lets it pass. Null when it has to go as a whole.
pub fn mend(site: Site, live: &Value) -> Value {
    let inner = site.inside();
    if live.is_null() || site.is_protected() {
        return live.clone();
    }
    let mended = match (live, inner.kind()) {
        (Value::Object(members), Kind::Object(_) | Kind::Map) => {
            let mut object = document::object(
                members.iter().map(|(key, member)| (key, mend(inner.property(key), member))),
            );
            if let Kind::Object(shape) = inner.kind() {
                resolve_conflicts(inner, shape, &mut object, |_| false);
            }
            object
        }
        (Value::List(elements), Kind::List(_)) => Value::List(
            elements
                .iter()
                .map(|each| mend(inner.element(), each))
                .filter(|each| !each.is_null())
                .collect(),
        ),
        _ if document::takes(site.ty, live) => {
            respelled_enum(site, live).unwrap_or_else(|| live.clone())
        }
        _ => document::write(site, &document::read(site, live)),
    };
    // A collection or an object with something in it is someone's setting, and a required value
    // cannot go. The service's refusal says more about those than a silent removal would.
    let may_go = !site.is_required()
        && (document::is_empty(&mended) || (site.attribute().is_some() && is_scalar(&mended)));
    match mended {
        Value::Null if site.is_required() => live.clone(),
        _ if may_go && !validate::accepts(site, &mended) => Value::Null,
        _ => mended,
    }
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Object(_))
}

fn respelled_enum(site: Site, live: &Value) -> Option<Value> {
    site.schema_spelling(live.as_str()?).map(Value::from)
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
