//! `ccforge check`: members of a Terraform configuration that the provider does not have.
//!
//! Terraform drops an unknown member of a nested attribute without a word, so no provider can
//! report one.

mod evaluate;
mod literal;
mod members;
mod syntax;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use self::evaluate::Evaluator;
use self::members::{Finding, Types};
use self::syntax::{Declarations, Document};
use super::stdout;
use super::used_by::modules;
use crate::{Errors, Project};

/// Find the members of nested attributes that Terraform would silently drop
#[derive(clap::Args)]
#[command(
    after_help = "It exits with 1 if it finds one.\n\nExamples:\n  ccforge check ../infrastructure\n  ccforge -C ../provider check ."
)]
pub struct Args {
    /// The folder of a Terraform module; the modules that it calls are checked too
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let report = self.report(root)?;
        for warning in &report.unchecked {
            eprintln!("warning: {warning}");
        }
        stdout::print(&report.text())?;
        Ok(if report.findings.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    pub fn report(&self, root: &Path) -> crate::Result<Report> {
        let mut errors = Errors::default();
        let modules = modules::read(&self.folders, &mut errors);
        let project = errors.keep(Project::open(root));
        let Some(project) = project.filter(|_| errors.0.is_empty()) else {
            return Err(errors);
        };
        let provider = project.infer()?;
        let types = Types::new(&provider);

        let mut report = Report::default();
        for module in &modules {
            let documents: Vec<_> = module.iter().map(Document::new).collect();
            report.add_module(&documents, &types);
        }
        Ok(report)
    }
}

#[derive(Default)]
pub struct Report {
    findings: BTreeSet<Finding>,
    checked: usize,
    /// Why blocks that look like the provider's were passed over.
    unchecked: BTreeSet<String>,
}

impl Report {
    fn add_module(&mut self, documents: &[Document], types: &Types) {
        let Declarations { locals, blocks } = Declarations::of(documents);
        let mut evaluator = Evaluator::new(locals);
        for block in &blocks {
            if let Some(outline) = types.outline(block.kind, block.type_name) {
                let body = evaluator.body(block);
                self.findings.extend(outline.unknown_members(&block.address(), &body));
                self.checked += 1;
            } else if types.is_missing(block.kind, block.type_name) {
                self.unchecked.insert(format!(
                    "{}: {} is not checked, because the provider has no such type",
                    block.file.name, block.type_name
                ));
            }
        }
    }

    pub fn text(&self) -> String {
        let count = |number: usize, noun: &str| match number {
            1 => format!("1 {noun}"),
            _ => format!("{number} {noun}s"),
        };
        let findings: String = self.findings.iter().map(|it| format!("{it}\n")).collect();
        let found = count(self.findings.len(), "unknown member");
        format!("{findings}Found {found} in {}.\n", count(self.checked, "block"))
    }
}
