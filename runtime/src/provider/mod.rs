//! The answers to Terraform's calls. Decisions about values are the engine's, and requests are
//! [`lifecycle`]'s. The rest joins them to the protocol, and adds what every type has beside its
//! own attributes: a region, secrets that stay out of state, and lookups.

mod check;
mod config;
mod context;
mod data;
mod deletes;
mod envelope;
mod functions;
mod generate;
mod identity;
mod import;
mod lifecycle;
mod list;
mod lookup;
mod managed;
mod mocks;
mod moves;
mod outline;
mod plan;
mod region;
mod schemas;
mod secrets;
mod server;
mod source;
mod upgrade;
mod walk;
mod wire;

pub use self::functions::{call, functions};
pub use self::server::Server;
use crate::diagnostic::Diagnostic;
use crate::schema::{Attribute, Presence, Shape, Type};
use crate::value::Value;

type Answer<T> = Result<T, Diagnostic>;

/// The version that awscc gives every resource. Older state is converted by its form, not by this.
const STATE_VERSION: i64 = 1;
const IDENTITY_VERSION: i64 = 0;

const STRING: Type = Type::String(&[]);

const fn optional(name: &'static str, ty: Type, description: &'static str) -> Attribute {
    Attribute { name, property: name, ty, description, ..Attribute::OPTIONAL }
}

const fn required(name: &'static str, ty: Type, description: &'static str) -> Attribute {
    Attribute { presence: Presence::Required, ..optional(name, ty, description) }
}

const fn shape(attributes: &'static [Attribute]) -> Shape {
    Shape { attributes, rules: &[] }
}

/// Takes a member out of an object.
fn take(object: &mut Value, name: &str) -> Value {
    match object {
        Value::Object(members) => members.remove(name).unwrap_or_default(),
        _ => Value::Null,
    }
}

/// Whether a name is among those of an environment variable, which has commas between them.
fn is_listed(name: &str, names: &str) -> bool {
    names.split(',').any(|each| each.trim() == name)
}
