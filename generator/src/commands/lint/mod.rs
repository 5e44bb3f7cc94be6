//! `ccforge lint`: defects of schemas that will hurt users, each with the override that mends it.

mod copies;
mod defaults;
mod flags;
mod stale;
mod syntax;
#[cfg(test)]
mod tests;
mod warnings;

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;

use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;

pub(super) use self::warnings::warnings;
use crate::commands::comparison::Inferred;
use crate::commands::holds::{self, Holds};
use crate::load::overrides::PropertyOverride;
use crate::model::Resource;
use crate::{Error, Project, Result};

/// Find defects of schemas that will hurt users, each with the override that mends it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge lint
  ccforge lint awscc_s3_bucket
  ccforge lint --rule stale-override --deny")]
pub struct Args {
    /// Only this type, by its name in Terraform or in CloudFormation
    #[arg(value_name = "TYPE")]
    name: Option<String>,
    /// Only this rule, which may be repeated
    #[arg(long)]
    rule: Vec<Rule>,
    /// Exit with 1 if anything is found. Holds and copies count only if `--rule` names them
    #[arg(long)]
    deny: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
enum Rule {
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
    /// A type is taggable, but `default_tags` cannot fill its tags
    UnknownTagForm,
    /// A type is held at its schema
    HeldType,
    /// The project has copies of ccforge's overrides, which hide newer ones
    CopiedOverrides,
}

impl Rule {
    /// Whether it finds a defect, and not merely something to keep in mind.
    fn is_defect(self) -> bool {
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

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let project = Project::open(root)?;
        let mut provider = project.infer()?;
        let mut slips = std::mem::take(&mut provider.slips);
        let mut held = Holds::of(&project.sources)?.statuses(&project.sources);
        if let Some(name) = &self.name {
            let unknown = || Error::new(name, "the provider has no such type", "check the name");
            let resource = provider.resource(name).ok_or_else(unknown)?.clone();
            slips.retain(|slip| slip.file == resource.file);
            held.retain(|status| status.type_name.eq_ignore_ascii_case(&resource.type_name));
            provider.resources = vec![resource];
        }
        let inferred = Inferred { provider, project };
        let is_wanted = |rule| self.rule.is_empty() || self.rule.contains(&rule);

        let mut found = findings(&inferred, &slips)?;
        found.extend(held.into_iter().map(held_type));
        if self.name.is_none() {
            found.extend(stale::of_absent_types(&inferred.project, &inferred.provider));
            if is_wanted(Rule::CopiedOverrides) {
                found.extend(copies::check(&inferred)?);
            }
        }
        found.retain(|finding| is_wanted(finding.rule));
        found.sort_by_key(|finding| finding.rule);
        crate::commands::stdout::print(&render(&found)?)?;
        let counts = |it: &Finding| it.rule.is_defect() || self.rule.contains(&it.rule);
        Ok(ExitCode::from(u8::from(self.deny && found.iter().any(counts))))
    }
}

fn held_type(holds::Status { type_name, message }: holds::Status) -> Finding {
    let remedy = format!("`ccforge hold --undo {type_name}` lets it go");
    Finding { rule: Rule::HeldType, subject: type_name, message, remedy, overrides: Vec::new() }
}

fn findings(inferred: &Inferred, slips: &[Error]) -> Result<Vec<Finding>> {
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
    found.extend(warnings::others(inferred, slips, &found));
    Ok(found)
}

/// An override that sets nothing yet.
fn override_of(resource: &Resource, pointer: &str, reason: &str) -> PropertyOverride {
    PropertyOverride {
        type_name: resource.type_name.clone(),
        pointer: pointer.into(),
        reason: reason.into(),
        ..PropertyOverride::default()
    }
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
