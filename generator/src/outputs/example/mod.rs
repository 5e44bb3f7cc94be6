//! Example configurations, synthesised from the model.
//!
//! Values are built as the service spells them, so an object's keys are property names and a JSON
//! string is its document. [`block`] prints them as Terraform takes them. [`Examples`] gives what
//! the docs show: written examples, and synthesised ones with their references wired up.

mod fit;
pub(crate) mod hcl;
mod hints;
pub mod inspect;
mod object;
pub(crate) mod pattern;
pub(crate) mod references;
mod scalar;
mod synthesis;
#[cfg(test)]
mod tests;
mod wired;
pub(crate) mod written;

use serde_json::Value;

pub use hcl::{block, quoted};
pub use references::Mention;
pub use wired::Examples;

use crate::model::{Attribute, Presence, Resource, Supplier, Type};
use crate::support::names::short_name;
use synthesis::Synthesis;

/// A schema that nothing satisfies still gets an example, with the members it needs.
fn best_model(resource: &Resource, extras: &mut dyn Extras, variant: usize) -> Value {
    model(resource, extras, variant)
        .or_else(|| Synthesis { lenient: true, ..Synthesis::new(resource, extras) }.model(variant))
        .unwrap_or_default()
}

/// A resource model that passes every check, if one can be found.
///
/// Each `variant` has other values than the one before, wherever the checks leave a choice.
pub fn model(resource: &Resource, extras: &mut dyn Extras, variant: usize) -> Option<Value> {
    Synthesis::new(resource, extras).model(variant)
}

/// Decides what a model holds beyond what the schema requires. The top level has depth 0.
pub trait Extras {
    /// Whether to set this optional attribute, should the rules of its object allow it.
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool;

    /// How many elements a collection gets, should its limits allow it.
    fn elements(&mut self, _depth: usize) -> usize {
        1
    }

    /// By how many variants this attribute's value runs ahead of its object's.
    fn lead(&mut self, _attribute: &Attribute) -> usize {
        0
    }

    /// Whether an expression will take the place of these strings, so that any text will do.
    fn stands_in(&mut self, _mention: Mention) -> bool {
        false
    }
}

/// The top-level attributes with these names.
pub struct Named<'a>(pub Vec<&'a str>);

impl Extras for Named<'_> {
    fn wants(&mut self, attribute: &Attribute, depth: usize) -> bool {
        depth == 0 && self.0.contains(&attribute.name.as_str())
    }
}

/// The optional attributes without which an example would be risky, or would show nothing.
fn introductory(resource: &Resource) -> Vec<&str> {
    let parts = |supplier| {
        let supplied = resource.identifier.iter().filter(move |part| part.supplier == supplier);
        supplied.filter_map(|part| part.path.first()).map(String::as_str)
    };
    let mut names: Vec<_> = parts(Supplier::Unverified).collect();
    let attributes = &resource.root_shape().attributes;
    if attributes.iter().any(|attribute| attribute.presence == Presence::Required) {
        return names;
    }
    names.extend(parts(Supplier::Either));
    if names.is_empty() {
        let own_name = format!("{}Name", short_name(&resource.type_name));
        let telling = ["Name", &own_name, "CidrBlock", "ImageId", "DisplayName", "Description"];
        let rank = |attribute: &&Attribute| {
            let position = telling.iter().position(|property| *property == attribute.property);
            (position.unwrap_or(telling.len()), !matches!(attribute.ty, Type::String(_)))
        };
        let optional = attributes.iter().filter(|attribute| object::is_worth_setting(attribute));
        names.extend(optional.min_by_key(rank).map(|attribute| attribute.name.as_str()));
    }
    names
}
