//! `ccforge dist`: the files of a release, named as the Terraform Registry expects.

mod platform;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub use self::platform::host_platform;
use crate::commands::cargo;
use crate::support::stdout;
use crate::{Error, Project};

/// Without it the Registry assumes protocol 5.
const MANIFEST: &str =
    "{\n  \"version\": 1,\n  \"metadata\": { \"protocol_versions\": [\"6.0\"] }\n}\n";

const LICENCE: &str = "LICENSE";

/// Build the provider and write the zip, manifest and checksums of a release
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge dist
  ccforge dist --target x86_64-apple-darwin --target aarch64-apple-darwin
  ccforge dist --zig --target aarch64-unknown-linux-musl --target x86_64-pc-windows-gnu")]
pub struct Args {
    /// A Rust target to build for, which may be repeated [default: this machine]
    #[arg(long, value_name = "TRIPLE")]
    target: Vec<String>,
    /// Compile C and link with zig, for another platform. It needs zig and cargo-zigbuild
    #[arg(long, requires = "target")]
    zig: bool,
    /// Let a Linux binary load the system's glibc, and so not run on Alpine
    #[arg(long)]
    dynamic: bool,
    /// Build nothing, and write the manifest and checksums for the zips that are there
    #[arg(long, conflicts_with_all = ["target", "zig", "dynamic", "profile"])]
    no_build: bool,
    /// The Cargo profile to build with
    #[arg(long, default_value = "release")]
    profile: String,
    /// Where the files go. Zips of this version that are already there get checksums too
    /// [default: target/dist in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> Result<ExitCode> {
        let provider = Project::open(root)?.config.provider;
        let name = format!("terraform-provider-{}", provider.name);
        let release = format!("{name}_{}", provider.version);
        let out = self.out.clone().unwrap_or_else(|| root.join("target/dist"));

        for (target, platform) in self.targets()? {
            let binary = self.build(root, &cargo::provider_package(root, &provider)?, target)?;
            let suffix = if platform.starts_with("windows") { ".exe" } else { "" };
            let zip = out.join(format!("{release}_{platform}.zip"));
            let name = format!("{name}_v{}{suffix}", provider.version);
            pack(&binary, &name, &root.join(LICENCE), &zip)
                .with_context(|| format!("cannot write {}", zip.display()))?;
        }
        let mut files = zips(&out, &release)?;
        let manifest = format!("{release}_manifest.json");
        let write = |name: &str, text: &str| {
            let path = out.join(name);
            fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
        };
        write(&manifest, MANIFEST)?;
        files.push(manifest);
        files.sort();
        let checksums = checksums(&out, &files)?;
        let sums = format!("{release}_SHA256SUMS");
        // A signature of other checksums would be published as a bad one.
        let signature = out.join(format!("{sums}.sig"));
        if signature.exists()
            && !fs::read(out.join(&sums)).is_ok_and(|old| old == checksums.as_bytes())
        {
            fs::remove_file(&signature)
                .with_context(|| format!("cannot remove {}", signature.display()))?;
        }
        write(&sums, &checksums)?;
        stdout::print(&format!(
            "{checksums}Wrote these and {sums} to {}\nFor the Registry, sign that file alone:\n  \
             gpg --detach-sign -- '{}'\n",
            out.display(),
            out.join(&sums).display().to_string().replace('\'', r"'\''")
        ))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Each target, or `None` for this machine, with its platform. Builds are long, so all are
    /// checked before the first.
    fn targets(&self) -> Result<Vec<(Option<&str>, String)>> {
        let host = (self.target.is_empty() && !self.no_build).then_some(None);
        let mut targets: Vec<(_, String)> = Vec::new();
        for target in self.target.iter().map(|triple| Some(triple.as_str())).chain(host) {
            let platform = target.map_or_else(host_platform, platform::platform)?;
            let subject = target.unwrap_or("this machine");
            if targets.iter().any(|(_, other)| *other == platform) {
                let message = format!("another target is {platform} too");
                return Err(Error::new(subject, message, "keep one of the two").into());
            }
            if self.links_glibc_in(target) {
                let obstacle = match platform::outdated_glibc() {
                    _ if self.zig => Some("zig cannot link glibc statically".into()),
                    old => old.map(|it| format!("linked statically, {it} resolves no host name")),
                };
                if let Some(obstacle) = obstacle {
                    let remedy = "give `--target` a musl target, or pass `--dynamic`";
                    return Err(Error::new(subject, obstacle, remedy).into());
                }
            }
            targets.push((target, platform));
        }
        Ok(targets)
    }

    fn links_glibc_in(&self, target: Option<&str>) -> bool {
        !self.dynamic && platform::uses_glibc(target)
    }

    fn build(&self, root: &Path, package: &Path, target: Option<&str>) -> Result<PathBuf> {
        let mut flags = vec!["--profile", &self.profile];
        flags.extend(target.iter().flat_map(|triple| ["--target", triple]));
        if self.links_glibc_in(target) {
            // Only the last link differs, so the dependencies of an ordinary build serve.
            flags.extend(["--", "-Ctarget-feature=+crt-static"]);
            return cargo::binary(root, "rustc", package, &flags);
        }
        cargo::binary(root, if self.zig { "zigbuild" } else { "build" }, package, &flags)
    }
}

/// The entries have a fixed date, so one binary always gives the same zip.
fn pack(binary: &Path, name: &str, licence: &Path, path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // Half a zip under the real name would get a checksum from the next run.
    let partial = path.with_extension("partial");
    let mut zip = ZipWriter::new(File::create(&partial)?);
    zip.start_file(name, SimpleFileOptions::DEFAULT.unix_permissions(0o755))?;
    io::copy(&mut File::open(binary)?, &mut zip)?;
    if licence.is_file() {
        zip.start_file(LICENCE, SimpleFileOptions::DEFAULT.unix_permissions(0o644))?;
        io::copy(&mut File::open(licence)?, &mut zip)?;
    }
    zip.finish()?;
    Ok(fs::rename(partial, path)?)
}

/// The names of the release's zips, of which there must be one.
fn zips(folder: &Path, release: &str) -> Result<Vec<String>, Error> {
    let fault = |message| Error::new(folder.display(), message, "build a zip with `ccforge dist`");
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let entries = entries.map_err(|error| fault(error.to_string()))?;
    let names = entries.iter().filter_map(|entry| entry.file_name().into_string().ok());
    let start = format!("{release}_");
    let zips: Vec<_> = names.filter(|it| it.starts_with(&start) && it.ends_with(".zip")).collect();
    if zips.is_empty() { Err(fault(format!("it holds no zip of {release}"))) } else { Ok(zips) }
}

/// In the format of `sha256sum`.
fn checksums(folder: &Path, names: &[String]) -> Result<String> {
    let line = |name: &String| {
        let digest = Sha256::digest(fs::read(folder.join(name))?);
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        Ok(format!("{hex}  {name}\n"))
    };
    names.iter().map(line).collect()
}
