//! Why two values that differ are the same.

use std::fmt;

use ccforge_constraints::guesses::Guess;

use crate::diagnostic::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    SameNumber,
    SameJson,
    /// The service was seen to report this very value so.
    SeenBefore,
    /// A spelling that the place has, inferred or from an override.
    Spelling,
    Transform,
    Guess(Guess),
    Absent,
    Unordered,
    AddedByService,
}

impl Reason {
    /// Writes a line for DEBUG. It has the path without any map's key, and no value.
    pub fn log(self, type_name: &str, against: &str, path: &Path) {
        log::debug!("{type_name}: {path} differs {against}, and is excused: {self}");
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SameNumber => "it is the same number",
            Self::SameJson => "it is the same JSON",
            Self::SeenBefore => "the service reported it so before",
            Self::Spelling => "the attribute has such spellings",
            Self::Transform => "the schema's transform",
            Self::Guess(guess) => return write!(f, "the guess {}", guess.id),
            Self::Absent => "it is empty, a default, or left out of reads",
            Self::Unordered => "the order means nothing",
            Self::AddedByService => "the service adds entries",
        })
    }
}
