//! Settings of the service.

use std::time::Duration;

use crate::facts::Facts;

/// How the service behaves for every type.
#[derive(Clone, Debug)]
pub struct Options {
    /// The loopback port. 0 picks a free one.
    pub port: u16,
    /// Decides generated values, hostile behaviour and faults.
    pub seed: u64,
    /// What services do beyond their schemas.
    pub facts: Facts,
    /// Shuffles unordered lists, fills undeclared defaults, adds empty values and `aws:` tags,
    /// reformats JSON and throttles.
    pub hostile: bool,
    /// Handlers give bad input and throttling as `GeneralServiceException`, and a `NotFound` names
    /// nothing. A hostile service does so too. Scripted steps stay as they are written.
    pub loose_codes: bool,
    /// Cloud Control serves so many calls a second, in bursts of as many, and throttles the rest.
    pub calls_per_second: Option<f64>,
    /// The share of Cloud Control calls that are throttled or get HTTP 500, some after taking effect.
    pub fault_rate: f64,
    /// The share of Cloud Control calls that are throttled, beside those.
    pub throttle_rate: f64,
    /// The share of requests that end `FAILED`, with or without an effect, named or not.
    pub failure_rate: f64,
    /// How reads trail writes, for the types that have no lag of their own.
    pub lag: Lag,
    /// How long every reply takes.
    pub reply_delay: Duration,
    /// How long a request stays in progress. Its first reply says `IN_PROGRESS` even at zero.
    pub latency: Duration,
    /// How far ahead `RetryAfter` lies when a request in progress is polled.
    pub retry_after: Duration,
    /// Resources per page of a list. An empty page comes before each.
    pub page_size: usize,
    /// How long credentials from STS last, whatever the caller asks for.
    pub session_lifetime: Duration,
}

impl Options {
    pub(crate) fn speaks_loosely(&self) -> bool {
        self.loose_codes || self.hostile
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            port: 0,
            seed: 0,
            facts: Facts::default(),
            hostile: false,
            loose_codes: false,
            calls_per_second: None,
            fault_rate: 0.0,
            throttle_rate: 0.0,
            failure_rate: 0.0,
            lag: Lag::None,
            reply_delay: Duration::ZERO,
            latency: Duration::ZERO,
            retry_after: Duration::from_millis(100),
            page_size: 10,
            session_lifetime: Duration::from_secs(3600),
        }
    }
}

/// Which reads after a write still see what was there before it: nothing after a create, the old
/// model after an update, and the resource after a delete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lag {
    None,
    /// The first so many.
    Reads(u32),
    /// All of them, for so long.
    Time(Duration),
    /// A seeded half of them, for so long, as when replicas disagree.
    Flicker(Duration),
}

/// What the list handler of a type returns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Listing {
    #[default]
    Identifiers,
    /// The identifiers, and these top-level properties.
    With(Vec<String>),
    /// Each resource as it is read.
    Whole,
    /// Empty pages for ever, each with a new token.
    EndlessEmpty,
    /// Empty pages for ever, all with one token.
    SameToken,
}
