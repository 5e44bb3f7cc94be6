//! Where a fact was stated.

use std::fmt;

use serde::Serialize;

use crate::Error;

/// Where an override is written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Origin {
    pub file: String,
    pub line: usize,
}

/// Which layer of overrides stated something. The later one wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    BuiltIn,
    Project,
}

/// What stands before the path of a file of the built-in layer.
pub const BUILT_IN: &str = "ccforge's built-in ";

/// A reason as the docs give it: they are the same whether an override is built in or a copy.
pub fn without_layer(reason: &str) -> String {
    reason.replacen(BUILT_IN, "", 1)
}

impl Origin {
    pub fn layer(&self) -> Layer {
        if self.file.starts_with(BUILT_IN) { Layer::BuiltIn } else { Layer::Project }
    }

    pub fn error(&self, message: impl fmt::Display, remedy: impl fmt::Display) -> Error {
        Error::new(&self.file, message, remedy).at(format!("line {}", self.line))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
