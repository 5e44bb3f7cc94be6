//! Generates a Terraform provider and its docs from CloudFormation resource schemas.
//!
//! A run goes load, resolve, infer, render, write, and only its two ends touch the disk.
//! [`Project::infer`] gives the [`model`] that everything else is made from.

mod bundled;
#[doc(hidden)]
pub mod cfn;
pub mod cli;
mod completions;
pub mod config;
mod diff;
#[doc(hidden)]
pub mod docs;
mod error;
#[doc(hidden)]
pub mod example;
mod explain;
mod generate;
mod infer;
mod init;
mod lint;
mod lock;
pub mod model;
mod names;
mod output;
pub mod overrides;
mod pointer;
mod project;
#[doc(hidden)]
pub mod prose;
mod render;
mod resolve;
mod sync;
#[cfg(test)]
mod testing;
mod text;
mod used_by;
mod write;

pub use error::{Error, Errors, Result};
pub use output::Output;
pub use project::{OVERRIDES_DIR, Project, Sources, TYPES_DIR};
