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

impl Origin {
    pub fn error(&self, message: impl fmt::Display, remedy: impl fmt::Display) -> Error {
        Error::new(&self.file, message, remedy).at(format!("line {}", self.line))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
