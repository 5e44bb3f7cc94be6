use std::process::ExitCode;

use ccforge::commands::cli::CommandLine;
use ccforge::support::stdout;
use clap::Parser;

/// With glibc's allocator, nearly half of a run goes to allocating, and more as a project grows.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let CommandLine { dir, command, .. } = CommandLine::parse();
    stdout::finish(command.run(&dir))
}
