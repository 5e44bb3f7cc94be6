//! The two layers of overrides: ccforge's own, which are built into it, under the project's.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rayon::prelude::*;

use super::config::{self, OverridesSettings};
use super::overrides::statements::Statements;
use super::sources::{OVERRIDES_DIR, Sources};
use crate::model::origin::BUILT_IN;
use crate::support::{bundled, text};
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
        sources.under(OVERRIDES_DIR).filter(|(path, _)| path.ends_with(".toml")).collect();
    let parsed: Vec<_> =
        files.into_par_iter().map(|(path, bytes)| Statements::parse(path, bytes)).collect();
    let mut all = Statements::default();
    parsed.into_iter().filter_map(|file| errors.keep(file)).for_each(|file| all.append(file));
    all
}

/// The project's copies of built-in files: those with the same path that say `baseline = true`.
pub fn copies(sources: &Sources) -> BTreeSet<&'static str> {
    #[derive(serde::Deserialize)]
    struct Heading {
        baseline: bool,
    }
    let is_copy = |path: &&str| {
        let text = sources.get(path).and_then(|bytes| text::decode(path, bytes).ok());
        let heading = text.and_then(|text| toml::from_str::<Heading>(&text).ok());
        heading.is_some_and(|heading| heading.baseline)
    };
    let paths = || built_in_files().map(|(path, _)| path);
    let mut copies: BTreeSet<_> = paths().filter(is_copy).collect();
    // Beside other copies, a file of that name is one that its owner emptied or rewrote.
    if !copies.is_empty() {
        copies.extend(paths().filter(|path| was_copied(path) && sources.get(path).is_some()));
    }
    copies
}

/// What the project takes of the built-in layer.
pub fn built_in(sources: &Sources, settings: &OverridesSettings) -> Result<Statements> {
    let mut all = Statements::default();
    if !settings.built_in {
        return Ok(all);
    }
    let copies = copies(sources);
    for (path, file) in FILES.iter().filter(|(path, _)| !copies.contains(path)) {
        let mut file = file.clone()?;
        // A project with copies has its attributes from them, so nothing newer may alter those.
        if !copies.is_empty() && !was_copied(path) {
            file.resources.clear();
            file.properties.clear();
        }
        all.append(file);
    }
    all.retain(|type_name, pointer| !settings.off.iter().any(|it| it.covers(type_name, pointer)));
    Ok(all)
}

/// The files that `init` copied into a project before they were a layer.
const ONCE_COPIED: [&str; 7] = [
    "changes-on-update",
    "defaults",
    "global",
    "identifiers",
    "ordering",
    "references",
    "sensitive",
];

fn was_copied(path: &str) -> bool {
    ONCE_COPIED.iter().any(|name| path == format!("{OVERRIDES_DIR}/{name}.toml"))
}

/// A warning for each entry of `overrides.off` that turns nothing off.
pub fn idle_switches(settings: &OverridesSettings) -> Vec<Error> {
    let idle = settings.off.iter().filter(|off| {
        FILES
            .iter()
            .filter_map(|(_, file)| file.as_ref().ok())
            .all(|file| !file.subjects().any(|(type_name, pointer)| off.covers(type_name, pointer)))
    });
    let warning = |off: &config::Off| {
        let place = off.pointer.as_ref().map(|it| format!("{it} of ")).unwrap_or_default();
        let message = format!("no built-in override is about {place}{}", off.type_name);
        let remedy = "copy the type and the pointer from `ccforge explain`, or delete the entry";
        Error::new(config::FILE, message, remedy).at("overrides.off")
    };
    idle.map(warning).collect()
}
