//! The guesses that the provider makes from a value's form, for its log and for the reference.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub id: &'static str,
    /// Which two values it takes for the same, in whole sentences of markdown.
    pub meaning: &'static str,
}

pub const ALL: &[Guess] = &[];
