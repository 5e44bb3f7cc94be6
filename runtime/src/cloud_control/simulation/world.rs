//! What is true in the simulated service, and what its handlers do.
//!
//! It keeps to what the provider has to assume. Reads lag by less than [`LAG`]. A handler that ends
//! throttled and has named nothing has made nothing, and one that turns a model down and names
//! nothing leaves only what reads can find. Another's resource that is too new to be read differs
//! from ours.

use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::json;

use crate::cloud_control::code::Code;
use crate::cloud_control::failure::{Failure, Stage};
use crate::cloud_control::presence::LAG;
use crate::cloud_control::service::{Change, Event, Live, Status};

pub const NAME: &str = "shelf";
pub const COLOUR: &str = "red";

pub struct World {
    pub random: Rng,
    /// The share of calls and of requests that go wrong.
    pub trouble: f64,
    /// The caller chooses the id.
    pub is_named: bool,
    /// No read ever finds anything.
    pub is_unreadable: bool,
    pub lag: Duration,
    pub resources: Vec<Resource>,
    pub requests: Vec<Request>,
}

pub struct Resource {
    pub id: String,
    colour: &'static str,
    /// The token of the request that made it. Another's has none.
    pub maker: Option<String>,
    born: Instant,
    pub died: Option<Instant>,
}

pub struct Request {
    pub token: String,
    client_token: String,
    pub is_create: bool,
    id: String,
    /// When its events begin to give the id.
    names_from: Option<Instant>,
    pub end: Instant,
    outcome: Status,
}

impl Resource {
    fn exists_at(&self, time: Instant) -> bool {
        self.born <= time && self.outlives(time)
    }

    /// It exists or is about to.
    pub fn outlives(&self, time: Instant) -> bool {
        self.died.is_none_or(|died| died > time)
    }

    pub fn report(&self) -> Live {
        Live { identifier: self.id.clone(), properties: json!({ "Colour": self.colour }) }
    }
}

impl Request {
    pub fn event(&self, now: Instant) -> Event {
        let is_named = self.names_from.is_some_and(|from| from <= now);
        let is_running = now < self.end;
        Event {
            request_token: self.token.clone(),
            identifier: is_named.then(|| self.id.clone()),
            status: if is_running { Status::Running(Duration::ZERO) } else { self.outcome.clone() },
            objections: Vec::new(),
        }
    }
}

impl World {
    pub fn new(seed: u64, now: Instant) -> Self {
        let mut random = Rng::with_seed(seed);
        let (is_named, is_unreadable) = (random.bool(), random.u8(..20) == 0);
        let lag = LAG.mul_f64(random.f64() * 0.95);
        let trouble = [0.05, 0.2, 0.4][random.usize(..3)];
        let mut resources = Vec::new();
        if is_named && random.u8(..3) == 0 {
            let (colour, born) = if random.bool() { ("blue", now) } else { (COLOUR, now - LAG) };
            resources.push(Resource { id: NAME.into(), colour, maker: None, born, died: None });
        }
        Self { random, trouble, is_named, is_unreadable, lag, resources, requests: Vec::new() }
    }

    pub fn goes_wrong(&mut self) -> bool {
        self.random.f64() < self.trouble
    }

    /// What a lagging replica holds.
    pub fn seen(&mut self, now: Instant) -> impl Iterator<Item = &Resource> {
        let then = now - self.lag.mul_f64(self.random.f64());
        self.resources.iter().filter(move |it| it.exists_at(then))
    }

    pub fn submit(
        &mut self,
        change: Change<'_>,
        client_token: &str,
        now: Instant,
    ) -> Result<Event, Failure> {
        if let Some(first) = self.requests.iter().find(|it| it.client_token == client_token) {
            let message = format!("It is in use, with RequestToken {}", first.token);
            return match self.random.bool() {
                true => Ok(first.event(now)),
                false => Err(Failure::new(Stage::Refused, "ClientTokenConflict", message)),
            };
        }
        let serial = self.requests.len();
        let seconds = [0.1, 1.0, 1.0, 20.0][self.random.usize(..4)];
        let mut request = Request {
            token: format!("request-{serial}"),
            client_token: client_token.to_owned(),
            is_create: matches!(change, Change::Create { .. }),
            id: if self.is_named { NAME.into() } else { format!("id-{serial}") },
            names_from: Some(now),
            end: now + Duration::from_secs_f64(seconds),
            outcome: Status::Succeeded,
        };
        if let Change::Update { identifier, .. } | Change::Delete { identifier } = change {
            request.id = identifier.to_owned();
            self.change(&mut request, matches!(change, Change::Delete { .. }), now)?;
        } else {
            self.create(&mut request, now);
        }
        self.requests.push(request);
        Ok(self.requests[serial].event(now))
    }

    fn create(&mut self, request: &mut Request, now: Instant) {
        const ROLE: &str = "The role cannot be assumed.";
        let is_taken = self.resources.iter().any(|it| it.id == request.id && it.outlives(now));
        let born = now + (request.end - now).mul_f64(self.random.f64());
        let (mut makes, mut names) = (!is_taken, true);
        if self.goes_wrong() || self.goes_wrong() {
            let (code, message) = [
                ("Throttling", ""),
                ("InvalidRequest", ROLE),
                ("GeneralServiceException", "Rate exceeded"),
                ("GeneralServiceException", "No. (Status Code: 400)"),
                ("GeneralServiceException", "Oops. (Status Code: 503)"),
                ("ServiceTimeout", ""),
                ("NetworkFailure", ""),
                ("ResourceConflict", ""),
                ("InternalFailure", ""),
                ("InvalidRequest", "The rule already exists."),
                ("NotFound", "The subnet was not found."),
                (if is_taken { "AccessDenied" } else { "NotStabilized" }, ""),
            ][self.random.usize(..12)];
            request.outcome = failed(code, message);
            makes &= self.random.bool() && message != ROLE;
            let failure = Failure::new(Stage::Failed, code, message);
            let must_name = failure.code == Code::Throttling
                || (failure.is_turned_down() && self.is_unreadable);
            names = self.random.bool() || (makes && must_name);
        } else if is_taken {
            let code = if self.random.bool() { "AlreadyExists" } else { "GeneralService" };
            request.outcome = failed(code, "It already exists.");
        }
        request.names_from = names.then(|| if self.random.bool() { now } else { born });
        if makes {
            let is_ours = |it: &&Resource| it.maker.is_some() && it.outlives(now);
            assert!(self.resources.iter().find(is_ours).is_none(), "a resource was doubled");
            let (id, maker) = (request.id.clone(), Some(request.token.clone()));
            self.resources.push(Resource { id, colour: COLOUR, maker, born, died: None });
        }
    }

    fn change(
        &mut self,
        request: &mut Request,
        deletes: bool,
        now: Instant,
    ) -> Result<(), Failure> {
        let is_seen = self.seen(now).any(|it| it.id == request.id);
        let fails = self.goes_wrong();
        let target = self.resources.iter_mut().find(|it| it.id == request.id && it.exists_at(now));
        let Some(target) = target.filter(|_| is_seen) else {
            request.outcome = failed("NotFound", &format!("{} was not found.", request.id));
            return Ok(());
        };
        assert!(target.maker.is_some(), "another's resource was changed or deleted");
        if self.requests.iter().any(|it| it.id == request.id && it.end > now) {
            return Err(Failure::new(Stage::Refused, "ConcurrentOperation", ""));
        }
        if fails {
            // Without reads, nothing could tell the last two from the truth.
            let kinds = if self.is_unreadable { 3 } else { 5 };
            let code =
                ["Throttling", "ServiceTimeout", "InvalidRequest", "NotFound", "HandlerFailure"];
            request.outcome = failed(code[self.random.usize(..kinds)], "The key was not found.");
        }
        if deletes && (!fails || self.random.bool()) {
            target.died = Some(request.end);
        }
        Ok(())
    }
}

fn failed(code: &str, message: &str) -> Status {
    Status::Failed { code: code.to_owned(), message: message.to_owned() }
}
