//! A project's files, from bytes to typed values.
//!
//! # A project
//!
//! | Path | What it is |
//! |---|---|
//! | `schemas/ccforge.toml` | The provider's name, its types and its runtime |
//! | `schemas/types/` | One resource schema in each file, under any file name |
//! | `schemas/overrides/` | The project's corrections in `.toml` files, and its examples in `.tf` files, at any depth |
//! | `schemas/ccforge.lock` | Released names and cuts, written by `generate` |
//! | `schemas/holds.toml`, `schemas/waiting/` | Held types and their newer schemas |
//! | `generated/` | The provider's crate and docs, written by `generate` |
//!
//! Files may be UTF-8, with or without a byte-order mark, or UTF-16 with one, and may end lines with
//! LF or CRLF. Hidden files are ignored, and so is a README. An unknown key is an error, and so is a
//! file that looks like settings but would not be read. A first line of
//! `#:schema ../generated/editor/ccforge.schema.json`, or of `overrides.schema.json` there, gives
//! completion and checking in editors that use Taplo or Tombi.
//!
//! Past one of these limits, `generate` stops with an error that names the file: 8 MiB for a schema,
//! 127 levels of JSON, a chain of 64 `$ref`s and alternatives with no property between them, 32 MiB
//! for one type with its definitions written out, and 255 bytes for a property's name. It never
//! fetches a `$ref`.

pub mod cfn;
pub mod classic;
pub mod config;
mod json;
pub mod layers;
pub mod lock;
pub mod old_forms;
pub mod overrides;
pub mod policy;
pub mod review;
pub mod sources;

/// Everything that inference reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub sources: &'a sources::Sources,
    pub config: &'a config::Config,
    pub overrides: &'a overrides::Overrides,
    pub lock: &'a lock::Lock,
}
