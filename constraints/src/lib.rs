//! What the generator and the runtime must agree on, and so decide in one place: what a schema's
//! constraints mean, which attributes the provider adds, and which classic state a move fits.
//!
//! This crate serves those two, and its items may change with any release.

mod check;
pub mod codes;
pub mod contexts;
pub mod guesses;
pub mod moves;
pub mod own;
pub mod pattern;
mod subject;

pub use check::{Check, Constraint, count};
pub use subject::{Subject, View, first_repeat};
