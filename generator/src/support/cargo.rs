//! Starting cargo.

use std::env;
use std::path::Path;
use std::process::Command;

/// Cargo in a project's folder, so that its `.cargo/config.toml` holds.
pub fn command(root: &Path) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root);
    // Under `cargo run` these describe us. Some build scripts watch them, and would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_str().unwrap_or_default();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}
