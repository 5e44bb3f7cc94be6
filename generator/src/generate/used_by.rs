//! `generate --used-by`: which types a folder of Terraform configuration uses.
//!
//! # What --used-by reads
//!
//! Terraform decodes the schema of every type that a provider serves, on every run, so a provider
//! with only the types in use makes each run faster. Repeat the flag for several root modules, and
//! pass the same flags to `generate --check` and `release`.
//!
//! It reads the `resource`, `data`, `list`, `import`, `moved` and `removed` blocks of `.tf`, `.tofu`
//! and `.tfquery.hcl` files and of their JSON forms. It follows each local `source` to any depth,
//! and each other module that `terraform get` or `terraform init` has installed. Before that, each
//! of those gets a warning.
//!
//! A name with the provider's prefix that matches no type is an error, and so is a folder with no
//! configuration. State and test files are not read, so destroy the last resource of a type before
//! you generate a provider without it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::model::{Provider, Resource};
use crate::outputs::example::inspect;
use crate::{Error, Errors, Result};

/// Keeps only the resources that the modules in `folders`, or those that they call, use.
pub fn retain(provider: &mut Provider, folders: &[PathBuf]) -> Result<()> {
    let mut errors = Errors::default();
    // Each type, with the first file that uses it.
    let mut unknown = BTreeMap::new();
    for folder in folders.iter().rev() {
        let (types, mut report) = ccforge_source::types_used(folder);
        report.require_configuration(folder);
        report.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
        errors.0.extend(report.problems.iter().map(inspect::error));
        unknown.extend(types);
    }
    let prefix = format!("{}_", provider.name);
    unknown.retain(|name, _| name.starts_with(&prefix));
    let none_used = unknown.is_empty();
    let is_used = |resource: &Resource| {
        let plural = resource.listing.iter().map(|listing| &listing.plural_name);
        plural.chain([&resource.name]).filter_map(|name| unknown.remove(name)).count() > 0
    };
    provider.resources.retain(is_used);
    for (name, file) in unknown {
        let remedy = "correct the name, or sync its schema and see that ccforge.toml includes it";
        errors.push(Error::new(file, "the provider has no such type", remedy).at(name));
    }
    if none_used && errors.0.is_empty() {
        let message = format!("the configuration uses no type that starts with {prefix}");
        errors.push(Error::new("--used-by", message, "name the folder of a module that does"));
    }
    errors.or(())
}
