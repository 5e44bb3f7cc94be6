//! The kinds of override that [`Overrides`](super::Overrides), whose fields are fixed, cannot hold.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Entry;
use crate::load::behaviour::BehaviourOverride;

/// By CloudFormation type name.
#[derive(Clone, Debug, Default)]
pub struct Additions(pub BTreeMap<String, TypeAdditions>);

impl Additions {
    pub fn of(&self, type_name: &str) -> &TypeAdditions {
        static NONE: TypeAdditions =
            TypeAdditions { behaviours: Vec::new(), moves: Vec::new(), kept: Vec::new() };
        self.0.get(type_name).unwrap_or(&NONE)
    }
}

/// Those of one type, weakest first.
#[derive(Clone, Debug, Default)]
pub struct TypeAdditions {
    pub behaviours: Vec<Entry<BehaviourOverride>>,
    pub moves: Vec<Entry<MovedOverride>>,
    pub kept: Vec<Entry<KeptOverride>>,
}

/// A type of terraform-provider-aws whose state a `moved` block may hand to one of ours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MovedOverride {
    /// The classic type, such as `aws_s3_bucket`.
    pub from: String,
    /// The CloudFormation type, such as `AWS::S3::Bucket`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The classic attribute that holds each part of our primary identifier, in order.
    pub identifier: Vec<String>,
    /// Why the override is right, where that is not plain.
    pub reason: Option<String>,
}

/// A property that the schema has dropped, kept as a deprecated attribute that has no effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct KeptOverride {
    /// The CloudFormation type, such as `AWS::EC2::VPC`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// Where the property was, such as `/properties/Rules/*/Name`.
    pub pointer: String,
    /// The JSON Schema that it had, as a table or as JSON text.
    pub schema: Value,
    /// Why it is kept. `ccforge explain` shows it.
    pub reason: String,
}
