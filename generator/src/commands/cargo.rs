//! Building with cargo.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Error;
use crate::load::config::ProviderConfig;
use crate::support::cargo;

/// Runs a subcommand such as `build` from `root` on the package in a folder, and gives its binary.
pub fn binary(root: &Path, subcommand: &str, package: &Path, flags: &[&str]) -> Result<PathBuf> {
    let manifest = std::path::absolute(package.join("Cargo.toml"))?;
    let mut cargo = cargo::command(root);
    cargo.args([subcommand, "--message-format=json-render-diagnostics", "--manifest-path"]);
    cargo.arg(&manifest).args(flags).stderr(Stdio::inherit());
    let output = cargo.output().context("cannot run cargo: install Rust, and put it on PATH")?;
    ensure!(output.status.success(), "cannot build {}", manifest.display());
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let messages = messages.map_while(Result::ok);
    let binary = messages.filter_map(|it| it["executable"].as_str().map(PathBuf::from)).last();
    binary.with_context(|| format!("{} has no binary", manifest.display()))
}

/// The folder of the provider's package, once it has the name and the version of the settings.
pub(crate) fn provider_package(root: &Path, provider: &ProviderConfig) -> Result<PathBuf, Error> {
    let folder = root.join("generated");
    let stale = |why| Error::new("generated/Cargo.toml", why, "run `ccforge generate`");
    let manifest = std::fs::read_to_string(folder.join("Cargo.toml"));
    let manifest = manifest.map_err(|error| stale(format!("there is no provider yet: {error}")))?;
    let manifest: Value = toml::from_str(&manifest).unwrap_or_default();
    let (name, version) = (format!("terraform-provider-{}", provider.name), &provider.version);
    if manifest["package"]["name"] != name || manifest["package"]["version"] != *version {
        return Err(stale(format!("this is not {name} {version}, which ccforge.toml asks for")));
    }
    Ok(folder)
}
