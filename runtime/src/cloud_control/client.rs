//! Calls that are repeated while their failure may pass, within a timeout and until a stop.

use std::collections::HashMap;
use std::future::pending;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::backoff::Backoff;
use super::code::Code;
use super::failure::{Failure, Stage};
use super::pace::Pace;
use super::recent::Recent;
use super::sdk::Sdk;
use super::service::{Reply, Service};
use super::stop::Stop;
use super::trace::{Entry, Trace};
use crate::aws::Session;
use crate::schema::Resource;

/// How long calls may go on after a timeout, to learn what became of a change.
const GRACE: Duration = Duration::from_secs(1);
/// Cloud Control forgets a request after this long, so no wait needs to be longer.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Terraform starts a process for each provider block, so this is about one account.
static SHARED: LazyLock<Arc<Shared>> = LazyLock::new(Arc::default);

/// The API for one resource type, for the length of one call from Terraform.
#[derive(Clone)]
pub struct Client<S = Sdk> {
    pub(super) service: S,
    pub(super) type_name: &'static str,
    pub(super) region: String,
    pub(super) max_retries: u32,
    pub(super) stop: Stop,
    pub(super) limit: Option<Limit>,
    pub(super) shared: Arc<Shared>,
    pub(super) trace: Option<Arc<Trace>>,
    /// What hooks that only warn have said against this client's requests.
    pub(super) objections: Arc<Mutex<Vec<String>>>,
}

/// What the clients of one process know together.
#[derive(Default)]
pub struct Shared {
    pace: Pace,
    recent: Mutex<Recent>,
    /// The last whole list, by type and region.
    pub(super) lists: tokio::sync::Mutex<HashMap<(&'static str, String), Listed>>,
}

/// When a list was asked for, and its ids.
type Listed = (Instant, Vec<String>);

#[derive(Clone, Copy)]
pub struct Limit {
    pub timeout: Duration,
    pub deadline: Instant,
}

impl Client {
    pub fn of(
        session: Arc<Session>,
        resource: &'static Resource,
        products: &[String],
        stop: Stop,
    ) -> Self {
        let type_name = resource.type_name;
        Self {
            type_name,
            region: session.region.clone(),
            max_retries: session.settings.max_retries,
            stop,
            limit: None,
            shared: SHARED.clone(),
            trace: Trace::of(&session, resource).map(Arc::new),
            objections: Arc::default(),
            service: Sdk { api: session.cloud_control(products), session, type_name },
        }
    }

    pub fn session(&self) -> &Session {
        &self.service.session
    }
}

impl<S: Service> Client<S> {
    /// A client all of whose calls and waits end within this time, or sooner if this one's do.
    pub fn within(&self, timeout: Duration) -> Self {
        let deadline = self.service.now() + timeout.min(LONGEST_TIMEOUT);
        if self.limit.is_some_and(|limit| limit.deadline < deadline) {
            return self.clone();
        }
        Self { limit: Some(Limit { timeout, deadline }), ..self.clone() }
    }

    /// Waits, and fails if the timeout or a stop comes first.
    pub async fn pause(&self, delay: Duration) -> Result<(), Failure> {
        let wake = self.service.now() + delay;
        let wake = self.limit.map_or(wake, |limit| wake.min(limit.deadline));
        tokio::select! {
            biased;
            _ = self.stop.asked() => {}
            () = self.service.sleep_until(wake) => {}
        }
        self.may_go_on()
    }

    pub(super) fn may_go_on(&self) -> Result<(), Failure> {
        match self.limit {
            _ if self.stop.is_asked() => Err(Failure::interrupted()),
            Some(limit) if self.service.now() >= limit.deadline => {
                Err(Failure::timed_out(limit.timeout))
            }
            _ => Ok(()),
        }
    }

    /// Cuts work short soon after the timeout or a stop.
    pub async fn bounded<T>(&self, work: impl Future<Output = T>) -> Result<T, Failure> {
        let stopped = async { self.service.sleep_until(self.stop.asked().await).await };
        let late = async {
            let Some(limit) = self.limit else { return pending().await };
            self.service.sleep_until(limit.deadline + GRACE).await;
            limit.timeout
        };
        tokio::select! {
            biased;
            () = stopped => Err(Failure::interrupted()),
            timeout = late => Err(Failure::timed_out(timeout)),
            done = work => Ok(done),
        }
    }

    /// Tells the trace, if there is one, of a model whose secrets the service may quote.
    pub fn confide(&self, model: impl FnOnce() -> Json) {
        if let Some(trace) = &self.trace {
            trace.confide(model());
        }
    }

    /// Notes the values by which other resources may refer to one that was just made.
    pub fn note_new(&self, values: &[&str]) {
        self.recent().note_values(values, self.service.now());
    }

    pub fn objections(&self) -> MutexGuard<'_, Vec<String>> {
        self.objections.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn recent(&self) -> MutexGuard<'_, Recent> {
        self.shared.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn record(&self, entry: Entry<'_>, failure: Option<&Failure>) {
        let Some(trace) = &self.trace else { return };
        if failure.is_some_and(|it| !it.is_the_service_s() || it.stage == Stage::Unfinished) {
            return;
        }
        let account = self.bounded(Box::pin(trace.session.account_if_at_hand())).await;
        trace.write(entry, failure, account.unwrap_or_default());
    }

    /// Makes a call, and repeats it unchanged for as long as its failure may pass.
    pub(super) async fn call<T: Send, F: Reply<T>>(
        &self,
        name: &str,
        send: impl Fn() -> F + Sync,
    ) -> Result<T, Failure> {
        let mut last_code = None;
        let tries = async {
            let (mut backoff, mut in_doubt) = (Backoff::default(), false);
            loop {
                let is_paced = self.shared.pace.admit(&self.service).await;
                log::trace!("{}: {name}", self.type_name);
                let outcome = send().await;
                let is_throttled = outcome.as_ref().is_err_and(|it| it.code == Code::Throttling);
                self.shared.pace.learn(is_paced, is_throttled, self.service.now());
                let failure = match outcome {
                    Ok(output) => return Ok(output),
                    Err(failure) => failure,
                };
                log::debug!("{}: {name} failed with {}", self.type_name, failure.name);
                if backoff.count() >= failure.retries().min(self.max_retries) {
                    // Being turned away now says nothing of an earlier try that broke, unless the
                    // reason is one that held then too.
                    let undecided = in_doubt && failure.code != Code::Validation;
                    let stage = if undecided { Stage::Broken } else { failure.stage };
                    return Err(Failure { stage, ..failure });
                }
                in_doubt |= failure.stage == Stage::Broken;
                if failure.code == Code::ExpiredCredentials {
                    self.service.forget_credentials().await;
                }
                last_code = Some(failure.name);
                self.service.sleep_until(self.service.now() + backoff.next()).await;
            }
        };
        let outcome = self.bounded(Box::pin(tries)).await;
        outcome.unwrap_or_else(|mut cut| {
            cut.message.extend(last_code.map(|code| format!(" {name} was failing with {code}.")));
            Err(cut)
        })
    }
}
