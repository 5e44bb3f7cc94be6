//! `cargo xtask sweep`, which lives with the acceptance harness that it drives.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::{cargo, repository, terraform};

/// Take every type through its whole life, under real Terraform against the simulator
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Args {
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    arguments: Vec<OsString>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let terraform = terraform::find_or_install()?;
        let sweep =
            cargo::build(&repository().join("acceptance"), &["--release", "--bin", "sweep"])?;
        let status = Command::new(sweep)
            .args(self.arguments)
            .env("CCFORGE_TERRAFORM", terraform)
            .status()?;
        Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
