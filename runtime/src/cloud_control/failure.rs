//! What went wrong with a call or a request, and whether trying again can help.

use std::error::Error;
use std::time::Duration;

use aws_sdk_cloudcontrol::error::{ProvideErrorMetadata, SdkError};

/// As often as the provider block's `max_retries` allows.
const UNLIMITED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Failure {
    pub stage: Stage,
    /// The name of the exception or the handler's error code.
    pub code: String,
    /// It may repeat values that were sent, so it is never logged.
    pub message: String,
    /// Present once the service has accepted a request.
    pub request_token: Option<String>,
    pub identifier: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// No connection was made, so nothing was sent.
    Unsent,
    /// The service refused the call.
    Refused,
    /// The call broke, on the way or inside the service, and may have had its effect.
    Broken,
    /// The request ended, and not in success.
    Failed,
    /// The request had not ended when the provider stopped following it.
    Unfinished,
}

impl Failure {
    pub fn new(stage: Stage, code: impl Into<String>, message: impl Into<String>) -> Self {
        let (code, message) = (code.into(), message.into());
        Self { stage, code, message, request_token: None, identifier: None }
    }

    pub fn of_call<E: Error + ProvideErrorMetadata + 'static>(error: &SdkError<E>) -> Self {
        let SdkError::ServiceError(service) = error else {
            let mut causes = std::iter::successors(error.source(), |error| (*error).source());
            let sent = match causes.find_map(|cause| cause.downcast_ref::<reqwest::Error>()) {
                Some(transport) => !transport.is_connect(),
                None => matches!(error, SdkError::ResponseError(_) | SdkError::TimeoutError(_)),
            };
            let stage = if sent { Stage::Broken } else { Stage::Unsent };
            return Self::new(stage, "NoAnswer", crate::aws::describe(error));
        };
        let status = service.raw().status();
        let code = error.code().map_or_else(|| format!("HTTP {status}"), str::to_owned);
        let broken = status.is_server_error() || status.is_success();
        let stage = if broken { Stage::Broken } else { Stage::Refused };
        Self::new(stage, code, error.message().unwrap_or_default())
    }

    pub fn malformed(message: impl Into<String>) -> Self {
        Self::new(Stage::Broken, "MalformedAnswer", message)
    }

    pub fn interrupted() -> Self {
        Self::new(Stage::Broken, "Interrupted", "Terraform asked the provider to stop.")
    }

    pub fn timed_out(timeout: Duration) -> Self {
        let message = format!("It did not end within {}.", humantime::format_duration(timeout));
        Self::new(Stage::Broken, "Timeout", message)
    }

    /// The code alone, which is the same for an exception and a handler's error.
    pub fn kind(&self) -> &str {
        self.code.strip_suffix("Exception").unwrap_or(&self.code)
    }

    fn mentions(&self, words: &str) -> bool {
        self.message.to_lowercase().contains(words)
    }

    /// Some read handlers crash on a missing resource, and say so only in words.
    pub fn is_not_found(&self) -> bool {
        matches!(self.kind(), "ResourceNotFound" | "NotFound")
            || (self.kind() == "HandlerFailure" && self.mentions("not found"))
    }

    /// Some create handlers report a taken name under a general code.
    pub fn is_already_exists(&self) -> bool {
        self.kind() == "AlreadyExists" || self.mentions("already exists")
    }

    pub fn is_nothing_to_update(&self) -> bool {
        self.mentions("no updates are to be performed")
    }

    /// The service refused the input before any handler changed anything.
    pub fn is_invalid(&self) -> bool {
        (self.stage == Stage::Refused || self.mentions("model validation failed"))
            && matches!(self.kind(), "Validation" | "InvalidRequest")
    }

    pub fn is_expired_credentials(&self) -> bool {
        matches!(self.kind(), "ExpiredToken" | "RequestExpired")
    }

    /// The service or the way to it is in trouble, whatever was asked.
    pub fn is_outage(&self) -> bool {
        self.is_throttling() || matches!(self.stage, Stage::Unsent | Stage::Broken)
    }

    fn is_throttling(&self) -> bool {
        matches!(
            self.kind(),
            "Throttling" | "Throttled" | "TooManyRequests" | "RequestLimitExceeded" | "HTTP 429"
        )
    }

    /// How often the same call, with the same client token, is worth repeating.
    pub(super) fn retries(&self) -> u32 {
        match (self.stage, self.kind()) {
            _ if self.is_not_found() => 0,
            _ if self.is_throttling() => UNLIMITED,
            // The SDK corrects its clock from the refusal of a signature.
            (_, "InvalidSignature" | "RequestTimeTooSkewed") => 1,
            _ if self.is_expired_credentials() => 3,
            // A request may be too new for the first poll to find it.
            (_, "RequestTokenNotFound") => 3,
            // More often a mistake or a bug than bad luck, and the user is waiting to hear of it.
            (Stage::Unsent, _) | (_, "HandlerFailure" | "HandlerInternalFailure") => 5,
            (Stage::Broken, _) | (_, "ResourceConflict") => UNLIMITED,
            _ => 0,
        }
    }

    /// How often a new request for the same change is worth sending.
    pub(super) fn resubmissions(&self) -> u32 {
        match (self.stage, self.kind()) {
            (Stage::Failed, "Throttling" | "ResourceConflict") => UNLIMITED,
            (Stage::Failed, "NetworkFailure" | "ServiceInternalError" | "ServiceTimeout") => 5,
            _ => 0,
        }
    }

    /// Another request holds the resource, for as long as its handler takes.
    pub(super) fn is_busy(&self) -> bool {
        self.stage == Stage::Refused && self.kind() == "ConcurrentOperation"
    }

    /// The request that an earlier try of the same call started, when its answer was lost.
    pub(super) fn earlier_request(&self) -> Option<&str> {
        let (_, rest) = self.message.rsplit_once("RequestToken ")?;
        let token = rest.split_whitespace().next()?.trim_end_matches('.');
        (self.kind() == "ClientTokenConflict").then_some(token)
    }
}
