//! Running cargo from inside cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use ccforge::{commands, support};

use crate::repository;

/// The cargo that started xtask, in the repository.
pub fn command() -> Command {
    support::cargo::command(repository())
}

pub fn target_dir() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Builds the package in a folder, and returns the path of its binary.
pub fn build(package: &Path, flags: &[&str]) -> Result<PathBuf> {
    commands::cargo::binary(repository(), "build", package, flags)
}
