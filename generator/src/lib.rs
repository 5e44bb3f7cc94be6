//! Generates a Terraform provider and its docs from CloudFormation resource schemas.
//!
//! A run goes load, resolve, infer, render, write, and only its two ends touch the disk.
//! [`Project::infer`] gives the [`model`] that everything else is made from. The commands are the
//! product: these items serve the binary and this repository's tests, and change with any release.

// Each layer imports only those above it.

pub mod support;

pub mod model;

pub mod load;

mod resolve;

mod infer;

pub mod outputs;

mod project;

pub mod commands;

#[cfg(test)]
mod testing;

pub use load::sources::{OVERRIDES_DIR, Sources, TYPES_DIR};
pub use project::Project;
pub use support::error::{Error, Errors, Result};
pub use support::output::Output;
