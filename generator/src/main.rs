use std::process::ExitCode;

use ccforge::cli::{self, Cli};
use clap::Parser;

fn main() -> ExitCode {
    let Cli { dir, command } = Cli::parse();
    cli::finish(command.run(&dir))
}
