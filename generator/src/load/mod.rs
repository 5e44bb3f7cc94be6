//! A project's files, from bytes to typed values.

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
