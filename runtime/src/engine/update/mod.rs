//! What is sent to the service: the model for a create, and the patch for an update.
//!
//! Cloud Control patches the model as it reads it, and then validates the whole result. So an update
//! first works out the [`target`] model from a fresh read, and then the [`patch`] between the two.

mod mend;
pub mod patch;
pub mod protected;
pub mod target;

/// The patches to try for one update, each only after the service has refused the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt<'a> {
    /// A list that holds protected values is edited in place, behind `test` operations that fail if
    /// its order has changed since the read. Any other list is replaced whole.
    First,
    /// Every list is replaced whole, with the protected values in it as they were read.
    WholeLists,
    /// The same, without anything that the service reported and our schema forbids, and without the
    /// unknown properties and unconfigured empty values that the refusal names.
    Stripped { refusal: &'a str },
}

impl Attempt<'_> {
    /// The attempt to make when the service refuses this one with that message.
    pub fn after(self, refusal: &str) -> Option<Attempt<'_>> {
        match self {
            Self::First => Some(Attempt::WholeLists),
            Self::WholeLists => Some(Attempt::Stripped { refusal }),
            Self::Stripped { .. } => None,
        }
    }

    /// Whether the service's refusal names this property.
    fn blames(self, property: &str) -> bool {
        let Self::Stripped { refusal } = self else { return false };
        refusal.split(|each: char| !each.is_alphanumeric()).any(|word| word == property)
    }
}
