//! A resource as Terraform holds it: what the engine manages, and what the provider adds to that.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::schemas::Outline;
use super::{Answer, config, decode, encode};
use crate::engine::Stored;
use crate::plugin::proto::DynamicValue;
use crate::schema::Resource;
use crate::value::Value;

/// A state, a plan or a configuration.
pub struct Instance {
    pub resource: &'static Resource,
    pub model: Stored,
    pub id: Value,
    pub timeouts: Value,
    pub pending: Option<Pending>,
}

/// A create that was still running when its apply ended. The next refresh asks how it went.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub request_token: String,
    /// The name was taken before the create, so only success makes the resource ours.
    pub name_was_taken: bool,
}

/// Private state while a create is pending. At all other times it is the engine's alone.
#[derive(Serialize, Deserialize)]
struct Envelope {
    pending_create_v1: Pending,
    engine: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Delete,
}

impl Action {
    pub const ALL: [Self; 3] = [Self::Create, Self::Update, Self::Delete];

    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
        }
    }
}

impl Instance {
    pub fn new(resource: &'static Resource, model: Stored, id: Value) -> Self {
        Self { resource, model, id, timeouts: Value::Null, pending: None }
    }

    /// None where the resource does not exist.
    pub fn decode(
        resource: &'static Resource,
        value: &Option<DynamicValue>,
        private: &[u8],
    ) -> Answer<Option<Self>> {
        let Value::Object(mut members) = decode(&Outline::resource(resource).layout(), value)?
        else {
            return Ok(None);
        };
        let [id, timeouts] =
            ["id", resource.timeouts_name].map(|name| members.remove(name).unwrap_or_default());
        let (pending, private) = match serde_json::from_slice::<Envelope>(private) {
            Ok(envelope) => (Some(envelope.pending_create_v1), envelope.engine),
            Err(_) => (None, private.to_vec()),
        };
        let model = Stored { value: Value::Object(members), private };
        Ok(Some(Self { resource, model, id, timeouts, pending }))
    }

    /// The value and the private state, for a response.
    pub fn encode(self) -> (Option<DynamicValue>, Vec<u8>) {
        let Stored { mut value, private } = self.model;
        value.set("id", self.id);
        value.set(self.resource.timeouts_name, self.timeouts);
        let private = match self.pending {
            Some(pending) => {
                serde_json::to_vec(&Envelope { pending_create_v1: pending, engine: private })
                    .expect("strings and numbers always serialise")
            }
            None => private,
        };
        (encode(&Outline::resource(self.resource).layout(), &value), private)
    }

    /// The value of a resource that does not exist.
    pub fn absent() -> Option<DynamicValue> {
        encode(&Default::default(), &Value::Null)
    }

    /// What the timeouts block allows, or else what the schema gives the handler.
    pub fn timeout(&self, action: Action) -> Answer<Duration> {
        let Resource { timeouts, timeouts_name, .. } = self.resource;
        let minutes = match action {
            Action::Create => timeouts.create,
            Action::Update => timeouts.update,
            Action::Delete => timeouts.delete,
        };
        let given =
            config::duration(self.timeouts.get(action.name()), [timeouts_name, action.name()])?;
        Ok(given.unwrap_or(Duration::from_secs(u64::from(minutes) * 60)))
    }
}
