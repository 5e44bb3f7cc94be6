//! Errors and warnings for the Terraform user, with the attribute that they point at.

use std::fmt;

use ccforge_constraints::codes::Code;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub summary: String,
    pub detail: String,
    /// Empty when no attribute is to blame.
    pub path: Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            summary: summary.into(),
            detail: detail.into(),
            path: Path::default(),
        }
    }

    pub fn interrupted() -> Self {
        Self::error("Interrupted", "Terraform asked the provider to stop.")
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(summary, detail) }
    }

    pub fn at(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// Ends the detail with a name that scripts can match, and that outlasts any rewording.
    pub fn code(self, code: Code) -> Self {
        Self { detail: format!("{}\n\nCode: {}", self.detail.trim_end(), code.id), ..self }
    }

    pub fn has_code(&self, code: Code) -> bool {
        self.detail.rsplit_once("Code: ").is_some_and(|(_, id)| id == code.id)
    }
}

/// The way from a resource to one of its values.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path(pub Vec<Step>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Attribute(String),
    Index(usize),
    Key(String),
    /// Some element of a set. The plugin protocol cannot name one, so its paths end before this.
    Element,
}

impl Path {
    pub fn of<'a>(attributes: impl IntoIterator<Item = &'a str>) -> Self {
        Self(attributes.into_iter().map(|name| Step::Attribute(name.to_owned())).collect())
    }

    pub fn join(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    pub fn attribute(&self, name: &str) -> Self {
        self.join(Step::Attribute(name.to_owned()))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(position, step)| match step {
            Step::Attribute(name) if position == 0 => f.write_str(name),
            Step::Attribute(name) => write!(f, ".{name}"),
            Step::Index(index) => write!(f, "[{index}]"),
            Step::Key(key) => write!(f, "[{key:?}]"),
            Step::Element => f.write_str("[*]"),
        })
    }
}
