//! `schemas/overrides/*.toml`: what we know about a type that its schema does not say.

mod behaviour;
mod consistency;
mod property;
mod resource;
mod rule;
mod shorthand;
pub mod statements;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::behaviour::*;
pub use self::property::*;
pub use self::resource::*;
pub use self::rule::*;
use self::statements::Statements;
use crate::Result;
use crate::model::behaviour::Basis;
use crate::model::origin::{Layer, Origin};

#[derive(Clone, Debug)]
pub struct Entry<T> {
    pub origin: Origin,
    pub baseline: bool,
    pub value: T,
}

impl<T> Entry<T> {
    /// Of two entries that disagree, that of the greater standing wins.
    pub fn standing(&self) -> (Layer, bool) {
        (self.origin.layer(), !self.baseline)
    }

    /// The project wrote it for its own schemas, so a slip in it is worth a message. A baseline
    /// serves several versions of a schema.
    pub fn is_own(&self) -> bool {
        self.standing() == (Layer::Project, true)
    }
}

/// Every override of a project, by CloudFormation type name, and weakest first.
#[derive(Clone, Debug, Default)]
pub struct Overrides(pub BTreeMap<String, Statements>);

impl Overrides {
    /// Refuses entries that are malformed or at odds.
    pub fn new(statements: Statements) -> Result<Self> {
        let mut by_type = statements.by_type();
        let mut errors = crate::Errors::default();
        for of_type in by_type.values_mut() {
            consistency::check(of_type, &mut errors);
            of_type.lower();
        }
        errors.or(Self(by_type))
    }

    pub fn of(&self, type_name: &str) -> &Statements {
        static NONE: LazyLock<Statements> = LazyLock::new(Statements::default);
        self.0.get(type_name).unwrap_or(&NONE)
    }
}

/// One text, or a list of them, which stands for one entry with each.
#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only editors see it: the lists are gone before an entry is read")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StatedBasis {
    /// It was seen on AWS.
    Observed,
    /// AWS documents it.
    Documented,
    /// A model wrote it, and it is untried against AWS.
    ModelLabelled,
}

impl From<Option<StatedBasis>> for Basis {
    fn from(stated: Option<StatedBasis>) -> Self {
        match stated {
            Some(StatedBasis::Observed) => Self::Observed,
            Some(StatedBasis::Documented) => Self::Documented,
            Some(StatedBasis::ModelLabelled) => Self::ModelLabelled,
            None => Self::Stated,
        }
    }
}
