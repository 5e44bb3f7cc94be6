//! The project's provider as a binary, and whether its source is what the project would generate.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, ensure};

use crate::Project;
use crate::commands::cargo;
use crate::model::{Provider, Resource};
use crate::outputs::{example, rust};

pub struct Built {
    /// The prefix of its resource names.
    pub name: String,
    /// Its address in `required_providers`.
    pub source: String,
    binary: PathBuf,
}

impl Built {
    /// Builds `generated/`, unless a binary is given.
    pub fn new(
        root: &Path,
        project: &Project,
        given: Option<&Path>,
        is_release: bool,
    ) -> Result<Self> {
        let config = &project.config.provider;
        let binary = if let Some(file) = given {
            let wanted = format!("terraform-provider-{}", config.name);
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            let is_provider = file.is_file() && name.starts_with(&wanted);
            ensure!(is_provider, "--provider takes a file named {wanted}, not {}", file.display());
            path::absolute(file)?
        } else {
            let package = cargo::provider_package(root, config)?;
            cargo::binary(root, "build", &package, if is_release { &["--release"] } else { &[] })?
        };
        Ok(Self { name: config.name.clone(), source: config.source(), binary })
    }

    /// Writes the CLI configuration with which Terraform takes this binary, and returns its path.
    pub fn write_cli_config(&self, folder: &Path) -> io::Result<PathBuf> {
        let binaries = self.binary.parent().unwrap_or(&self.binary).to_string_lossy();
        let (source, binaries) = (example::quoted(&self.source), example::quoted(&binaries));
        let overrides = format!("  dev_overrides {{\n    {source} = {binaries}\n  }}\n");
        let file = folder.join("cli.tfrc");
        fs::create_dir_all(folder)?;
        fs::write(&file, format!("provider_installation {{\n{overrides}  direct {{}}\n}}\n"))?;
        Ok(file)
    }
}

/// How `generated/src` stands to the project. `generate --used-by` leaves types out on purpose.
pub struct Freshness {
    /// The complaint about files that differ, if any does.
    pub staleness: Option<String>,
    /// The same about types that are not generated.
    pub gap: Option<String>,
}

impl Freshness {
    /// Also takes out of the provider the types that are not generated.
    pub fn of(root: &Path, project: &Project, provider: &mut Provider) -> Result<Self> {
        let folder = root.join("generated");
        let is_lacking =
            |it: &mut Resource| !folder.join(format!("src/resources/{}.rs", it.stem)).exists();
        let lacking = provider.resources.extract_if(.., is_lacking).map(|resource| resource.name);
        let gap = in_short(lacking.collect()).map(|types| format!(
            "the generated code lacks {types}. It is stale unless --used-by left them out: run `ccforge generate`."
        ));
        let differs = |path: &str, bytes: &[u8]| {
            let found = fs::read_to_string(folder.join(path));
            !found.is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == bytes)
        };
        let files = rust::render(provider, &project.config.runtime)?.0.into_iter();
        let stale = files.filter(|(path, bytes)| path.starts_with("src/") && differs(path, bytes));
        let staleness = in_short(stale.map(|(path, _)| path).collect()).map(|files| format!(
            "the generated code is stale, so the provider does not do what the schemas and overrides say: generated/{files}. Run `ccforge generate`."
        ));
        Ok(Self { staleness, gap })
    }
}

/// The first name, and how many follow it.
fn in_short(names: Vec<String>) -> Option<String> {
    let (first, more) = names.split_first()?;
    Some(if more.is_empty() { first.clone() } else { format!("{first} and {} more", more.len()) })
}
