//! `ccforge diff`: compares the working tree with a git revision.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use crate::Project;
use crate::commands::comparison::{Base, Inferred};
use crate::outputs::changes::{Class, markdown};

/// Show what changes for Terraform users between a git revision and the working tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge diff
  ccforge diff --base v1.4.0 --format json --fail-on breaking")]
pub struct Args {
    /// The git revision to compare with
    #[arg(long, value_name = "REV", default_value = "HEAD")]
    base: String,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the report to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with 1 if there is a change of this class or a more serious one
    #[arg(long, value_name = "CLASS")]
    fail_on: Option<Class>,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// A summary that fits a GitHub comment
    #[default]
    Markdown,
    /// Every change
    Json,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let new = Inferred::new(Project::open(root)?)?;
        let report = Base::at(root, &self.base, &new.provider)?.advice(&new);
        let text = match self.format {
            Format::Markdown => markdown::render(&report),
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
        };
        match &self.output {
            Some(file) => {
                fs::write(file, text).context(format!("cannot write {}", file.display()))?
            }
            None => crate::commands::stdout::print(&text)?,
        }
        let fails = self.fail_on.is_some_and(|class| report.reaches(class));
        Ok(ExitCode::from(u8::from(fails)))
    }
}
