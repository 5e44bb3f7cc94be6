//! Applying a plan to update in place.

use std::sync::Arc;

use ccforge_constraints::codes;
use serde_json::Value as Json;

use super::instance::{Action, Instance};
use super::{Answer, Applied, Lifecycle, place};
use crate::cloud_control::{Change, Client, Failure, LAG, Resubmissions, Stage};
use crate::diagnostic::Diagnostic;
use crate::engine::{Next, Refusals, Stored, Update};
use crate::value::Value;

/// Why the state is to stay as it was.
pub struct Unapplied {
    pub error: Diagnostic,
    /// A request may have had some or all of its effect, or may yet have it.
    pub was_sent: bool,
}

/// What the engine builds one try from.
struct Attempt {
    prior: Value,
    planned: Stored,
    live: Json,
    refusals: Refusals,
}

/// One update, through all its tries.
struct Updating<'a> {
    lifecycle: &'a Lifecycle,
    client: Client,
    prior: Instance,
    planned: Instance,
    was_sent: bool,
}

impl Lifecycle {
    pub async fn update(
        &self,
        prior: Instance,
        mut planned: Instance,
    ) -> Result<Applied, Unapplied> {
        self.confide(&prior);
        let unsent = |error| Unapplied { error, was_sent: false };
        let client = self.client.within(planned.timeout(Action::Update).map_err(unsent)?);
        place::check(&client, &prior).await.map_err(unsent)?;
        planned.record = prior.record.clone();
        place::record(&client, &mut planned, place::account(&client).await);
        let mut updating = Updating { lifecycle: self, client, prior, planned, was_sent: false };
        let applied = updating.apply().await;
        applied.map_err(|error| Unapplied { error, was_sent: updating.was_sent })
    }
}

impl Updating<'_> {
    async fn apply(&mut self) -> Answer<Applied> {
        if self.prior.id.as_str().is_none() {
            return Err(self.refused(&Failure::no_id()));
        }
        let (mut sent, mut refusals) = (Resubmissions::default(), Refusals::default());
        loop {
            // A failed request may have changed some things, so each try starts from a new read.
            let attempt = self.attempt(refusals.clone()).await?;
            let Some(Update { patch, warning }) = self.build(&attempt).await? else {
                let (before, live) = (Some((&self.prior, &attempt.live)), attempt.live.clone());
                return self.lifecycle.settle(before, self.planned.clone(), live).await;
            };
            let Err(failure) = self.send(&patch.to_string()).await else {
                let subject = self.lifecycle.subject(&self.planned, Some(&self.prior));
                let objections = self.lifecycle.objections(&subject);
                let mut applied = self.finish(attempt).await?;
                applied.diagnostics.extend(objections.into_iter().chain(warning));
                return Ok(applied);
            };
            let is_passing = self.client.should_resubmit(&failure, &mut sent).await
                || self.client.should_resubmit_after_miss(&failure, &mut sent).await;
            if !is_passing {
                refusals = self.after_refusal(attempt, &failure).await?;
            }
        }
    }

    async fn attempt(&self, refusals: Refusals) -> Answer<Arc<Attempt>> {
        let live = current(&self.client, &self.prior).await.map_err(|it| self.refused(&it))?;
        let (prior, planned) = (self.prior.model.value.clone(), self.planned.model.clone());
        Ok(Arc::new(Attempt { prior, planned, live, refusals }))
    }

    async fn build(&self, attempt: &Arc<Attempt>) -> Answer<Option<Update>> {
        if !self.prior.resource.updatable {
            return Ok(None);
        }
        let it = Arc::clone(attempt);
        let work = self
            .lifecycle
            .engine
            .run(move |engine| engine.update(&it.prior, &it.planned, &it.live, &it.refusals));
        work.await
    }

    async fn send(&mut self, patch: &str) -> Result<(), Failure> {
        let change = Change::Update { identifier: &self.prior.address(), patch };
        let Err(failure) = self.client.request(change).await else {
            self.was_sent = true;
            return Ok(());
        };
        self.was_sent |= !matches!(failure.stage, Stage::Unsent | Stage::Refused);
        if failure.is_nothing_to_update() { Ok(()) } else { Err(failure) }
    }

    /// What to leave out of the next try, if the service may have refused only its own read.
    async fn after_refusal(&self, it: Arc<Attempt>, failure: &Failure) -> Answer<Refusals> {
        if !failure.is_invalid() {
            return Err(self.refused(failure));
        }
        let message = failure.message.clone();
        let next = self.lifecycle.engine.run(move |engine| {
            engine.after_refusal(&it.prior, &it.planned, &it.live, &it.refusals, &message)
        });
        match next.await? {
            Next::Retry(refusals) => Ok(refusals),
            Next::GiveUp => Err(self.refused(failure)),
            Next::Ask(advice) => {
                let mut error = self.explain(failure);
                error.detail = format!("{}\n\n{advice}", error.detail.trim_end());
                Err(error.code(codes::plans::UNCONFIGURED_REFUSED))
            }
        }
    }

    /// Reads the resource back. If the service has ignored a removal, tries the empty value.
    async fn finish(&mut self, attempt: Arc<Attempt>) -> Answer<Applied> {
        let (applied, live) = self.confirm(&attempt).await?;
        let Some(live) = live.filter(|_| !applied.diagnostics.is_empty()) else {
            return Ok(applied);
        };
        let it = Arc::clone(&attempt);
        let clearing = self.lifecycle.engine.run(move |engine| {
            engine.clearing((&it.prior, &it.live), &it.planned, &live, &it.refusals)
        });
        // The update itself has succeeded, and its warning stands if this does not.
        let Ok(Some(patch)) = clearing.await else { return Ok(applied) };
        if self.send(&patch.to_string()).await.is_err() {
            return Ok(applied);
        }
        Ok(self.confirm(&attempt).await?.0)
    }

    async fn confirm(&self, attempt: &Attempt) -> Answer<(Applied, Option<Json>)> {
        let before = Some((&self.prior, &attempt.live));
        self.lifecycle.confirm(&self.client, self.planned.clone(), before).await
    }

    fn explain(&self, failure: &Failure) -> Diagnostic {
        let subject = self.lifecycle.subject(&self.planned, Some(&self.prior));
        subject.explain_change(Action::Update, failure)
    }

    fn refused(&self, failure: &Failure) -> Diagnostic {
        self.explain(failure).code(codes::requests::UPDATE_REFUSED)
    }
}

async fn current(client: &Client, state: &Instance) -> Result<Json, Failure> {
    let message = "The service does not report the resource, and an update starts from a read.";
    let live = client.look(&state.address(), LAG).await?;
    Ok(live.ok_or_else(|| Failure::new(Stage::Refused, "NotFound", message))?.properties)
}
