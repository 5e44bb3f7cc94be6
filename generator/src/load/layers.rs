//! The two layers of overrides: ccforge's own, which are built into it, under the project's.
//!
//! # How overrides combine
//!
//! Inference comes first, then the overrides that are built into ccforge, then the project's files
//! that say `baseline = true`, and then its other files. A later entry takes the place of an earlier
//! one of its kind at its place, and two of the same standing that disagree are an error. In a
//! baseline, `spelling` adds to the inferred spellings, but `json` takes an inferred `policy` away.
//! Elsewhere it is the whole list. `resend`
//! on an object also settles its members. `derived_from` takes away a guessed twin between the same
//! two properties. `false`, `[]` or `""` takes a fact away.
//!
//! `type` and `pointer` may be lists, which stand for one entry with each. A pointer may lead into a
//! JSON string whose schema declares members. Values are written as the service spells them.
//!
//! In the project's own files, an entry that leads nowhere or cannot apply stops `generate`, and one
//! for a type that the project lacks is a warning. Baselines serve several versions of a schema, so
//! theirs are passed over.
//!
//! A project may hold copies of built-in files: files with the same path and `baseline = true`. A
//! copy hides its original. While there is one, other built-in files change no attribute, except to
//! hide a secret or to keep an order. `ccforge lint` says when deleting the copies is safe.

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
    let files: Vec<_> =
        bundled::files(OVERRIDES_DIR).filter(|(path, _)| path.ends_with(".toml")).collect();
    let parse = |(path, text): (&'static str, &str)| {
        (path, Statements::parse(&format!("{BUILT_IN}{path}"), text.as_bytes()))
    };
    files.into_par_iter().map(parse).collect()
});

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
    let subjects = || FILES.iter().flat_map(|(_, file)| file).flat_map(Statements::subjects);
    let is_idle = |off: &&config::Off| !subjects().any(|it| off.covers(it.type_name, it.pointer));
    let warning = |off: &config::Off| {
        let place = off.pointer.as_ref().map(|it| format!("{it} of ")).unwrap_or_default();
        let message = format!("no built-in override is about {place}{}", off.type_name);
        let remedy = "copy the type and the pointer from `ccforge explain`, or delete the entry";
        Error::new(config::FILE, message, remedy).at("overrides.off")
    };
    settings.off.iter().filter(is_idle).map(warning).collect()
}
