//! What Cloud Control's client needs to know of a resource to tell it from another's.

use serde_json::Value as Json;

use super::instance::Instance;
use super::{Lifecycle, identifier};
use crate::cloud_control::Wanted;

/// For a resource whose create sent this model.
pub fn wanted(instance: &Instance, model: Json) -> Wanted<'_> {
    let (resource, value) = (instance.resource, &instance.model.value);
    let name = identifier::parts_in(resource, value).map(|parts| parts.join("|"));
    Wanted { name, model, address: Box::new(move |id| identifier::address(resource, id, value)) }
}

impl Lifecycle {
    /// For a resource in the state, whose model matters only while its create is undecided.
    pub(super) fn wanted<'a>(&self, state: &'a Instance) -> Wanted<'a> {
        let pending = state.record.pending.as_ref();
        let sent = pending.and_then(|_| self.engine.here().creation(&state.model).ok());
        wanted(state, sent.map(|document| document.to_json()).unwrap_or_default())
    }
}
