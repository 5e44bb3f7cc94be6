//! The lines that come from a resource's supplement.

use super::section::Section;
use crate::model::Place;
use crate::model::behaviour::{Behaviour, pointer};
use crate::model::origin::{Layer, without_layer};
use crate::model::supplement::Supplement;

pub fn add_of_resource(section: &mut Section, supplement: &Supplement) {
    for each in &supplement.moves {
        let text = format!("{}, with its {} as the id", each.from, each.identifier.join("|"));
        section.add("moved from", text, None);
    }
    for warning in &supplement.warnings {
        let place = warning.place.as_deref().unwrap_or_default();
        section.add("warning", format!("{}, {place}: {}", warning.file, warning.message), None);
    }
}

pub fn add_of_place(section: &mut Section, supplement: &Supplement, place: &Place) {
    for secret in supplement.secrets.iter().filter(|secret| secret.path.join(".") == place.path) {
        let text =
            format!("{}, sent again when {} changes", secret.value_name, secret.version_name);
        section.add("unstored as", text, Some("it is a write-only secret"));
    }
    let has_members = place.attribute.ty.nested_shape().is_some();
    let mut below = 0;
    for behaviour in &supplement.behaviours {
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
