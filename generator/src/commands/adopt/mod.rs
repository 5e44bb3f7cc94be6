//! `ccforge adopt`: rewrites a module of terraform-provider-aws for this provider.
//!
//! `subject` and `parts` choose the blocks, `reading` reads them from AWS, `draft` writes each anew,
//! `rewrite` puts them and their references into the files, and `trial` plans the result.

mod adoption;
mod aliases;
mod draft;
mod likeness;
mod modules;
mod parts;
mod providers;
mod reading;
mod references;
mod rewrite;
mod save;
mod scratch;
mod state;
mod subject;
mod summary;
mod syntax;
mod terraform;
mod trial;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};

use self::adoption::Adoption;
use self::terraform::Terraform;
use crate::Project;
use crate::support::stdout;
use crate::support::text;

/// Rewrite a module of terraform-provider-aws so that its resources move to this provider
#[derive(clap::Args)]
#[command(
    after_help = "It reads the state and AWS, and writes to neither. The module's plan should be empty first.\n\nExamples:\n  ccforge adopt ../infrastructure --dry-run\n  ccforge -C ../provider adopt ."
)]
pub struct Args {
    /// The folder of a root module; the local modules that it calls are rewritten too
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Read the state from this file, in place of `terraform state pull`
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Variables for the provider's credentials, beside those that Terraform loads by itself
    #[arg(long = "var-file", value_name = "FILE")]
    var_files: Vec<PathBuf>,
    /// Write `removed` and `import` blocks in place of `moved` blocks, as it does for OpenTofu 1.12
    #[arg(long)]
    imports: bool,
    /// The program to run [default: CCFORGE_TERRAFORM, or else terraform or tofu from PATH]
    #[arg(long, value_name = "PROGRAM")]
    terraform: Option<PathBuf>,
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        let modules = modules::read(&self.folder)?;
        if !self.dry_run {
            save::check_committed(&modules)?;
        }
        let provider = Project::open(root)?.infer()?;
        let terraform = Terraform::find(self.terraform.as_deref())?;
        let state = match &self.state {
            Some(path) => {
                let name = path.display().to_string();
                let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
                state::parse(&name, &text::decode(&name, &bytes)?)?
            }
            None => {
                state::parse(&self.folder.to_string_lossy(), &terraform.pull_state(&self.folder)?)?
            }
        };
        let declared = subject::declared(&modules, &state);
        let adoption = Adoption {
            modules: &modules,
            state: &state,
            declared: &declared,
            provider: &provider,
            terraform: &terraform,
            var_files: self.var_files()?,
            imports: self.imports || terraform.keeps_identity,
        };
        let (texts, summary) = adoption.run()?;
        let ending = if texts.is_empty() {
            "No file changes."
        } else if self.dry_run {
            stdout::print(&format!("{}\n", save::diff(&texts)))?;
            "No file was written."
        } else {
            save::write(&texts)?;
            "Review the changes, and run `terraform init` and `terraform plan`."
        };
        stdout::print(&format!("{summary}{ending}\n"))?;
        Ok(ExitCode::SUCCESS)
    }

    /// In the order in which Terraform loads them.
    fn var_files(&self) -> Result<Vec<PathBuf>> {
        let mut automatic = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let stem = name.trim_end_matches(".json");
            if stem == "terraform.tfvars" || stem.ends_with(".auto.tfvars") {
                automatic.push((stem != "terraform.tfvars", path));
            }
        }
        automatic.sort();
        let all = automatic.iter().map(|(_, path)| path).chain(&self.var_files);
        all.map(|it| it.canonicalize().with_context(|| format!("cannot read {}", it.display())))
            .collect()
    }
}
