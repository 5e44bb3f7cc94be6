//! List resources, for `terraform query`.

use tokio::sync::mpsc::Sender;

use super::envelope::Envelope;
use super::lifecycle::Instance;
use super::lookup::{Match, Needs, Search};
use super::outline::Outline;
use super::server::Server;
use super::wire::{decode, misuse};
use super::{Answer, check, region};
use crate::engine::Stored;
use crate::protocol::{self as proto, Response};
use crate::schema::{Listing, Resource};
use crate::value::Value;

impl Server {
    pub fn validate_list(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        let (resource, listing, config) =
            self.list_arguments(&request.type_name, &request.config)?;
        Ok(proto::Diagnostics::default()
            .with(Search::of_many(resource, listing, &config).err().unwrap_or_default())
            .with(region::check(resource, &config))
            .with(check::deprecated_type(resource)))
    }

    /// Sends an event for each resource, until Terraform stops listening.
    pub async fn list(
        &self,
        request: proto::ListRequest,
        events: &Sender<proto::ListEvent>,
    ) -> Answer<()> {
        let (resource, listing, config) =
            self.list_arguments(&request.type_name, &request.config)?;
        let search = Search::of_many(resource, listing, &config).map_err(|mut it| it.remove(0))?;
        let client = self.client(resource, region::given(resource, &config), &None)?;
        let lifecycle = self.lifecycle(resource, client)?;
        let client = &lifecycle.client;
        let limit = match usize::try_from(request.limit) {
            Ok(0) | Err(_) => usize::MAX,
            Ok(limit) => limit,
        };
        // A list is sure to give only identifiers, so a whole resource takes a read.
        let needs = Needs { limit, reads: request.include_resource };
        for Match { id, read } in search.run(client, needs, &self.stop).await?.all()? {
            let mut model = Stored::default();
            if needs.reads
                && let Some(live) = read
            {
                model = lifecycle.engine.run(move |it| Ok(it.import(&live.properties))).await?;
            }
            let instance = Instance::new(resource, model, id.as_str().into());
            let identity = self.identity(client, &instance, None).await;
            let state = Envelope::new(instance, Some(&client.session().region));
            let event = proto::ListEvent {
                identity,
                display_name: id,
                resource: if needs.reads { state.encode().0 } else { None },
                diagnostics: Vec::new(),
            };
            if events.send(event).await.is_err() {
                break;
            }
        }
        Ok(())
    }

    fn list_arguments(
        &self,
        name: &str,
        config: &Option<proto::DynamicValue>,
    ) -> Answer<(&'static Resource, &'static Listing, Value)> {
        let resource = self.served(name)?;
        let listing = resource.listing.as_ref();
        let listing = listing.ok_or_else(|| misuse(format!("{name} cannot be listed")))?;
        let config = match decode(&Outline::list(resource, listing).layout(), config)? {
            // A list block without `config` must still be told what its type needs.
            Value::Null => Value::Object(Default::default()),
            config => config,
        };
        Ok((resource, listing, config))
    }
}
