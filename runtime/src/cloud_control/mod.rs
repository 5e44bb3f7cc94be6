//! The Cloud Control API, and the rules by which nothing is lost, doubled or taken from another.
//!
//! Everything but [`sdk`] knows the service and the clock only as a [`service::Service`], so that
//! the same code runs against a simulated one.

mod backoff;
mod claim;
mod client;
mod code;
mod creation;
mod deletion;
mod failure;
mod listing;
mod pace;
mod patience;
mod presence;
mod recent;
mod redact;
mod remains;
mod request;
mod resemblance;
mod sdk;
mod service;
#[cfg(test)]
mod simulation;
mod stop;
mod trace;
mod words;

pub use self::claim::{Claim, Destroyed, Found};
pub use self::client::Client;
pub use self::code::Code;
pub use self::creation::{Created, Pending};
pub use self::failure::{Failure, Stage};
pub use self::presence::LAG;
pub use self::redact::redact;
pub use self::remains::{Remains, Wanted};
pub use self::request::Resubmissions;
pub use self::service::{Change, Live};
pub use self::stop::Stop;
