//! The failures that a project expects.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::outcome::{Outcome, Service, Step, Values};
use crate::commands::simulate;
use crate::support::text;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exceptions {
    #[serde(default)]
    exception: Vec<Exception>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    types: Vec<String>,
    /// The kinds of values with which they fail, or else any.
    values: Option<Vec<Values>>,
    /// The services against which they fail, or else any.
    services: Option<Vec<Service>>,
    step: Step,
    /// Text in the failure, so that another failure at the same step is not excused.
    message: String,
    cause: String,
}

pub enum Verdict {
    Passed,
    /// It failed as listed, for this cause.
    Expected(String),
    /// It failed and should not have, or the reverse.
    Failed(String),
}

impl Exceptions {
    pub fn read(file: &Path) -> Result<Self> {
        simulate::read(file, |name, text| Ok(text::parse_toml(name, text)?))
    }

    pub fn verdict(&self, outcome: &Outcome) -> Verdict {
        let Outcome { name, mode, failure, .. } = outcome;
        let listed = self.exception.iter().find(|exception| {
            exception.types.contains(name)
                && exception.values.as_ref().is_none_or(|all| all.contains(&mode.values))
                && exception.services.as_ref().is_none_or(|all| all.contains(&mode.service))
        });
        match (failure, listed) {
            (None, None) => Verdict::Passed,
            (Some((step, cause)), Some(listed))
                if *step == listed.step && cause.contains(&listed.message) =>
            {
                Verdict::Expected(listed.cause.clone())
            }
            (Some((step, cause)), _) => Verdict::Failed(format!("{step}: {cause}")),
            (None, Some(listed)) => {
                Verdict::Failed(format!("it passes, so delete its exception: {}", listed.cause))
            }
        }
    }
}
