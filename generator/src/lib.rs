//! Generates a Terraform provider and its docs from CloudFormation resource schemas.
//!
//! A run goes load, resolve, infer, render, write, and only its two ends touch the disk.
//! [`Project::infer`] gives the [`model`] that everything else is made from.

// Each layer imports only those above it.

mod support;

pub mod model;

mod load;

mod resolve;

mod infer;

mod outputs;

mod project;

mod commands;

#[cfg(test)]
mod testing;

pub use commands::cli;
#[doc(hidden)]
pub use load::cfn;
pub use load::sources::{OVERRIDES_DIR, Sources, TYPES_DIR};
pub use load::{config, overrides};
#[doc(hidden)]
pub use outputs::{example, prose};
pub use project::Project;
pub use support::error::{Error, Errors, Result};
pub use support::output::Output;
