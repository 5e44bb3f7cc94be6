//! Taking over the state of a resource of another type, for a `moved` block.
//!
//! Terraform may move state before it configures the provider, so nothing here calls AWS. The move
//! records where the resource lives, and the read that follows refuses any other account.

mod refusal;
mod source;

use serde_json::Value as Json;

pub use self::refusal::{not_found, unread};
use self::source::Source;
use super::Answer;
use super::envelope::Envelope;
use super::lifecycle::{Instance, identifier};
use super::server::Server;
use super::upgrade::upgrade;
use super::wire::parse;
use crate::engine::{self, Engine, Stored};
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::provider::secrets::Secrets;
use crate::schema::{Move, Replace, Resource, Shape, Type};
use crate::value::{Number, Value};

/// The resource of terraform-provider-aws that manages any type through Cloud Control.
const GENERIC_TYPE: &str = "aws_cloudcontrolapi_resource";

impl Server {
    /// Accepts the same type under awscc's name, the generic resource of that type, and the classic
    /// types that it lists.
    pub fn move_state(&self, request: proto::MoveRequest) -> Answer<proto::MoveResponse> {
        let resource = self.served(&request.type_name)?;
        let source = Source::of(&request)?;
        let awscc_name = resource.name.replacen(self.provider.name, "awscc", 1);
        let moved = if source.name == resource.name || source.name == awscc_name {
            let state = match upgrade(resource, request.source_version, &source.attributes) {
                Ok(state) => state.encode().0,
                Err(errors) => return Ok(proto::MoveResponse::default().with(errors)),
            };
            let mut state = Envelope::decode(resource, &state, &request.private)?;
            if let Some(state) = &mut state {
                let (region, account) = source.place_in_identity(resource);
                state.instance.record.presume_place(region, account);
            }
            state
        } else if source.generic_type() == Some(resource.type_name) {
            Some(from_generic(resource, &source)?)
        } else if let Some((entry, parts)) = source.fit(resource) {
            // A state with little but the id, for the refresh to fill.
            let value = unreadable_values(resource, entry, &source.attributes);
            let id = Value::String(identifier::join(resource, &parts));
            Some(awaiting_read(
                resource,
                Stored { value, private: Private::default() },
                id,
                &source,
            ))
        } else {
            None
        };
        let moved = moved.ok_or_else(|| refusal::refusal(self.provider, resource, &source))?;
        let (state, private) = moved.encode();
        Ok(proto::MoveResponse { state, private, diagnostics: Vec::new() })
    }
}

/// The generic resource holds its last read, and the model that it was asked for.
fn from_generic(resource: &'static Resource, source: &Source) -> Answer<Envelope> {
    let shape = resource.shape;
    let document = |name: &str| match source.attributes[name].as_str() {
        None | Some("") => Ok(Json::Object(Default::default())),
        Some(text) => parse(text.as_bytes()),
    };
    let mut model = Engine::new(resource, &Default::default()).import(&document("properties")?);
    let desired = engine::from_document(shape, &document("desired_state")?);
    copy_write_only(shape, &desired, &mut model.value);

    let id = source.attributes["id"].as_str().map_or(Value::Null, Value::from);
    let mut state = awaiting_read(resource, model, id, source);
    let account = source::account_of_all(&state.instance.given_values()).map(str::to_owned);
    state.instance.record.presume_place(None, account.as_deref());
    Ok(state)
}

/// No read brings these, and an update that sent them again might reset a password.
fn copy_write_only(shape: &Shape, desired: &Value, state: &mut Value) {
    for attribute in shape.attributes {
        let wanted = desired.get(attribute.name);
        if attribute.write_only {
            state.set(attribute.name, wanted.clone());
        } else if let Type::Object(inner) = attribute.ty {
            let mut member = state.get(attribute.name).clone();
            copy_write_only(inner, wanted, &mut member);
            state.set(attribute.name, member);
        }
    }
}

fn awaiting_read(
    resource: &'static Resource,
    model: Stored,
    id: Value,
    source: &Source,
) -> Envelope {
    let instance = Instance::new(resource, model, id);
    let mut state = Envelope::new(instance, source.region());
    state.instance.record.presume_place(None, source.account());
    state.marks.awaits_read = true;
    state
}

/// The write-only values that the classic state holds, and the versions of those that it was given
/// as `_wo`. One that is create-only is left to be adopted, which cannot force a replacement.
fn unreadable_values(resource: &'static Resource, entry: &Move, classic: &Json) -> Value {
    let mut values = Value::Object(Default::default());
    for attribute in resource.shape.attributes {
        if !attribute.write_only || attribute.replace != Replace::Never {
            continue;
        }
        let renamed = entry.versions.iter().find(|(ours, _)| *ours == attribute.name);
        let usual = format!("{}_wo_version", attribute.name);
        let version_name = renamed.map_or(usual.as_str(), |(_, theirs)| theirs);
        let name = version_name.strip_suffix("_wo_version").unwrap_or(attribute.name);

        let value = scalar(attribute.ty, &classic[name]);
        let version = scalar(Type::Number(&[]), &classic[version_name]);
        // The classic provider stores 0 for a number that is not set.
        let is_versioned = value.is_null() && classic[version_name] != 0;
        if is_versioned && let Some(secret) = resource.facts.at(attribute.property).facts.secret {
            values.set(secret.version_name, version);
        }
        values.set(attribute.name, value);
    }
    Secrets(resource).seal(&mut values);
    values
}

fn scalar(ty: Type, classic: &Json) -> Value {
    match (ty, classic) {
        (Type::String(_), Json::String(text)) if !text.is_empty() => text.as_str().into(),
        (Type::Bool, Json::Bool(flag)) => Value::Bool(*flag),
        (Type::Integer(_) | Type::Number(_), Json::Number(number)) => {
            Number::parse(&number.to_string()).map_or(Value::Null, Value::Number)
        }
        _ => Value::Null,
    }
}
