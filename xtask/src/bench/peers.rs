//! The programs that ccforge is measured against, installed on first use.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::measure;

pub const CFN_CLI: &str = "cloudformation-cli==0.2.41";
pub const AWS_PROVIDER: &str = "terraform-provider-aws=6.46.0";

/// A Python that can import cloudformation-cli.
pub fn cfn_cli(folder: &Path) -> Result<PathBuf> {
    let environment = folder.join("cloudformation-cli");
    let python = environment.join("bin/python");
    if !environment.join("bin/cfn").exists() {
        eprintln!("Installing {CFN_CLI}");
        measure::once(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
        measure::once(Command::new(&python).args(["-m", "pip", "install", CFN_CLI]))?;
    }
    Ok(python)
}

/// The executable of terraform-provider-aws.
pub fn aws_provider(folder: &Path) -> Result<PathBuf> {
    let environment = folder.join("terraform-provider-aws");
    if find_provider(&environment).is_none() {
        eprintln!("Installing {AWS_PROVIDER}");
        let mut install =
            crate::terraform::conda_create().context("install micromamba or conda")?;
        measure::once(install.args(["--no-deps", "--prefix"]).arg(&environment).arg(AWS_PROVIDER))?;
    }
    find_provider(&environment).with_context(|| format!("{AWS_PROVIDER} holds no provider"))
}

fn find_provider(folder: &Path) -> Option<PathBuf> {
    fs::read_dir(folder).ok()?.flatten().find_map(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        match entry.file_type().ok()? {
            kind if kind.is_dir() && name != "conda-meta" => find_provider(&entry.path()),
            kind => {
                (kind.is_file() && name.starts_with("terraform-provider-aws")).then(|| entry.path())
            }
        }
    })
}
