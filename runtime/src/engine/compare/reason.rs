//! Why two values that differ are the same.

use std::fmt;

use ccforge_constraints::guesses::Guess;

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
