//! Compiling a provider, with the dependencies that the workspace has compiled already.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{cargo, repository, target_dir};

/// Builds a package of the Cargo workspace in a folder, and returns its binary.
pub fn package(name: &str, folder: &Path) -> Result<PathBuf> {
    let mut build = cargo();
    build.args(["build", "--package", name, "--manifest-path"]).arg(folder.join("Cargo.toml"));
    let output = build.output().context("cannot run cargo")?;
    ensure!(
        output.status.success(),
        "{build:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(target_dir().join(format!("debug/{name}{EXE_SUFFIX}")))
}

/// Cargo would mistake the generated packages for each other, since they have one name and share a
/// target folder. So each is built through a manifest in `folder`, with a name of its own.
pub fn main_file(name: &str, main: &Path, folder: &Path) -> Result<PathBuf> {
    let (name, runtime) = (format!("provider-{name}"), repository().join("runtime"));
    let manifest = format!(
        r#"[workspace]
exclude = ["generated"]

[package]
name = "{name}"
edition = "2024"

[[bin]]
name = "{name}"
path = {main:?}

[dependencies]
ccforge-runtime = {{ path = {runtime:?} }}
"#
    );
    fs::write(folder.join("Cargo.toml"), manifest)?;
    fs::copy(repository().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    package(&name, folder)
}
