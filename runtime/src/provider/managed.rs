//! The calls on a managed resource: validate, refresh and apply.

use super::envelope::{Envelope, whole};
use super::lifecycle::{Action, Applied, Refreshed};
use super::secrets::Secrets;
use super::server::Server;
use super::{Answer, check, deletes, moves, region, wire};
use crate::diagnostic::Diagnostic;
use crate::private::Private;
use crate::protocol::{self as proto, Response};
use crate::value::Value;

impl Server {
    pub fn validate_resource(
        &self,
        request: proto::ValidateResourceRequest,
    ) -> Answer<proto::Diagnostics> {
        let resource = self.served(&request.type_name)?;
        let config = whole(resource, &request.config)?;
        let Some(Envelope { instance, .. }) = Envelope::open(resource, config.clone(), &[]) else {
            return Ok(proto::Diagnostics::default());
        };
        let has_write_only = request.capabilities.is_some_and(|client| client.write_only_allowed);
        let check = |plain: &Value| check::resource(resource, plain);
        Ok(proto::Diagnostics::default()
            .with(self.slips())
            .with(check::deprecated_type(resource))
            .with(Secrets(resource).validate(&config, has_write_only, check))
            .with(region::validate(resource.own.region, &config))
            .with(Action::ALL.into_iter().filter_map(|action| instance.timeout(action).err())))
    }

    pub async fn read(&self, request: proto::ReadRequest) -> Answer<proto::ReadResponse> {
        let resource = self.served(&request.type_name)?;
        let prior = Envelope::decode(resource, &request.state, &request.private)?;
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
        let client = self.client(resource, prior.home(), &request.provider_meta)?;
        let lifecycle = self.lifecycle(resource, client)?;
        let region = lifecycle.client.session().region.as_str();
        let (id, marks) = (prior.instance.id.clone(), prior.marks);
        let Refreshed { instance, diagnostics } = lifecycle.refresh(prior.instance).await?;
        let mut state = match instance {
            Some(instance) => Envelope::new(instance, Some(region)),
            None if marks.awaits_read => {
                return Err(moves::not_found(resource, &id, region));
            }
            None => {
                let gone = proto::ReadResponse { state: wire::null(), ..Default::default() };
                return Ok(gone.with(diagnostics));
            }
        };
        state.spare_versions = prior.spare_versions;
        state.marks.placed = marks.placed && Some(region) != self.own_region();
        if marks.awaits_read {
            // Without notes on the blank state that it started from, it is as if imported.
            state.instance.model.private = Private::default();
        }
        let identity = self.identity(&lifecycle.client, &state.instance, unchanged.identity).await;
        let (state, private) = state.encode();
        Ok(proto::ReadResponse { state, private, identity, ..Default::default() }.with(diagnostics))
    }

    /// Given an error and no state, Terraform keeps the prior state and its private state.
    pub async fn apply(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        Ok(self.change(request).await.unwrap_or_else(|error| absent().with([error])))
    }

    async fn change(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        let resource = self.served(&request.type_name)?;
        let prior = Envelope::decode(resource, &request.prior, &request.private)?;
        let mut prior = prior.map(|prior| prior.placed_by(&request.identity));
        let planned = Envelope::decode(resource, &request.planned, &request.private)?;
        let region = match (&prior, &planned) {
            (Some(prior), _) => prior.home(),
            (None, planned) => planned.as_ref().and_then(|planned| planned.region.as_str()),
        };
        let client = self.client(resource, region, &request.provider_meta)?;
        let mut lifecycle = self.lifecycle(resource, client)?;
        let Some(planned) = planned else {
            let prior = prior.ok_or_else(|| wire::misuse("there is nothing to apply"))?.instance;
            // No plan shows the provider a tainted resource's state, so this may be the first chance.
            deletes::refuse_if_data_is_to_stay(resource, &prior.model.value)?;
            return Ok(absent().with(lifecycle.delete(prior).await?));
        };

        let (engine, config) = (self.engine(resource)?, whole(resource, &request.config)?);
        if let Some(prior) = &mut prior {
            Secrets(resource).adopt(&mut prior.instance.model.value, &config);
        }
        let before = prior.as_ref().map(|prior| &prior.instance.model.value);
        let secrets = Secrets(resource).pair(engine, &config, before, &planned.instance.model)?;
        lifecycle.secrets = secrets.texts();
        let mut revealed = planned.instance.clone();
        let Applied { mut instance, diagnostics } = match prior {
            Some(mut prior) => {
                let mut before = prior.instance.clone();
                secrets.reveal(Some(&mut before.model.value), &mut revealed.model.value);
                match lifecycle.update(before, revealed).await {
                    Ok(applied) => applied,
                    // It may have had its effect all the same, so the prior state gets a note of it.
                    Err(failure) if failure.was_sent => {
                        let model = &mut prior.instance.model;
                        *model = engine.attempted(&model.value, &planned.instance.model)?;
                        return Ok(present(prior, request.identity).with([failure.error]));
                    }
                    Err(failure) => return Err(failure.error),
                }
            }
            None => {
                secrets.reveal(None, &mut revealed.model.value);
                lifecycle.create(revealed).await?
            }
        };
        secrets.conceal(&mut instance.model.value);

        let identity = self.identity(&lifecycle.client, &instance, request.identity).await;
        let region = match planned.region {
            Value::Unknown => lifecycle.client.session().region.as_str().into(),
            known => known,
        };
        Ok(present(Envelope { instance, region, ..planned }, identity).with(diagnostics))
    }
}

fn present(state: Envelope, identity: Option<proto::Identity>) -> proto::ApplyResponse {
    let (state, private) = state.encode();
    proto::ApplyResponse { state, private, identity, ..Default::default() }
}

fn absent() -> proto::ApplyResponse {
    proto::ApplyResponse { state: wire::null(), ..Default::default() }
}
