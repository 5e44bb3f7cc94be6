//! One type, with what the provider works out once for it.

use std::sync::OnceLock;

use super::secrets::Secrets;
use crate::engine::{Engine, Settings};
use crate::schema::Resource;

pub struct Served {
    pub resource: &'static Resource,
    secrets: OnceLock<Secrets>,
}

impl Served {
    pub fn new(resource: &'static Resource) -> Self {
        Self { resource, secrets: OnceLock::new() }
    }

    pub fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| Secrets::new(self.resource))
    }

    pub fn engine<'a>(&self, settings: &'a Settings) -> Engine<'a> {
        Engine::new(self.resource, settings)
    }
}
