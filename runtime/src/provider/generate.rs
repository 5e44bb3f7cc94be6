//! Configuration for `-generate-config-out`: as much of an imported state as would validate.
//!
//! Services report values that their own schemas forbid, and both of two alternatives. An
//! attribute that is left out keeps the service's value, so the plan stays empty without it.

use super::check::check;
use super::held::Held;
use super::server::Server;
use super::{Answer, wire};
use crate::protocol as proto;
use crate::schema::{Presence, Shape, Type};
use crate::value::{Members, Value};

impl Server {
    pub fn generate_config(
        &self,
        request: proto::GenerateConfigRequest,
    ) -> Answer<proto::ValueResponse> {
        let served = self.served(&request.type_name)?;
        let value = match Held::decode(served, &request.state, &[])? {
            Some(mut state) => {
                let model = &mut state.instance.model.value;
                *model = configurable(Type::Object(served.resource.shape), model);
                state.instance.id = Value::Null;
                state.region = self.region_to_write(state.region);
                state.encode().0
            }
            None => wire::null(),
        };
        Ok(proto::ValueResponse { value, diagnostics: Vec::new() })
    }
}

fn configurable(ty: Type, value: &Value) -> Value {
    match (ty, value) {
        (Type::Object(shape), Value::Object(_)) => {
            // Terraform writes null for a sensitive value, so it counts as absent here too.
            let settable = shape.attributes.iter().filter(|attribute| {
                attribute.presence != Presence::ReadOnly && !attribute.sensitive
            });
            let members = settable
                .map(|member| {
                    (member.name.to_owned(), configurable(member.ty, value.get(member.name)))
                })
                .filter(|(_, value)| !value.is_null());
            without_offenders(shape, members.collect())
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::List(elements)) => {
            Value::List(elements.iter().map(|value| configurable(*element, value)).collect())
        }
        (Type::Map(element, _), Value::Object(entries)) => Value::Object(
            entries
                .iter()
                .map(|(key, value)| (key.clone(), configurable(*element, value)))
                .collect(),
        ),
        _ => value.clone(),
    }
}

/// Drops each optional member without which the object draws fewer errors and warnings.
fn without_offenders(shape: &'static Shape, members: Members) -> Value {
    let mut object = Value::Object(members);
    let mut complaints = check(shape, &object).len();
    // Of two alternatives the later one goes, which is the longer where one name extends the other.
    for attribute in shape.attributes.iter().rev().filter(|it| it.presence == Presence::Optional) {
        if complaints > 0 && !object.get(attribute.name).is_null() {
            let mut trial = object.clone();
            trial.set(attribute.name, Value::Null);
            let fewer = check(shape, &trial).len();
            if fewer < complaints {
                (object, complaints) = (trial, fewer);
            }
        }
    }
    object
}
