//! `cargo xtask dist`: the files of a release, named as the Terraform Registry expects.

use std::env::consts;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use ccforge::Project;
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::cargo;

/// Without it the Registry assumes protocol 5.
const MANIFEST: &str =
    "{\n  \"version\": 1,\n  \"metadata\": { \"protocol_versions\": [\"6.0\"] }\n}\n";

/// Build the provider and write the zip, manifest and checksums of a release
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask dist
  cargo xtask dist --target x86_64-apple-darwin --target aarch64-apple-darwin")]
pub struct Args {
    /// A Rust target to build for, which may be repeated [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// The Cargo profile to build with
    #[arg(long, default_value = "release")]
    profile: String,
    /// Where the files go. Zips of this version that are already there get checksums too
    /// [default: target/dist in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        let provider = Project::open(root)?.config.provider;
        let package = format!("terraform-provider-{}", provider.name);
        let release = format!("{package}_{}", provider.version);
        let out = self.out.unwrap_or_else(|| root.join("target/dist"));
        fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;

        let host = self.target.is_empty().then_some(None);
        for target in self.target.iter().map(Some).chain(host) {
            let platform = target.map_or_else(host_platform, |triple| platform(triple))?;
            let mut flags = vec!["--profile", &self.profile];
            flags.extend(target.iter().flat_map(|triple| ["--target", triple]));
            let binary = cargo::build(&root.join("generated"), &flags)?;
            let suffix = if platform.starts_with("windows") { ".exe" } else { "" };
            let zip = out.join(format!("{release}_{platform}.zip"));
            pack(&binary, &format!("{package}_v{}{suffix}", provider.version), &zip)
                .with_context(|| format!("cannot write {}", zip.display()))?;
        }
        fs::write(out.join(format!("{release}_manifest.json")), MANIFEST)?;
        let checksums = checksums(&out, &release)?;
        fs::write(out.join(format!("{release}_SHA256SUMS")), &checksums)?;
        println!("{checksums}Wrote these and {release}_SHA256SUMS to {}", out.display());
        Ok(ExitCode::SUCCESS)
    }
}

/// This machine as Terraform names it, such as `linux_amd64`.
pub fn host_platform() -> Result<String> {
    platform(&format!("{}-{}", consts::ARCH, consts::OS))
}

fn platform(triple: &str) -> Result<String> {
    let systems = [
        ("linux", "linux"),
        ("darwin", "darwin"),
        ("macos", "darwin"),
        ("windows", "windows"),
        ("freebsd", "freebsd"),
    ];
    let processors = [
        ("x86_64", "amd64"),
        ("aarch64", "arm64"),
        ("i686", "386"),
        ("x86", "386"),
        ("armv7", "arm"),
        ("arm", "arm"),
    ];
    let find = |names: &[(&str, &'static str)]| {
        let found = names.iter().find(|(rust, _)| triple.split('-').any(|part| part == *rust));
        found.map(|(_, go)| *go).with_context(|| format!("Terraform has no platform for {triple}"))
    };
    Ok(format!("{}_{}", find(&systems)?, find(&processors)?))
}

/// The entry has a fixed date, so one binary always gives the same zip.
fn pack(binary: &Path, name: &str, path: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(path)?);
    zip.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(0o755))?;
    io::copy(&mut File::open(binary)?, &mut zip)?;
    zip.finish()?;
    Ok(())
}

/// Covers every zip of the release and its manifest, in the format of `sha256sum`.
fn checksums(folder: &Path, release: &str) -> Result<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let rest = name.strip_prefix(release).filter(|rest| rest.starts_with('_'));
        if rest.is_some_and(|rest| rest.ends_with(".zip") || rest == "_manifest.json") {
            names.push(name);
        }
    }
    names.sort();
    let line = |name: &String| {
        let digest = Sha256::digest(fs::read(folder.join(name))?);
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(format!("{hex}  {name}\n"))
    };
    names.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::platform;

    #[test]
    fn targets_get_terraforms_names() {
        assert_eq!(platform("x86_64-pc-windows-msvc").unwrap(), "windows_amd64");
        assert_eq!(platform("aarch64-apple-darwin").unwrap(), "darwin_arm64");
        assert_eq!(platform("armv7-unknown-linux-gnueabihf").unwrap(), "linux_arm");
        assert!(platform("wasm32-wasip1").is_err());
    }
}
