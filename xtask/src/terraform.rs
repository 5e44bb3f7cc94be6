//! Finds a Terraform, or installs OpenTofu.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cargo;

/// The program that `CCFORGE_TERRAFORM` names, else `terraform` or `tofu` from PATH, else
/// OpenTofu from conda-forge under `target/`.
pub fn find_or_install() -> Result<PathBuf> {
    if let Some(named) = env::var_os("CCFORGE_TERRAFORM").map(PathBuf::from) {
        ensure!(runs(&named), "CCFORGE_TERRAFORM is {}, which does not run", named.display());
        // Tests run it from other folders.
        return Ok(if named.components().count() > 1 {
            std::path::absolute(named)?
        } else {
            named
        });
    }
    let prefix = cargo::target_dir().join("tools/opentofu");
    let installed = prefix.join(if cfg!(windows) { "Library/bin/tofu.exe" } else { "bin/tofu" });
    if let Some(found) = ["terraform".into(), "tofu".into(), installed.clone()]
        .into_iter()
        .find(|program| runs(program))
    {
        return Ok(found);
    }
    let installer = (["micromamba", "conda"].into_iter().find(|installer| runs(Path::new(installer))))
        .context("install Terraform or OpenTofu (https://opentofu.org/docs/intro/install/) and put it on PATH")?;
    eprintln!("Installing OpenTofu in {} with {installer}", prefix.display());
    let mut install = Command::new(installer);
    install.args([
        "create",
        "--yes",
        "--quiet",
        "--override-channels",
        "--channel",
        "conda-forge",
        "--prefix",
    ]);
    let status = install.arg(&prefix).arg("opentofu").status()?;
    ensure!(
        status.success() && runs(&installed),
        "{installer} could not install OpenTofu: put terraform or tofu on PATH"
    );
    Ok(installed)
}

fn runs(program: &Path) -> bool {
    let mut version = Command::new(program);
    version
        .arg("--version")
        .env("CHECKPOINT_DISABLE", "1")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    version.status().is_ok_and(|status| status.success())
}
