//! What a resource has beside its schema's own content.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::behaviour::Path;

/// A write-only secret that can also be given without entering state.
#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    /// Attribute names from the resource down to the secret. None of them is a set.
    pub path: Vec<String>,
    /// The same way, as facts give it.
    pub place: Path,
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
    /// For each part of our primary identifier, the classic attribute or the template that gives it.
    pub identifier: Vec<String>,
    /// Classic attributes, each with the texts of which it must hold one.
    pub when: Vec<(String, Vec<String>)>,
    /// Our secrets, each with the classic attribute that holds its version, where the names differ.
    pub versions: Vec<(String, String)>,
    /// Why the move holds only under its conditions.
    pub reason: Option<String>,
}

/// What trying a type's example on a real account means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Live {
    /// It costs nothing.
    Free,
    /// It costs money while it exists.
    Paid,
    /// It buys something that a delete does not end.
    Commitment,
    /// It changes a setting of the whole account.
    AccountWide,
    /// It cannot be deleted.
    Undeletable,
}
