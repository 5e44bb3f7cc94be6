//! Taking over the state of a resource of another type, for a `moved` block.
//!
//! Terraform may move state before it configures the provider, so nothing here calls AWS.

use serde_json::Value as Json;

use super::held::Held;
use super::lifecycle::{Instance, identifier};
use super::served::Served;
use super::server::Server;
use super::upgrade::upgrade;
use super::wire::parse;
use super::{Answer, region};
use crate::diagnostic::Diagnostic;
use crate::engine::Stored;
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::schema::{Move, Replace, Shape, Type};
use crate::value::{Number, Value};

/// The resource of terraform-provider-aws that manages any type through Cloud Control.
const GENERIC_TYPE: &str = "aws_cloudcontrolapi_resource";

impl Server {
    /// Accepts the same type under awscc's name, the generic resource of that type, and the classic
    /// types that it lists.
    pub fn move_state(&self, request: proto::MoveRequest) -> Answer<proto::MoveResponse> {
        let served = self.served(&request.type_name)?;
        let resource = served.resource;
        let source = request.source_type_name;
        let stored = parse(&request.source.unwrap_or_default().json)?;
        let awscc_name = resource.name.replacen(self.provider.name, "awscc", 1);
        let (state, private) = if source == resource.name || source == awscc_name {
            match upgrade(served, request.source_version, &stored) {
                Ok(state) => (state.encode().0, request.private),
                Err(errors) => return Ok(proto::MoveResponse::default().with(errors)),
            }
        } else if source == GENERIC_TYPE && stored["type_name"] == resource.type_name {
            from_generic(served, &stored)?.encode()
        } else if let Some(known) = served.resource.moves.iter().find(|it| it.from == source) {
            from_classic(served, known, &stored)?.encode()
        } else {
            let accepts = |other: &&Served| other.resource.moves.iter().any(|it| it.from == source);
            let reason = match self.types.iter().find(accepts) {
                Some(other) => format!("{source} moves to {}.", other.resource.name),
                None => "The provider does not know that they manage the same thing.".to_owned(),
            };
            return Err(refusal(served, &source, &reason));
        };
        Ok(proto::MoveResponse { state, private, diagnostics: Vec::new() })
    }
}

fn from_generic(served: &'static Served, stored: &Json) -> Answer<Held> {
    let properties = parse(stored["properties"].as_str().unwrap_or("{}").as_bytes())?;
    let model = served.engine(&Default::default()).import(&properties);
    let id = stored["id"].as_str().map_or(Value::Null, Value::from);
    Ok(Held::new(served, Instance::new(served.resource, model, id), region_in(stored)))
}

/// A state with little but the id, for the refresh to fill.
fn from_classic(served: &'static Served, known: &Move, stored: &Json) -> Answer<Held> {
    let resource = served.resource;
    let part = |name: &&str| match &stored[*name] {
        Json::String(text) if !text.is_empty() => Ok(text.clone()),
        Json::Number(number) => Ok(number.to_string()),
        _ => {
            let reason = format!("The state has no `{name}`, which the identifier is made of.");
            Err(refusal(served, known.from, &reason))
        }
    };
    let parts = known.identifier.iter().map(part).collect::<Answer<Vec<_>>>()?;
    let id = Value::String(identifier::join(resource, &parts));
    let model =
        Stored { value: unreadable_values(resource.shape, stored), private: Private::default() };
    let mut state = Held::new(served, Instance::new(resource, model, id), region_in(stored));
    state.marks.unread = true;
    Ok(state)
}

/// The write-only values that the classic state holds under the same name, since no read brings
/// them. One that is create-only is left to be adopted, which cannot force a replacement.
fn unreadable_values(shape: &Shape, stored: &Json) -> Value {
    let unreadable = shape.attributes.iter().filter(|it| it.write_only);
    let values = unreadable.filter(|it| it.replace == Replace::Never).filter_map(|attribute| {
        let value = match (attribute.ty, &stored[attribute.name]) {
            (Type::String(_), Json::String(text)) if !text.is_empty() => text.as_str().into(),
            (Type::Bool, Json::Bool(flag)) => Value::Bool(*flag),
            (Type::Integer(_) | Type::Number(_), Json::Number(number)) => {
                Value::Number(Number::parse(&number.to_string())?)
            }
            _ => return None,
        };
        Some((attribute.name.to_owned(), value))
    });
    Value::Object(values.collect())
}

/// Before its version 6, the classic provider shows the region only in an ARN.
fn region_in(stored: &Json) -> Option<&str> {
    let in_arn = stored["arn"].as_str().and_then(|arn| arn.split(':').nth(3));
    [in_arn, stored["region"].as_str()].into_iter().flatten().find(|text| region::is_region(text))
}

fn refusal(served: &Served, source: &str, reason: &str) -> Diagnostic {
    let (target, id) = (served.resource.name, identifier::id_form(served.resource));
    let detail = format!(
        "{reason} To take the resource over as {target}, put these in place of the `moved` block:

  removed {{
    from = {source}.NAME
    lifecycle {{
      destroy = false
    }}
  }}

  import {{
    to = {target}.NAME
    id = {id:?}
  }}"
    );
    Diagnostic::error(format!("Cannot move {source} to {target}"), detail)
}

/// Planning from a blank state would replace the resource.
pub fn unread(served: &Served) -> Diagnostic {
    let detail = format!(
        "This {} was moved in from another type, and only a read can fill its state. Plan without \
         -refresh=false, and with a provider block whose values are known.",
        served.resource.name
    );
    Diagnostic::error("The moved resource has not been read", detail)
}

/// Dropping it from the state would make a second one, if the first is only somewhere else.
pub fn not_found(served: &Served, id: &Value, region: &str) -> Diagnostic {
    let detail = format!(
        "No {} has the id {:?} in {region}. Check the provider's account and region, or use a \
         `removed` block and an `import` block. If the resource is gone, remove it from the state.",
        served.resource.type_name,
        id.as_str().unwrap_or_default()
    );
    Diagnostic::error("The moved resource was not found", detail)
}
