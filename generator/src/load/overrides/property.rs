//! A `[[property]]` in an overrides file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::behaviour::{BehaviourOverride, ListOrder};
use super::{OneOrMany, StatedBasis};
use crate::model::{Order, Presence, Replace};
use crate::support::pointer;

/// Facts about one property.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PropertyOverride {
    /// The CloudFormation type, such as `AWS::EC2::VPC`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// The property, such as `/properties/Rules/*/Name`. `*` stands for every element.
    #[schemars(with = "OneOrMany")]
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
    /// What the order of a list means. It says the same as `order` in a `[[behaviour]]`, and
    /// `attribute-list` says `extended` too.
    pub ordering: Option<Order>,
    /// A read-only value that every update may change, so updates plan it unknown.
    pub changes_on_update: Option<bool>,
    /// Corrects the type of a single value, or of each element.
    pub value_type: Option<ScalarType>,
    /// Takes the place of the schema's `enum`. `[]` removes it.
    #[serde(rename = "enum")]
    pub allowed: Option<Vec<String>>,
    /// Takes the place of the schema's least value, length or number of elements.
    pub minimum: Option<f64>,
    /// Takes the place of the schema's greatest value, length or number of elements.
    pub maximum: Option<f64>,
    /// Removes the schema's bounds, apart from those that this entry gives.
    pub no_bounds: Option<bool>,
    /// Removes the schema's rules on which members of this object go together.
    pub no_rules: Option<bool>,
    /// Takes the place of the schema's `pattern`, or a map's key pattern. An empty string removes it.
    pub pattern: Option<String>,
    /// Takes the place of the schema's `propertyTransform`. An empty string removes it.
    pub transform: Option<String>,
    /// A note for the attribute's docs.
    pub note: Option<String>,
    /// The property of another resource that the docs recommend passing here.
    pub reference: Option<PropertyRef>,
    /// How this is known. By default, as the file says.
    pub basis: Option<StatedBasis>,
    /// Who observed or documents it. By default, as the file says.
    pub source: Option<String>,
    /// Why the override is right. `ccforge explain` shows it. By default, as the file says.
    #[schemars(with = "Option<String>")]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScalarType {
    String,
    Integer,
    Number,
    Boolean,
}

impl PropertyOverride {
    /// What `ordering` and `changes_on_update` say, in the keys that say it in a `[[behaviour]]`.
    pub fn behaviour(&self) -> Option<BehaviourOverride> {
        if self.ordering.is_none() && self.changes_on_update.is_none() {
            return None;
        }
        let order = |ordering| match ordering {
            Order::Ordered => ListOrder::Ordered,
            Order::Unordered | Order::AttributeList => ListOrder::Unordered,
        };
        let follows = |changes| if changes { vec![pointer::ROOT.to_owned()] } else { Vec::new() };
        Some(BehaviourOverride {
            type_name: self.type_name.clone(),
            pointer: self.pointer.clone(),
            order: self.ordering.map(order),
            extended: (self.ordering == Some(Order::AttributeList)).then_some(true),
            follows: self.changes_on_update.map(follows),
            basis: self.basis,
            source: self.source.clone(),
            reason: self.reason.clone(),
            ..BehaviourOverride::default()
        })
    }
}
