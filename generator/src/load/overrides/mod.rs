//! `schemas/overrides/*.toml`: what we know about a type that its schema does not say.

pub(crate) mod additions;
mod consistency;
pub(crate) mod statements;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Spanned;

use self::statements::Statements;
pub use crate::model::origin::Origin;
use crate::model::{Order, Presence, Replace};
use crate::{Errors, Result};

/// Corrections and additions to CloudFormation resource schemas.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OverridesFile {
    /// The version of this file's format: 1.
    pub format: Option<u32>,
    /// Other files win where they disagree with this one. The files that ccforge ships set it.
    #[serde(default)]
    pub baseline: bool,
    #[serde(default)]
    #[schemars(with = "Vec<ResourceOverride>")]
    pub resource: Vec<Spanned<ResourceOverride>>,
    #[serde(default)]
    #[schemars(with = "Vec<PropertyOverride>")]
    pub property: Vec<Spanned<PropertyOverride>>,
}

/// Facts about a whole type.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResourceOverride {
    /// The CloudFormation type, such as `AWS::IAM::Role`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The name of the plural data source, without the provider's prefix: `iam_roles`.
    pub plural_name: Option<String>,
    /// The type lives outside any region, so its identity has none.
    pub global: Option<bool>,
    /// A note for the top of the resource's page.
    pub note: Option<String>,
    /// Why the override is right. `ccforge explain` shows it.
    pub reason: String,
}

/// Facts about one property.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyOverride {
    /// The CloudFormation type, such as `AWS::EC2::VPC`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The property, such as `/properties/Rules/*/Name`. `*` stands for every element.
    pub pointer: String,
    /// Who supplies this part of the primary identifier.
    pub identifier: Option<IdentifierSource>,
    /// The value to plan and send when none is configured, as the service spells it.
    pub default: Option<Value>,
    /// Ignores the schema's default.
    pub no_default: Option<bool>,
    /// Whether the attribute is required, optional or read-only.
    pub presence: Option<Presence>,
    /// Whether a change replaces the resource: `always` is create-only.
    pub replace: Option<Replace>,
    /// The service never reports it.
    pub write_only: Option<bool>,
    /// Terraform hides its value.
    pub sensitive: Option<bool>,
    /// Terraform warns when it is set.
    pub deprecated: Option<bool>,
    /// The attribute's name in Terraform.
    pub name: Option<String>,
    /// What the order of a list means. A set that is given an order becomes a list.
    pub ordering: Option<Order>,
    /// A read-only value that every update may change, so updates plan it unknown.
    pub changes_on_update: Option<bool>,
    /// Takes the place of the schema's `pattern`, or a map's key pattern. An empty string removes it.
    pub pattern: Option<String>,
    /// Takes the place of the schema's `propertyTransform`. An empty string removes it.
    pub transform: Option<String>,
    /// A note for the attribute's docs.
    pub note: Option<String>,
    /// The property of another resource that the docs recommend passing here.
    pub reference: Option<PropertyRef>,
    /// Why the override is right. `ccforge explain` shows it.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum IdentifierSource {
    /// Only the caller can supply it, so it is required.
    Caller,
    /// The service makes one up when it is left out.
    Generated,
    /// The service uses a fixed value when it is left out.
    Defaulted,
    /// Nobody knows. It is optional, with a caution in the docs.
    Unverified,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyRef {
    /// The CloudFormation type, such as `AWS::KMS::Key`.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The property, such as `/properties/Arn`.
    pub pointer: String,
}

#[derive(Clone, Debug)]
pub struct Entry<T> {
    pub origin: Origin,
    pub baseline: bool,
    pub value: T,
}

/// The overrides of one type, weakest first.
#[derive(Clone, Debug, Default)]
pub struct TypeOverrides {
    pub resource: Vec<Entry<ResourceOverride>>,
    pub properties: Vec<Entry<PropertyOverride>>,
}

/// Every override of a project, by CloudFormation type name.
#[derive(Clone, Debug, Default)]
pub struct Overrides(pub BTreeMap<String, TypeOverrides>);

impl Overrides {
    /// Parses files, given by their paths in the project.
    pub fn parse<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> Result<Self> {
        let mut statements = Statements::default();
        let mut errors = Errors::default();
        for (file, bytes) in files {
            statements.append(errors.keep(Statements::parse(file, bytes)).unwrap_or_default());
        }
        let grouped = errors.keep(statements.group()).unwrap_or_default();
        errors.or(grouped.0)
    }
}
