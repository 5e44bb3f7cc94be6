//! Compares two JSON documents, guided by their schema where they have one.

use super::policy;
use crate::engine::document;
use crate::engine::pairing::Pairs;
use crate::engine::site::{Kind, Site};
use crate::schema::Order;
use crate::value::{Number, Value};

/// How much their document may differ from ours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tolerance {
    /// The user wrote both, so only layout, policy forms and the order of unordered lists may differ.
    Exact,
    /// The service wrote theirs. It may have filled in declared members, added or dropped empty
    /// values, and quoted numbers.
    Imported,
    /// The same, and theirs may lack write-only members.
    Report,
}

pub fn agree(site: Site, ours: &Value, theirs: &Value, tolerance: Tolerance) -> bool {
    let site = site.inside();
    if ours == theirs {
        return true;
    }
    if let (Some(ours), Some(theirs)) = (policy::canonical(ours), policy::canonical(theirs)) {
        return ours == theirs;
    }
    let lenient = tolerance != Tolerance::Exact;
    match (ours, theirs) {
        (Value::Number(ours), Value::Number(theirs)) => numbers_agree(ours, theirs),
        (Value::Object(members), Value::Object(others)) => {
            let keys =
                members.keys().chain(others.keys().filter(|key| !members.contains_key(*key)));
            keys.into_iter().all(|key| match (members.get(key), others.get(key)) {
                (Some(ours), Some(theirs)) => agree(site.property(key), ours, theirs, tolerance),
                (Some(ours), None) => {
                    lenient && may_be_left_out(site.property(key), ours, tolerance)
                }
                (None, _) => {
                    lenient
                        && (document::is_empty(theirs.get(key))
                            || site.property(key).attribute().is_some())
                }
            })
        }
        (Value::List(ours), Value::List(theirs)) if ours.len() == theirs.len() => {
            let fits = |a: usize, b: usize| agree(site.element(), &ours[a], &theirs[b], tolerance);
            if is_unordered(site) {
                Pairs::none(ours.len(), theirs.len()).maximum(fits).is_complete()
            } else {
                (0..ours.len()).all(|index| fits(index, index))
            }
        }
        (Value::String(text), other @ (Value::Bool(_) | Value::Number(_)))
        | (other @ (Value::Bool(_) | Value::Number(_)), Value::String(text)) => {
            lenient && *text == document::text(other)
        }
        _ => false,
    }
}

fn may_be_left_out(site: Site, ours: &Value, tolerance: Tolerance) -> bool {
    (site.write_only && tolerance == Tolerance::Report)
        || (document::is_empty(ours) && !matches!(ours, Value::Object(_)))
        || site.default_document().as_ref() == Some(ours)
}

/// The document with its policies in one spelling, and its unordered lists in one order.
pub fn canonical(site: Site, document: &Value) -> Value {
    let site = site.inside();
    policy::canonical(document).unwrap_or_else(|| match document {
        Value::Object(members) => document::object(
            members.iter().map(|(key, member)| (key, canonical(site.property(key), member))),
        ),
        Value::List(elements) => {
            let mut elements: Vec<_> =
                elements.iter().map(|each| canonical(site.element(), each)).collect();
            if is_unordered(site) {
                elements.sort_by_cached_key(document::text);
            }
            Value::List(elements)
        }
        scalar => scalar.clone(),
    })
}

fn is_unordered(site: Site) -> bool {
    matches!(site.kind(), Kind::List(Order::Unordered | Order::AttributeList))
}

/// JSON carries a fraction as a float, so digits past a float's do not count.
pub fn numbers_agree(a: &Number, b: &Number) -> bool {
    match (a.as_i64(), b.as_i64()) {
        (Some(a), Some(b)) => a == b,
        _ => a.as_f64() == b.as_f64(),
    }
}
