//! The commands that `ccforge` and `cargo xtask` share.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Generates a Terraform provider and its docs from CloudFormation resource schemas.
#[derive(Parser)]
#[command(name = "ccforge", version)]
pub struct CommandLine {
    /// The project's folder, which holds schemas/ and generated/
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true)]
    pub dir: PathBuf,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Init(super::init::Args),
    Generate(crate::generate::Args),
    Docs(crate::generate::DocsArgs),
    Explain(super::explain::Args),
    Lint(super::lint::Args),
    Update(super::update::Args),
    Sync(super::sync::Args),
    Diff(super::diff::Args),
    Hold(super::hold::Args),
    Release(super::release::Args),
    Dist(super::dist::Args),
    Simulate(super::simulate::Args),
    Test(super::test::Args),
    Learn(super::learn::Args),
    Check(super::check::Args),
    Adopt(super::adopt::Args),
    Completions(super::completions::Args),
}

impl Command {
    /// Runs the command on the project in `root`.
    pub fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        match self {
            Self::Init(args) => args.run(root),
            Self::Generate(args) => args.run(root),
            Self::Docs(args) => args.run(root),
            Self::Explain(args) => args.run(root),
            Self::Lint(args) => args.run(root),
            Self::Update(args) => args.run(root),
            Self::Sync(args) => args.run(root),
            Self::Diff(args) => args.run(root),
            Self::Hold(args) => args.run(root),
            Self::Release(args) => args.run(root),
            Self::Dist(args) => args.run(root),
            Self::Simulate(args) => args.run(root),
            Self::Test(args) => args.run(root),
            Self::Learn(args) => args.run(root),
            Self::Check(args) => args.run(root),
            Self::Adopt(args) => args.run(root),
            Self::Completions(args) => args.run(CommandLine::command()),
        }
    }
}
