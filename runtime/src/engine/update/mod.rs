//! What is sent to the service: the model for a create, and the patch for an update.
//!
//! Cloud Control patches the model as it reads it, and then validates the whole result. So an update
//! first works out the [`target`] model from a fresh read, and then the [`patch`] between the two.

mod blame;
mod mend;
pub mod patch;
pub mod protected;
pub mod refusals;
mod resend;
pub mod sieve;
pub mod target;
