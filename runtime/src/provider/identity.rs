//! A resource's identity: the parts of its identifier, with its account and its region.

use super::lifecycle::Instance;
use super::lifecycle::identifier::{parts_in, split};
use super::server::Server;
use super::wire::{check_version, decode, encode, parse};
use super::{Answer, IDENTITY_VERSION, STRING};
use crate::cloud_control::Client;
use crate::codec::Layout;
use crate::protocol as proto;
use crate::schema::Resource;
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
    // Terraform cannot open an identity with a member that has gone, so a type that was once
    // regional keeps its region, here as among its arguments.
    [ACCOUNT].into_iter().chain(resource.own.region.and(Some(REGION))).filter(free)
}

fn layout(resource: &Resource) -> Layout {
    names(resource).map(|name| (name, STRING)).collect()
}

pub fn decode_identity(resource: &Resource, identity: &Option<proto::Identity>) -> Answer<Value> {
    identity.as_ref().map_or(Ok(Value::Null), |identity| decode(&layout(resource), &identity.data))
}

/// The account or the region in an identity.
pub fn scope_in<'a>(resource: &Resource, identity: &'a Value, name: &str) -> Option<&'a str> {
    identity.get(scope(resource).find(|each| *each == name)?).as_str()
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
        if self.configured().is_ok_and(|configured| configured.keeps_identity) {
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
        let resource = self.served(&request.type_name)?;
        check_version(resource, "identity", request.version, IDENTITY_VERSION)?;
        let stored = parse(&request.stored.unwrap_or_default().json)?;
        let kept = names(resource)
            .filter_map(|name| Some((name.to_owned(), stored.get(name)?.as_str()?.into())));
        let data = encode(&layout(resource), &Value::Object(kept.collect()));
        let identity = Some(proto::Identity { data });
        Ok(proto::UpgradeIdentityResponse { identity, ..Default::default() })
    }
}
