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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::provider::{STRING, optional, shape};
    use crate::schema::Listing;

    #[test]
    fn without_a_supplement_an_attribute_of_the_same_name_wins() {
        static OWN: Shape = shape(&[optional("match", STRING, ""), optional("region", STRING, "")]);
        static RESOURCE: Resource = Resource {
            shape: &OWN,
            listing: Some(Listing { plural_name: "things", arguments: &Shape::BASE }),
            ..Resource::BASE
        };
        let served = Served::new(&RESOURCE, &Supplement::BASE);
        let names = |beside| [served.region_name(beside), served.match_name(beside)];
        assert_eq!(names(&OWN), [None, None]);
        assert_eq!(names(&Shape::BASE), [Some("region"), Some("match")]);
    }
}
