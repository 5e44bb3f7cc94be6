//! Why a move cannot be made, and what to write in its place.

use ccforge_constraints::{codes, moves};
use serde_json::Value as Json;

use super::source::Source;
use crate::diagnostic::Diagnostic;
use crate::provider::lifecycle::identifier;
use crate::provider::source::moved_addresses;
use crate::schema::{Provider, Resource};
use crate::value::Value;

pub fn refusal(provider: &Provider, target: &Resource, source: &Source) -> Diagnostic {
    let (from, to) = addresses(source.name, target.name);
    let fitting = provider.resources.iter().find(|other| {
        source.generic_type() == Some(other.type_name) || source.fit(other).is_some()
    });
    let reasons = reasons(provider, target, source);
    let explanation = if let Some(other) = fitting {
        let (name, to) = (other.name, to.replacen(target.name, other.name, 1));
        format!(
            "This {} moves to {name}. Declare it as that type, with:\n\n  moved {{\n    from = \
             {from}\n    to   = {to}\n  }}",
            source.name
        )
    } else if !reasons.is_empty() {
        format!("{}.\n\nLeave it with the classic provider.", reasons.join(". "))
    } else {
        let why = match missing_attribute(target, source) {
            Some(name) => format!("The state has no `{name}`, which the identifier is made of."),
            None => "The provider does not know that they manage the same thing.".to_owned(),
        };
        format!("{why} {}", by_import(target, source, &from, &to))
    };
    let subject = match source.attributes["id"].as_str() {
        Some(id) => format!("{from}, whose id is {id:?},"),
        None => from,
    };
    let detail = format!("{subject} stays as it is. {explanation}");
    Diagnostic::error(format!("Cannot move {} to {}", source.name, target.name), detail)
        .code(codes::configuration::MOVE_REFUSED)
}

/// The two ends of the `moved` block. Terraform does not say which it is, so they are known only if
/// the source has no other between these types.
fn addresses(from_type: &str, to_type: &str) -> (String, String) {
    match &moved_addresses(from_type, to_type)[..] {
        [only] => only.clone(),
        _ => (format!("{from_type}.NAME"), format!("{to_type}.NAME")),
    }
}

/// Why the target's moves from this type hold only under conditions, or else any other type's.
fn reasons(provider: &Provider, target: &Resource, source: &Source) -> Vec<String> {
    let mut entries: Vec<_> = source.entries(target).collect();
    if entries.is_empty() {
        entries.extend(provider.resources.iter().flat_map(|other| source.entries(other)));
    }
    let mut reasons = Vec::new();
    for entry in entries {
        let mut letters = entry.reason.trim_end_matches('.').chars();
        let Some(first) = letters.next() else { continue };
        let sentence: String = first.to_uppercase().chain(letters).collect();
        if !reasons.contains(&sentence) {
            reasons.push(sentence);
        }
    }
    reasons
}

fn missing_attribute(target: &Resource, source: &Source) -> Option<&'static str> {
    let parts = source.entries(target).flat_map(|entry| entry.identifier);
    let mut names = parts.flat_map(|part| moves::names(part));
    names.find(|name| parts_named(&[name], &source.attributes).is_none())
}

fn by_import(target: &Resource, source: &Source, from: &str, to: &str) -> String {
    // Attributes with the very names of our identifier's parts are as good as an entry.
    let names: Vec<_> = target.identifier.iter().map(|part| part.name).collect();
    let id = match parts_named(&names, &source.attributes) {
        Some(parts) => identifier::join(target, &parts),
        None => identifier::id_form(target),
    };
    // A `removed` block takes a whole resource, and no instance of one.
    let from = match from.rsplit_once('[') {
        Some((resource, _)) if from.ends_with(']') => resource,
        _ => from,
    };
    format!(
        "To take the resource over as {}, put these in place of the `moved` block:

  removed {{
    from = {from}
    lifecycle {{
      destroy = false
    }}
  }}

{}",
        target.name,
        identifier::import_block(to, &id)
    )
}

fn parts_named(names: &[&str], attributes: &Json) -> Option<Vec<String>> {
    moves::identifier::<_, &[&str]>(names, &[], attributes)
}

/// Planning from a blank state would replace the resource.
pub fn unread(resource: &Resource) -> Diagnostic {
    let detail = format!(
        "This {} was moved in from another type, and only a read can fill its state. Plan without \
         -refresh=false, and with a provider block whose values are known.",
        resource.name
    );
    Diagnostic::error("The moved resource has not been read", detail)
        .code(codes::configuration::MOVE_UNREAD)
}

/// Dropping it from the state would make a second one, if the first is only somewhere else.
pub fn not_found(resource: &Resource, id: &Value, region: &str) -> Diagnostic {
    let detail = format!(
        "No {} has the id {:?} in {region}. Check the provider's account and region, or use a \
         `removed` block and an `import` block. If the resource is gone, remove it from the state.",
        resource.type_name,
        id.as_str().unwrap_or_default()
    );
    Diagnostic::error("The moved resource was not found", detail)
        .code(codes::configuration::MOVE_UNREAD)
}
