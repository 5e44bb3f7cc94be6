//! `ccforge lint`: defects of schemas that will hurt users, each with the override that mends it.

mod copies;
mod defaults;
mod flags;
mod stale;
mod syntax;
#[cfg(test)]
mod tests;
mod warnings;

use std::collections::BTreeSet;
use std::fmt::{Display, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;

use crate::commands::comparison::{Base, Inferred};
use crate::commands::holds;
use crate::load::overrides::PropertyOverride;
use crate::model::{Provider, Resource};
use crate::{Error, Project, Result};

/// Find defects of schemas that will hurt users, each with the override that mends it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge lint
  ccforge lint awscc_s3_bucket
  ccforge lint --since main
  ccforge lint --rule stale-override --deny")]
pub struct Args {
    /// Only this type, by its name in Terraform or in CloudFormation
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Only this rule, which may be repeated
    #[arg(long)]
    rule: Vec<Rule>,
    /// Only what was not found in this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Exit with 1 if anything is found. Holds and copies count only if `--rule` names them
    #[arg(long)]
    deny: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Rule {
    /// A name in a schema or in the settings looks misspelt
    Slip,
    /// An identifier is required only because nothing says that the service generates it
    PresumedIdentifier,
    /// An identifier is optional, but nothing shows that the service copes without it
    UnverifiedIdentifier,
    /// A default breaks its property's own constraints
    InvalidDefault,
    /// Only the description states a default
    ProseDefault,
    /// A pointer in one of the schema's lists leads to no property
    DanglingPointer,
    /// The provider cannot compile a pattern, so it does not check it
    InvalidPattern,
    /// A property transform is not JSONata
    InvalidTransform,
    /// A property is required, write-only and create-only, so no update can succeed
    BlockedUpdate,
    /// An override leads nowhere, or says what the schema now says itself
    StaleOverride,
    /// An override lets a plan do what Cloud Control refuses, such as update a create-only value
    FutileOverride,
    /// A type is taggable, but `default_tags` cannot fill its tags
    UnknownTagForm,
    /// A type is held at its schema
    HeldType,
    /// The project has copies of ccforge's overrides, which hide newer ones
    CopiedOverrides,
}

impl Rule {
    /// Whether it finds a defect, and not merely something to keep in mind.
    pub fn is_defect(self) -> bool {
        !matches!(self, Self::HeldType | Self::CopiedOverrides)
    }

    fn id(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }
}

struct Finding {
    rule: Rule,
    /// A resource and attribute, or a file and line.
    subject: String,
    message: String,
    remedy: String,
    overrides: Vec<PropertyOverride>,
}

impl Finding {
    fn new(rule: Rule, subject: impl Display, message: impl Display, remedy: &str) -> Self {
        let (subject, message) = (subject.to_string(), message.to_string());
        Self { rule, subject, message, remedy: remedy.into(), overrides: Vec::new() }
    }

    fn mended_by(self, overrides: impl IntoIterator<Item = PropertyOverride>) -> Self {
        Self { overrides: Vec::from_iter(overrides), ..self }
    }

    /// What stays the same between two revisions. Lines move, and a hold falls further behind.
    fn identity(&self) -> (Rule, String) {
        match self.rule {
            Rule::HeldType => (self.rule, self.subject.clone()),
            Rule::StaleOverride | Rule::FutileOverride | Rule::CopiedOverrides => {
                (self.rule, without_line_numbers(&format!("{} {}", self.subject, self.message)))
            }
            _ => (self.rule, format!("{} {}", self.subject, self.message)),
        }
    }
}

fn without_line_numbers(text: &str) -> String {
    let strip = |text: &str, mark: &str| {
        let parts = text.split(mark).map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit()));
        parts.collect::<Vec<_>>().join(mark)
    };
    strip(&strip(text, ".toml:"), "at line ")
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let now = Inferred::new(Project::open(root)?)?;
        let type_name = self.name.as_ref().map(|name| {
            let unknown = || Error::new(name, "the provider has no such type", "check the name");
            now.provider.resource(name).map(|it| it.type_name.clone()).ok_or_else(unknown)
        });
        let type_name = type_name.transpose()?;
        let mut known = BTreeSet::new();
        if let Some(revision) = &self.since {
            let base = Base::at(root, revision, &now.provider)?.inferred;
            known.extend(self.find(base, type_name.as_deref())?.iter().map(Finding::identity));
        }
        let mut found = self.find(now, type_name.as_deref())?;
        found.retain(|finding| !known.contains(&finding.identity()));
        crate::support::stdout::print(&render(&found)?)?;
        let counts = |it: &Finding| it.rule.is_defect() || self.rule.contains(&it.rule);
        Ok(ExitCode::from(u8::from(self.deny && found.iter().any(counts))))
    }

    /// What the chosen rules find in one type, or else in all, by rule.
    fn find(&self, mut inferred: Inferred, type_name: Option<&str>) -> Result<Vec<Finding>> {
        let is_wanted = |rule| self.rule.is_empty() || self.rule.contains(&rule);
        let mut held = holds::statuses(&inferred.project.sources)?;
        if let Some(type_name) = type_name {
            let Provider { resources, slips, .. } = &mut inferred.provider;
            resources.retain(|resource| resource.type_name == type_name);
            slips.retain(|slip| resources.iter().any(|resource| resource.file == slip.file));
            held.retain(|name, _| name.eq_ignore_ascii_case(type_name));
        }
        let mut found = findings(&inferred)?;
        for (name, status) in held {
            let remedy = format!("`ccforge hold --undo {name}` lets it go");
            found.push(Finding::new(Rule::HeldType, name, status, &remedy));
        }
        if type_name.is_none() {
            found.extend(stale::of_absent_types(&inferred.project, &inferred.provider));
            if is_wanted(Rule::CopiedOverrides) {
                found.extend(copies::check(&inferred)?);
            }
        }
        found.retain(|finding| is_wanted(finding.rule));
        found.sort_by_key(|finding| finding.rule);
        Ok(found)
    }
}

fn findings(inferred: &Inferred) -> Result<Vec<Finding>> {
    let Inferred { project, provider, .. } = inferred;
    let of = |resource: &Resource| {
        let places = resource.places();
        let mut found = flags::identifiers(resource);
        found.extend(defaults::check(resource, &places));
        found.extend(flags::dangling_pointers(project, resource));
        found.extend(syntax::check(resource, &places));
        found.extend(flags::blocked_update(resource, &places));
        found
    };
    let mut found: Vec<_> = provider.resources.par_iter().flat_map_iter(of).collect();
    found.extend(stale::of_present_types(project, provider)?);
    found.extend(warnings::others(provider));
    Ok(found)
}

/// Everything but the overrides is a comment, so that any part of the output can be pasted as it is.
fn render(findings: &[Finding]) -> anyhow::Result<String> {
    #[derive(Serialize)]
    struct File<'a> {
        property: &'a [PropertyOverride],
    }
    let comment = |text: String| format!("# {}", text.replace(char::is_control, " "));
    let mut text = String::new();
    for Finding { rule, subject, message, remedy, overrides } in findings {
        writeln!(text, "{}", comment(format!("{}: {subject}: {message}", rule.id())))?;
        writeln!(text, "{}", comment(format!("  help: {remedy}")))?;
        if !overrides.is_empty() {
            text += &toml::to_string(&File { property: overrides })?;
        }
        text.push('\n');
    }
    for same in findings.chunk_by(|a, b| a.rule == b.rule) {
        writeln!(text, "# {:>5} {}", same.len(), same[0].rule.id())?;
    }
    writeln!(text, "# {:>5} in all", findings.len())?;
    Ok(text)
}
