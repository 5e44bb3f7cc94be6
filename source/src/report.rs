//! What a check found, and what it could not see.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

#[derive(Debug, Default)]
pub struct Report {
    pub slips: BTreeSet<Slip>,
    /// The provider's blocks that were checked, with their addresses.
    pub checked: BTreeSet<(Line, String)>,
    /// Types that the configuration asks the provider for, and that it lacks.
    pub missing_types: BTreeSet<(Line, String)>,
    /// Nested attributes whose members the source does not settle.
    pub untraced: BTreeSet<(Line, String)>,
    /// Where an example has a value that the schema does not accept.
    pub unfit: BTreeSet<Line>,
    /// What else was passed over, in sentences.
    pub warnings: BTreeSet<String>,
    pub problems: BTreeSet<Problem>,
    /// Whether the root folder holds any configuration.
    pub has_configuration: bool,
    /// Whether some module has files that only OpenTofu reads.
    pub has_tofu_files: bool,
}

impl Report {
    /// Makes it a problem that the root folder holds no configuration.
    pub fn require_configuration(&mut self, root: &Path) {
        if !self.has_configuration && self.problems.is_empty() {
            let (folder, message) = (root.display().to_string(), "it holds no .tf or .tofu file");
            self.problems.insert(Problem::new(&folder, message, "name a module's folder"));
        }
    }

    /// Whether nothing at all is wrong with an example.
    pub fn is_empty(&self) -> bool {
        let Self { slips, missing_types, unfit, problems, .. } = self;
        slips.is_empty() && missing_types.is_empty() && unfit.is_empty() && problems.is_empty()
    }

    pub fn extend(&mut self, other: Self) {
        self.slips.extend(other.slips);
        self.checked.extend(other.checked);
        self.missing_types.extend(other.missing_types);
        self.untraced.extend(other.untraced);
        self.unfit.extend(other.unfit);
        self.warnings.extend(other.warnings);
        self.problems.extend(other.problems);
        self.has_configuration |= other.has_configuration;
        self.has_tofu_files |= other.has_tofu_files;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: String,
    /// Counted from 1.
    pub number: usize,
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)
    }
}

/// A member that the schema lacks, and that nothing else in the configuration reads.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slip {
    pub line: Line,
    pub member: String,
    /// The address of a block that is given the member.
    pub block: String,
    pub type_name: String,
    /// The attributes from the block down to the member's object.
    pub path: Vec<String>,
    pub nearest: Vec<String>,
    /// Terraform drops it without a word. It reports the others itself.
    pub is_silent: bool,
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.line, self.block)?;
        self.path.iter().try_for_each(|name| write!(f, ".{name}"))?;
        write!(f, " has no member `{}`", self.member.escape_debug())?;
        if !self.nearest.is_empty() {
            write!(f, "\n  nearest: {}", self.nearest.join(", "))?;
        }
        Ok(())
    }
}

/// A file or a folder that cannot be read.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem {
    pub file: String,
    /// A line and a column.
    pub place: Option<String>,
    pub message: String,
    pub remedy: &'static str,
}

impl Problem {
    pub(crate) fn new(file: &str, message: impl fmt::Display, remedy: &'static str) -> Self {
        Self { file: file.into(), place: None, message: message.to_string(), remedy }
    }

    pub(crate) fn syntax(file: &str, message: &str, line: usize, column: usize) -> Self {
        let place = format!("line {line} column {column}");
        let message = message.replace(&format!(" at {place}"), "");
        let remedy = "mend the file until `terraform validate` accepts it";
        Self { place: Some(place), ..Self::new(file, message, remedy) }
    }
}
