//! The parts of the repository that `build.rs` embeds, so that an installed ccforge needs no other.

use toml::{Table, Value};

use crate::support::output::{NOTICE, Output};

// `FILES` has contents by path in the repository. `pattern` is the runtime's own module, so that
// the generator and the provider agree on which patterns compile.
include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// The files at or below a path in the repository.
pub fn files(path: &str) -> impl Iterator<Item = (&str, &str)> {
    FILES.iter().copied().filter(move |(name, _)| name.starts_with(path))
}

fn manifest(path: &str) -> Table {
    let text = files(path).map(|(_, text)| text).next().unwrap_or_default();
    text.parse().expect("Cargo read this manifest to build us")
}

/// The manifest of a project's workspace, which builds releases as our own does.
pub fn workspace_manifest() -> String {
    let ours = manifest("Cargo.toml");
    let resolver = &ours["workspace"]["resolver"];
    let release = Table::from_iter([("release".into(), ours["profile"]["release"].clone())]);
    let profile = Table::from_iter([("profile".into(), release.into())]);
    format!("[workspace]\nresolver = {resolver}\nmembers = [\"generated\"]\n\n{profile}")
}

/// The runtime crate, by path under `generated/`.
pub fn runtime() -> Output {
    let sources = files("runtime/src/").map(|(path, text)| (path.to_string(), text));
    let mut output: Output = sources.collect();
    output.insert("runtime/Cargo.toml", format!("# {NOTICE}\n\n{}", runtime_manifest()));
    output
}

/// The runtime's manifest, standing alone and without its tests.
fn runtime_manifest() -> String {
    let shared = &manifest("Cargo.toml")["workspace"];
    let mut runtime = manifest("runtime/Cargo.toml");
    runtime
        .retain(|section, _| ["package", "dependencies", "features", "target"].contains(&section));
    for (key, value) in runtime["package"].as_table_mut().into_iter().flatten() {
        if value.get("workspace").is_some() {
            *value = shared["package"][key].clone();
        }
    }
    let untested = ["test", "doctest", "bench"].map(|key| (key.into(), Value::from(false)));
    runtime.insert("lib".into(), Table::from_iter(untested).into());
    runtime.to_string()
}
