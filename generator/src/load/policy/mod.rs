//! The table `[policy]` of `ccforge.toml`: which changes count as breaks.

mod rule;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

pub use self::rule::{Class, Rule};
use crate::support::pointer;

/// Which changes count as breaks. `update` averts those, and `release` fits the version to them.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// Another class for a rule of `diff`, such as `default-changed = "breaking"`.
    pub classes: BTreeMap<Rule, Class>,
    /// Breaks that go out in a minor release. The changelog still lists each, with its reason.
    pub accept: Vec<Acceptance>,
}

/// A break that counts as a change of behaviour.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    /// The type, by its name in CloudFormation or in Terraform.
    #[serde(rename = "type")]
    pub type_name: String,
    /// The rule of `diff` that finds the break, such as `now-required`.
    pub rule: Rule,
    /// The attribute, such as `rules.name`, with all below it. Without it, any of the type's.
    pub attribute: Option<String>,
    /// Why it may go out, in words for the provider's users.
    #[serde(deserialize_with = "reason")]
    pub reason: String,
}

fn reason<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let text = String::deserialize(deserializer)?;
    if text.trim().is_empty() {
        return Err(D::Error::custom("the reason is empty, and the changelog needs one"));
    }
    Ok(text)
}

impl Policy {
    pub fn class(&self, rule: Rule) -> Class {
        self.classes.get(&rule).copied().unwrap_or(rule.default_class())
    }
}

impl Acceptance {
    /// Whether it is about this change to a type that goes by these names.
    pub fn covers(&self, rule: Rule, names: [&str; 2], attribute: Option<&str>) -> bool {
        let is_within =
            |accepted| attribute.is_some_and(|it| pointer::is_within(it, accepted, '.'));
        self.rule == rule
            && names.iter().any(|name| name.eq_ignore_ascii_case(&self.type_name))
            && self.attribute.as_deref().is_none_or(is_within)
    }
}
