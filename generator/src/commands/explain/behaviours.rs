//! The lines that come from a resource's facts, secrets and moves.

use super::section::Section;
use crate::model::behaviour::{Behaviour, pointer};
use crate::model::origin::{Layer, without_layer};
use crate::model::{Place, Resource};

pub fn add_of_resource(section: &mut Section, resource: &Resource) {
    resource.facts_at(&[]).iter().for_each(|fact| add(section, fact, ""));
    for each in &resource.moves {
        let text = format!("{}, with its {} as the id", each.from, each.identifier.join("|"));
        section.add("moved from", text, None);
    }
    for warning in &resource.idle_overrides {
        let place = warning.place.as_deref().unwrap_or_default();
        section.add("warning", format!("{}, {place}: {}", warning.file, warning.message), None);
    }
}

pub fn add_of_place(section: &mut Section, resource: &Resource, place: &Place) {
    for secret in resource.secrets.iter().filter(|secret| secret.path.join(".") == place.path) {
        let text =
            format!("{}, sent again when {} changes", secret.value_name, secret.version_name);
        section.add("unstored as", text, Some("it is a write-only secret"));
    }
    let has_members = place.attribute.ty.nested_shape().is_some();
    let mut below = 0;
    for behaviour in &resource.facts {
        let pointer = pointer(&behaviour.path);
        match pointer.strip_prefix(&place.pointer) {
            Some("") => add(section, behaviour, ""),
            Some(rest) if rest.starts_with('/') && has_members => below += 1,
            // What lies inside a JSON string has no section of its own.
            Some(rest) if rest.starts_with('/') => add(section, behaviour, &format!("{rest}: ")),
            _ => {}
        }
    }
    if below > 0 {
        section.add("behaviours", format!("{below} among its members"), None);
    }
}

fn add(section: &mut Section, behaviour: &Behaviour, inside: &str) {
    let Behaviour { kind, basis, reason, source, origin, .. } = behaviour;
    let source = source.as_ref().map(|source| format!(": {source}")).unwrap_or_default();
    section.add("behaviour", format!("{inside}{kind} ({basis}{source})"), Some(reason));
    if let Some(origin) = origin {
        let layer = match origin.layer() {
            Layer::BuiltIn => "ccforge's built-in",
            Layer::Project => "the project's",
        };
        let at = without_layer(&origin.to_string());
        section.add("", format!("decided by {layer} overrides, at {at}"), None);
    }
}
