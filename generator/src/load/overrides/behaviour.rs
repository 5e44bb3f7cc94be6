//! A `[[behaviour]]` in an overrides file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{OneOrMany, StatedBasis};
use crate::model::behaviour::Spelling;

/// What a service does with one property, beyond what its schema says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BehaviourOverride {
    /// The CloudFormation type, such as `AWS::EC2::Volume`.
    #[serde(rename = "type")]
    #[schemars(with = "OneOrMany")]
    pub type_name: String,
    /// The property, such as `/properties/Rules/*/Name`. `*` stands for every element.
    #[schemars(with = "OneOrMany")]
    pub pointer: String,
    /// Which texts are the same value. In a baseline these add to the inferred ones, and elsewhere
    /// they take the place of all earlier ones.
    pub spelling: Option<Vec<Spelling>>,
    /// Whether the order of the list has meaning, whatever the schema says. A set whose order has
    /// meaning becomes a list.
    pub order: Option<ListOrder>,
    /// The properties that tell the list's elements apart. `[]` takes an inferred key away.
    pub key: Option<Vec<String>>,
    /// The service adds entries of its own to the list, the map or the JSON document.
    pub extended: Option<bool>,
    /// The list or map holds tags.
    pub holds_tags: Option<bool>,
    /// `false` if reads leave it out, though the schema does not call it write-only.
    pub read_back: Option<bool>,
    /// Reads are known to hold the value whenever the resource has one, so a read that lacks it
    /// contradicts a configuration that has it.
    pub reported: Option<bool>,
    /// What the service usually fills in, as reads spell it. It is never planned or sent.
    pub usual: Option<Value>,
    /// The service keeps the old value when an update removes the property.
    pub removal_ignored: Option<bool>,
    /// What to send when the attribute is removed. It implies `removal_ignored`.
    pub reset: Option<Value>,
    /// The service or another resource changes the value, so it is never planned back to its reset.
    pub managed_elsewhere: Option<bool>,
    /// The pointer of another property that says the same thing. It holds both ways.
    /// An empty string takes the property's twins away.
    pub twin: Option<String>,
    /// The pointers of the properties from which the service fills this one in. `[]` takes
    /// inferred ones away.
    pub derived_from: Option<Vec<String>>,
    /// Whether the unchanged write-only value goes out with every update.
    pub resend: Option<bool>,
    /// The pointers of the properties whose change needs this write-only value beside it. `[]`
    /// takes earlier ones away.
    pub goes_with: Option<Vec<String>>,
    /// The handler drops the write-only value when an update lacks it.
    pub dropped_when_missing: Option<bool>,
    /// An empty value from a read must be taken out before an update.
    pub empty_refused: Option<bool>,
    /// The pointers of the properties with which this read-only value changes.
    pub follows: Option<Vec<String>>,
    /// Only the delete handler would use the value, and a delete never carries it.
    pub delete_only: Option<bool>,
    /// Which values ask to keep data at a delete: `"when-set"`, or a list. It implies `delete_only`.
    pub keeps_data: Option<KeepsDataOverride>,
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
pub enum ListOrder {
    Ordered,
    Unordered,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum KeepsDataOverride {
    /// Any value that is not empty.
    WhenSet,
    /// One of these values.
    #[serde(untagged)]
    When(Vec<Value>),
}
