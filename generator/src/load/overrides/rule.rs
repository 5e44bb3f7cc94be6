//! A `[[rule]]` in an overrides file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{OneOrMany, StatedBasis};

/// A limit of the service that its schema lacks. Limits age, so breaking one is only a warning.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleOverride {
    /// The CloudFormation type, such as `AWS::EC2::Volume`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// The property, such as `/properties/Rules/*/Name`, or `/properties` for the resource itself.
    #[schemars(with = "OneOrMany")]
    pub pointer: String,
    /// The allowed strings or numbers. `[]` takes earlier ones away.
    #[serde(rename = "enum")]
    pub allowed: Option<Vec<Value>>,
    /// The strings of `enum` are allowed in any letter case.
    pub any_case: Option<bool>,
    /// The least number.
    pub minimum: Option<f64>,
    /// The greatest number.
    pub maximum: Option<f64>,
    /// A regular expression that the text matches. An empty string takes an earlier one away.
    pub pattern: Option<String>,
    /// Properties of the object that must all be set. `[]` takes earlier ones away.
    pub required: Option<Vec<String>>,
    /// Properties of which at least one must be set. `[]` takes earlier ones away.
    pub at_least_one: Option<Vec<String>>,
    /// Properties of which exactly one must be set. `[]` takes earlier ones away.
    pub exactly_one: Option<Vec<String>>,
    /// Properties, each with those that must be set beside it.
    pub needs: Option<BTreeMap<String, Vec<String>>>,
    /// Properties, each with those that must not be set beside it.
    pub excludes: Option<BTreeMap<String, Vec<String>>>,
    /// How this is known. By default, as the file says.
    pub basis: Option<StatedBasis>,
    /// Who observed or documents it. By default, as the file says.
    pub source: Option<String>,
    /// Why the override is right. `ccforge explain` shows it. By default, as the file says.
    #[schemars(with = "Option<String>")]
    pub reason: String,
}
