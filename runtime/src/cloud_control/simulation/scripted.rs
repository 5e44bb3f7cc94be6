//! A service that does what a test says, on the simulated clock.

use std::collections::HashMap;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard};
use std::task::Poll;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::clock::Clock;
use crate::cloud_control::failure::{Failure, Stage};
use crate::cloud_control::service::{Change, Event, Live, Page, Service, Status};

#[derive(Clone)]
pub struct Scripted {
    pub clock: Clock,
    script: Arc<Mutex<Script>>,
}

#[derive(Default)]
pub struct Script {
    pub resources: Vec<String>,
    /// Requests end so until this time.
    pub refusal: Option<(Status, Instant)>,
    pub handler_time: Duration,
    /// Says whether a call at this time is throttled.
    pub throttle: Option<Box<dyn FnMut(Instant) -> bool + Send>>,
    pub served: usize,
    pub throttled: usize,
    pub lists: usize,
    requests: HashMap<String, (Option<String>, Status, Instant)>,
}

impl Scripted {
    pub fn new() -> Self {
        Self { clock: Clock::new(), script: Arc::default() }
    }

    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.script.lock().unwrap()
    }

    /// Runs the pieces of work side by side, and says how long they took.
    pub fn time<F: Future<Output = ()>>(&self, work: impl IntoIterator<Item = F>) -> Duration {
        let start = self.now();
        let mut running: Vec<Pin<Box<F>>> = work.into_iter().map(Box::pin).collect();
        self.clock.run(poll_fn(|context| {
            running.retain_mut(|work| work.as_mut().poll(context).is_pending());
            if running.is_empty() { Poll::Ready(()) } else { Poll::Pending }
        }));
        self.now() - start
    }

    async fn call<T>(
        &self,
        serve: impl FnOnce(&mut Script) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.sleep_until(self.now() + Duration::from_millis(20)).await;
        let (mut script, now) = (self.script(), self.now());
        if script.throttle.as_mut().is_some_and(|throttle| throttle(now)) {
            script.throttled += 1;
            return Err(Failure::new(Stage::Refused, "ThrottlingException", "Rate exceeded"));
        }
        script.served += 1;
        serve(&mut script)
    }
}

fn live(id: &str) -> Live {
    Live { identifier: id.to_owned(), properties: json!({ "Id": id }) }
}

impl Service for Scripted {
    async fn get(&self, id: &str) -> Result<Live, Failure> {
        let missing = || Failure::new(Stage::Refused, "NotFound", "It was not found");
        self.call(|it| {
            it.resources.iter().find(|it| *it == id).map(|it| live(it)).ok_or_else(missing)
        })
        .await
    }

    async fn list(&self, _: Option<&Json>, _: Option<&str>) -> Result<Page<Live>, Failure> {
        let page = |script: &mut Script| {
            script.lists += 1;
            Ok(Page { items: script.resources.iter().map(|it| live(it)).collect(), next: None })
        };
        self.call(page).await
    }

    async fn submit(&self, change: Change<'_>, token: &str) -> Result<Event, Failure> {
        let accept = |script: &mut Script| {
            let (now, mut id) = (self.now(), None);
            let status = match (&script.refusal, change) {
                (Some((refusal, end)), _) if now < *end => refusal.clone(),
                (_, Change::Create { .. }) => {
                    id = Some(change.body()["Name"].as_str().unwrap_or(token).to_owned());
                    script.resources.extend(id.clone());
                    Status::Succeeded
                }
                (_, Change::Delete { identifier }) => {
                    script.resources.retain(|it| it != identifier);
                    Status::Succeeded
                }
                (_, Change::Update { .. }) => Status::Succeeded,
            };
            script.requests.insert(token.to_owned(), (id, status, now + script.handler_time));
            Ok(event(token, None, Status::Running(Duration::ZERO)))
        };
        self.call(accept).await
    }

    async fn status(&self, token: &str) -> Result<Event, Failure> {
        let status = |script: &mut Script| {
            let (id, ending, end) = script.requests[token].clone();
            Ok(event(
                token,
                id,
                if self.now() < end { Status::Running(Duration::ZERO) } else { ending },
            ))
        };
        self.call(status).await
    }

    async fn running_creates(&self, _: Option<&str>) -> Result<Page<Event>, Failure> {
        Ok(Page { items: Vec::new(), next: None })
    }

    async fn forget_credentials(&self) {}

    fn now(&self) -> Instant {
        self.clock.now()
    }

    fn sleep_until(&self, time: Instant) -> impl Future<Output = ()> + Send {
        self.clock.sleep_until(time)
    }
}

fn event(token: &str, identifier: Option<String>, status: Status) -> Event {
    Event { request_token: token.to_owned(), identifier, status, objections: Vec::new() }
}
