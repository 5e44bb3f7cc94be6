//! A project's files, from bytes to typed values.

pub mod behaviour;
pub mod cfn;
pub mod config;
pub mod layers;
pub mod lock;
pub mod overrides;
pub mod sources;

/// Everything that inference reads.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub sources: &'a sources::Sources,
    pub config: &'a config::Config,
    pub settings: &'a config::Settings,
    pub overrides: &'a overrides::Overrides,
    pub additions: &'a overrides::additions::Additions,
    pub lock: &'a lock::Lock,
}
