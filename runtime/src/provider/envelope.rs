//! A resource as Terraform holds it, taken apart into what the lifecycle manages and what it must
//! not see.

use super::identity::{self, ACCOUNT, REGION};
use super::lifecycle::{Instance, Record};
use super::outline::Outline;
use super::secrets::{Secrets, SpareVersions};
use super::wire::{decode, encode};
use super::{Answer, take};
use crate::engine::Stored;
use crate::private::{Key, Private};
use crate::protocol::{DynamicValue, Identity};
use crate::schema::Resource;
use crate::value::Value;

/// A state, a plan or a configuration.
#[derive(Clone)]
pub struct Envelope {
    /// Its secrets are sealed.
    pub instance: Instance,
    /// Null where the type has no such argument, and in state from before it had.
    pub region: Value,
    pub marks: Marks,
    pub spare_versions: SpareVersions,
}

/// What private state remembers for this layer, under keys of its own.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// The configuration put the resource outside the provider's region.
    pub placed: bool,
    /// Moved in from another type, and not read since.
    pub awaits_read: bool,
}

impl Envelope {
    pub fn new(instance: Instance, region: Option<&str>) -> Self {
        let region = region.map_or(Value::Null, Value::from);
        Self { instance, region, marks: Marks::default(), spare_versions: Default::default() }
    }

    /// None where the resource does not exist.
    pub fn decode(
        resource: &'static Resource,
        value: &Option<DynamicValue>,
        private: &[u8],
    ) -> Answer<Option<Self>> {
        Ok(Self::open(resource, whole(resource, value)?, private))
    }

    pub fn open(resource: &'static Resource, mut value: Value, private: &[u8]) -> Option<Self> {
        let Value::Object(_) = value else { return None };
        let region = resource.own.region.map(|name| take(&mut value, name)).unwrap_or_default();
        let [id, timeouts] = ["id", resource.own.timeouts].map(|name| take(&mut value, name));
        let spare_versions = Secrets(resource).seal(&mut value);
        let private = Private::decode(private);
        let marks =
            Marks { placed: private.has(Key::Placed), awaits_read: private.has(Key::MovedUnread) };
        let record = Record::of(&private);
        let instance =
            Instance { resource, model: Stored { value, private }, id, timeouts, record };
        Some(Self { instance, region, marks, spare_versions })
    }

    /// The value and the private state, for a response.
    pub fn encode(self) -> (Option<DynamicValue>, Vec<u8>) {
        let Self { instance, region, marks, spare_versions } = self;
        let resource = instance.resource;
        let Stored { mut value, mut private } = instance.model;
        value.set("id", instance.id);
        value.set(resource.own.timeouts, instance.timeouts);
        instance.record.put(&mut private);
        private.set(Key::Placed, &marks.placed);
        private.set(Key::MovedUnread, &marks.awaits_read);
        Secrets(resource).unseal(&mut value, spare_versions);
        if let Some(name) = resource.own.region {
            value.set(name, region);
        }
        (encode(&Outline::resource(resource).layout(), &value), private.encode())
    }

    /// State that has not recorded where the resource lives takes its identity's word for it.
    pub fn placed_by(mut self, identity: &Option<Identity>) -> Self {
        let resource = self.instance.resource;
        let identity = identity::decode_identity(resource, identity).unwrap_or_default();
        let [region, account] =
            [REGION, ACCOUNT].map(|name| identity::scope_in(resource, &identity, name));
        self.instance.record.presume_place(region, account);
        self
    }

    /// The region in which to call on the resource, as far as its state says.
    pub fn home(&self) -> Option<&str> {
        self.instance.resource.own.region?;
        self.region.as_str().or(self.instance.record.region())
    }
}

/// Everything in a resource's block, as Terraform sent it.
pub fn whole(resource: &'static Resource, value: &Option<DynamicValue>) -> Answer<Value> {
    decode(&Outline::resource(resource).layout(), value)
}
