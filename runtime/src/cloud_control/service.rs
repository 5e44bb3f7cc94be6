//! What the state machine needs of the world: single calls, and a clock.

use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::failure::Failure;

/// The future of one try of one call.
pub trait Reply<T>: Future<Output = Result<T, Failure>> + Send {}

impl<T, F: Future<Output = Result<T, Failure>> + Send> Reply<T> for F {}

/// Cloud Control for one resource type. A success that lacks what it should hold is a failure.
pub trait Service: Clone + Send + Sync {
    fn get(&self, identifier: &str) -> impl Reply<Live>;
    fn list(&self, model: Option<&Json>, page: Option<&str>) -> impl Reply<Page<Live>>;
    /// Calls with the same client token start at most one request.
    fn submit(&self, change: Change<'_>, client_token: &str) -> impl Reply<Event>;
    fn status(&self, request_token: &str) -> impl Reply<Event>;
    /// The creates of this type that have not ended, whoever sent them.
    fn running_creates(&self, page: Option<&str>) -> impl Reply<Page<Event>>;
    fn forget_credentials(&self) -> impl Future<Output = ()> + Send;
    fn now(&self) -> Instant;
    fn sleep_until(&self, time: Instant) -> impl Future<Output = ()> + Send;
}

/// The bodies are JSON text.
#[derive(Clone, Copy)]
pub enum Change<'a> {
    Create { desired: &'a str },
    Update { identifier: &'a str, patch: &'a str },
    Delete { identifier: &'a str },
}

impl Change<'_> {
    /// The model or the patch.
    pub(super) fn body(self) -> Json {
        match self {
            Self::Create { desired: text } | Self::Update { patch: text, .. } => {
                serde_json::from_str(text).unwrap_or_default()
            }
            Self::Delete { .. } => Json::Null,
        }
    }

    pub(super) fn call_name(self) -> &'static str {
        match self {
            Self::Create { .. } => "CreateResource",
            Self::Update { .. } => "UpdateResource",
            Self::Delete { .. } => "DeleteResource",
        }
    }
}

/// A resource as the service reports it.
pub struct Live {
    pub identifier: String,
    pub properties: Json,
}

pub struct Page<T> {
    pub items: Vec<T>,
    pub next: Option<String>,
}

/// How a request stands.
pub struct Event {
    pub request_token: String,
    pub identifier: Option<String>,
    pub status: Status,
    /// What the hooks that only warn have said against it.
    pub objections: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Status {
    /// With how long the service asked to be left alone.
    Running(Duration),
    Succeeded,
    Failed {
        code: String,
        message: String,
    },
}
