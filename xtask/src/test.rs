//! `cargo xtask test`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::{cargo, terraform};

/// Cargo unifies features across the packages of one command. Testing the runtime apart from the
/// rest lets it share its dependencies with the providers that the acceptance tests build.
const RUNTIME: &str = "--package ccforge-runtime";
const THE_REST: &str = "--workspace --exclude ccforge-runtime --exclude terraform-provider-*";

/// Run every test
///
/// Uses the program that CCFORGE_TERRAFORM names, else terraform or tofu from PATH, else installs
/// OpenTofu under target/ with micromamba or conda.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask test\n  CCFORGE_TERRAFORM=tofu cargo xtask test scenarios"
)]
pub struct Args {
    /// Also test on AWS's schemas: a folder that holds corpus/ and awscc-1.96/
    #[arg(long, value_name = "DIR")]
    corpus: Option<PathBuf>,
    /// Run only the tests whose names contain one of these
    filters: Vec<String>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let corpus = self.corpus.map(std::path::absolute).transpose()?;
        if let Some(folder) = &corpus {
            let is_there = folder.join("corpus").is_dir();
            ensure!(is_there, "{} has no corpus/ folder: see CONTRIBUTING.md", folder.display());
        }
        let terraform = terraform::find_or_install()?;
        eprintln!("Testing with {}", terraform.display());

        let mut failed = Vec::new();
        let on_corpus = corpus.as_ref().map(|_| format!("{THE_REST} --test corpus"));
        for suite in [RUNTIME, THE_REST].into_iter().chain(on_corpus.as_deref()) {
            let mut test = cargo::command();
            test.args(["test", "--no-fail-fast"]).args(suite.split(' '));
            test.arg("--").args(&self.filters);
            test.env("CCFORGE_TERRAFORM", &terraform)
                .envs(corpus.iter().map(|folder| ("CCFORGE_CORPUS", folder)));
            if !test.status()?.success() {
                failed.push(suite);
            }
        }
        for suite in &failed {
            eprintln!("Failed: cargo test {suite}");
        }
        Ok(if failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
