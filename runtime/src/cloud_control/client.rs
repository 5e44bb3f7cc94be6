//! Calls that are repeated while their failure may pass, within a timeout and until a stop.

use std::future::pending;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::backoff::Backoff;
use super::failure::{Failure, Stage};
use super::sdk::Sdk;
use super::service::{Reply, Service};
use super::stop::Stop;
use crate::aws::Session;

/// How long calls may go on after a timeout, to learn what became of a change.
const GRACE: Duration = Duration::from_secs(1);
/// Cloud Control forgets a request after this long, so no wait needs to be longer.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// The API for one resource type.
#[derive(Clone)]
pub struct Client<S = Sdk> {
    pub(super) service: S,
    pub(super) type_name: &'static str,
    pub(super) max_retries: u32,
    pub(super) stop: Stop,
    pub(super) limit: Option<Limit>,
}

#[derive(Clone, Copy)]
pub struct Limit {
    pub timeout: Duration,
    pub deadline: Instant,
}

impl Client {
    pub fn of(
        session: Arc<Session>,
        resource: &'static crate::schema::Resource,
        products: &[String],
        stop: Stop,
    ) -> Self {
        Self::new(session, resource.type_name, products, stop)
    }

    pub fn new(
        session: Arc<Session>,
        type_name: &'static str,
        products: &[String],
        stop: Stop,
    ) -> Self {
        let max_retries = session.settings.max_retries;
        let service = Sdk { api: session.cloud_control(products), session, type_name };
        Self { service, type_name, max_retries, stop, limit: None }
    }

    pub fn session(&self) -> &Session {
        &self.service.session
    }
}

impl<S: Service> Client<S> {
    /// A client all of whose calls and waits end within this time, or sooner if this one's do.
    pub fn within(&self, timeout: Duration) -> Self {
        let deadline = self.service.now() + timeout.min(LONGEST_TIMEOUT);
        let sooner = self.limit.filter(|limit| limit.deadline < deadline);
        Self { limit: sooner.or(Some(Limit { timeout, deadline })), ..self.clone() }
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

    /// Makes a call, and repeats it unchanged for as long as its failure may pass.
    pub(super) async fn call<T, F: Reply<T>>(
        &self,
        name: &str,
        send: impl Fn() -> F + Sync,
    ) -> Result<T, Failure> {
        let mut last_code = None;
        let tries = async {
            let (mut backoff, mut in_doubt) = (Backoff::retries(), false);
            loop {
                log::trace!("{}: {name}", self.type_name);
                let failure = match send().await {
                    Ok(output) => return Ok(output),
                    Err(failure) => failure,
                };
                log::debug!("{}: {name} failed with {}", self.type_name, failure.code);
                if backoff.count() >= failure.retries().min(self.max_retries) {
                    // Being turned away now says nothing of an earlier try that broke, unless the
                    // reason is one that held then too.
                    let undecided = in_doubt && failure.kind() != "Validation";
                    let stage = if undecided { Stage::Broken } else { failure.stage };
                    return Err(Failure { stage, ..failure });
                }
                in_doubt |= failure.stage == Stage::Broken;
                if failure.is_expired_credentials() {
                    self.service.forget_credentials().await;
                }
                last_code = Some(failure.code);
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
