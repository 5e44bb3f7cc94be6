//! The `explain` command: each inferred fact and the reason for it.

mod behaviours;
mod constraints;
mod facts;
mod section;

use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;

use self::facts::{place_section, resource_section};
use crate::Project;
use crate::model::{Place, Provider, Resource};
use crate::support::{names, pointer, stdout};

/// Show each flag and behaviour of a resource or an attribute, and the reason for it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ccforge explain awscc_s3_bucket\n  \
                        ccforge explain AWS::EC2::VPC tags.key")]
pub struct Args {
    /// The type's name in Terraform or in CloudFormation
    #[arg(value_name = "TYPE")]
    resource: String,
    /// An attribute, as `rules.name`, `Rules.Name` or `/properties/Rules/*/Name`
    attribute: Option<String>,
}

impl Args {
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let provider = Project::open(root)?.infer()?;
        stdout::print(&explain(&provider, &self.resource, self.attribute.as_deref())?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Explains a resource and its top-level attributes, or one attribute and its members.
fn explain(provider: &Provider, name: &str, attribute: Option<&str>) -> anyhow::Result<String> {
    let resource = find_resource(provider, name)?;
    let places = resource.places();
    let chosen = attribute.map(|path| find_place(resource, &places, path)).transpose()?;
    let parent = chosen.map(|place| place.path.as_str());
    let members = places.iter().filter(|p| p.path.rsplit_once('.').map(|(up, _)| up) == parent);
    let mut sections = Vec::from_iter(chosen.is_none().then(|| resource_section(resource)));
    sections.extend(chosen.into_iter().chain(members).map(|p| place_section(resource, &places, p)));
    Ok(sections.join("\n"))
}

fn find_resource<'a>(provider: &'a Provider, name: &str) -> anyhow::Result<&'a Resource> {
    let by_other_name = |resource: &&Resource| {
        resource.stem == name || resource.listing.as_ref().is_some_and(|l| l.plural_name == name)
    };
    let found = provider.resource(name).or(provider.resources.iter().find(by_other_name));
    if let Some(resource) = found {
        return Ok(resource);
    }
    let as_stem = |type_name| format!("{}_{}", provider.name, names::stem(type_name));
    let skipped = (provider.skipped.iter())
        .find(|each| each.type_name.eq_ignore_ascii_case(name) || as_stem(&each.type_name) == name);
    if let Some(skipped) = skipped {
        bail!("{} is not a resource, because {}", skipped.type_name, skipped.reason);
    }
    let known =
        provider.resources.iter().flat_map(|resource| [&resource.name, &resource.type_name]);
    let help = suggestion(name, known).unwrap_or("add its schema with `ccforge sync`".into());
    bail!("there is no type {name} in schemas/types/\n  help: {help}")
}

fn find_place<'p, 'a>(
    resource: &Resource,
    places: &'p [Place<'a>],
    path: &str,
) -> anyhow::Result<&'p Place<'a>> {
    let steps = path.split(['.', '/']).filter(|step| !["", "*"].contains(step));
    let properties = pointer::properties(path).unwrap_or_else(|| steps.map(String::from).collect());
    let by_pointer =
        |place: &&Place| pointer::properties(&place.pointer).as_ref() == Some(&properties);
    let found = places.iter().find(|place| place.path == path).or(places.iter().find(by_pointer));
    if let Some(place) = found {
        return Ok(place);
    }
    let help = suggestion(path, places.iter().map(|place| &place.path))
        .unwrap_or(format!("`ccforge explain {}` lists its attributes", resource.name));
    bail!("{} has no attribute {path} that comes from its schema\n  help: {help}", resource.name)
}

fn suggestion<'a>(wanted: &str, known: impl Iterator<Item = &'a String>) -> Option<String> {
    let scored = known.map(|name| (strsim::normalized_damerau_levenshtein(wanted, name), name));
    let (score, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (score > 0.75).then(|| format!("did you mean {name}?"))
}
