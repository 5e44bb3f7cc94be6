//! The calls on a managed resource that change nothing: validate, upgrade, refresh and plan.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::check::check;
use super::create::{self, Resolution};
use super::explain::Subject;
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
        let (Some(mut prior), None) = (prior, &unchanged.deferred) else { return Ok(unchanged) };
        if self.configured()?.session.is_none() {
            return Ok(unchanged.with([Diagnostic::warning(
                "Not refreshed",
                "The provider block depends on values that are not known yet, so this plan \
                 starts from the stored state.",
            )]));
        }
        let client = self.client(resource, &request.provider_meta)?;
        let gone = proto::ReadResponse { state: Instance::absent(), ..Default::default() };

        // Without an id there is nothing to plan with, so then the create is waited for.
        let patience = match prior.id {
            Value::Null => prior.timeout(Action::Create)?,
            _ => Duration::ZERO,
        };
        let id = match create::resolve(&client, &prior, patience).await? {
            Resolution::Exists(id) => id,
            Resolution::NeverMade => return Ok(gone),
            Resolution::Running(warning) => return Ok(unchanged.with([warning])),
        };
        let live = client.get(&identity::address(resource, &id, &prior.model.value)).await;
        let subject = Subject::of(&prior, None);
        let Some(live) = live.map_err(|failure| subject.explain("read", &failure))? else {
            log::info!("{}: {id} is gone, and leaves the state", resource.type_name);
            return Ok(gone);
        };
        prior.model = self.engine(resource)?.refresh(&prior.model, &live.properties)?;
        (prior.id, prior.pending) = (Value::String(id), None);
        let identity = self.identity(&client, &prior, unchanged.identity).await;
        let (state, private) = prior.encode();
        Ok(proto::ReadResponse { state, private, identity, ..Default::default() })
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
        let (id, pending) = prior.map_or((Value::Unknown, None), |prior| (prior.id, prior.pending));
        let (planned, private) = Instance { model: plan.planned, id, pending, ..config }.encode();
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
