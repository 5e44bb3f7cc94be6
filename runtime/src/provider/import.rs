//! Taking over a resource that exists: by its id, by its identity, or from another type's state.

use serde_json::Value as Json;

use super::identity::{self, ACCOUNT};
use super::stored::Instance;
use super::{Answer, Server, parse, resource};
use crate::cloud_control::Client;
use crate::diagnostic::Diagnostic;
use crate::plugin::proto::{self, Response};
use crate::schema::Resource;
use crate::value::Value;

/// The resource of terraform-provider-aws that manages any type through Cloud Control.
const GENERIC_TYPE: &str = "aws_cloudcontrolapi_resource";

impl Server {
    pub async fn import(&self, request: proto::ImportRequest) -> Answer<proto::ImportResponse> {
        let resource = self.resource(&request.type_name)?;
        let client = self.client(resource, &None)?;
        let id = match identity::decode_identity(resource, &request.identity)? {
            Value::Null => request.id,
            given => identifier_of(&client, resource, &given).await?,
        };
        let instance = self.fetch(&client, resource, &id).await?;
        let identity = self.identity(&client, &instance, None).await;
        let (state, private) = instance.encode();
        let type_name = request.type_name;
        let resources = vec![proto::ImportedResource { type_name, state, private, identity }];
        Ok(proto::ImportResponse { resources, diagnostics: Vec::new() })
    }

    async fn fetch(
        &self,
        client: &Client,
        resource: &'static Resource,
        id: &str,
    ) -> Answer<Instance> {
        let live = super::data::find(client, resource, id, "import").await?;
        let model = self.engine(resource)?.import(&live.properties);
        Ok(Instance::new(resource, model, Value::String(live.identifier)))
    }

    /// Accepts the same type under awscc's name, and the generic resource of that type.
    pub fn move_state(&self, request: proto::MoveRequest) -> Answer<proto::MoveResponse> {
        let resource = self.resource(&request.type_name)?;
        let source = request.source_type_name;
        let stored = parse(&request.source.unwrap_or_default().json)?;
        let awscc_name = resource.name.replacen(self.provider.name, "awscc", 1);
        let (state, private) = if source == resource.name || source == awscc_name {
            match resource::upgrade(resource, request.source_version, &stored) {
                Ok(instance) => (instance.encode().0, request.private),
                Err(errors) => return Ok(proto::MoveResponse::default().with(errors)),
            }
        } else if source == GENERIC_TYPE && stored["type_name"] == resource.type_name {
            let text = |name| stored.get(name).and_then(Json::as_str);
            let properties = parse(text("properties").unwrap_or("{}").as_bytes())?;
            // Terraform may move state before it configures the provider.
            let tags = &Default::default();
            let model = crate::engine::Engine {
                resource,
                behaviours: self.supplement(resource).behaviours,
                tags,
            }
            .import(&properties);
            Instance::new(resource, model, text("id").map_or(Value::Null, Value::from)).encode()
        } else {
            return Err(Diagnostic::error(
                format!("Cannot move {source} to {}", resource.name),
                format!(
                    "Only {awscc_name} and an {GENERIC_TYPE} of {} can be moved here. For any \
                     other type, use a `removed` block and an `import` block.",
                    resource.type_name
                ),
            ));
        };
        Ok(proto::MoveResponse { state, private, diagnostics: Vec::new() })
    }
}

/// The identifier in an identity, which must belong to the provider's account and region.
async fn identifier_of(client: &Client, resource: &Resource, given: &Value) -> Answer<String> {
    let session = client.session();
    for name in identity::scope(resource) {
        let Some(wanted) = given.get(name).as_str() else { continue };
        let actual = if name == ACCOUNT { session.account().await? } else { &session.region };
        if wanted != actual {
            return Err(Diagnostic::error(
                format!("Cannot import {}", resource.type_name),
                format!(
                    "The identity's `{name}` is {wanted}, but the provider's is {actual}. Import \
                     it with a provider that is configured for {wanted}."
                ),
            ));
        }
    }
    let text = |name| given.get(name).as_str().unwrap_or_default().to_owned();
    let parts: Vec<_> = resource.identifier.iter().map(|part| text(part.name)).collect();
    Ok(identity::join(resource, &parts))
}

/// An id with its parts' names in their places.
pub fn id_form(resource: &Resource) -> String {
    let names = resource.identifier.iter().map(|part| format!("<{}>", part.name));
    names.collect::<Vec<_>>().join("|")
}
