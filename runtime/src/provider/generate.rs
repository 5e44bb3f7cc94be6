//! Configuration for `-generate-config-out`: as much of an imported state as would validate.
//!
//! Services report values that their own schemas forbid, and both of two alternatives. An
//! attribute that is left out keeps the service's value, so the plan stays empty without it. For
//! the same reason, what is empty or what the service usually fills in need not be written.

use super::check::check;
use super::envelope::Envelope;
use super::server::Server;
use super::{Answer, walk, wire};
use crate::protocol as proto;
use crate::schema::{Attribute, Place, Presence, Resource, Shape, Type};
use crate::value::Value;

impl Server {
    pub fn generate_config(
        &self,
        request: proto::GenerateConfigRequest,
    ) -> Answer<proto::ValueResponse> {
        let resource = self.served(&request.type_name)?;
        let value = match Envelope::decode(resource, &request.state, &[])? {
            Some(mut state) => {
                let model = &mut state.instance.model.value;
                let Resource { shape, facts, .. } = *resource;
                *model = configurable(Type::Object(shape), facts, &Value::Null, model);
                state.instance.id = Value::Null;
                state.region = self.region_to_write(state.region);
                state.encode().0
            }
            None => wire::null(),
        };
        Ok(proto::ValueResponse { value, diagnostics: Vec::new() })
    }
}

/// `usual` is what the service usually fills in here, or null.
fn configurable(ty: Type, place: &Place, usual: &Value, value: &Value) -> Value {
    let element = |ty: &Type, value| configurable(*ty, place.at("*"), &Value::Null, value);
    match (ty, value) {
        (Type::Object(shape), Value::Object(_)) => object(shape, place, usual, value),
        (Type::List(ty, ..) | Type::Set(ty, _), Value::List(elements)) => {
            Value::List(elements.iter().map(|value| element(ty, value)).collect())
        }
        (Type::Map(ty, _), Value::Object(entries)) => Value::Object(
            entries.iter().map(|(key, value)| (key.clone(), element(ty, value))).collect(),
        ),
        _ => value.clone(),
    }
}

fn object(shape: &'static Shape, place: &Place, usual: &Value, state: &Value) -> Value {
    let (mut object, mut needless) = (Value::Object(Default::default()), Vec::new());
    for attribute in shape.attributes {
        let value = state.get(attribute.name);
        // Terraform writes null for a sensitive value, so it counts as absent here too.
        if value.is_null() || attribute.presence == Presence::ReadOnly || attribute.sensitive {
            continue;
        }
        let usual = usual_member(shape, place, usual, attribute);
        let place = place.at(attribute.property);
        if goes_without_saying(attribute, place, &usual, value) {
            needless.push(attribute.name);
        }
        object.set(attribute.name, configurable(attribute.ty, place, &usual, value));
    }
    without_surplus(shape, object, &needless)
}

/// What the service usually fills in for a member of the object at this place, or null.
fn usual_member(shape: &'static Shape, place: &Place, usual: &Value, member: &Attribute) -> Value {
    match place.at(member.property).facts.usual {
        Some(literal) => walk::literal(shape, member, *literal),
        None => usual.get(member.name).clone(),
    }
}

fn goes_without_saying(attribute: &Attribute, place: &Place, usual: &Value, value: &Value) -> bool {
    if attribute.presence != Presence::Optional || attribute.default.is_some() {
        return false;
    }
    match (attribute.ty, value) {
        // An empty object says something by being there, as `allow = {}` does.
        (Type::Object(shape), _) => {
            let members = shape.attributes.iter().filter(|it| !value.get(it.name).is_null());
            let members: Vec<_> = members.collect();
            let is_usual =
                |it: &&Attribute| usual_member(shape, place, usual, it) == *value.get(it.name);
            !members.is_empty() && members.iter().all(is_usual)
        }
        // The service may usually fill in something else, and then an empty value is a choice.
        _ if !usual.is_null() => value == usual,
        (_, Value::String(text)) => text.is_empty(),
        (_, Value::List(elements)) => elements.is_empty(),
        (_, Value::Object(entries)) => entries.is_empty(),
        _ => false,
    }
}

/// Drops each needless member that the object is no worse without, and then each optional one
/// without which it draws fewer errors and warnings.
fn without_surplus(shape: &'static Shape, mut object: Value, needless: &[&str]) -> Value {
    let without = |object: &Value, name| {
        let mut trial = object.clone();
        trial.set(name, Value::Null);
        (check(shape, &trial).len(), trial)
    };
    let mut complaints = check(shape, &object).len();
    for name in needless {
        let (count, trial) = without(&object, *name);
        if count <= complaints {
            (object, complaints) = (trial, count);
        }
    }
    // Of two alternatives the later one goes, which is the longer where one name extends the other.
    for attribute in shape.attributes.iter().rev().filter(|it| it.presence == Presence::Optional) {
        if complaints > 0 && !object.get(attribute.name).is_null() {
            let (count, trial) = without(&object, attribute.name);
            if count < complaints {
                (object, complaints) = (trial, count);
            }
        }
    }
    object
}
