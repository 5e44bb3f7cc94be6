//! What is made from the model: Rust, docs and the report of changes, and how they reach the disk.

pub(crate) mod changes;
pub mod docs;
pub mod editor;
pub mod example;
pub mod prose;
pub mod rust;
pub mod write;
