//! An instance on the wire.

pub use super::apply::lifecycle::{Action, Instance};
use super::schemas::Outline;
use super::{Answer, decode, encode};
use crate::plugin::proto::DynamicValue;
use crate::schema::Resource;
use crate::value::Value;

impl Instance {
    pub fn decode(
        resource: &'static Resource,
        value: &Option<DynamicValue>,
        private: &[u8],
    ) -> Answer<Option<Self>> {
        Ok(Self::open(resource, decode(&Outline::resource(resource).layout(), value)?, private))
    }

    pub fn encode(self) -> (Option<DynamicValue>, Vec<u8>) {
        let layout = Outline::resource(self.resource).layout();
        let (value, private) = self.close();
        (encode(&layout, &value), private)
    }

    pub fn absent() -> Option<DynamicValue> {
        encode(&Default::default(), &Value::Null)
    }
}
