//! One type with its supplement.

use std::sync::OnceLock;

use super::secrets::Secrets;
use crate::engine::{Engine, TagPolicy};
use crate::schema::{Resource, Shape};
use crate::supplement::Supplement;

pub struct Served {
    pub resource: &'static Resource,
    pub supplement: &'static Supplement,
    secrets: OnceLock<Secrets>,
}

impl Served {
    pub fn new(resource: &'static Resource, supplement: &'static Supplement) -> Self {
        Self { resource, supplement, secrets: OnceLock::new() }
    }

    pub fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| Secrets::new(self.resource.shape, self.supplement))
    }

    pub fn engine<'a>(&self, tags: &'a TagPolicy) -> Engine<'a> {
        Engine { resource: self.resource, behaviours: self.supplement.behaviours, tags }
    }

    /// The argument that picks the region, in a block that has these attributes too.
    pub fn region_name(&self, beside: &Shape) -> Option<&'static str> {
        unless_taken(self.supplement.region_name, beside).filter(|_| !self.resource.global)
    }

    /// The argument that filters by attribute, which takes a list handler.
    pub fn match_name(&self, beside: &Shape) -> Option<&'static str> {
        unless_taken(self.supplement.match_name, beside).filter(|_| self.resource.listing.is_some())
    }
}

/// Without a supplement, nothing has chosen a name that is free.
fn unless_taken(name: &'static str, beside: &Shape) -> Option<&'static str> {
    beside.attribute(name).is_none().then_some(name)
}
