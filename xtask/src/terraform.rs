//! Finds a Terraform, or installs OpenTofu.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use ccforge::commands::terraform::{VARIABLE, find};

use crate::cargo;

/// The one that ccforge finds, or else OpenTofu from conda-forge under `target/`.
pub fn find_or_install() -> Result<PathBuf> {
    let found = find(None);
    if found.is_ok() || env::var_os(VARIABLE).is_some() {
        return Ok(found?.program);
    }
    let prefix = cargo::target_dir().join("tools/opentofu");
    let installed = prefix.join(if cfg!(windows) { "Library/bin/tofu.exe" } else { "bin/tofu" });
    if !installed.exists() {
        eprintln!("Installing OpenTofu in {}", prefix.display());
        let mut install = conda_create().context(
            "install Terraform or OpenTofu (https://opentofu.org/docs/intro/install/) and put it on PATH",
        )?;
        let status = install.arg("--prefix").arg(&prefix).arg("opentofu").status()?;
        ensure!(status.success(), "cannot install OpenTofu: put terraform or tofu on PATH");
    }
    Ok(find(Some(&installed))?.program)
}

/// The start of a command that installs from conda-forge, if micromamba or conda is there.
pub fn conda_create() -> Option<Command> {
    let runs = |program: &&str| {
        Command::new(program).arg("--version").output().is_ok_and(|it| it.status.success())
    };
    let mut create = Command::new(["micromamba", "conda"].into_iter().find(runs)?);
    create.args("create --yes --quiet --override-channels --channel conda-forge".split(' '));
    Some(create)
}
