//! A resource as Terraform holds it, taken apart into what the lifecycle manages and what it must
//! not see.

use serde_json::{Map, Value as Json};

use super::identity::{self, ACCOUNT, REGION};
use super::lifecycle::Instance;
use super::outline::Outline;
use super::served::Served;
use super::wire::{decode, encode};
use super::{Answer, take};
use crate::protocol::{DynamicValue, Identity};
use crate::value::Value;

/// A state, a plan or a configuration.
pub struct Held {
    pub served: &'static Served,
    /// Its secrets are sealed.
    pub instance: Instance,
    /// Null where the type has no such argument, and in state from before it had.
    pub region: Value,
    pub marks: Marks,
}

/// What private state remembers for this layer, under keys of its own.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    /// The configuration put the resource outside the provider's region.
    pub placed: bool,
    /// Moved in from the classic provider, and not read since.
    pub unread: bool,
}

impl Held {
    pub fn new(served: &'static Served, instance: Instance, region: Option<&str>) -> Self {
        let region = region.map_or(Value::Null, Value::from);
        Self { served, instance, region, marks: Marks::default() }
    }

    /// None where the resource does not exist.
    pub fn decode(
        served: &'static Served,
        value: &Option<DynamicValue>,
        private: &[u8],
    ) -> Answer<Option<Self>> {
        Ok(Self::open(served, whole(served, value)?, private))
    }

    pub fn open(served: &'static Served, mut value: Value, private: &[u8]) -> Option<Self> {
        let name = served.region_name(served.resource.shape);
        let region = name.map(|name| take(&mut value, name)).unwrap_or_default();
        served.secrets().seal(&mut value);
        let instance = Instance::open(served.resource, value, private)?;
        Some(Self { served, instance, region, marks: Marks::of(private) })
    }

    /// The value and the private state, for a response.
    pub fn encode(self) -> (Option<DynamicValue>, Vec<u8>) {
        let Self { served, instance, region, marks } = self;
        let (mut value, private) = instance.close();
        served.secrets().unseal(&mut value);
        if let Some(name) = served.region_name(served.resource.shape) {
            value.set(name, region);
        }
        (encode(&Outline::resource(served).layout(), &value), marks.add_to(private))
    }

    /// State that has not recorded where the resource lives takes its identity's word for it.
    pub fn placed_by(mut self, identity: &Option<Identity>) -> Self {
        let resource = self.served.resource;
        let identity = identity::decode_identity(resource, identity).unwrap_or_default();
        let [region, account] =
            [REGION, ACCOUNT].map(|name| identity::scope_in(resource, &identity, name));
        self.instance.record.presume_place(region, account);
        self
    }

    /// The region in which the resource lives, as far as its state says.
    pub fn home(&self) -> Option<&str> {
        let recorded = self.region.as_str().or(self.instance.record.region());
        recorded.filter(|_| !self.served.resource.global)
    }
}

/// Everything in a resource's block, as Terraform sent it.
pub fn whole(served: &Served, value: &Option<DynamicValue>) -> Answer<Value> {
    decode(&Outline::resource(served).layout(), value)
}

impl Marks {
    const KEYS: [&str; 2] = ["ccforge_placed", "ccforge_unread"];
    /// `true` in base64. terraform-plugin-framework opens private state only if each value is such.
    const SET: &str = "dHJ1ZQ==";

    fn of(private: &[u8]) -> Self {
        let keys = entries(private);
        let [placed, unread] = Self::KEYS.map(|key| keys.contains_key(key));
        Self { placed, unread }
    }

    fn add_to(self, private: Vec<u8>) -> Vec<u8> {
        let mut entries = entries(&private);
        entries.retain(|key, _| !Self::KEYS.contains(&key.as_str()));
        let set = Self::KEYS.into_iter().zip([self.placed, self.unread]).filter(|(_, set)| *set);
        entries.extend(set.map(|(key, _)| (key.to_owned(), Self::SET.into())));
        if entries.is_empty() { Vec::new() } else { Json::Object(entries).to_string().into_bytes() }
    }
}

fn entries(private: &[u8]) -> Map<String, Json> {
    serde_json::from_slice(private).unwrap_or_default()
}
