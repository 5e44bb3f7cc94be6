//! Generates a Terraform provider and its docs from CloudFormation resource schemas.
//!
//! A run goes load, resolve, infer, render, write, and only its two ends touch the disk.
//! [`Project::infer`] gives the [`model`] that everything else is made from. The commands are the
//! product: these items serve the binary and this repository's tests, and change with any release.

// What only the other commands use is left in, and not compiled to code.
#![cfg_attr(not(feature = "all-commands"), allow(dead_code, unused_imports))]

// Each layer imports only those above it.

pub mod support;

pub mod model;

pub mod load;

mod resolve;

mod infer;

pub mod outputs;

mod project;

pub mod generate;

#[cfg(feature = "all-commands")]
pub mod commands;

#[cfg(test)]
mod testing;

pub use load::sources::{OVERRIDES_DIR, Sources, TYPES_DIR};
pub use project::Project;
pub use support::error::{Error, Errors, Result};
pub use support::output::Output;
