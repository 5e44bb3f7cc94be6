//! The commands that `ccforge` and `cargo xtask` share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::Project;

/// Generates a Terraform provider and its docs from CloudFormation resource schemas.
#[derive(Parser)]
#[command(name = "ccforge", version)]
pub struct Cli {
    /// The project's folder, which holds schemas/ and generated/
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true)]
    pub dir: PathBuf,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the provider's source and docs to generated/
    Generate,
    Sync(crate::sync::Args),
}

impl Command {
    /// Runs the command on the project in `root`.
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        match self {
            Self::Sync(args) => args.run(root),
            Self::Generate => Ok(Project::open(root)?.infer().map(|_| ExitCode::SUCCESS)?),
        }
    }
}

/// Prints a command's error and gives its exit status. Errors are 2, so that 1 can mean a finding.
pub fn finish(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}
