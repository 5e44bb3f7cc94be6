//! Running cargo from inside cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::repository;

/// The cargo that started xtask, in the repository.
pub fn command() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(repository());
    // Some build scripts watch the variables that describe a package, and would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn target_dir() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Builds the package in a folder, and returns the path of its binary.
pub fn build(package: &Path, flags: &[&str]) -> Result<PathBuf> {
    let manifest = std::path::absolute(package.join("Cargo.toml"))?;
    let mut build = command();
    build
        .args(["build", "--message-format=json-render-diagnostics", "--manifest-path"])
        .arg(&manifest)
        .args(flags);
    let output = build.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(output.status.success(), "cannot build {}", manifest.display());
    let messages = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .map_while(Result::ok);
    let binary =
        messages.filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last();
    binary.with_context(|| format!("{} has no binary", manifest.display()))
}
