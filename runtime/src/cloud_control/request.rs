//! The one state machine for creates, updates and deletes: submit, poll, and perhaps resubmit.

use std::time::{Duration, SystemTime};

use aws_sdk_cloudcontrol::types::{HookProgressEvent, OperationStatus, ProgressEvent};
use serde_json::Value as Json;
use tokio::time::Instant;

use super::backoff::Backoff;
use super::{Client, Failure, STOP_GRACE, Stage};

/// RetryAfter is a time on the service's clock, so a wrong clock here must not stall the wait.
const LONGEST_HINT: Duration = Duration::from_secs(60);
/// Cloud Control forgets a request after this long, so no wait needs to be longer.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Create { desired: &'a Json },
    Update { identifier: &'a str, patch: &'a json_patch::Patch },
    Delete { identifier: &'a str },
}

/// The requests that it takes to make one change, under one deadline.
pub struct Operation<'a> {
    client: &'a Client,
    timeout: Duration,
    deadline: Instant,
    resubmissions: Backoff,
}

/// What is known of a request so far.
struct Progress {
    token: String,
    /// Kept from any event that had it, because a later one may not.
    identifier: Option<String>,
    event: ProgressEvent,
    hooks: Vec<HookProgressEvent>,
}

impl<'a> Operation<'a> {
    pub fn new(client: &'a Client, timeout: Duration) -> Self {
        let deadline = Instant::now() + timeout.min(LONGEST_TIMEOUT);
        Self { client, timeout, deadline, resubmissions: Backoff::retries() }
    }

    /// Sends one request and follows it to its end. Success gives the identifier, if any came.
    pub async fn request(&self, change: Change<'_>) -> Result<Option<String>, Failure> {
        if self.client.stop.asked.is_cancelled() {
            return Err(Failure { stage: Stage::Unsent, ..Failure::interrupted() });
        }
        match self.bounded(self.submit(change)).await {
            Ok(event) => {
                let token = event.as_ref().and_then(|event| event.request_token.clone());
                let token = token.ok_or_else(|| Failure::malformed("it has no request token"))?;
                log::info!("{}: request {token} accepted", self.client.type_name);
                let mut progress = Progress::new(token);
                progress.note(event);
                self.follow(progress).await
            }
            Err(failure) => match failure.earlier_request() {
                Some(token) => self.resume(token).await,
                None => Err(failure),
            },
        }
    }

    /// Follows a request that was sent before.
    pub async fn resume(&self, token: &str) -> Result<Option<String>, Failure> {
        self.follow(Progress::new(token.to_owned())).await
    }

    /// Waits and says yes if a new request for the same change could succeed where this one failed.
    pub async fn should_resubmit(&mut self, failure: &Failure) -> bool {
        let allowed = failure.resubmissions().min(self.client.session.settings.max_retries);
        if !failure.is_busy() && self.resubmissions.count() >= allowed {
            return false;
        }
        log::info!("{}: sending again after {}", self.client.type_name, failure.code);
        self.client.pause(self.resubmissions.next(), self.deadline).await
    }

    /// Every try carries the same client token, so the service starts at most one request.
    async fn submit(&self, change: Change<'_>) -> Result<Option<ProgressEvent>, Failure> {
        let (client, token) = (self.client, uuid::Uuid::new_v4().to_string());
        macro_rules! send {
            ($name:literal, $call:expr) => {{
                let call = $call.type_name(client.type_name).set_role_arn(client.role());
                let call = call.client_token(token);
                log::info!("{}: {}", client.type_name, $name);
                Ok(client.call($name, || call.clone().send()).await?.progress_event)
            }};
        }
        match change {
            Change::Create { desired } => {
                send!(
                    "CreateResource",
                    client.sdk.create_resource().desired_state(desired.to_string())
                )
            }
            Change::Update { identifier, patch } => {
                let call = client.sdk.update_resource().patch_document(patch.to_string());
                send!("UpdateResource", call.identifier(identifier))
            }
            Change::Delete { identifier } => {
                send!("DeleteResource", client.sdk.delete_resource().identifier(identifier))
            }
        }
    }

    async fn follow(&self, mut progress: Progress) -> Result<Option<String>, Failure> {
        let mut polls = Backoff::polls();
        let mut going_on = true;
        loop {
            if let Some(outcome) = progress.outcome() {
                let code = outcome.as_ref().map_or_else(|failure| &*failure.code, |_| "success");
                log::info!("{}: request {} ended: {code}", self.client.type_name, progress.token);
                return outcome;
            }
            if !going_on {
                return Err(progress.failure(Stage::Unfinished, self.reason_to_give_up()));
            }
            // When the wait is cut short, one last look may still find the identifier or the end.
            let delay = polls.next().max(progress.hint());
            going_on = self.client.pause(delay, self.deadline).await;
            let call = self.client.sdk.get_resource_request_status().request_token(&progress.token);
            let poll = self.client.call("GetResourceRequestStatus", || call.clone().send());
            match self.bounded(poll).await {
                Ok(output) => {
                    progress.note(output.progress_event);
                    progress.hooks = output.hooks_progress_event.unwrap_or_default();
                }
                // The request runs on whether or not it can be watched.
                Err(failure) if failure.is_outage() => {}
                Err(failure) => return Err(progress.failure(Stage::Unfinished, failure)),
            }
        }
    }

    /// Cuts a call's retries short once the deadline is well past.
    async fn bounded<T>(
        &self,
        call: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let limit = self.deadline.max(Instant::now()) + STOP_GRACE;
        let outcome = tokio::time::timeout_at(limit, call).await;
        outcome.unwrap_or_else(|_| Err(Failure::timed_out(self.timeout)))
    }

    fn reason_to_give_up(&self) -> Failure {
        match self.client.stop.asked.is_cancelled() {
            true => Failure::interrupted(),
            false => Failure::timed_out(self.timeout),
        }
    }
}

impl Progress {
    fn new(token: String) -> Self {
        Self { token, identifier: None, event: ProgressEvent::builder().build(), hooks: Vec::new() }
    }

    fn note(&mut self, event: Option<ProgressEvent>) {
        let Some(event) = event else { return };
        log::debug!("request {} is {:?}", self.token, event.operation_status);
        let identifier = event.identifier.clone().filter(|text| !text.is_empty());
        self.identifier = identifier.or(self.identifier.take());
        self.event = event;
    }

    /// How long the service asked to be left alone.
    fn hint(&self) -> Duration {
        let time = self.event.retry_after.and_then(|time| SystemTime::try_from(time).ok());
        let wait = time.and_then(|time| time.duration_since(SystemTime::now()).ok());
        wait.unwrap_or_default().min(LONGEST_HINT)
    }

    /// None while the request runs, and for any status that is new to us.
    fn outcome(&self) -> Option<Result<Option<String>, Failure>> {
        let code = match self.event.operation_status.as_ref()? {
            OperationStatus::Success => return Some(Ok(self.identifier.clone())),
            OperationStatus::Failed => self.event.error_code().map_or("Failed", |it| it.as_str()),
            OperationStatus::CancelComplete => "Cancelled",
            _ => return None,
        };
        let lines = self.event.status_message.iter().cloned();
        let message = lines.chain(self.hooks.iter().filter_map(hook_failure)).collect::<Vec<_>>();
        Some(
            Err(self.failure(Stage::Failed, Failure::new(Stage::Failed, code, message.join("\n")))),
        )
    }

    fn failure(&self, stage: Stage, cause: Failure) -> Failure {
        let (request_token, identifier) = (Some(self.token.clone()), self.identifier.clone());
        Failure { stage, request_token, identifier, ..cause }
    }
}

fn hook_failure(hook: &HookProgressEvent) -> Option<String> {
    let status = hook.hook_status().filter(|status| status.ends_with("FAILED"))?;
    Some(format!(
        "Hook {} ended {status}: {}",
        hook.hook_type_name().unwrap_or("without a name"),
        hook.hook_status_message().unwrap_or("no message"),
    ))
}
