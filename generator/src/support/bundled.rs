//! The parts of the repository that `build.rs` embeds, so that an installed ccforge needs no other.

use toml::{Table, Value};

use crate::support::output::{NOTICE, Output};

// `FILES` has contents by path in the repository.
include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// The files at or below a path in the repository.
pub fn files(path: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    FILES.iter().copied().filter(move |(name, _)| name.starts_with(path))
}

fn manifest(path: &str) -> Table {
    let text = files(path).map(|(_, text)| text).next().unwrap_or_default();
    text.parse().expect("Cargo read this manifest to build us")
}

/// The runtime crate and those that it depends on, by path under `generated/`.
pub fn runtime() -> Output {
    let mut output = Output::default();
    for folder in ["constraints", "runtime", "source"] {
        files(&format!("{folder}/src/")).for_each(|(path, text)| output.insert(path, text));
        let path = format!("{folder}/Cargo.toml");
        output.insert(&path, format!("# {NOTICE}\n\n{}", standalone_manifest(&path)));
    }
    output
}

/// One of our manifests, standing alone and without its tests.
fn standalone_manifest(path: &str) -> String {
    let shared = &manifest("Cargo.toml")["workspace"];
    let mut manifest = manifest(path);
    manifest
        .retain(|section, _| ["package", "dependencies", "features", "target"].contains(&section));
    for (key, value) in manifest["package"].as_table_mut().into_iter().flatten() {
        if value.get("workspace").is_some() {
            *value = shared["package"][key].clone();
        }
    }
    let untested = ["test", "doctest", "bench"].map(|key| (key.into(), Value::from(false)));
    manifest.insert("lib".into(), Table::from_iter(untested).into());
    manifest.to_string()
}
