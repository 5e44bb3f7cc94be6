//! The types that cannot pass, from `acceptance/sweep-exceptions.toml`.

use std::fs;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Outcome, Service, Step, Values};
use crate::repository;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exceptions {
    #[serde(default)]
    exception: Vec<Exception>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    types: Vec<String>,
    /// The one kind of values with which they fail, or else both.
    values: Option<Values>,
    /// The one service against which they fail, or else both.
    service: Option<Service>,
    step: Step,
    /// Text in the failure, so that another failure at the same step is not excused.
    message: String,
    cause: String,
}

impl Exceptions {
    pub fn listed() -> Result<Self> {
        let path = repository().join("acceptance/sweep-exceptions.toml");
        let read = || anyhow::Ok(toml::from_str(&fs::read_to_string(&path)?)?);
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.exception.iter().flat_map(|exception| &exception.types).map(String::as_str)
    }

    /// Says how an outcome departs from the list: it failed and should not have, or the reverse.
    pub fn surprise(&self, outcome: &Outcome) -> Option<String> {
        let Outcome { type_name, mode, failure, .. } = outcome;
        let listed = self.exception.iter().find(|exception| {
            exception.types.contains(type_name)
                && exception.values.is_none_or(|values| values == mode.values)
                && exception.service.is_none_or(|service| service == mode.service)
        });
        match (failure, listed) {
            (None, None) => None,
            (Some((step, cause)), Some(listed))
                if *step == listed.step && cause.contains(&listed.message) =>
            {
                None
            }
            (Some((step, cause)), _) => Some(format!("{type_name} {mode} {step:?}: {cause}")),
            (None, Some(listed)) => Some(format!(
                "{type_name} {mode} passes, but sweep-exceptions.toml says: {}",
                listed.cause
            )),
        }
    }
}
