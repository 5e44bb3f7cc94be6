//! The two layers of overrides: ccforge's own, which are built into it, under the project's.

use std::sync::LazyLock;

use rayon::prelude::*;

use super::config::{self, OverridesConfig};
use super::old_forms;
use super::overrides::statements::Statements;
use super::sources::{OVERRIDES_DIR, Sources, has_extension};
use crate::model::origin::BUILT_IN;
use crate::support::bundled;
use crate::{Error, Errors, Result};

/// The statements of each built-in file, by its path.
static FILES: LazyLock<Vec<(&str, std::result::Result<Statements, Error>)>> = LazyLock::new(|| {
    let files: Vec<_> = built_in_files().collect();
    let parse = |(path, text): (&'static str, &str)| {
        (path, Statements::parse(&format!("{BUILT_IN}{path}"), text.as_bytes()))
    };
    files.into_par_iter().map(parse).collect()
});

/// The path and text of each built-in file.
pub fn built_in_files() -> impl Iterator<Item = (&'static str, &'static str)> {
    bundled::files(OVERRIDES_DIR).filter(|(path, _)| path.ends_with(".toml"))
}

/// The project's own layer, as far as it parses.
pub fn own(sources: &Sources, errors: &mut Errors) -> Statements {
    let files: Vec<_> =
        sources.under(OVERRIDES_DIR).filter(|(path, _)| has_extension(path, "toml")).collect();
    let parsed: Vec<_> =
        files.into_par_iter().map(|(path, bytes)| Statements::parse(path, bytes)).collect();
    let mut all = Statements::default();
    parsed.into_iter().filter_map(|file| errors.keep(file)).for_each(|file| all.append(file));
    all
}

/// What the project takes of the built-in layer.
pub fn built_in(sources: &Sources, settings: &OverridesConfig) -> Result<Statements> {
    let mut all = Statements::default();
    if !settings.built_in {
        return Ok(all);
    }
    let copies = old_forms::copies(sources);
    for (path, file) in FILES.iter().filter(|(path, _)| !copies.contains(path)) {
        let mut file = file.clone()?;
        if !copies.is_empty() {
            old_forms::restrict_beside_copies(path, &mut file);
        }
        all.append(file);
    }
    all.retain(|type_name, pointer| !settings.off.iter().any(|it| it.covers(type_name, pointer)));
    Ok(all)
}

/// A warning for each entry of `overrides.off` that turns nothing off.
pub fn idle_switches(settings: &OverridesConfig) -> Vec<Error> {
    let idle = settings.off.iter().filter(|off| {
        FILES
            .iter()
            .filter_map(|(_, file)| file.as_ref().ok())
            .all(|file| !file.subjects().any(|it| off.covers(it.type_name, it.pointer)))
    });
    let warning = |off: &config::Off| {
        let place = off.pointer.as_ref().map(|it| format!("{it} of ")).unwrap_or_default();
        let message = format!("no built-in override is about {place}{}", off.type_name);
        let remedy = "copy the type and the pointer from `ccforge explain`, or delete the entry";
        Error::new(config::FILE, message, remedy).at("overrides.off")
    };
    idle.map(warning).collect()
}
