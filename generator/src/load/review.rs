//! What a project's files say that would otherwise be passed over in silence.
//!
//! Only `generate` asks. Other commands infer old revisions, and projects cut down to a few types.

use std::collections::BTreeSet;

use super::config::{self, glob_set};
use super::sources::{OVERRIDES_DIR, has_extension};
use super::{Inputs, lock};
use crate::model::{Provider, Resource, Warning, WarningKind};
use crate::{Error, Errors, Result};

/// The other files that may stand directly in `schemas/`.
const KNOWN_FILES: [&str; 4] =
    [config::FILE, lock::FILE, "schemas/holds.toml", "schemas/classic.toml"];

/// The warnings, or the errors if something that the project asks for would not happen.
pub fn review(inputs: Inputs, provider: &Provider) -> Result<Vec<Error>> {
    let mut found = Found::default();
    let served = provider.resources.iter().map(|it| it.type_name.as_str());
    let types = served.chain(provider.skipped.iter().map(|it| it.type_name.as_str())).collect();
    found.files(inputs);
    found.globs(inputs, &types);
    found.absent_types(inputs, &types);
    provider.resources.iter().for_each(|resource| found.idle_overrides(inputs, resource));
    for slip in &provider.own_slips {
        found.add(slip.loses_a_flag, slip.error.clone());
    }
    found.warnings.extend(super::layers::idle_switches(&inputs.config.overrides));
    found.errors.or(found.warnings)
}

#[derive(Default)]
struct Found {
    errors: Errors,
    warnings: Vec<Error>,
}

impl Found {
    fn add(&mut self, is_error: bool, error: Error) {
        if is_error { self.errors.push(error) } else { self.warnings.push(error) }
    }

    fn files(&mut self, inputs: Inputs) {
        for (path, _) in inputs.sources.under("schemas") {
            let lower = path.to_lowercase();
            let is_settings = lower.ends_with(".toml.txt")
                || ["toml", "yaml", "yml"].iter().any(|it| has_extension(path, it));
            let remedy = if path.starts_with(&format!("{OVERRIDES_DIR}/")) {
                if has_extension(path, "toml") || !(is_settings || has_extension(path, "json")) {
                    continue;
                }
                "write overrides as TOML, in a file whose name ends in .toml".to_owned()
            } else if is_settings && path.matches('/').count() == 1 && !KNOWN_FILES.contains(&path)
            {
                format!("name it {}, or move it to {OVERRIDES_DIR}/", config::FILE)
            } else {
                continue;
            };
            self.errors.push(Error::new(path, "ccforge would not read this file", remedy));
        }
    }

    fn globs(&mut self, inputs: Inputs, types: &BTreeSet<&str>) {
        let config::TypesConfig { include, exclude } = &inputs.config.types;
        for (key, globs) in [("types.include", include), ("types.exclude", exclude)] {
            for glob in globs {
                let Ok(set) = glob_set(key, std::slice::from_ref(glob)) else { continue };
                if types.iter().any(|name| set.is_match(name)) {
                    continue;
                }
                let error = |message, remedy| Error::new(config::FILE, message, remedy).at(key);
                if !could_match(glob) {
                    let remedy =
                        "write a CloudFormation name or a glob of them, such as \"AWS::S3::*\"";
                    self.errors.push(error(format!("{glob:?} can match no type"), remedy));
                } else if !types.is_empty() {
                    let remedy = "correct it, add the schemas with `ccforge sync`, or delete it";
                    self.warnings.push(error(format!("{glob:?} matches no schema"), remedy));
                }
            }
        }
    }

    /// Baselines cover all of AWS, so only the project's own overrides should have a schema.
    fn absent_types(&mut self, inputs: Inputs, types: &BTreeSet<&str>) {
        let absent = inputs.overrides.0.iter().filter(|(name, _)| !types.contains(name.as_str()));
        for (name, statements) in absent {
            let Some(entry) = statements.subjects().find(|it| it.is_own) else { continue };
            let message = format!("the project has no schema for {name}");
            if let Some(meant) = types.iter().find(|it| it.eq_ignore_ascii_case(name)) {
                self.errors.push(entry.origin.error(message, format!("write {meant}")));
            } else {
                let remedy = "correct the name, add the schema, or delete the override";
                self.warnings.push(entry.origin.error(message, remedy));
            }
        }
    }

    fn idle_overrides(&mut self, inputs: Inputs, resource: &Resource) {
        let name = &resource.type_name;
        let own: Vec<_> = inputs.overrides.of(name).subjects().filter(|it| it.is_own).collect();
        for Warning { kind, pointer, message, origin } in &resource.warnings {
            if *kind == WarningKind::DanglingOverride
                && let Some(entry) = own.iter().find(|it| Some(it.origin) == origin.as_ref())
            {
                let remedy = format!(
                    "correct it, or delete it; `ccforge explain {name}` shows the pointers"
                );
                self.errors.push(entry.origin.error(format!("{pointer}: {message}"), remedy));
            }
        }
        for idle in &resource.idle_overrides {
            self.add(own.iter().any(|it| it.origin.file == idle.file), idle.clone());
        }
    }
}

/// Whether some type name could match: they are three words of letters and digits, joined by `::`.
fn could_match(glob: &str) -> bool {
    let is_wild = glob.contains(['*', '?', '[', '{']);
    let is_possible = |c: char| c.is_ascii_alphanumeric() || ":*?[]{},!^-".contains(c);
    if is_wild { glob.chars().all(is_possible) } else { super::cfn::is_type_name(glob) }
}
