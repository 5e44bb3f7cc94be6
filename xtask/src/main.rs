//! The generator's commands on this repository, and the commands that develop it.

mod bench;
mod cargo;
mod reference;
mod sweep;
mod terraform;
mod test;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use ccforge::commands::cli::CommandLine;
use ccforge::generate;
use ccforge::support::stdout;
use clap::{CommandFactory, Parser, Subcommand};

/// The same as ccforge's, so that generating here is as fast.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const OTHERS: &str = "Every other command of ccforge works too, such as sync, diff, explain and simulate.\nSee docs/reference/commands.md.";

/// Generates, tests and tries the provider in this repository.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", version, after_help = OTHERS)]
struct Cli {
    /// The project's folder, which holds schemas/ and generated/ [default: this repository]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Args),
    Reference(reference::Args),
    Test(test::Args),
    Sweep(sweep::Args),
    Bench(bench::Args),
    #[command(hide = true)]
    PeakMemory(bench::PeakMemory),
    #[command(external_subcommand)]
    Other(Vec<OsString>),
}

fn main() -> ExitCode {
    let Cli { dir, command } = Cli::parse();
    let project = dir.as_deref().unwrap_or(repository());
    stdout::finish(match command {
        Command::Generate(args) => args.run(project),
        Command::Reference(args) => args.run(Cli::command()),
        Command::Test(args) => args.run(),
        Command::Sweep(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::PeakMemory(args) => args.run(),
        Command::Other(arguments) => ccforge(project, arguments),
    })
}

/// Runs a command of ccforge on `project`, unless the arguments name another.
fn ccforge(project: &Path, arguments: Vec<OsString>) -> Result<ExitCode> {
    let start = [OsString::from("ccforge"), "-C".into(), project.into()];
    let CommandLine { dir, command } = CommandLine::parse_from(start.into_iter().chain(arguments));
    command.run(&dir)
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in a workspace")
}
