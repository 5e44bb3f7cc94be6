//! The runtime behind every provider that ccforge generates.

pub mod diagnostic;
pub mod engine;
pub mod schema;
pub mod value;
