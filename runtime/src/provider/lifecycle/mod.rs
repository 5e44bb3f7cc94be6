//! The create, read, update and delete of one resource. The engine says what to send and what to
//! store, Cloud Control's client says what exists, and this joins them and words the outcome.

mod create;
mod delete;
mod duration;
mod explain;
pub mod identifier;
mod instance;
mod place;
mod read;
mod record;
mod settle;
mod update;
mod wanted;
mod worker;

pub use self::duration::duration;
pub use self::explain::Subject;
pub use self::instance::{Action, Instance};
pub use self::record::Record;
pub use self::worker::Worker;
use super::Answer;
use crate::cloud_control::Client;
use crate::diagnostic::Diagnostic;

/// Every flow ends by itself soon after a stop. Dropping a create or a delete loses what it did.
pub struct Lifecycle {
    pub client: Client,
    pub engine: Worker,
    /// What errors must hide beside the write-only and sensitive values of the instances.
    pub secrets: Vec<String>,
}

/// The state after a create or an update, which an error does not rule out.
pub struct Applied {
    pub instance: Instance,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Refreshed {
    /// None when the resource leaves the state.
    pub instance: Option<Instance>,
    pub diagnostics: Vec<Diagnostic>,
}
