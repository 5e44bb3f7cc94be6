//! What Cloud Control's client needs to know of a resource to tell it from another's.

use serde_json::Value as Json;

use super::instance::Instance;
use super::{Lifecycle, identifier};
use crate::cloud_control::Wanted;
use crate::schema::Type;

/// For a resource whose create sent this model.
pub fn wanted(instance: &Instance, mut model: Json) -> Wanted<'_> {
    let (resource, value) = (instance.resource, &instance.model.value);
    let name = identifier::parts_in(resource, value).map(|parts| parts.join("|"));
    drop_write_only(Type::Object(resource.shape), &mut model);
    Wanted { name, model, address: Box::new(move |id| identifier::address(resource, id, value)) }
}

fn drop_write_only(ty: Type, value: &mut Json) {
    match (ty, value) {
        (Type::Json(inner), value) => drop_write_only(*inner, value),
        (Type::Object(shape), Json::Object(members)) => {
            for attribute in shape.attributes {
                if attribute.write_only {
                    members.remove(attribute.property);
                } else if let Some(member) = members.get_mut(attribute.property) {
                    drop_write_only(attribute.ty, member);
                }
            }
        }
        (Type::Map(element, _), Json::Object(entries)) => {
            entries.values_mut().for_each(|it| drop_write_only(*element, it));
        }
        (Type::List(element, ..) | Type::Set(element, _), Json::Array(elements)) => {
            elements.iter_mut().for_each(|it| drop_write_only(*element, it));
        }
        _ => {}
    }
}

impl Lifecycle {
    /// For a resource in the state, whose model matters only while its create is undecided.
    pub(super) fn wanted<'a>(&self, state: &'a Instance) -> Wanted<'a> {
        let pending = state.record.pending.as_ref();
        let sent = pending.and_then(|_| self.engine.here().creation(&state.model).ok());
        wanted(state, sent.map(|document| document.to_json()).unwrap_or_default())
    }
}
