//! The generator's commands on this repository, and the commands that develop it.

mod bench;
mod cargo;
mod sweep;
mod terraform;
mod test;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ccforge::commands::dist;
use clap::{Parser, Subcommand};

/// The same as ccforge's, so that generating here is as fast.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Generates, tests and tries the provider in this repository.
#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", version)]
struct Cli {
    /// The project's folder, which holds schemas/ and generated/ [default: this repository]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Generator(ccforge::commands::cli::Command),
    Sweep(sweep::Args),
    Test(test::Args),
    Bench(bench::Args),
    #[command(hide = true)]
    PeakMemory(bench::PeakMemory),
}

fn main() -> ExitCode {
    let Cli { dir, command } = Cli::parse();
    let project = dir.as_deref().unwrap_or(repository());
    ccforge::commands::cli::finish(match command {
        Command::Generator(command) => command.run(project),
        Command::Sweep(args) => args.run(),
        Command::Test(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::PeakMemory(args) => args.run(),
    })
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in a workspace")
}
