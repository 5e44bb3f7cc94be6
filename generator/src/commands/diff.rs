//! `ccforge diff`: compares the working tree with a git revision.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use crate::Project;
use crate::commands::comparison::{Base, Inferred};
use crate::generate::used_by;
use crate::load::policy::Class;
use crate::model::Provider;
use crate::outputs::changes::markdown;
use crate::support::stdout;

/// Show what changes for Terraform users between a git revision and the working tree
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge diff
  ccforge diff --base v1.4.0 --format json --fail-on breaking
  ccforge diff --base v1.4.0 --used-by ../infrastructure")]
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
    /// Only the types that the Terraform module in DIR uses; may be repeated
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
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
        let base = Base::at(root, &self.base, &new.provider)?;
        let mut report = base.report(&new);
        if !self.used_by.is_empty() {
            report.retain(&used_types(&base.inferred.provider, &new.provider, &self.used_by)?);
        }
        let report = base.advise(report, &new);
        let text = match self.format {
            Format::Markdown => markdown::render(&report, &[]),
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
        };
        deliver(&text, self.output.as_deref())?;
        let fails = self.fail_on.is_some_and(|class| report.reaches(class));
        Ok(ExitCode::from(u8::from(fails)))
    }
}

/// Writes a report to a file, or else to standard output.
pub(super) fn deliver(text: &str, file: Option<&Path>) -> anyhow::Result<()> {
    match file {
        Some(file) => fs::write(file, text).context(format!("cannot write {}", file.display())),
        None => Ok(stdout::print(text)?),
    }
}

/// The modules may use a type that only one of the two versions has.
fn used_types(
    old: &Provider,
    new: &Provider,
    folders: &[PathBuf],
) -> crate::Result<BTreeSet<String>> {
    let mut both = new.clone();
    both.resources.extend(old.resources.iter().cloned());
    used_by::retain(&mut both, folders)?;
    Ok(both.resources.into_iter().map(|resource| resource.type_name).collect())
}
