//! `ccforge` for tests that need it as a process: cargo gives a test only its own package's binaries.

use std::process::ExitCode;

use ccforge::commands::cli::{self, CommandLine};
use clap::Parser;

fn main() -> ExitCode {
    let CommandLine { dir, command } = CommandLine::parse();
    cli::finish(command.run(&dir))
}
