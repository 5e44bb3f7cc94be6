//! Finding Terraform or OpenTofu.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

pub const VARIABLE: &str = "CCFORGE_TERRAFORM";

pub struct Found {
    pub program: PathBuf,
    /// Starts with its name and version, such as `OpenTofu v1.11.5`.
    pub version: String,
}

/// The program that is given, or that [`VARIABLE`] names, or else `terraform` or `tofu` from PATH.
pub fn find(given: Option<&Path>) -> Result<Found> {
    let named = given.map(PathBuf::from).or(env::var_os(VARIABLE).map(PathBuf::from));
    let candidates = named.map_or(vec!["terraform".into(), "tofu".into()], |named| vec![named]);
    candidates.iter().find_map(|program| ask(program)).with_context(|| {
        let first = candidates[0].display();
        format!("cannot run {first}: put terraform or tofu on PATH, or name one in {VARIABLE}")
    })
}

fn ask(program: &Path) -> Option<Found> {
    let output = Command::new(program).arg("version").env("CHECKPOINT_DISABLE", "1").output();
    let output = output.ok().filter(|output| output.status.success())?;
    // It is run from other folders.
    let is_path = program.components().count() > 1;
    let program = if is_path { path::absolute(program).ok()? } else { program.to_owned() };
    Some(Found { program, version: String::from_utf8_lossy(&output.stdout).into_owned() })
}
