//! One type that the provider serves.

use super::secrets::Secrets;
use crate::engine::{Engine, Settings};
use crate::schema::Resource;

pub struct Served {
    pub resource: &'static Resource,
}

impl Served {
    pub fn new(resource: &'static Resource) -> Self {
        Self { resource }
    }

    pub fn secrets(&self) -> Secrets {
        Secrets(self.resource)
    }

    pub fn engine<'a>(&self, settings: &'a Settings) -> Engine<'a> {
        Engine::new(self.resource, settings)
    }
}
