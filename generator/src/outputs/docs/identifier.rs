//! What a page says about the primary identifier.

use super::with_linked_basis;
use crate::model::origin::without_layer;
use crate::model::{IdentifierPart, IdentifierRule, Resource, Supplier};
use crate::outputs::prose::escape;

pub struct Identifier {
    pub parts: Vec<Part>,
    /// Whole paragraphs, each with its Registry marker.
    pub callouts: Vec<String>,
    /// An id with a placeholder for each part.
    pub pattern: String,
}

pub struct Part {
    pub path: String,
    pub identity_name: String,
    /// The spaces that align it with the other parts in a block.
    pub padding: String,
    pub supplier: String,
}

impl Identifier {
    pub fn of(resource: &Resource) -> Self {
        let width =
            resource.identifier.iter().map(|part| part.name.len()).max().unwrap_or_default();
        let parts: Vec<_> = (resource.identifier.iter())
            .map(|part| Part {
                path: part.path.join("."),
                identity_name: part.name.clone(),
                padding: " ".repeat(width - part.name.len()),
                supplier: supplier(part.supplier, "it"),
            })
            .collect();
        let placeholders: Vec<_> = parts.iter().map(|part| format!("<{}>", part.path)).collect();
        let callouts = resource.identifier.iter().filter_map(callout).collect();
        let pattern = if parts.is_empty() { "<id>".into() } else { placeholders.join("|") };
        Self { parts, callouts, pattern }
    }
}

/// A sentence that says who supplies `it`.
fn supplier(supplier: Supplier, it: &str) -> String {
    match supplier {
        Supplier::Service => format!("The service assigns {it}."),
        Supplier::Caller | Supplier::Presumed => format!("You must supply {it}."),
        Supplier::Either => format!("You can supply {it}, or leave it to the service."),
        Supplier::Unverified => format!("You should supply {it}."),
    }
}

fn callout(part: &IdentifierPart) -> Option<String> {
    let (path, mut reason) = (part.path.join("."), escape(&without_layer(&part.reason)));
    if let Some(initial) = reason.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    let reason = with_linked_basis(reason);
    match part.supplier {
        Supplier::Presumed => Some(format!(
            "~> **`{path}` is required** only because nothing generates it: the schema does not list it as required, but neither does it say that the service makes one up. If the service does, the provider's maintainer can relax this with the override `identifier = \"generated\"`."
        )),
        Supplier::Caller if part.rule == IdentifierRule::Override => Some(format!(
            "~> **`{path}` is required**, although the schema does not list it as required, because nothing generates it. {reason}."
        )),
        Supplier::Unverified => Some(format!(
            "~> **`{path}` is unverified.** It is optional, but creating the resource without it may fail. {reason}."
        )),
        _ => None,
    }
}

/// A sentence for the attribute at `path`, if it is a part of the identifier.
pub fn remark(resource: &Resource, path: &str) -> Option<String> {
    let part = resource.identifier.iter().find(|part| part.path.iter().eq(path.split('.')))?;
    let role = if resource.identifier.len() == 1 { "this" } else { "this part of the" };
    Some(supplier(part.supplier, &format!("{role} [identifier](#identifier)")))
}
