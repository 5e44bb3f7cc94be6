//! Whether the service holds a configuration. This shares nothing with the provider's comparisons.

use std::collections::BTreeSet;

use ccforge::model::{Replace, Resource};
use ccforge_acceptance::{Place, Simulator};
use serde_json::Value;

use crate::crowd::compare;

/// Each scalar's pointer, with `*` for the elements of lists, and its text.
pub type Leaves = BTreeSet<(String, String)>;

pub fn leaves(model: &Value) -> Leaves {
    leaves_at("/properties", model)
}

fn leaves_at(pointer: &str, value: &Value) -> Leaves {
    match value {
        Value::Object(members) => members
            .iter()
            .flat_map(|(key, it)| leaves_at(&format!("{pointer}/{key}"), it))
            .collect(),
        Value::Array(items) => {
            items.iter().flat_map(|item| leaves_at(&format!("{pointer}/*"), item)).collect()
        }
        Value::String(text) => match serde_json::from_str(text) {
            Ok(document @ Value::Object(_)) => leaves_at(pointer, &document),
            _ => Leaves::from([(pointer.to_owned(), text.clone())]),
        },
        _ => Leaves::from([(pointer.to_owned(), value.to_string())]),
    }
}

/// Whether a pointer is at or below another, in which `*` also stands for a map's keys.
pub fn is_within(pointer: &str, outer: &str) -> bool {
    let mut steps = pointer.split('/');
    outer.split('/').all(|wanted| steps.next().is_some_and(|it| it == wanted || wanted == "*"))
}

/// The pointers of the stated facts that pass a test.
pub fn places_where(resource: &Resource, test: impl Fn(&Value) -> bool) -> Vec<String> {
    let facts = resource.facts_as_overrides().into_iter().filter(test);
    facts.map(|fact| fact["pointer"].as_str().unwrap().to_owned()).collect()
}

/// How a stored model differs from a fresh create of the configured one. Only what is configured
/// counts, and what was once `written` and should have gone.
pub fn faults(
    resource: &Resource,
    fresh: &Simulator,
    [configured, stored]: [&Value; 2],
    written: &Leaves,
) -> Vec<String> {
    let type_name = &resource.type_name;
    let identifier = fresh.insert(type_name, configured.clone());
    let created = leaves(&fresh.model(type_name));
    let mut expected = created.clone();
    fresh.remove(type_name, &identifier);
    // Sending a reset or a default is how a value is undone, and a usual one needs no undoing.
    for fact in resource.facts_as_overrides() {
        for key in ["reset", "usual"] {
            expected.extend(leaves_at(fact["pointer"].as_str().unwrap(), &fact[key]));
        }
    }
    // A service keeps a value that is not resent, and no read shows that.
    let mut kept = places_where(resource, |fact| fact["resend"] == false);
    let twins = places_where(resource, |fact| fact["twin"].is_string());
    for place in resource.places() {
        if let Some(default) = &place.attribute.default {
            expected.extend(leaves_at(&place.pointer, default.value()));
        }
        // Deleting the line of a create-only value keeps it, rather than replace the resource. A
        // write-only location lives on in the document that reads report for it.
        if place.replace == Replace::Always || (place.write_only && twins.contains(&place.pointer))
        {
            kept.push(place.pointer);
        }
    }

    let wanted = fresh.at(Place::default()).respelled(type_name, configured.clone());
    let mut faults = compare::unmet(&wanted, stored, "");
    let held = leaves(stored);
    faults.retain(|fault| !is_held_in_another_form(resource, fault, &created, &held));
    for leaf @ (pointer, text) in held.intersection(written) {
        if !expected.contains(leaf) && !kept.iter().any(|outer| is_within(pointer, outer)) {
            faults.push(format!("{pointer} still has {text}"));
        }
    }
    faults
}

/// Whether a value that the stored model lacks is an empty one that updates may not carry, or a
/// write-only one that is its default or is there as its twin.
fn is_held_in_another_form(
    resource: &Resource,
    fault: &str,
    created: &Leaves,
    held: &Leaves,
) -> bool {
    let Some((path, value)) = fault.strip_suffix(" to null").and_then(|it| it.split_once(" from "))
    else {
        return false;
    };
    let pointer = format!("/properties{path}");
    if value == "{}" && places_where(resource, |it| it["empty_refused"] == true).contains(&pointer)
    {
        return true;
    }
    let places = resource.places();
    let Some(place) = places.iter().find(|it| it.pointer == pointer && it.write_only) else {
        return false;
    };
    let default = place.attribute.default.as_ref().map(|it| it.value().to_string());
    let facts = resource.facts_as_overrides();
    let twins = facts.iter().filter(|it| it["pointer"] == pointer);
    let is_held = |twin: &str| {
        let mut wanted = created.iter().filter(|(at, _)| is_within(at, twin)).peekable();
        wanted.peek().is_some() && wanted.all(|leaf| held.contains(leaf))
    };
    default.as_deref() == Some(value) || twins.filter_map(|it| it["twin"].as_str()).any(is_held)
}

#[test]
fn leaves_name_each_scalar_once_and_look_into_documents() {
    let model = serde_json::json!({ "Ids": [1, 1], "Policy": r#"{"On": true}"#, "Empty": {} });
    let pairs = [("/properties/Ids/*", "1"), ("/properties/Policy/On", "true")];
    assert_eq!(leaves(&model), pairs.map(|(at, text)| (at.into(), text.into())).into());
    assert!(is_within("/properties/Map/key/Name", "/properties/Map/*"));
    assert!(!is_within("/properties/Maps", "/properties/Map"));
}
