//! `schemas/overrides/*.toml`: what we know about a type that its schema does not say.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::Spanned;

pub use crate::model::origin::Origin;
use crate::model::{Order, Presence, Replace};
use crate::support::text;
use crate::{Error, Errors, Result};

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
        let mut errors = Errors::default();
        let mut overrides = Self::default();
        for (file, bytes) in files {
            errors.keep(overrides.add(file, bytes));
        }
        for of_type in overrides.0.values_mut() {
            of_type.resource.sort_by_key(|entry| !entry.baseline);
            of_type.properties.sort_by_key(|entry| !entry.baseline);
            check_entries(&of_type.resource, &mut errors);
            check_entries(&of_type.properties, &mut errors);
        }
        errors.or(overrides)
    }

    fn add(&mut self, file: &str, bytes: &[u8]) -> std::result::Result<(), Error> {
        let text = text::decode(file, bytes)?;
        let OverridesFile { baseline, resource, property, .. } = text::parse_toml(file, &text)?;
        let origin = |offset| Origin { file: file.into(), line: text::line(&text, offset) };
        for spanned in resource {
            let (origin, value) = (origin(spanned.span().start), spanned.into_inner());
            let of_type = self.0.entry(value.type_name.clone()).or_default();
            of_type.resource.push(Entry { origin, baseline, value });
        }
        for spanned in property {
            let (origin, value) = (origin(spanned.span().start), spanned.into_inner());
            let of_type = self.0.entry(value.type_name.clone()).or_default();
            of_type.properties.push(Entry { origin, baseline, value });
        }
        Ok(())
    }
}

/// Refuses entries that are malformed, say nothing, or contradict another of the same standing.
fn check_entries<T: Serialize>(entries: &[Entry<T>], errors: &mut Errors) {
    let mut stated = BTreeMap::new();
    for Entry { origin, baseline, value } in entries {
        let Ok(Value::Object(mut keys)) = serde_json::to_value(value) else { continue };
        keys.retain(|_, value| !value.is_null());
        for (key, value) in &keys {
            if let Some(remedy) = remedy_for_malformed(key, value) {
                errors.push(origin.error(format!("{value} is not a valid `{key}`"), remedy));
            }
        }
        let pointer = keys.remove("pointer").unwrap_or_default().to_string();
        keys.retain(|key, _| key != "type" && key != "reason");
        if keys.is_empty() {
            errors.push(origin.error("this override changes nothing", "add a key, or remove it"));
        }
        for (key, value) in keys {
            let slot = (*baseline, pointer.clone(), key.clone());
            let (other, other_value) = stated.entry(slot).or_insert((origin, value.clone()));
            if *other_value != value {
                let message = format!("`{key}` is {value} here, but {other_value} at {other}");
                errors.push(origin.error(message, "remove one of the two"));
            }
        }
    }
}

fn remedy_for_malformed(key: &str, value: &Value) -> Option<&'static str> {
    let text = value.as_str().unwrap_or_default();
    match key {
        "type" if !crate::load::cfn::is_type_name(text) => {
            Some("give the CloudFormation name, such as \"AWS::S3::Bucket\"")
        }
        "pointer" if !text.starts_with("/properties/") => {
            Some("give a pointer such as \"/properties/BucketName\"")
        }
        "name" | "plural_name" if !crate::support::names::is_terraform_name(text) => {
            Some("use lower-case letters, digits and underscores, starting with a letter")
        }
        "reason" if text.trim().is_empty() => Some("say why the override is right"),
        "reference" => {
            ["type", "pointer"].into_iter().find_map(|key| remedy_for_malformed(key, &value[key]))
        }
        _ => None,
    }
}
