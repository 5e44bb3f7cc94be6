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
            let is_named =
                file.file_name().unwrap_or_default().to_string_lossy().starts_with(&wanted);
            ensure!(
                file.is_file() && is_named,
                "--provider takes a file named {wanted}, not {}",
                file.display()
            );
            path::absolute(file)?
        } else {
            let package = cargo::provider_package(root, config)?;
            let mut build = crate::support::cargo::command(root);
            build.arg("build");
            cargo::binary(build, &package, if is_release { &["--release"] } else { &[] })?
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
pub struct Freshness<'a> {
    pub generated: Vec<&'a Resource>,
    lacking: Vec<&'a Resource>,
    stale: Vec<String>,
}

impl<'a> Freshness<'a> {
    pub fn of(root: &Path, project: &Project, provider: &'a Provider) -> Result<Self> {
        let folder = root.join("generated");
        let (generated, lacking): (Vec<_>, Vec<_>) =
            provider.resources.iter().partition(|resource| {
                folder.join(format!("src/resources/{}.rs", resource.stem)).exists()
            });
        let mut present = provider.clone();
        present
            .resources
            .retain(|resource| lacking.iter().all(|other| other.name != resource.name));
        let differs = |path: &str, bytes: &[u8]| {
            let found = fs::read_to_string(folder.join(path));
            !found.is_ok_and(|text| text.replace("\r\n", "\n").as_bytes() == bytes)
        };
        let files = rust::render(&present, &project.config.runtime)?.0.into_iter();
        let stale = files.filter(|(path, bytes)| path.starts_with("src/") && differs(path, bytes));
        Ok(Self { generated, lacking, stale: stale.map(|(path, _)| path).collect() })
    }

    pub fn staleness(&self) -> Option<String> {
        let files = with_others(&format!("generated/{}", self.stale.first()?), self.stale.len());
        Some(format!(
            "the generated code is stale, so the provider does not do what the schemas and overrides say: {files}. Run `ccforge generate`."
        ))
    }

    pub fn gap(&self) -> Option<String> {
        let types = with_others(&self.lacking.first()?.name, self.lacking.len());
        Some(format!(
            "the generated code lacks {types}. It is stale unless --used-by left them out: run `ccforge generate`."
        ))
    }
}

fn with_others(first: &str, count: usize) -> String {
    if count > 1 { format!("{first} and {} more", count - 1) } else { first.to_owned() }
}
