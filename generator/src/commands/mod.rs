//! One module for each command, which `cli` lists, and what several of them share.

pub mod cargo;
mod check;
pub mod cli;
mod comparison;
mod completions;
mod diff;
pub mod dist;
mod explain;
mod generate;
mod git;
mod hold;
mod holds;
mod init;
mod lint;
mod release;
mod simulate;
mod stdout;
mod stored;
mod sync;
mod used_by;
