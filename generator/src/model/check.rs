//! Tries a value against a [`Check`].

use std::collections::HashSet;

use serde_json::Value;

use super::Check;
use crate::support::bundled::pattern;

impl Check {
    /// Whether a value passes. Its contents are not looked at, and a broken pattern passes all.
    pub(crate) fn passes(&self, value: &Value) -> bool {
        let number = |test: &dyn Fn(f64) -> bool| value.as_f64().is_none_or(test);
        let matches = |source, text| pattern::is_match(source, text) != Some(false);
        let size = match value {
            Value::String(text) => Some(text.chars().count() as u64),
            Value::Array(items) => Some(items.len() as u64),
            Value::Object(entries) => Some(entries.len() as u64),
            _ => None,
        };
        match self {
            Self::Enum(allowed) => allowed.iter().any(|text| value == text),
            Self::NumberEnum(allowed) => number(&|n| allowed.contains(&n)),
            Self::Pattern(source) => value.as_str().is_none_or(|text| matches(source, text)),
            Self::KeyPattern(source) => {
                value.as_object().into_iter().flatten().all(|(key, _)| matches(source, key))
            }
            Self::MinSize(least) => size.is_none_or(|size| size >= *least),
            Self::MaxSize(most) => size.is_none_or(|size| size <= *most),
            Self::Minimum(bound) => number(&|n| n >= *bound),
            Self::Maximum(bound) => number(&|n| n <= *bound),
            Self::Above(bound) => number(&|n| n > *bound),
            Self::Below(bound) => number(&|n| n < *bound),
            Self::MultipleOf(factor) => {
                number(&|n| (n / factor - (n / factor).round()).abs() < 1e-9)
            }
            Self::Unique => value
                .as_array()
                .is_none_or(|items| items.iter().collect::<HashSet<_>>().len() == items.len()),
            Self::AnyOf(groups) => {
                groups.iter().any(|group| group.iter().all(|it| it.passes(value)))
            }
        }
    }
}
