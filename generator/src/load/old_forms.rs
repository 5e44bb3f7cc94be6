//! What projects that earlier releases made hold in another form than today's.

use std::collections::BTreeSet;

use super::overrides::statements::Statements;
use super::overrides::{Entry, PropertyOverride};
use super::sources::{OVERRIDES_DIR, Sources};
use crate::support::{bundled, text};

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
    let paths = || bundled::files(OVERRIDES_DIR).map(|(path, _)| path);
    let mut copies: BTreeSet<_> = paths().filter(is_copy).collect();
    // Beside other copies, a file of that name is one that its owner emptied or rewrote.
    if !copies.is_empty() {
        copies.extend(paths().filter(|path| was_copied(path) && sources.get(path).is_some()));
    }
    copies
}

/// A project with copies has its attributes from them, so a newer built-in file may alter none.
/// What keeps users safe still reaches it.
pub fn restrict_beside_copies(path: &str, file: &mut Statements) {
    if was_copied(path) {
        return;
    }
    for Entry { value, .. } in &mut file.resources {
        value.plural_name = None;
        value.global = None;
        value.keeps_region = None;
        value.note = None;
    }
    file.properties.retain(|entry| entry.value.sensitive == Some(true));
    for Entry { value, .. } in &mut file.properties {
        let PropertyOverride { type_name, pointer, sensitive, reason, .. } = value.clone();
        *value = PropertyOverride { type_name, pointer, sensitive, reason, ..Default::default() };
    }
}
