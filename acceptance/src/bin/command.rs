//! `ccforge` for tests that need it as a process: cargo gives a test only its own package's binaries.

use std::process::ExitCode;

use ccforge::commands::cli::CommandLine;
use ccforge::support::stdout;
use clap::Parser;

fn main() -> ExitCode {
    let CommandLine { dir, command } = CommandLine::parse();
    stdout::finish(command.run(&dir))
}
