//! The calls on a managed resource that change nothing: validate, upgrade, refresh and plan.

use serde_json::{Value as Json, json};

use super::apply::lifecycle::{Record, Refreshed};
use super::check::check;
use super::schemas::{Outline, STATE_VERSION};
use super::stored::{Action, Instance};
use super::{Answer, Server, identity, misuse, parse};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Stored};
use crate::plugin::proto::{self, Response};
use crate::schema::Resource;
use crate::value::Value;

impl Server {
    pub fn validate_resource(&self, request: proto::ValidateRequest) -> Answer<proto::Diagnostics> {
        let resource = self.resource(&request.type_name)?;
        let response = proto::Diagnostics::default();
        let Some(config) = Instance::decode(resource, &request.config, &[])? else {
            return Ok(response);
        };
        let timeouts = Action::ALL.into_iter().filter_map(|action| config.timeout(action).err());
        Ok(response.with(check(resource.shape, &config.model.value)).with(timeouts))
    }

    pub fn upgrade_state(&self, request: proto::UpgradeRequest) -> Answer<proto::ValueResponse> {
        let resource = self.resource(&request.type_name)?;
        let stored = parse(&request.stored.unwrap_or_default().json)?;
        let response = proto::ValueResponse::default();
        Ok(match upgrade(resource, request.version, &stored) {
            Ok(instance) => proto::ValueResponse { value: instance.encode().0, ..response },
            Err(errors) => response.with(errors),
        })
    }

    pub async fn read(&self, request: proto::ReadRequest) -> Answer<proto::ReadResponse> {
        let resource = self.resource(&request.type_name)?;
        let prior = Instance::decode(resource, &request.state, &request.private)?;
        let unchanged = proto::ReadResponse {
            state: request.state,
            private: request.private,
            identity: request.identity,
            deferred: self.deferral(),
            diagnostics: Vec::new(),
        };
        let (Some(prior), None) = (prior, &unchanged.deferred) else { return Ok(unchanged) };
        if self.configured()?.session.is_none() {
            return Ok(unchanged.with([Diagnostic::warning(
                "Not refreshed",
                "The provider block depends on values that are not known yet, so this plan \
                 starts from the stored state.",
            )]));
        }
        let flows = self.lifecycle(resource, self.client(resource, &request.provider_meta)?)?;
        let Refreshed { instance, diagnostics } = flows.refresh(prior).await?;
        let gone = proto::ReadResponse { state: Instance::absent(), ..Default::default() };
        let gone = gone.with(diagnostics);
        let Some(instance) = instance else { return Ok(gone) };
        let identity = self.identity(&flows.client, &instance, unchanged.identity).await;
        let (state, private) = instance.encode();
        Ok(proto::ReadResponse { state, private, identity, ..gone })
    }

    pub fn plan(&self, request: proto::PlanRequest) -> Answer<proto::PlanResponse> {
        let resource = self.resource(&request.type_name)?;
        let prior = Instance::decode(resource, &request.prior, &request.private)?;
        let Some(config) = Instance::decode(resource, &request.config, &[])? else {
            let (planned, private) = (Instance::absent(), request.private);
            return Ok(proto::PlanResponse { planned, private, ..Default::default() });
        };
        let prior_model = prior.as_ref().map(|prior| &prior.model);
        let plan = self.engine(resource)?.plan(&config.model.value, prior_model)?;
        let identity = request.identity.filter(|_| prior.is_some());
        let new = (Value::Unknown, Record::of(&request.private));
        let (id, record) = prior.map_or(new, |prior| (prior.id, prior.record));
        let (planned, private) = Instance { model: plan.planned, id, record, ..config }.encode();
        let requires_replace = plan.replace.into_iter().map(Into::into).collect();
        let diagnostics = plan.warnings.into_iter().map(Into::into).collect();
        Ok(proto::PlanResponse { planned, private, requires_replace, identity, diagnostics })
    }
}

/// State as any earlier provider stored it, under today's schema.
pub fn upgrade(
    resource: &'static Resource,
    version: i64,
    stored: &Json,
) -> Result<Instance, Vec<Diagnostic>> {
    identity::check_version(resource, "state", version, STATE_VERSION).map_err(|it| vec![it])?;
    if !stored.is_object() {
        return Err(vec![misuse("the stored state is not an object")]);
    }
    let model = Stored { value: engine::upgrade(resource, stored)?, private: Vec::new() };
    let id = stored["id"].as_str().map_or(Value::Null, Value::from);
    let name = resource.timeouts_name;
    let block = Outline::resource(resource).layout().decode_json(&json!({name: stored[name]}));
    let timeouts = block.map_or(Value::Null, |block| block.get(name).clone());
    Ok(Instance { timeouts, ..Instance::new(resource, model, id) })
}
