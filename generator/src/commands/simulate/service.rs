//! What a project and its user's files tell the simulator.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ccforge_simulator::{Catalog, Facts, Trace};

use crate::load::cfn::{self, Schema};
use crate::model::{Provider, Resource};
use crate::support::text;
use crate::{Project, TYPES_DIR};

pub fn catalog(project: &Project) -> Result<Catalog> {
    let files = project.sources.under(TYPES_DIR);
    let files = files.filter(|(path, bytes)| cfn::is_meant_as_schema(path, bytes));
    let schemas = files.map(|(path, bytes)| Ok(Schema::parse(path, bytes)?.json));
    let catalog = Catalog::new(schemas.collect::<Result<Vec<_>>>()?)?;
    ensure!(catalog.type_names().len() > 0, "there are no schemas: `ccforge sync` adds them");
    Ok(catalog)
}

/// What the overrides in force say that the services do.
pub fn facts(provider: &Provider) -> Result<Facts> {
    let facts = Facts::new(provider.resources.iter().flat_map(Resource::facts_as_overrides))?;
    let global = provider.resources.iter().filter(|resource| resource.global);
    Ok(facts.with_global(global.map(|resource| resource.type_name.as_str())))
}

pub fn read_trace(file: &Path) -> Result<Trace> {
    read(file, Trace::parse)
}

/// Reads a file of the user's. The parser is given its name and its text.
pub fn read<T>(file: &Path, parse: fn(&str, &str) -> Result<T>) -> Result<T> {
    let name = file.display().to_string();
    let bytes = fs::read(file).with_context(|| format!("cannot read {name}"))?;
    parse(&name, &text::decode(&name, &bytes)?)
}
