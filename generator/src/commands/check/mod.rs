//! `ccforge check`: members of a Terraform configuration that the provider does not have.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ccforge_source::{Report, Tool};

use crate::outputs::example::inspect::{self, Inspector};
use crate::support::stdout;
use crate::{Errors, Project};

/// Find the members of nested attributes that Terraform would silently drop
#[derive(clap::Args)]
#[command(
    after_help = "It exits with 1 if it finds one, and with 2 if it cannot read a module or the project.\n\nExamples:\n  ccforge check ../infrastructure\n  ccforge -C ../provider check ."
)]
pub struct Args {
    /// The folder of a Terraform module; the modules that it calls are checked too
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let provider = Project::open(root)?.infer()?;
        let report = check(&self.folders, &Inspector::new(&provider))?;
        for warning in &report.warnings {
            eprintln!("warning: {warning}");
        }
        for (line, name) in &report.missing_types {
            eprintln!(
                "warning: {line}: {name} is not checked, because the provider has no such type"
            );
        }
        stdout::print(&text(&report))?;
        Ok(if report.slips.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Checks each folder as Terraform reads it, and as OpenTofu does where that differs.
pub fn check(folders: &[PathBuf], inspector: &Inspector) -> crate::Result<Report> {
    let (mut whole, mut errors) = (Report::default(), Errors::default());
    for folder in folders {
        let mut report = ccforge_source::check(folder, Tool::TerraformQuery, inspector);
        if report.has_tofu_files {
            report.extend(ccforge_source::check(folder, Tool::OpenTofu, inspector));
        }
        report.require_configuration(folder);
        errors.0.extend(report.problems.iter().map(inspect::error));
        whole.extend(report);
    }
    errors.or(whole)
}

fn text(report: &Report) -> String {
    let count = |number: usize, noun: &str| match number {
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    };
    let untraced = report
        .untraced
        .iter()
        .map(|(line, name)| format!("{line}: {name} could not be traced in full\n"));
    let slips = report.slips.iter().map(|slip| format!("{slip}\n"));
    let lines: String = untraced.chain(slips).collect();
    let found = count(report.slips.len(), "unknown member");
    format!("{lines}Found {found} in {}.\n", count(report.checked.len(), "block"))
}
