//! What is inferred of a type beside its [`Resource`], whose fields are fixed.

use std::collections::BTreeMap;

use super::Resource;
use super::behaviour::Behaviour;
use crate::Error;

/// The supplement of every resource of a provider, by CloudFormation type name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Supplements(pub BTreeMap<String, Supplement>);

impl Supplements {
    pub fn of(&self, resource: &Resource) -> &Supplement {
        &self.0[&resource.type_name]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Supplement {
    /// Sorted by path.
    pub behaviours: Vec<Behaviour>,
    /// The name of the argument that picks the region. A global type has no such argument.
    pub region_name: String,
    /// The name of the data sources' argument that filters by attribute.
    pub match_name: String,
    pub secrets: Vec<Secret>,
    pub moves: Vec<Move>,
    /// Overrides that do not apply, and the like. They do not stop generation.
    pub warnings: Vec<Error>,
}

/// A write-only secret string that can also be given without entering state.
#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    /// Attribute names from the resource down to the secret. None of them is a set.
    pub path: Vec<String>,
    /// The name of its sibling that Terraform does not store, usually `NAME_wo`.
    pub value_name: String,
    /// The name of the number whose change sends that value again, usually `NAME_wo_version`.
    pub version_name: String,
}

/// A type of terraform-provider-aws whose state can be moved to this type.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    /// Such as `aws_s3_bucket`.
    pub from: String,
    /// The attribute of that type which holds each part of our primary identifier, in order.
    pub identifier: Vec<String>,
}
