//! What a schema's constraints mean. The generator and the runtime both ask here, so an example or
//! a default that one accepts is never refused by the other.
//!
//! This crate serves those two, and its items may change with any release.

mod check;
pub mod pattern;
mod subject;

pub use check::{Check, Constraint, count};
pub use subject::{Subject, View, first_repeat};
