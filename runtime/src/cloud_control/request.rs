//! One request, from its submission to its end, and whether another is worth sending.

use std::time::{Duration, Instant};

use super::backoff::Backoff;
use super::client::Client;
use super::failure::{Failure, Stage};
use super::presence::LAG;
use super::service::{Change, Event, Service, Status};

/// How long a role or a policy may take to be seen by other services.
const ROLE_PATIENCE: Duration = Duration::from_secs(60);

/// The requests that it has taken so far to make one change.
pub struct Resubmissions {
    waits: Backoff,
    counted: u32,
    role_deadline: Option<Instant>,
    miss_deadline: Option<Instant>,
}

impl Default for Resubmissions {
    fn default() -> Self {
        Self { waits: Backoff::retries(), counted: 0, role_deadline: None, miss_deadline: None }
    }
}

impl<S: Service> Client<S> {
    /// Sends one request and follows it to its end. Success gives the identifier, if any came.
    pub async fn request(&self, change: Change<'_>) -> Result<Option<String>, Failure> {
        self.may_go_on().map_err(|reason| Failure { stage: Stage::Unsent, ..reason })?;
        let (name, client_token) = (change.call_name(), uuid::Uuid::new_v4().to_string());
        log::info!("{}: {name}", self.type_name);
        match self.call(name, || self.service.submit(change, &client_token)).await {
            Ok(event) => {
                log::info!("{}: request {} accepted", self.type_name, event.request_token);
                self.follow(event, true).await
            }
            Err(failure) => match failure.earlier_request() {
                Some(token) => self.resume(token, true).await,
                None => Err(failure),
            },
        }
    }

    /// Follows a request that was sent before, or without patience asks once how it stands.
    pub(super) async fn resume(
        &self,
        token: &str,
        is_patient: bool,
    ) -> Result<Option<String>, Failure> {
        let status = Status::Running(Duration::ZERO);
        self.follow(Event { request_token: token.to_owned(), identifier: None, status }, is_patient)
            .await
    }

    /// Waits and says yes if a new request for the same change could succeed where this one failed.
    /// Whether it is safe is for the caller to say.
    pub async fn should_resubmit(&self, failure: &Failure, sent: &mut Resubmissions) -> bool {
        let now = self.service.now();
        let is_worthwhile = if failure.is_busy() {
            true
        } else if failure.suggests_new_role() {
            sent.waits.count() < self.max_retries
                && now < *sent.role_deadline.get_or_insert(now + ROLE_PATIENCE)
        } else {
            sent.counted += 1;
            sent.counted <= failure.resubmissions().min(self.max_retries)
        };
        if is_worthwhile {
            log::info!("{}: sending again after {}", self.type_name, failure.code);
        }
        is_worthwhile && self.pause(sent.waits.next()).await.is_ok()
    }

    /// The same for an update that did not find its resource, as it may not while reads lag.
    pub async fn should_resubmit_after_miss(
        &self,
        failure: &Failure,
        sent: &mut Resubmissions,
    ) -> bool {
        let now = self.service.now();
        failure.is_not_found()
            && now < *sent.miss_deadline.get_or_insert(now + LAG)
            && self.pause(sent.waits.next()).await.is_ok()
    }

    async fn follow(&self, first: Event, is_patient: bool) -> Result<Option<String>, Failure> {
        let Event { request_token: token, mut identifier, mut status } = first;
        let (mut polls, mut going_on) = (Backoff::polls(), Ok(()));
        let cause = loop {
            let hint = match status {
                Status::Running(hint) => hint,
                Status::Succeeded => {
                    log::info!("{}: request {token} ended: success", self.type_name);
                    return Ok(identifier);
                }
                Status::Failed { code, message } => {
                    log::info!("{}: request {token} ended: {code}", self.type_name);
                    break Failure::new(Stage::Failed, code, message);
                }
            };
            if let Err(reason) = going_on {
                break Failure { stage: Stage::Unfinished, ..reason };
            }
            // When the wait is cut short, one last look may still find the identifier or the end.
            going_on = match is_patient {
                true => self.pause(polls.next().max(hint)).await,
                false => Err(Failure::timed_out(Duration::ZERO)),
            };
            match self.call("GetResourceRequestStatus", || self.service.status(&token)).await {
                Ok(event) => {
                    // A later event may lack the identifier that an earlier one had.
                    (status, identifier) = (event.status, event.identifier.or(identifier));
                    log::debug!("request {token} is {}", status.name());
                }
                // The request runs on whether or not it can be watched.
                Err(failure) if failure.is_outage() => {}
                Err(failure) => break Failure { stage: Stage::Unfinished, ..failure },
            }
        };
        Err(Failure { request_token: Some(token), identifier, ..cause })
    }
}

impl Status {
    fn name(&self) -> &'static str {
        match self {
            Self::Running(_) => "in progress",
            Self::Succeeded => "done",
            Self::Failed { .. } => "failed",
        }
    }
}
