//! What every layer uses: errors, text, names, pointers and the embedded files.

pub mod bundled;
pub mod cargo;
pub mod error;
pub mod names;
pub mod output;
pub mod pointer;
pub mod stdout;
pub mod text;
