//! Running Terraform or OpenTofu.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, ensure};

use crate::commands::terraform::{self, Found};

pub struct Terraform {
    program: PathBuf,
    /// It keeps the classic provider's identity across a move, which ours could not read.
    pub keeps_identity: bool,
}

impl Terraform {
    pub fn find(named: Option<&Path>) -> Result<Self> {
        let Found { program, version } = terraform::find(named)?;
        Ok(Self { program, keeps_identity: keeps_identity(&version) })
    }

    /// Runs in `folder`, while a relative path to the CLI configuration keeps its meaning.
    pub fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(format!("-chdir={}", folder.display())).env("CHECKPOINT_DISABLE", "1");
        command.stdin(Stdio::null());
        command
    }

    pub fn pull_state(&self, folder: &Path) -> Result<String> {
        succeed(self.command(folder).args(["state", "pull", "-no-color"])).context(
            "cannot read the state; run `terraform init` in the module, or name a file with --state",
        )
    }
}

fn keeps_identity(version: &str) -> bool {
    let Some(number) = version.strip_prefix("OpenTofu v") else { return false };
    let parts: Vec<u32> = number.split('.').take(2).filter_map(|it| it.parse().ok()).collect();
    parts >= vec![1, 12]
}

pub fn run(command: &mut Command) -> Result<Output> {
    command.output().context("cannot run Terraform")
}

/// What a command prints, if it succeeds.
pub fn succeed(command: &mut Command) -> Result<String> {
    let output = run(command)?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_opentofu_from_1_12_keeps_identities() {
        let versions =
            ["Terraform v1.15.5", "OpenTofu v1.11.5", "OpenTofu v1.12.0-rc1", "OpenTofu v2.0.0"];
        assert_eq!(versions.map(super::keeps_identity), [false, false, true, true]);
    }
}
