//! The positions of a resource's attributes, with the flags that they inherit.

use super::{Attribute, Presence, Replace, Resource, Shape, Type};

/// An attribute at one position in a resource.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    pub attribute: &'a Attribute,
    /// The shape that the attribute is a member of.
    pub owner: &'a Shape,
    /// Attribute names from the resource down, joined by dots.
    pub path: String,
    /// The pointer that schemas and overrides use, such as `/properties/Rules/*/Name`.
    pub pointer: String,
    /// The attribute's own presence, or read-only below a read-only parent.
    pub presence: Presence,
    /// The strongest of its own and its parents', and never for what is read-only.
    pub replace: Replace,
    /// It or a parent is write-only.
    pub write_only: bool,
}

impl Resource {
    /// Every attribute that Terraform sees, parents before their members. JSON is not entered.
    pub fn places(&self) -> Vec<Place<'_>> {
        self.places_in(self.root_shape())
    }

    /// The same from any shape outside JSON, such as the list arguments.
    pub fn places_in<'a>(&'a self, shape: &'a Shape) -> Vec<Place<'a>> {
        let mut places = Vec::new();
        self.collect_places(shape, None, &mut places);
        places
    }

    fn collect_places<'a>(
        &'a self,
        owner: &'a Shape,
        parent: Option<&Place<'a>>,
        places: &mut Vec<Place<'a>>,
    ) {
        for attribute in &owner.attributes {
            let place = Place::new(attribute, owner, parent);
            places.push(place.clone());
            if let Some(name) = attribute.ty.nested_shape() {
                self.collect_places(self.shape(name), Some(&place), places);
            }
        }
    }
}

impl<'a> Place<'a> {
    pub(crate) fn new(
        attribute: &'a Attribute,
        owner: &'a Shape,
        parent: Option<&Place<'a>>,
    ) -> Self {
        let segment = crate::support::pointer::escape(&attribute.property);
        let mut place = Self {
            attribute,
            owner,
            path: attribute.name.clone(),
            pointer: format!("/properties/{segment}"),
            presence: attribute.presence,
            replace: attribute.replace,
            write_only: attribute.write_only,
        };
        if let Some(parent) = parent {
            let collections =
                std::iter::successors(parent.attribute.ty.element(), |ty| Type::element(ty));
            place.path = format!("{}.{}", parent.path, attribute.name);
            place.pointer =
                format!("{}{}/{segment}", parent.pointer, "/*".repeat(collections.count()));
            place.replace = place.replace.max(parent.replace);
            place.write_only |= parent.write_only;
            if parent.presence == Presence::ReadOnly {
                place.presence = Presence::ReadOnly;
            }
        }
        if place.presence == Presence::ReadOnly {
            place.replace = Replace::Never;
        }
        place
    }
}
