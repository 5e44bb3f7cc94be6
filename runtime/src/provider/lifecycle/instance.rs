//! A resource as Terraform holds it: what the engine manages, and what the provider adds to that.

use std::time::Duration;

use super::duration::duration;
use super::record::Record;
use super::{Answer, identifier};
use crate::cloud_control::Claim;
use crate::engine::Stored;
use crate::schema::{Presence, Resource};
use crate::value::Value;

/// A state, a plan or a configuration.
#[derive(Clone)]
pub struct Instance {
    pub resource: &'static Resource,
    pub model: Stored,
    pub id: Value,
    pub timeouts: Value,
    pub record: Record,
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
        let (timeouts, record) = (Value::Null, Record::default());
        Self { resource, model, id, timeouts, record }
    }

    /// The identifier that calls on it take.
    pub(super) fn address(&self) -> String {
        identifier::address(self.resource, self.id.as_str().unwrap_or_default(), &self.model.value)
    }

    /// The texts that the service gave the resource, such as its ARN.
    pub fn given_values(&self) -> Vec<&str> {
        let attributes = self.resource.shape.attributes.iter();
        let given = attributes.filter(|it| it.presence == Presence::ReadOnly);
        given.filter_map(|it| self.model.value.get(it.name).as_str()).collect()
    }

    pub(super) fn claim(&self) -> Claim {
        let Record { pending, unread, .. } = self.record.clone();
        Claim { id: self.id.as_str().map(str::to_owned), pending, is_unread: unread }
    }

    /// What the timeouts block allows, or else what the schema gives the handler.
    pub fn timeout(&self, action: Action) -> Answer<Duration> {
        let Resource { timeouts, own, .. } = self.resource;
        let minutes = match action {
            Action::Create => timeouts.create,
            Action::Update => timeouts.update,
            Action::Delete => timeouts.delete,
        };
        let given = duration(self.timeouts.get(action.name()), [own.timeouts, action.name()])?;
        Ok(given.unwrap_or(Duration::from_secs(u64::from(minutes) * 60)))
    }
}
