//! One resource, as the service holds it.

use std::collections::VecDeque;
use std::time::Instant;

use serde_json::Value;

use crate::invent::Origin;
use crate::pointer::Pointer;
use crate::trace::Event;

#[derive(Clone)]
pub struct Resource {
    pub model: Value,
    pub origin: Origin,
    pub created: Instant,
    /// The parts of the identifier that the service made up.
    pub generated: Vec<Pointer>,
    /// The values that the service worked out from others.
    pub derived: Vec<(Pointer, Value)>,
    /// The values that updates carried and the service acted on again, by JSON pointer.
    pub resent: Vec<(String, Value)>,
    /// Decides a hostile service's order, so that an update patches the order last reported.
    pub reads: u64,
    pub updates: u64,
    /// For a resource from a trace, the reads still to come. Its model is reported as it is.
    pub recorded: Option<VecDeque<Event>>,
}

impl Resource {
    pub fn new(model: Value, origin: Origin) -> Self {
        let (generated, derived, resent, recorded) = Default::default();
        let created = Instant::now();
        Self { model, origin, created, generated, derived, resent, recorded, reads: 0, updates: 0 }
    }
}
