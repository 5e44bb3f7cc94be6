//! Embeds the parts of the repository that an installed ccforge writes into projects.
//!
//! They lie outside this package, so `bundled/` holds links to them, which `cargo package` turns
//! into copies. A build in the repository reads the originals, and so works where git makes no links.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Each part's path in the repository, and its link in `bundled/`. Cargo packages no folder that
/// holds a file named `Cargo.toml`.
const PARTS: [(&str, &str); 12] = [
    ("Cargo.toml", "workspace.toml"),
    ("LICENSE", "../LICENSE"),
    ("Cargo.lock", "workspace.lock"),
    ("constraints/Cargo.toml", "constraints.toml"),
    ("constraints/src", "constraints"),
    ("runtime/Cargo.toml", "runtime.toml"),
    ("runtime/src", "runtime"),
    ("source/Cargo.toml", "source.toml"),
    ("source/src", "source"),
    ("schemas/classic.toml", "classic.toml"),
    ("schemas/overrides", "overrides"),
    ("templates/examples", "../templates/examples"),
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let is_packaged = package.join("Cargo.toml.orig").exists();
    let mut table = String::new();
    for (name, link) in PARTS {
        let part = if is_packaged { format!("bundled/{link}") } else { format!("../{name}") };
        println!("cargo::rerun-if-changed={part}");
        let mut files = Vec::new();
        list(&package.join(&part), String::new(), &mut files)?;
        files.sort();
        for file in files {
            let (name, path) = (format!("{name}{file}"), package.join(format!("{part}{file}")));
            writeln!(table, "({name:?}, include_str!({path:?})),")?;
        }
    }
    let code = format!("const FILES: &[(&str, &str)] = &[\n{table}];\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("bundled.rs"), code)?)
}

/// Collects what to append to `path` to reach each file at or below it.
fn list(path: &Path, suffix: String, files: &mut Vec<String>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(suffix);
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if !name.starts_with('.') {
            list(&path.join(&name), format!("{suffix}/{name}"), files)?;
        }
    }
    Ok(())
}
