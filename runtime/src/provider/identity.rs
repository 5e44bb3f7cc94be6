//! The three names of a resource: its id, the values of its identifier's parts, and its identity.

use serde_json::Value as Json;

use super::schemas::{IDENTITY_VERSION, STRING};
use super::stored::Instance;
use super::{Answer, Server, decode, encode, parse};
use crate::cloud_control::Client;
use crate::codec::Layout;
use crate::diagnostic::Diagnostic;
use crate::plugin::proto;
use crate::schema::{IdentifierPart, Resource};
use crate::value::Value;

pub const ACCOUNT: &str = "account_id";
pub const REGION: &str = "region";

/// A schema whose primary identifier points nowhere leaves its type with only an opaque id.
pub fn exists_for(resource: &Resource) -> bool {
    !resource.identifier.is_empty()
}

/// The attributes of an identity: the identifier's parts, then its scope.
pub fn names(resource: &Resource) -> impl Iterator<Item = &'static str> {
    resource.identifier.iter().map(|part| part.name).chain(scope(resource))
}

/// The account and the region, where they apply and no part has the same name.
pub fn scope(resource: &Resource) -> impl Iterator<Item = &'static str> {
    let free = |name: &&str| resource.identifier.iter().all(|part| part.name != *name);
    [ACCOUNT].into_iter().chain((!resource.global).then_some(REGION)).filter(free)
}

fn layout(resource: &Resource) -> Layout {
    names(resource).map(|name| (name, STRING)).collect()
}

pub fn decode_identity(resource: &Resource, identity: &Option<proto::Identity>) -> Answer<Value> {
    identity.as_ref().map_or(Ok(Value::Null), |identity| decode(&layout(resource), &identity.data))
}

/// A part's value in a state or a plan.
pub fn part_value<'a>(part: &IdentifierPart, model: &'a Value) -> &'a Value {
    part.path.iter().fold(model, |value, name| value.get(name))
}

/// Every part as text, if a state or a plan holds them all.
pub fn parts_in(resource: &Resource, model: &Value) -> Option<Vec<String>> {
    let text = |part| match part_value(part, model) {
        Value::String(text) if !text.is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    };
    resource.identifier.iter().map(text).collect::<Option<_>>().filter(|_| exists_for(resource))
}

/// The identifier to send for these parts. `|` has no escape, so a part with one needs JSON.
pub fn join(resource: &Resource, parts: &[String]) -> String {
    let properties = resource.identifier.iter().map(|part| match part.path {
        [name] => resource.shape.attribute(name).map(|attribute| attribute.property),
        _ => None,
    });
    match properties.collect::<Option<Vec<_>>>() {
        Some(names) if parts.len() > 1 && parts.iter().any(|part| part.contains('|')) => {
            names.into_iter().zip(parts.iter().map(String::as_str)).collect::<Json>().to_string()
        }
        _ => parts.join("|"),
    }
}

/// The parts of an id, unless a `|` inside one of them leaves that in doubt.
pub fn split(resource: &Resource, id: &str) -> Option<Vec<String>> {
    let parts: Vec<_> = match resource.identifier {
        [_] => vec![id.to_owned()],
        _ => id.split('|').map(str::to_owned).collect(),
    };
    (parts.len() == resource.identifier.len()).then_some(parts)
}

/// The identifier to send for a resource with this id.
pub fn address(resource: &Resource, id: &str, model: &Value) -> String {
    match (split(resource, id), parts_in(resource, model)) {
        (None, Some(parts)) if parts.join("|") == id => join(resource, &parts),
        _ => id.to_owned(),
    }
}

impl Server {
    /// The identity of a resource. One that Terraform holds stays as it is, whoever wrote it.
    pub(super) async fn identity(
        &self,
        client: &Client,
        instance: &Instance,
        held: Option<proto::Identity>,
    ) -> Option<proto::Identity> {
        let resource = instance.resource;
        let complete = decode_identity(resource, &held).is_ok_and(|held| {
            resource.identifier.iter().all(|part| held.get(part.name).as_str().is_some())
        });
        if complete || !exists_for(resource) {
            return held;
        }
        let id = instance.id.as_str()?;
        let parts = split(resource, id).or_else(|| parts_in(resource, &instance.model.value));
        let parts = parts.unwrap_or_else(|| {
            id.splitn(resource.identifier.len(), '|').map(str::to_owned).collect()
        });
        let session = client.session();
        let mut identity = Value::Object(Default::default());
        identity.set(REGION, session.region.as_str().into());
        // An older Terraform drops the identity, so it is not worth a call to STS.
        if self.configured.get().is_some_and(|configured| configured.keeps_identity) {
            let account = session.account_if_at_hand().await;
            identity.set(ACCOUNT, account.map_or(Value::Null, Value::from));
        }
        for (part, text) in resource.identifier.iter().zip(parts) {
            identity.set(part.name, Value::String(text));
        }
        Some(proto::Identity { data: encode(&layout(resource), &identity) })
    }

    pub fn upgrade_identity(
        &self,
        request: proto::UpgradeRequest,
    ) -> Answer<proto::UpgradeIdentityResponse> {
        let resource = self.resource(&request.type_name)?;
        check_version(resource, "identity", request.version, IDENTITY_VERSION)?;
        let stored = parse(&request.stored.unwrap_or_default().json)?;
        let kept = names(resource)
            .filter_map(|name| Some((name.to_owned(), stored.get(name)?.as_str()?.into())));
        let data = encode(&layout(resource), &Value::Object(kept.collect()));
        let identity = Some(proto::Identity { data });
        Ok(proto::UpgradeIdentityResponse { identity, ..Default::default() })
    }
}

pub fn check_version(resource: &Resource, what: &str, stored: i64, ours: i64) -> Answer<()> {
    if stored <= ours {
        return Ok(());
    }
    Err(Diagnostic::error(
        "State from a newer provider",
        format!(
            "The {what} of this {} has version {stored}, and this provider reads up to {ours}. \
             Upgrade the provider.",
            resource.name
        ),
    ))
}
