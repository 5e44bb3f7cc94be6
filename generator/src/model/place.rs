//! The positions of a resource's attributes, with the flags that they inherit.

use super::{Attribute, Presence, Replace, Resource, Shape};

/// An attribute at one position in a resource.
#[derive(Clone, Debug)]
pub struct Place<'a> {
    pub attribute: &'a Attribute,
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
            let place = Place::new(attribute, parent);
            match attribute.ty.nested_shape() {
                Some(name) => {
                    places.push(place.clone());
                    self.collect_places(self.shape(name), Some(&place), places);
                }
                None => places.push(place),
            }
        }
    }
}

impl<'a> Place<'a> {
    pub(crate) fn new(attribute: &'a Attribute, parent: Option<&Self>) -> Self {
        let Attribute { ref name, mut presence, mut replace, mut write_only, .. } = *attribute;
        let segment = crate::support::pointer::escape(&attribute.property);
        let (path, pointer);
        if let Some(parent) = parent {
            let elements = "/*".repeat(parent.attribute.ty.elements().count());
            path = format!("{}.{name}", parent.path);
            pointer = format!("{}{elements}/{segment}", parent.pointer);
            replace = replace.max(parent.replace);
            write_only |= parent.write_only;
        } else {
            (path, pointer) = (name.clone(), format!("/properties/{segment}"));
        }
        if presence == Presence::ReadOnly
            || parent.is_some_and(|it| it.presence == Presence::ReadOnly)
        {
            (presence, replace) = (Presence::ReadOnly, Replace::Never);
        }
        Self { attribute, path, pointer, presence, replace, write_only }
    }
}
