//! What changes for Terraform users between two versions of a project.
//!
//! It compares inferred models, so a schema that says the same in other words changes nothing,
//! and an edited override shows like an edited schema.

mod attributes;
mod constraints;
pub mod markdown;
mod resources;
mod rule;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

pub use self::rule::Class;
use self::rule::{Difference, Rule};
use crate::model::{Provider, Resource};

/// What `ccforge diff --format json` prints.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report {
    /// The version of this format: 1. New rules and fields do not change it.
    format: u32,
    /// The commit that the working tree is compared with.
    base: String,
    /// By class, rule, resource and attribute.
    changes: Vec<Change>,
    /// New identifiers that are required only because nothing says that the service generates them.
    identifiers_to_review: Vec<PresumedIdentifier>,
}

impl Report {
    /// Whether there is a change of this class or a more serious one.
    pub fn reaches(&self, class: Class) -> bool {
        self.changes.iter().any(|change| change.class <= class)
    }

    pub fn new(base: String, old: &[Resource], new: &Provider) -> Self {
        Self {
            format: 1,
            base,
            changes: resources::changes(old, new),
            identifiers_to_review: resources::presumed_identifiers(old, new),
        }
    }
}

/// A change to a resource is also one to its singular data source.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
struct Change {
    class: Class,
    rule: Rule,
    /// The name in Terraform. `data.NAME` is a plural data source, with the type's list resource.
    resource: String,
    /// The name in CloudFormation.
    type_name: String,
    /// Attribute names from the resource down, joined by dots.
    attribute: Option<String>,
    /// Where the attribute is a JSON string, the keys that lead to the change inside it.
    json_path: Vec<String>,
    /// For people: what held before, or the part of it that is gone.
    before: Option<String>,
    /// For people: what holds now, or the part of it that is new.
    after: Option<String>,
    /// What was added or removed with it: nested attributes, or a resource's plural data source.
    members: Vec<String>,
}

impl Change {
    fn new(
        name: &str,
        resource: &Resource,
        Difference { rule, before, after }: Difference,
    ) -> Self {
        Self {
            class: rule.class(),
            rule,
            resource: name.into(),
            type_name: resource.type_name.clone(),
            attribute: None,
            json_path: Vec::new(),
            before,
            after,
            members: Vec::new(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct PresumedIdentifier {
    resource: String,
    type_name: String,
    attribute: String,
    /// The pointer that an override takes.
    pointer: String,
}
