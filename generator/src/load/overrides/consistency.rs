//! Checks the overrides of one type against each other, before any schema is read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::Entry;
use super::statements::Statements;
use crate::Errors;
use crate::load::cfn;
use crate::model::origin::Layer;
use crate::support::{names, pointer};

/// Refuses entries that are malformed, say nothing, or contradict another of the same standing.
pub fn check(of_type: &Statements, errors: &mut Errors) {
    check_kind(&of_type.resources, errors);
    check_kind(&of_type.properties, errors);
    check_kind(&of_type.behaviours, errors);
    check_kind(&of_type.kept, errors);
    // Several rules may hold at one place, and several moves may be tried for one classic type.
    of_type.rules.chunks(1).for_each(|rule| check_kind(rule, errors));
    of_type.moves.chunks(1).for_each(|moved| check_kind(moved, errors));
}

fn check_kind<T: Serialize>(entries: &[Entry<T>], errors: &mut Errors) {
    let mut stated = BTreeMap::new();
    // The built-in layer is checked in its own repository, where its files are the project's.
    let own = entries.iter().filter(|entry| entry.origin.layer() == Layer::Project);
    for Entry { origin, baseline, value } in own {
        let Ok(Value::Object(mut keys)) = serde_json::to_value(value) else { continue };
        keys.retain(|_, value| !value.is_null());
        for (key, value) in &keys {
            if let Some(remedy) = remedy_for_malformed(key, value) {
                errors.push(origin.error(format!("{value} is not a valid `{key}`"), remedy));
            }
        }
        let subject = keys.remove("pointer").unwrap_or_default().to_string();
        keys.retain(|key, _| !["type", "reason", "basis", "source"].contains(&key.as_str()));
        if keys.is_empty() {
            errors.push(origin.error("this override changes nothing", "add a key, or remove it"));
        }
        for (key, value) in keys {
            let slot = (*baseline, subject.clone(), key.clone());
            let (other, other_value) = stated.entry(slot).or_insert((origin, value.clone()));
            if *other_value != value {
                let message = format!("`{key}` is {value} here, but {other_value} at {other}");
                errors.push(origin.error(message, "remove one of the two"));
            }
        }
    }
}

fn remedy_for_malformed(key: &str, value: &Value) -> Option<&'static str> {
    let text = value.as_str().unwrap_or_default();
    match key {
        "type" if !cfn::is_type_name(text) => {
            Some("give the CloudFormation name, such as \"AWS::S3::Bucket\"")
        }
        // An empty twin takes a guessed one away.
        "twin" if text.is_empty() => None,
        "pointer" if text == pointer::ROOT => None,
        "pointer" | "twin" if !text.starts_with("/properties/") => {
            Some("give a pointer such as \"/properties/BucketName\"")
        }
        "name" | "plural_name" | "from" if !names::is_terraform_name(text) => {
            Some("use lower-case letters, digits and underscores, starting with a letter")
        }
        "reason" if text.trim().is_empty() => Some("say why the override is right"),
        "derived_from" | "follows" | "goes_with" => {
            value.as_array()?.iter().find_map(|pointer| remedy_for_malformed("pointer", pointer))
        }
        "reference" => {
            ["type", "pointer"].into_iter().find_map(|key| remedy_for_malformed(key, &value[key]))
        }
        _ => None,
    }
}
