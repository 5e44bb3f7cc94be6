//! What a page says about the primary identifier.

use super::outline::Section;
use super::with_linked_basis;
use crate::model::origin::without_layer;
use crate::model::{Attribute, IdentifierPart, IdentifierRule, Resource, Supplier};
use crate::outputs::example::hcl::braced;
use crate::outputs::prose::escape;

pub struct Identifier {
    /// The path of each part, and who supplies it.
    pub parts: Vec<(String, String)>,
    /// Whole paragraphs, each with its Registry marker.
    pub callouts: Vec<String>,
    pub pattern: String,
    /// The resource's identity in HCL, with a placeholder for each part.
    pub identity: String,
}

impl Identifier {
    pub fn of(resource: &Resource) -> Self {
        let parts = || resource.identifier.iter();
        let identity = parts().map(|it| (&it.name, format!("\"<{}>\"", it.path.join("."))));
        Self {
            parts: parts().map(|it| (it.path.join("."), supplier(it.supplier, "it"))).collect(),
            callouts: parts().filter_map(callout).collect(),
            pattern: pattern(resource),
            identity: braced(&Vec::from_iter(identity)),
        }
    }
}

/// An id with a placeholder for each part.
pub fn pattern(resource: &Resource) -> String {
    let parts = resource.identifier.iter().map(|part| format!("<{}>", part.path.join(".")));
    if resource.identifier.is_empty() { "<id>".into() } else { Vec::from_iter(parts).join("|") }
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

/// A sentence for an attribute that is a part of the identifier.
pub fn remark(resource: &Resource, section: &Section, attribute: &Attribute) -> Option<String> {
    let part = resource.identifier.iter().find(|part| section.is_at(attribute, &part.path))?;
    let role = if resource.identifier.len() == 1 { "this" } else { "this part of the" };
    Some(supplier(part.supplier, &format!("{role} [identifier](#identifier)")))
}
