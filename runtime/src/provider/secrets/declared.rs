//! The secrets of a type, as its facts place them.

use crate::schema::{Place, Replace, Resource, Secret, Shape, Type};

pub struct Declared {
    /// Attribute names from the resource down to the object that holds the secret.
    pub parents: Vec<&'static str>,
    /// The shape of that object.
    pub holder: &'static Shape,
    pub name: &'static str,
    pub value_name: &'static str,
    pub version_name: &'static str,
    /// An update carries it unasked, as with any write-only value. A create-only one never goes out
    /// again, and the engine warns by itself of one that should not and must.
    pub is_resent: bool,
}

/// What holds for everything below an attribute.
#[derive(Clone)]
struct Above {
    names: Vec<&'static str>,
    resends: bool,
    is_create_only: bool,
}

impl Declared {
    pub fn all(resource: &Resource) -> Vec<Self> {
        let (mut all, names) = (Vec::new(), Vec::new());
        let above = Above { names, resends: true, is_create_only: false };
        collect(Type::Object(resource.shape), resource.facts, &above, &mut all);
        all
    }
}

fn collect(ty: Type, place: &Place, above: &Above, all: &mut Vec<Declared>) {
    let holder = match ty {
        Type::Object(shape) => shape,
        Type::List(element, ..) | Type::Map(element, _) => {
            return collect(*element, place.at("*"), above, all);
        }
        _ => return,
    };
    for place in place.below {
        let Some(attribute) = holder.property(place.step) else { continue };
        let mut here = Above {
            names: above.names.clone(),
            resends: place.facts.resend.unwrap_or(above.resends),
            is_create_only: above.is_create_only || attribute.replace == Replace::Always,
        };
        if let Some(&Secret { value_name, version_name }) = place.facts.secret {
            let (parents, name) = (here.names, attribute.name);
            let is_resent = here.resends && !here.is_create_only;
            all.push(Declared { parents, holder, name, value_name, version_name, is_resent });
        } else {
            here.names.push(attribute.name);
            collect(attribute.ty, place, &here, all);
        }
    }
}
