//! The calls on a managed resource: validate, refresh, plan and apply.

use super::check::check;
use super::held::{Held, whole};
use super::lifecycle::{Action, Applied, Instance, Record, Refreshed};
use super::server::Server;
use super::{Answer, moves, region, wire};
use crate::diagnostic::Diagnostic;
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::value::Value;

impl Server {
    pub fn validate_resource(
        &self,
        request: proto::ValidateResourceRequest,
    ) -> Answer<proto::Diagnostics> {
        let served = self.served(&request.type_name)?;
        let (shape, secrets) = (served.resource.shape, served.secrets());
        let config = whole(served, &request.config)?;
        let Some(Held { instance, .. }) = Held::open(served, config.clone(), &[]) else {
            return Ok(proto::Diagnostics::default());
        };
        let has_write_only = request.capabilities.is_some_and(|client| client.write_only_allowed);
        Ok(proto::Diagnostics::default()
            .with(secrets.validate(&config, has_write_only, |plain| check(shape, plain)))
            .with(region::check(served, &config))
            .with(Action::ALL.into_iter().filter_map(|action| instance.timeout(action).err())))
    }

    pub async fn read(&self, request: proto::ReadRequest) -> Answer<proto::ReadResponse> {
        let served = self.served(&request.type_name)?;
        let prior = Held::decode(served, &request.state, &request.private)?;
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
        let prior = prior.placed_by(&unchanged.identity);
        let client = self.client(served, prior.home(), &request.provider_meta)?;
        let lifecycle = self.lifecycle(served, client)?;
        let region = lifecycle.client.session().region.as_str();
        let (id, marks) = (prior.instance.id.clone(), prior.marks);
        let Refreshed { instance, diagnostics } = lifecycle.refresh(prior.instance).await?;
        let mut state = match instance {
            Some(instance) => Held::new(served, instance, Some(region)),
            None if marks.unread => return Err(moves::not_found(served, &id, region)),
            None => {
                let gone = proto::ReadResponse { state: wire::null(), ..Default::default() };
                return Ok(gone.with(diagnostics));
            }
        };
        state.marks.placed = marks.placed && Some(region) != self.own_region();
        if marks.unread {
            // Without notes on the blank state that it started from, it is as if imported.
            state.instance.model.private = Private::default();
        }
        let identity = self.identity(&lifecycle.client, &state.instance, unchanged.identity).await;
        let (state, private) = state.encode();
        Ok(proto::ReadResponse { state, private, identity, ..Default::default() }.with(diagnostics))
    }

    pub fn plan(&self, request: proto::PlanRequest) -> Answer<proto::PlanResponse> {
        let served = self.served(&request.type_name)?;
        let secrets = served.secrets();
        let written = whole(served, &request.config)?;
        let Some(config) = Held::open(served, written.clone(), &[]) else {
            let (planned, private) = (wire::null(), request.private);
            return Ok(proto::PlanResponse { planned, private, ..Default::default() });
        };
        secrets.refuse_conflicts(&written)?;
        let prior = Held::decode(served, &request.prior, &request.private)?;
        let mut prior = prior.map(|prior| prior.placed_by(&request.identity));
        if let Some(prior) = &mut prior {
            if prior.marks.unread {
                return Err(moves::unread(served));
            }
            secrets.adopt(&mut prior.instance.model.value, &written);
        }

        let before = prior.as_ref().map(|prior| &prior.instance.model);
        let mut plan = self.engine(served)?.plan(&config.instance.model.value, before)?;
        let placement = self.plan_region(&config, prior.as_ref());
        plan.replace.extend(secrets.versions_of(&plan.replace));
        plan.replace.extend(placement.replace);
        if let Some(before) = before.filter(|_| plan.replace.is_empty()) {
            plan.warnings.extend(secrets.warn_of_resending(&before.value, &plan.planned.value));
        }
        secrets.plan_unknown_versions(&mut plan.planned.value, &written);

        let identity = request.identity.filter(|_| prior.is_some());
        let (id, record) = match prior {
            Some(prior) => (prior.instance.id, prior.instance.record),
            // The delete of a replacement is given the private state of this, its second plan.
            None => (Value::Unknown, Record::of(&Private::decode(&request.private))),
        };
        let instance = Instance { model: plan.planned, id, record, ..config.instance };
        let mut planned = Held { instance, region: placement.region, ..config };
        planned.marks.placed = placement.placed;
        let (planned, private) = planned.encode();
        let requires_replace = plan.replace.into_iter().map(Into::into).collect();
        let response = proto::PlanResponse {
            planned,
            private,
            requires_replace,
            identity,
            ..Default::default()
        };
        Ok(response.with(plan.warnings).with(placement.warning))
    }

    /// Given an error and no state, Terraform keeps the prior state and its private state.
    pub async fn apply(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        Ok(self.change(request).await.unwrap_or_else(|error| absent().with([error])))
    }

    async fn change(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        let served = self.served(&request.type_name)?;
        let prior = Held::decode(served, &request.prior, &request.private)?;
        let prior = prior.map(|prior| prior.placed_by(&request.identity));
        let planned = Held::decode(served, &request.planned, &request.private)?;
        let region = match (&prior, &planned) {
            (Some(prior), _) => prior.home(),
            (None, planned) => planned.as_ref().and_then(|planned| planned.region.as_str()),
        };
        let client = self.client(served, region, &request.provider_meta)?;
        let mut lifecycle = self.lifecycle(served, client)?;
        let mut prior = prior.map(|prior| prior.instance);
        let Some(mut planned) = planned else {
            let prior = prior.ok_or_else(|| wire::misuse("there is nothing to apply"))?;
            return Ok(absent().with(lifecycle.delete(prior).await?));
        };

        let config = whole(served, &request.config)?;
        let before = prior.as_mut().map(|prior| &mut prior.model.value);
        let revealed =
            served.secrets().reveal(before, &mut planned.instance.model.value, &config)?;
        lifecycle.secrets = revealed.values();
        let Applied { mut instance, diagnostics } = match prior {
            Some(prior) => lifecycle.update(prior, planned.instance).await?,
            None => lifecycle.create(planned.instance).await?,
        };
        revealed.conceal(&mut instance.model.value);

        let identity = self.identity(&lifecycle.client, &instance, request.identity).await;
        let region = match planned.region {
            Value::Unknown => lifecycle.client.session().region.as_str().into(),
            known => known,
        };
        let (state, private) = Held { instance, region, ..planned }.encode();
        Ok(proto::ApplyResponse { state, private, identity, ..Default::default() }
            .with(diagnostics))
    }
}

fn absent() -> proto::ApplyResponse {
    proto::ApplyResponse { state: wire::null(), ..Default::default() }
}
