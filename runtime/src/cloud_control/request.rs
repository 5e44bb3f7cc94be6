//! One request, from its submission to its end, and whether another is worth sending.

use std::time::{Duration, Instant};

use super::backoff::{Backoff, Polls};
use super::client::Client;
use super::code::Code;
use super::failure::{Failure, Stage};
use super::patience::patience;
use super::presence::LAG;
use super::service::{Change, Event, Service, Status};
use super::trace::Entry;

/// The requests that it has taken so far to make one change.
#[derive(Default)]
pub struct Resubmissions {
    waits: Backoff,
    counted: u32,
    first_refusal: Option<Instant>,
    miss_deadline: Option<Instant>,
}

/// How a request ended. Success gives the identifier, if any came.
type Ending = Result<Option<String>, Failure>;

impl<S: Service> Client<S> {
    /// Sends one request and follows it to its end.
    pub async fn request(&self, change: Change<'_>) -> Ending {
        self.may_go_on().map_err(|reason| Failure { stage: Stage::Unsent, ..reason })?;
        self.objections().clear();
        let sent = self.service.now();
        let mut ending = match self.submit(change).await {
            Ok(event) => self.follow(event, true).await,
            Err(failure) => Err(failure),
        };
        self.take_stock(change, &mut ending, sent);
        let id = match &ending {
            Ok(id) | Err(Failure { identifier: id, .. }) => id.as_deref(),
        };
        self.record(Entry::Change(change, id), ending.as_ref().err()).await;
        ending
    }

    async fn submit(&self, change: Change<'_>) -> Result<Event, Failure> {
        let (name, client_token) = (change.call_name(), uuid::Uuid::new_v4().to_string());
        log::info!("{}: {name}", self.type_name);
        if let Change::Update { identifier, .. } = change {
            log::debug!("{}: patching {identifier}: {}", self.type_name, operations(change));
        }
        let event = match self.call(name, || self.service.submit(change, &client_token)).await {
            Ok(event) => event,
            Err(failure) => failure.earlier_request().map(running).ok_or(failure)?,
        };
        log::info!("{}: request {} accepted", self.type_name, event.request_token);
        Ok(event)
    }

    /// Remembers a success, and judges a failure by what is remembered.
    fn take_stock(&self, change: Change<'_>, ending: &mut Ending, sent: Instant) {
        let (mut recent, now) = (self.recent(), self.service.now());
        let target = match change {
            Change::Update { identifier, .. } | Change::Delete { identifier } => identifier,
            Change::Create { .. } => {
                recent.last_create = Some(now);
                ""
            }
        };
        match ending {
            Ok(id) => recent.note(change, id.as_deref().unwrap_or(target), now),
            Err(failure) => failure.patience = patience(failure, change, &recent, sent),
        }
    }

    /// Follows a create that was sent before, or without patience asks once how it stands.
    pub(super) async fn resume(&self, token: &str, is_patient: bool) -> Ending {
        let ending = self.follow(running(token), is_patient).await;
        self.recent().last_create = Some(self.service.now());
        ending
    }

    /// Waits and says yes if a new request for the same change could succeed where this one failed.
    /// Whether it is safe is for the caller to say.
    pub async fn should_resubmit(&self, failure: &Failure, sent: &mut Resubmissions) -> bool {
        let mut longest_wait = Duration::MAX;
        let is_worthwhile = if failure.code == Code::ConcurrentOperation {
            true
        } else if failure.resubmissions() > 0 {
            sent.counted += 1;
            sent.counted <= failure.resubmissions().min(self.max_retries)
        } else if !failure.patience.is_zero() {
            let now = self.service.now();
            let deadline = *sent.first_refusal.get_or_insert(now) + failure.patience;
            longest_wait = deadline.saturating_duration_since(now);
            sent.waits.count() < self.max_retries && now < deadline
        } else {
            false
        };
        if !is_worthwhile {
            return false;
        }
        log::info!("{}: sending again after {}", self.type_name, failure.name);
        self.pause(sent.waits.next().min(longest_wait)).await.is_ok()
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

    async fn follow(&self, first: Event, is_patient: bool) -> Ending {
        let Event { request_token: token, mut identifier, mut status, .. } = first;
        let (mut polls, mut going_on) = (Polls::default(), Ok(()));
        let cause = loop {
            self.recent().named.extend(identifier.clone());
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
            going_on = if is_patient {
                self.pause(polls.next().max(hint)).await
            } else {
                Err(Failure::timed_out(Duration::ZERO))
            };
            match self.call("GetResourceRequestStatus", || self.service.status(&token)).await {
                Ok(event) => {
                    // A later event may lack the identifier that an earlier one had.
                    (status, identifier) = (event.status, event.identifier.or(identifier));
                    *self.objections() = event.objections;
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

fn running(token: &str) -> Event {
    let status = Status::Running(Duration::ZERO);
    Event { request_token: token.to_owned(), identifier: None, status, objections: Vec::new() }
}

/// A patch without its values.
fn operations(update: Change<'_>) -> String {
    let patch = update.body();
    let steps = patch.as_array().into_iter().flatten().map(|step| {
        ["op", "path"].map(|member| step[member].as_str().unwrap_or_default()).join(" ")
    });
    steps.collect::<Vec<_>>().join(", ")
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
