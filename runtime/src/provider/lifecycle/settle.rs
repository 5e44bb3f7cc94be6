//! The state after a change that succeeded. Whatever goes wrong now, the change is in it.

use std::time::Duration;

use ccforge_constraints::codes;
use serde_json::Value as Json;

use super::instance::Instance;
use super::{Answer, Applied, Lifecycle};
use crate::cloud_control::{Client, Failure};
use crate::diagnostic::Diagnostic;

/// How long a read may go on missing a resource that was just written.
const READ_PATIENCE: Duration = Duration::from_secs(120);
/// The waits before reading again, when a read after an update differs from the plan.
const STALE_READ_WAITS: [Duration; 3] =
    [Duration::from_millis(200), Duration::from_millis(800), Duration::from_secs(2)];

/// The state before an update, and the read that the update was built on.
type Before<'a> = Option<(&'a Instance, &'a Json)>;

impl Lifecycle {
    /// Fills in the plan's unknown values from the resource as it now is. Also gives the read that
    /// it went by.
    pub(super) async fn confirm(
        &self,
        client: &Client,
        planned: Instance,
        before: Before<'_>,
    ) -> Answer<(Applied, Option<Json>)> {
        let prior = before.map(|(prior, _)| prior);
        let identifier = planned.address();
        let mut live = match first_read(client, &identifier).await {
            Ok(Some(live)) => live,
            Ok(None) => {
                let warning = unreadable(&planned);
                return Ok((self.without_read(prior, planned, warning)?, None));
            }
            Err(failure) => {
                let mut error = self.subject(&planned, prior).explain("read", &failure);
                error.detail +=
                    "\n\nThe change itself succeeded, and the resource is in the state.";
                return Ok((self.without_read(prior, planned, error)?, None));
            }
        };
        let mut applied = self.settle(before, planned.clone(), live.clone()).await?;
        let Some((_, found)) = before else { return Ok((applied, Some(live))) };
        for (count, wait) in STALE_READ_WAITS.into_iter().enumerate() {
            // The last wait is only for a read that shows nothing of the update.
            let may_be_stale = !applied.diagnostics.is_empty() && (count < 2 || *found == live);
            if !may_be_stale || client.pause(wait).await.is_err() {
                break;
            }
            let Ok(Some(again)) = client.get(&identifier).await else { break };
            live = again.properties;
            applied = self.settle(before, planned.clone(), live.clone()).await?;
        }
        Ok((applied, Some(live)))
    }

    /// The state, given a read.
    pub(super) async fn settle(
        &self,
        before: Before<'_>,
        mut planned: Instance,
        live: Json,
    ) -> Answer<Applied> {
        let earlier = before.map(|(prior, found)| (prior.model.value.clone(), found.clone()));
        let mut plan = planned.model.clone();
        // The engine goes by the account and the region in the record.
        planned.record.put(&mut plan.private);
        let work = self.engine.run(move |engine| {
            engine.settle(earlier.as_ref().map(|(prior, found)| (prior, found)), &plan, &live)
        });
        match work.await {
            Ok((model, diagnostics)) => {
                (planned.model, planned.record.unread, planned.record.pending) =
                    (model, false, None);
                Ok(Applied { instance: planned, diagnostics })
            }
            Err(error) => self.without_read(before.map(|(prior, _)| prior), planned, error),
        }
    }

    /// The state where no read has followed the write: what was planned, and null for the rest.
    pub(super) fn without_read(
        &self,
        prior: Option<&Instance>,
        mut planned: Instance,
        why: Diagnostic,
    ) -> Answer<Applied> {
        let before = prior.map(|prior| &prior.model.value);
        planned.model = self.engine.here().settle_without_read(before, &planned.model)?;
        planned.record.unread |= prior.is_none();
        Ok(Applied { instance: planned, diagnostics: vec![why] })
    }
}

async fn first_read(client: &Client, identifier: &str) -> Result<Option<Json>, Failure> {
    if let Some(live) = client.get(identifier).await? {
        return Ok(Some(live.properties));
    }
    match client.look(identifier, READ_PATIENCE).await {
        // The reads were answered, so the wait is all that the timeout has cut short.
        Err(failure) if failure.is_timeout() || failure.is_not_found() => Ok(None),
        found => Ok(found?.map(|live| live.properties)),
    }
}

pub fn unreadable(instance: &Instance) -> Diagnostic {
    let detail = format!(
        "The request for the {} {:?} succeeded, but reads do not find it. It stays in the state, \
         with null for what only a read can give, and destroying it sends its delete. If it no \
         longer exists, use `terraform apply -replace` or `terraform state rm`.",
        instance.resource.type_name,
        instance.id.as_str().unwrap_or_default(),
    );
    Diagnostic::warning("The resource cannot be read", detail).code(codes::requests::UNREADABLE)
}
