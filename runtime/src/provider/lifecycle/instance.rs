//! A resource as Terraform holds it: what the engine manages, and what the provider adds to that.

use std::time::Duration;

use super::Answer;
use super::duration::duration;
use super::record::Record;
use crate::cloud_control::Claim;
use crate::engine::Stored;
use crate::private::Private;
use crate::schema::Resource;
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

    /// None where the resource does not exist.
    pub fn open(resource: &'static Resource, value: Value, private: Private) -> Option<Self> {
        let Value::Object(mut members) = value else { return None };
        let [id, timeouts] =
            ["id", resource.own.timeouts].map(|name| members.remove(name).unwrap_or_default());
        let record = Record::of(&private);
        let model = Stored { value: Value::Object(members), private };
        Some(Self { timeouts, record, ..Self::new(resource, model, id) })
    }

    /// The value and the private state.
    pub fn close(self) -> (Value, Private) {
        let Stored { mut value, mut private } = self.model;
        value.set("id", self.id);
        value.set(self.resource.own.timeouts, self.timeouts);
        self.record.put(&mut private);
        (value, private)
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
