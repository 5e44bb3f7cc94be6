use std::process::ExitCode;

use ccforge::commands::cli::{self, CommandLine};
use clap::Parser;

/// With glibc's allocator, nearly half of a run goes to allocating, and more as a project grows.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let CommandLine { dir, command, .. } = CommandLine::parse();
    cli::finish(command.run(&dir))
}
