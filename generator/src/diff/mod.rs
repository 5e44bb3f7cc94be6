//! `ccforge diff`: what changes for Terraform users between two versions of a project.
//!
//! It compares inferred models, so a schema that says the same in other words changes nothing,
//! and an edited override shows like an edited schema.

mod attributes;
mod constraints;
mod git;
mod markdown;
mod resources;
mod rule;
#[cfg(test)]
mod tests;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use schemars::JsonSchema;
use serde::Serialize;

use self::rule::{Class, Difference, Rule};
use crate::model::{Provider, Resource};
use crate::{Project, TYPES_DIR};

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
        let new = Project::open(root)?.infer()?;
        let (commit, sources) = git::read(root, &self.base)?;
        let old = if sources.under(TYPES_DIR).next().is_some() {
            let old = Project::from_sources(sources).and_then(|project| project.infer());
            old.with_context(|| format!("in revision {}", self.base))?.resources
        } else {
            Vec::new()
        };
        let report = Report::new(commit, &old, &new);
        let text = match self.format {
            Format::Markdown => markdown::render(&report),
            Format::Json => serde_json::to_string_pretty(&report)? + "\n",
        };
        match &self.output {
            Some(file) => {
                fs::write(file, text).context(format!("cannot write {}", file.display()))?
            }
            None => crate::cli::print(&text)?,
        }
        let fails = report.changes.iter().any(|change| Some(change.class) <= self.fail_on);
        Ok(ExitCode::from(u8::from(fails)))
    }
}

/// What `ccforge diff --format json` prints.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report {
    /// The version of this format: 1. New rules and fields do not change it.
    format: u32,
    /// The commit that the working tree is compared with.
    base: String,
    /// By class, rule, resource and attribute.
    changes: Vec<Change>,
    /// New identifiers that are required only because nothing says that the service generates them.
    identifiers_to_review: Vec<PresumedIdentifier>,
}

impl Report {
    fn new(base: String, old: &[Resource], new: &Provider) -> Self {
        Self {
            format: 1,
            base,
            changes: resources::changes(old, new),
            identifiers_to_review: resources::presumed_identifiers(old, new),
        }
    }
}

/// A change to a resource is also one to its singular data source.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
struct Change {
    class: Class,
    rule: Rule,
    /// The name in Terraform. `data.NAME` is a plural data source, with the type's list resource.
    resource: String,
    /// The name in CloudFormation.
    type_name: String,
    /// Attribute names from the resource down, joined by dots.
    attribute: Option<String>,
    /// Where the attribute is a JSON string, the keys that lead to the change inside it.
    json_path: Vec<String>,
    /// For people: what held before, or the part of it that is gone.
    before: Option<String>,
    /// For people: what holds now, or the part of it that is new.
    after: Option<String>,
    /// What was added or removed with it: nested attributes, or a resource's plural data source.
    members: Vec<String>,
}

impl Change {
    fn new(
        name: &str,
        resource: &Resource,
        Difference { rule, before, after }: Difference,
    ) -> Self {
        Self {
            class: rule.class(),
            rule,
            resource: name.into(),
            type_name: resource.type_name.clone(),
            attribute: None,
            json_path: Vec::new(),
            before,
            after,
            members: Vec::new(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct PresumedIdentifier {
    resource: String,
    type_name: String,
    attribute: String,
    /// The pointer that an override takes.
    pointer: String,
}
