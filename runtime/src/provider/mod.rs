//! The answers to Terraform's calls. Decisions about values are the engine's; this joins them to
//! the protocol on one side and to Cloud Control on the other.

mod apply;
mod check;
mod config;
mod create;
mod data;
mod explain;
mod generate;
mod identity;
mod import;
mod resource;
mod schemas;
mod stored;

use std::sync::{Arc, OnceLock};

use crate::aws::Session;
use crate::cloud_control::{Client, Stop};
use crate::codec::Layout;
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Engine, TagPolicy};
use crate::plugin::proto::{self, DynamicValue, Response};
use crate::schema::{Provider, Resource};
use crate::supplement::Supplement;
use crate::value::Value;

type Answer<T> = Result<T, Diagnostic>;

/// One provider process. Terraform starts another for each provider block.
pub struct Server {
    provider: &'static Provider,
    /// In the order of the provider's resources, or empty.
    supplements: &'static [&'static Supplement],
    configured: OnceLock<Configured>,
    stop: Stop,
}

struct Configured {
    /// None during a plan in which the provider block depends on values yet to be applied.
    session: Option<Arc<Session>>,
    tags: TagPolicy,
    /// Terraform can put a resource off until a later plan.
    can_defer: bool,
    /// Terraform stores resource identities.
    keeps_identity: bool,
}

impl Server {
    pub fn new(provider: &'static Provider, supplements: &'static [&'static Supplement]) -> Self {
        Self { provider, supplements, configured: OnceLock::new(), stop: Stop::default() }
    }

    pub fn validate_provider(
        &self,
        request: proto::ValidateProviderRequest,
    ) -> Answer<proto::ValidateProviderResponse> {
        let block = decode(&Layout::of(&config::BLOCK), &request.config)?;
        Ok(proto::ValidateProviderResponse::default().with(config::validate(&block)))
    }

    pub async fn configure(&self, request: proto::ConfigureRequest) -> Answer<proto::Diagnostics> {
        let block = decode(&Layout::of(&config::BLOCK), &request.config)?;
        let Provider { name, version, .. } = self.provider;
        let terraform = request.terraform_version;
        log::info!("{name} {version}, called by Terraform {terraform}");
        let products =
            [format!("Terraform/{terraform}"), format!("terraform-provider-{name}/{version}")];
        let session = match config::settings(&block, products)? {
            Some(settings) => Some(Arc::new(Session::open(settings).await?)),
            None => None,
        };
        let release: Vec<u32> = terraform.split('.').map_while(|part| part.parse().ok()).collect();
        let configured = Configured {
            session,
            tags: config::tag_policy(&block),
            can_defer: request.capabilities.is_some_and(|client| client.deferral_allowed),
            keeps_identity: release >= vec![1, 12],
        };
        self.configured.set(configured).map_err(|_| misuse("it configured the provider twice"))?;
        Ok(proto::Diagnostics::default())
    }

    pub fn stop(&self) {
        log::info!("stopping");
        self.stop.ask();
    }

    fn resource(&self, name: &str) -> Answer<&'static Resource> {
        let resources = self.provider.resources;
        let found = resources.binary_search_by_key(&name, |resource| resource.name);
        found
            .map(|index| resources[index])
            .map_err(|_| misuse(format!("{name} is no type of ours")))
    }

    fn supplement(&self, resource: &Resource) -> &'static Supplement {
        let index = self.provider.resources.binary_search_by_key(&resource.name, |each| each.name);
        index.ok().and_then(|index| self.supplements.get(index)).unwrap_or(&&Supplement::BASE)
    }

    fn configured(&self) -> Answer<&Configured> {
        self.configured.get().ok_or_else(|| misuse("the provider is not configured yet"))
    }

    fn engine(&self, resource: &'static Resource) -> Answer<Engine<'_>> {
        let behaviours = self.supplement(resource).behaviours;
        Ok(engine::Engine { resource, behaviours, tags: &self.configured()?.tags })
    }

    /// A client for this type, on behalf of the module with this `provider_meta`.
    fn client(&self, resource: &Resource, meta: &Option<DynamicValue>) -> Answer<Client> {
        let session = self.configured()?.session.clone().ok_or_else(|| {
            Diagnostic::error(
                "The provider's settings are not known yet",
                format!(
                    "{} cannot be read, because the provider block depends on values that only an \
                     apply can give. Apply those first, with -target.",
                    resource.type_name
                ),
            )
        })?;
        let products = config::module_products(&decode(&Layout::of(&config::META), meta)?);
        Ok(Client::new(session, resource.type_name, &products, self.stop.clone()))
    }

    /// The deferral for a read, if AWS is out of reach for now and Terraform can wait.
    fn deferral(&self) -> Option<proto::Deferred> {
        let configured = self.configured.get()?;
        (configured.session.is_none() && configured.can_defer)
            .then_some(proto::Deferred::PROVIDER_CONFIG_UNKNOWN)
    }
}

fn decode(layout: &Layout, value: &Option<DynamicValue>) -> Answer<Value> {
    let decoded = match value {
        Some(DynamicValue { msgpack, .. }) if !msgpack.is_empty() => layout.decode(msgpack),
        Some(DynamicValue { json, .. }) if !json.is_empty() => layout.decode_json(&parse(json)?),
        _ => Ok(Value::Null),
    };
    decoded.map_err(|error| misuse(format!("a value does not fit the schema ({error})")))
}

fn encode(layout: &Layout, value: &Value) -> Option<DynamicValue> {
    Some(DynamicValue { msgpack: layout.encode(value), json: Vec::new() })
}

fn parse(json: &[u8]) -> Answer<serde_json::Value> {
    serde_json::from_slice(json).map_err(|error| misuse(format!("a value is not JSON ({error})")))
}

/// A call that no working Terraform makes.
fn misuse(problem: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("Unexpected request from Terraform", format!("Cannot answer: {problem}."))
}
