//! What one provider process knows: its types, and its configuration once it has one.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::lifecycle::{Lifecycle, Worker};
use super::wire::{decode, misuse};
use super::{Answer, config, is_listed, source};
use crate::aws::Session;
use crate::cloud_control::{Client, Stop};
use crate::codec::Layout;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Settings};
use crate::protocol::{self as proto, DynamicValue, Response};
use crate::schema::{Listing, Provider, Resource};

/// Lists the only resources to serve. Terraform takes seconds to decode the schemas of all.
const ONLY_TYPES: &str = "CCFORGE_ONLY_TYPES";

/// Terraform starts a process for each provider block.
pub struct Server {
    pub(super) provider: &'static Provider,
    /// In the order of the provider's resources.
    pub(super) types: Vec<&'static Resource>,
    pub(super) stop: Stop,
    configured: OnceLock<Configured>,
    has_checked_source: AtomicBool,
}

pub(super) struct Configured {
    /// None during a plan in which the provider block depends on values yet to be applied.
    pub session: Option<Arc<Session>>,
    engine: Arc<Settings>,
    /// Terraform can put a resource off until a later plan.
    can_defer: bool,
    /// Terraform stores resource identities.
    pub keeps_identity: bool,
}

impl Server {
    pub fn new(provider: &'static Provider) -> Self {
        let mut types = provider.resources.to_vec();
        if let Some(names) = crate::env(ONLY_TYPES) {
            types.retain(|resource| is_listed(resource.name, &names));
        }
        let (configured, stop, has_checked_source) = Default::default();
        Self { provider, types, configured, stop, has_checked_source }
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
            engine: Arc::new(config::engine_settings(&block)),
            can_defer: request.capabilities.is_some_and(|client| client.deferral_allowed),
            keeps_identity: release >= vec![1, 12],
        };
        self.configured.set(configured).map_err(|_| misuse("it configured the provider twice"))?;
        Ok(proto::Diagnostics::default())
    }

    /// What the source shows, for the first resource or data source that is validated. A process
    /// that is configured may be applying a saved plan, whose source has changed since.
    pub(super) fn slips(&self) -> Vec<Diagnostic> {
        if self.configured.get().is_some() || self.has_checked_source.swap(true, Ordering::SeqCst) {
            return Vec::new();
        }
        source::slips(self.provider)
    }

    pub fn stop(&self) {
        log::info!("stopping");
        self.stop.ask();
    }

    /// Works out an answer away from the threads that serve Terraform, which can then be heard
    /// asking to stop.
    pub async fn off_thread<T: Send + 'static>(
        self: Arc<Self>,
        work: impl FnOnce(&Self) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let stop = self.stop.clone();
        stop.off_thread(move || work(&self)).await.unwrap_or_else(|| Err(Diagnostic::interrupted()))
    }

    pub(super) fn served(&self, name: &str) -> Answer<&'static Resource> {
        let found = self.types.binary_search_by_key(&name, |resource| resource.name);
        found
            .map(|index| self.types[index])
            .map_err(|_| misuse(format!("{name} is no type of ours")))
    }

    /// The type whose plural data source has this name.
    pub(super) fn plural(&self, name: &str) -> Option<(&'static Resource, &'static Listing)> {
        self.types.iter().find_map(|&resource| {
            Some((resource, resource.listing.as_ref().filter(|it| it.plural_name == name)?))
        })
    }

    pub(super) fn configured(&self) -> Answer<&Configured> {
        self.configured.get().ok_or_else(|| misuse("the provider is not configured yet"))
    }

    /// The region of the provider block, once that is known.
    pub(super) fn own_region(&self) -> Option<&str> {
        Some(&self.configured.get()?.session.as_ref()?.region)
    }

    pub(super) fn engine(&self, resource: &'static Resource) -> Answer<Engine<'_>> {
        Ok(Engine::new(resource, &self.configured()?.engine))
    }

    /// The session, for the sake of reading `subject`.
    pub(super) fn session(&self, subject: &str) -> Answer<&Arc<Session>> {
        self.configured()?.session.as_ref().ok_or_else(|| {
            Diagnostic::error(
                "The provider's settings are not known yet",
                format!(
                    "{subject} cannot be read, because the provider block depends on values that \
                     only an apply can give. Apply those first, with -target."
                ),
            )
        })
    }

    /// A client for this type, in this region or else the provider's, on behalf of the module with
    /// this `provider_meta`.
    pub(super) fn client(
        &self,
        resource: &'static Resource,
        region: Option<&str>,
        meta: &Option<DynamicValue>,
    ) -> Answer<Client> {
        let session = self.session(resource.type_name)?;
        let session = region.map_or_else(|| session.clone(), |region| session.in_region(region));
        let products = config::module_products(&decode(&Layout::of(&config::META), meta)?);
        Ok(Client::of(session, resource, &products, self.stop.clone()))
    }

    pub(super) fn lifecycle(
        &self,
        resource: &'static Resource,
        client: Client,
    ) -> Answer<Lifecycle> {
        let settings = self.configured()?.engine.clone();
        let engine = Worker { resource, settings, stop: self.stop.clone() };
        Ok(Lifecycle { client, engine, secrets: Vec::new() })
    }

    /// The deferral for a read, if AWS is out of reach for now and Terraform can wait.
    pub(super) fn deferral(&self) -> Option<proto::Deferred> {
        let configured = self.configured.get()?;
        if configured.session.is_some() || !configured.can_defer {
            return None;
        }
        Some(proto::Deferred::PROVIDER_CONFIG_UNKNOWN)
    }
}
