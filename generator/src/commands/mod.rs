//! One module for each command. `cli` lists them.

pub mod cli;
mod completions;
mod diff;
mod explain;
mod generate;
mod init;
mod lint;
mod stdout;
mod sync;
mod used_by;
