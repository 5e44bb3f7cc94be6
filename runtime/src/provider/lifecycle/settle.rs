//! The state after a change that succeeded. Whatever goes wrong now, the change is in it.

use std::time::Duration;

use ccforge_constraints::codes;
use serde_json::Value as Json;

use super::instance::Instance;
use super::{Answer, Applied, Lifecycle, identifier};
use crate::cloud_control::Client;
use crate::diagnostic::Diagnostic;

/// How long a read may go on missing a resource that was just written.
const READ_PATIENCE: Duration = Duration::from_secs(120);
/// The waits before reading again, when a read after an update differs from the plan.
const STALE_READ_WAITS: [Duration; 3] =
    [Duration::from_millis(200), Duration::from_millis(800), Duration::from_secs(2)];

impl Lifecycle {
    /// Fills in the plan's unknown values from the resource as it now is. `before` is the read that
    /// an update was built on.
    pub(super) async fn read_back(
        &self,
        client: &Client,
        planned: Instance,
        before: Option<(&Instance, &Json)>,
    ) -> Answer<Applied> {
        let prior = before.map(|(prior, _)| prior);
        let id = planned.id.as_str().unwrap_or_default();
        let identifier = identifier::address(planned.resource, id, &planned.model.value);
        let found = match client.get(&identifier).await {
            Ok(None) => match client.look(&identifier, READ_PATIENCE).await {
                // The reads were answered, so the wait is all that the timeout has cut short.
                Err(failure) if failure.is_timeout() || failure.is_not_found() => Ok(None),
                found => found,
            },
            found => found,
        };
        let mut live = match found {
            Ok(Some(live)) => live.properties,
            Ok(None) => {
                let warning = unreadable(&planned);
                return self.unread(prior, planned, warning);
            }
            Err(failure) => {
                let mut error = self.subject(&planned, prior).explain("read", &failure);
                error.detail +=
                    "\n\nThe change itself succeeded, and the resource is in the state.";
                return self.unread(prior, planned, error);
            }
        };
        let mut waits = STALE_READ_WAITS.into_iter().enumerate();
        loop {
            let is_unchanged = before.is_some_and(|(_, before)| *before == live);
            let applied = self.settle(prior, planned.clone(), live).await?;
            // The last wait is only for a read that shows nothing of the update.
            let wait = waits.next().filter(|(count, _)| *count < 2 || is_unchanged);
            let Some((_, wait)) =
                wait.filter(|_| prior.is_some() && !applied.diagnostics.is_empty())
            else {
                return Ok(applied);
            };
            if client.pause(wait).await.is_err() {
                return Ok(applied);
            }
            match client.get(&identifier).await {
                Ok(Some(again)) => live = again.properties,
                _ => return Ok(applied),
            }
        }
    }

    /// The state, given a read.
    pub(super) async fn settle(
        &self,
        prior: Option<&Instance>,
        mut planned: Instance,
        live: Json,
    ) -> Answer<Applied> {
        let before = prior.map(|prior| prior.model.value.clone());
        let plan = planned.model.clone();
        let work = self.engine.run(move |it| it.settle(before.as_ref(), &plan, Some(&live)));
        match work.await {
            Ok((model, diagnostics)) => {
                (planned.model, planned.record.unread, planned.record.pending) =
                    (model, false, None);
                Ok(Applied { instance: planned, diagnostics })
            }
            Err(error) => self.unread(prior, planned, error),
        }
    }

    /// The state without a read: what was planned, and null for the rest.
    pub(super) fn unread(
        &self,
        prior: Option<&Instance>,
        mut planned: Instance,
        why: Diagnostic,
    ) -> Answer<Applied> {
        let before = prior.map(|prior| &prior.model.value);
        planned.model = self.engine.here().settle(before, &planned.model, None)?.0;
        planned.record.unread |= prior.is_none();
        Ok(Applied { instance: planned, diagnostics: vec![why] })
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
