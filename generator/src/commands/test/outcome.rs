//! The modes and the steps of a test, and how far one type got.

use std::fmt;

use clap::ValueEnum;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Values {
    /// The example of the type's page, with the resources that it needs
    Example,
    /// Only what the schema requires
    Minimal,
    /// Optional attributes too
    Filled,
    #[value(skip)]
    Trace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    /// Reports what it was given, with declared defaults and read-only values
    Faithful,
    /// Also shuffles lists, fills in values, adds tags, reformats JSON and throttles
    Hostile,
    /// Does what the overrides say that AWS does
    Informed,
    #[value(skip)]
    Replayed,
    #[value(skip)]
    Live,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mode {
    pub values: Values,
    pub service: Service,
}

/// In the order in which a type goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Synthesise,
    Create,
    PlanAfterCreate,
    Update,
    PlanAfterUpdate,
    Drift,
    Replace,
    DeleteLine,
    Import,
    Destroy,
    Disappear,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The type, or the trace's path below `tests/`.
    pub name: String,
    pub mode: Mode,
    /// The steps that it began. Not every type has values for each.
    pub taken: Vec<Step>,
    pub failure: Option<(Step, String)>,
}

impl Outcome {
    pub fn new(name: &str, mode: Mode) -> Self {
        Self { name: name.to_owned(), mode, taken: Vec::new(), failure: None }
    }

    /// An earlier failure stands, since this one may follow from it.
    pub fn fail(&mut self, step: Step, cause: String) {
        self.failure.get_or_insert((step, cause));
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{:?}-{:?}", self.values, self.service).to_lowercase())
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        heck::AsKebabCase(format!("{self:?}")).fmt(formatter)
    }
}
