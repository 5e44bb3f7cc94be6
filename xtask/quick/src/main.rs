//! What `cargo xtask` starts. It runs `generate`, and builds the whole xtask only for another command.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use ccforge::generate;
use ccforge::support::{cargo, stdout};
use clap::{Parser, Subcommand};

/// The same as ccforge's, so that generating here is as fast.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    /// The project's folder, which holds schemas/ and generated/ [default: this repository]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    dir: Option<PathBuf>,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    Generate(generate::Args),
    #[command(external_subcommand)]
    Other(Vec<OsString>),
}

fn main() -> ExitCode {
    stdout::finish(match Cli::try_parse() {
        Ok(Cli { dir, task: Task::Generate(args) }) => {
            args.run(dir.as_deref().unwrap_or(Path::new(REPOSITORY)))
        }
        // It only starts cargo, so optimising it would be time lost.
        Ok(Cli { task: Task::Other(words), .. }) if words[0] == "test" => whole_xtask("dev"),
        Err(error) if env::args_os().any(|word| word == "generate") => error.exit(),
        _ => whole_xtask("xtask"),
    })
}

fn whole_xtask(profile: &str) -> Result<ExitCode> {
    let mut run = cargo::command(Path::new("."));
    run.args(["run", "--package", "xtask", "--profile", profile, "--manifest-path"]);
    run.arg(Path::new(REPOSITORY).join("Cargo.toml")).arg("--").args(env::args_os().skip(1));
    hand_over(run).context("cannot run cargo")
}

/// Takes this process's place, so that Ctrl-C reaches a command that has something to clean up.
#[cfg(unix)]
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn hand_over(mut command: Command) -> std::io::Result<ExitCode> {
    std::process::exit(command.status()?.code().unwrap_or(2))
}
