//! One module for each command, which `cli` lists, and what several of them share.

pub mod adopt;
pub mod cargo;
pub mod check;
pub mod cli;
mod comparison;
mod completions;
mod diff;
pub mod dist;
mod explain;
mod git;
mod hold;
mod holds;
mod init;
pub mod learn;
mod lint;
mod release;
pub mod simulate;
mod stored;
mod sync;
pub mod terraform;
pub mod test;
pub mod update;
