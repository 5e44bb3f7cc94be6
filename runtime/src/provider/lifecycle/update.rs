//! Applying a plan to update in place.

use std::sync::Arc;

use ccforge_constraints::codes;
use serde_json::Value as Json;

use super::instance::{Action, Instance};
use super::{Answer, Applied, Lifecycle, identifier, place};
use crate::cloud_control::{Change, Client, Failure, LAG, Resubmissions, Stage};
use crate::engine::{Refusals, Stored, Update};
use crate::value::Value;

/// What the engine builds one try from.
struct Attempt {
    prior: Value,
    planned: Stored,
    live: Json,
    refusals: Refusals,
}

impl Lifecycle {
    /// Fails when the state is to stay as it was.
    pub async fn update(&self, prior: Instance, mut planned: Instance) -> Answer<Applied> {
        let client = &self.client.within(planned.timeout(Action::Update)?);
        place::check(client, &prior).await?;
        planned.record = prior.record.clone();
        place::record(client, &mut planned, place::account(client).await);

        let subject = self.subject(&planned, Some(&prior));
        let explain = |failure: Failure| {
            subject.explain_change(Action::Update, &failure).code(codes::requests::UPDATE_REFUSED)
        };
        let id = prior.id.as_str().ok_or_else(|| explain(Failure::no_id()))?;
        let identifier = &identifier::address(prior.resource, id, &prior.model.value);
        let (mut sent, mut refusals) = (Resubmissions::default(), Refusals::default());
        let (attempt, left_out) = loop {
            // A failed request may have changed some things, so each try starts from a new read.
            let attempt = Arc::new(Attempt {
                prior: prior.model.value.clone(),
                planned: planned.model.clone(),
                live: current(client, identifier).await.map_err(explain)?,
                refusals: refusals.clone(),
            });
            let update = self.build(&attempt).await?.filter(|_| prior.resource.updatable);
            let Some(Update { patch, warning }) = update else {
                return self.settle(Some(&prior), planned, attempt.live.clone()).await;
            };
            log::debug!("{}: patching {id} in {} steps", prior.resource.type_name, patch.len());
            let change = Change::Update { identifier, patch: &patch.to_string() };
            let failure = match client.request(change).await {
                Err(failure) if !failure.is_nothing_to_update() => failure,
                _ => break (attempt, warning),
            };
            if client.should_resubmit(&failure, &mut sent).await
                || client.should_resubmit_after_miss(&failure, &mut sent).await
            {
                continue;
            }
            match self.after_refusal(attempt, &failure).await? {
                Some(next) => refusals = next,
                None => return Err(explain(failure)),
            }
        };
        let mut applied = self.read_back(client, planned, Some((&prior, &attempt.live))).await?;
        applied.diagnostics.extend(left_out);
        Ok(applied)
    }

    async fn build(&self, attempt: &Arc<Attempt>) -> Answer<Option<Update>> {
        let it = Arc::clone(attempt);
        self.engine
            .run(move |engine| engine.update(&it.prior, &it.planned, &it.live, &it.refusals))
            .await
    }

    /// What to leave out of the next try, if the service may have refused only its own read.
    async fn after_refusal(&self, it: Arc<Attempt>, failure: &Failure) -> Answer<Option<Refusals>> {
        if !failure.is_invalid() {
            return Ok(None);
        }
        let message = failure.message.clone();
        let next = self.engine.run(move |engine| {
            engine.after_refusal(&it.prior, &it.planned, &it.live, &it.refusals, &message)
        });
        next.await
    }
}

async fn current(client: &Client, identifier: &str) -> Result<Json, Failure> {
    let message = "The service does not report the resource, and an update starts from a read.";
    let live = client.look(identifier, LAG).await?;
    Ok(live.ok_or_else(|| Failure::new(Stage::Refused, "NotFound", message))?.properties)
}
