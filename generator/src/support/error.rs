//! Errors in what the user gave us. They are collected, so that one run reports them all.

use std::fmt;

pub type Result<T> = std::result::Result<T, Errors>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error {
    pub file: String,
    /// A line and column, or a JSON pointer.
    pub place: Option<String>,
    pub message: String,
    /// What to do about it, as an imperative clause.
    pub remedy: String,
}

impl Error {
    pub fn new(
        file: impl fmt::Display,
        message: impl fmt::Display,
        remedy: impl fmt::Display,
    ) -> Self {
        Self {
            file: file.to_string(),
            place: None,
            message: message.to_string(),
            remedy: remedy.to_string(),
        }
    }

    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { place: Some(place.to_string()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file)?;
        if let Some(place) = &self.place {
            write!(f, ", at {place}")?;
        }
        write!(f, ": {}\n  help: {}", self.message, self.remedy)
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Errors(pub Vec<Error>);

impl Errors {
    pub fn push(&mut self, error: Error) {
        self.0.push(error);
    }

    /// Gives the value of a success, and keeps a failure for later.
    pub fn keep<T>(&mut self, result: std::result::Result<T, impl Into<Errors>>) -> Option<T> {
        result.map_err(|errors| self.0.extend(errors.into().0)).ok()
    }

    /// Gives `value` if nothing has failed.
    pub fn or<T>(mut self, value: T) -> Result<T> {
        self.0.sort();
        self.0.dedup();
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Error> for Errors {
    fn from(error: Error) -> Self {
        Self(vec![error])
    }
}

/// The caller writes `error: ` before the first.
impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let errors: Vec<_> = self.0.iter().map(Error::to_string).collect();
        f.write_str(&errors.join("\nerror: "))
    }
}

impl std::error::Error for Errors {}
