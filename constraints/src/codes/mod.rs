//! The codes that end the provider's errors and warnings. The reference is generated from these.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    /// Scripts may match it, so it outlasts any rewording.
    pub id: &'static str,
    /// What happened and what to do about it, in whole sentences of markdown.
    pub meaning: &'static str,
}

/// Declares each code, and `ALL` with every one, so that none can miss the reference.
macro_rules! codes {
    ($($name:ident = $id:literal: $meaning:literal;)+) => {
        $(pub const $name: super::Code = super::Code { id: $id, meaning: $meaning };)+
        pub const ALL: &[super::Code] = &[$($name),+];
    };
}

pub mod configuration;
pub mod plans;
pub mod requests;

pub fn all() -> impl Iterator<Item = &'static Code> {
    [configuration::ALL, plans::ALL, requests::ALL].into_iter().flatten()
}
