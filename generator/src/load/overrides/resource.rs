//! The entries of an overrides file that are about a whole type, or about what it has lost.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{OneOrMany, StatedBasis};
use crate::model::Live;

/// Facts about a whole type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceOverride {
    /// The CloudFormation type, such as `AWS::IAM::Role`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// The name of the plural data source, without the provider's prefix: `iam_roles`.
    pub plural_name: Option<String>,
    /// The type lives outside any region, so its identity has none.
    pub global: Option<bool>,
    /// With `global`: the type was released as regional, so it keeps its `region` argument.
    pub keeps_region: Option<bool>,
    /// Its list handler also gives the resources of other regions, which lookups pass over.
    pub lists_every_region: Option<bool>,
    /// A note for the top of the resource's page.
    pub note: Option<String>,
    /// It holds data, so a plan that replaces it says that the data goes.
    pub stateful: Option<bool>,
    /// What trying its example on a real account means. Without it, `test --live` asks first.
    pub live: Option<Live>,
    /// Deprecates the resource, and says what to use instead. An empty string takes that back.
    pub deprecated: Option<String>,
    /// Removes the schema's rules on which of its top-level attributes go together.
    pub no_rules: Option<bool>,
    /// How this is known. By default, as the file says.
    pub basis: Option<StatedBasis>,
    /// Who observed or documents it. By default, as the file says.
    pub source: Option<String>,
    /// Why the override is right. `ccforge explain` shows it. By default, as the file says.
    #[schemars(with = "Option<String>")]
    pub reason: String,
}

/// A type of terraform-provider-aws whose state a `moved` block may hand to one of ours. Of several
/// entries for one classic type, the first that fits its state applies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MovedOverride {
    /// The classic type, such as `aws_s3_bucket`.
    pub from: String,
    /// The CloudFormation type, such as `AWS::S3::Bucket`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// For each part of our primary identifier, in order, the classic attribute that holds it or a
    /// template such as `{cluster_name}/{node_group_name}`. The entry fits only if all are set.
    pub identifier: Vec<String>,
    /// The entry fits only if each of these classic attributes holds one of its texts.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub when: BTreeMap<String, Vec<String>>,
    /// Our secrets, each with the classic attribute that holds its version, where the names differ.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub versions: BTreeMap<String, String>,
    /// How this is known. By default, as the file says.
    pub basis: Option<StatedBasis>,
    /// Who observed or documents it. By default, as the file says.
    pub source: Option<String>,
    /// Why the move holds only under its conditions. A refusal shows it.
    pub reason: Option<String>,
}

/// A property that the schema has dropped, kept as a deprecated attribute that has no effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeptOverride {
    /// The CloudFormation type, such as `AWS::EC2::VPC`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// Where the property was, such as `/properties/Rules/*/Name`.
    #[schemars(with = "OneOrMany")]
    pub pointer: String,
    /// The JSON Schema that it had, as a table or as JSON text.
    pub schema: Value,
    /// Why it is kept. `ccforge explain` shows it. By default, as the file says.
    #[schemars(with = "Option<String>")]
    pub reason: String,
}
