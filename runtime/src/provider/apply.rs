//! Applying a plan.

#[path = "lifecycle/mod.rs"]
#[allow(unused_imports, reason = "`duration` is for the provider block too")]
pub mod lifecycle;

use self::lifecycle::{Applied, Instance, Lifecycle, Worker};
use super::{Answer, Server};
use crate::cloud_control::Client;
use crate::engine::Engine;
use crate::plugin::proto::{self, Response};
use crate::schema::Resource;

impl Server {
    pub(super) fn lifecycle(
        &self,
        resource: &'static Resource,
        client: Client,
    ) -> Answer<Lifecycle> {
        let Engine { behaviours, tags, .. } = self.engine(resource)?;
        let engine =
            Worker { resource, behaviours, tags: tags.clone().into(), stop: self.stop.clone() };
        Ok(Lifecycle { client, engine, secrets: Vec::new() })
    }

    pub async fn apply(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        let resource = self.resource(&request.type_name)?;
        let prior = Instance::decode(resource, &request.prior, &request.private)?;
        let planned = Instance::decode(resource, &request.planned, &request.private)?;
        let flows = self.lifecycle(resource, self.client(resource, &request.provider_meta)?)?;
        let absent = proto::ApplyResponse { state: Instance::absent(), ..Default::default() };
        // Given an error and no state, Terraform keeps the prior state and its private state.
        let outcome = match (prior, planned) {
            (None, Some(planned)) => flows.create(planned).await,
            (Some(prior), Some(planned)) => flows.update(prior, planned).await,
            (Some(prior), None) => {
                return Ok(absent.with(flows.delete(prior).await.unwrap_or_else(|it| vec![it])));
            }
            (None, None) => return Ok(absent),
        };
        Ok(match outcome {
            Ok(Applied { instance, diagnostics }) => {
                let identity = self.identity(&flows.client, &instance, request.identity).await;
                let (state, private) = instance.encode();
                proto::ApplyResponse { state, private, identity, ..absent }.with(diagnostics)
            }
            Err(error) => absent.with([error]),
        })
    }
}
