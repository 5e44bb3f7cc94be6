//! What went wrong with a call or a request, and whether trying again can help.

use std::time::Duration;

/// As often as the provider block's `max_retries` allows.
const UNLIMITED: u32 = u32::MAX;

/// How services say that they cannot use a role, a policy or an instance profile. IAM takes
/// seconds to show a new one everywhere. Model-labelled.
const UNUSABLE_ROLE: [&str; 19] = [
    "be assumed",
    "assume role",
    "assume the",
    "assume provided",
    "assume your",
    "assumerole",
    "role does not have",
    "role doesn't have",
    "role is not authorized",
    "role does not exist",
    "role is invalid",
    "role arn value is invalid",
    "invalid role",
    "invalid iam",
    "invalid principal",
    "invalid instance profile",
    "invalid instanceprofile",
    "trust relationship",
    "trust policy",
];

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

    /// A success that does not hold this.
    pub(super) fn malformed(lacking: &str) -> Self {
        let message = format!("The service reported success, but its answer lacks {lacking}.");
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

    pub fn mentions(&self, words: &str) -> bool {
        self.message.to_lowercase().contains(words)
    }

    pub fn is_timeout(&self) -> bool {
        self.kind() == "Timeout"
    }

    /// The list gave a resource that only another region's endpoint can read.
    pub fn is_in_another_region(&self) -> bool {
        self.mentions("status code: 301")
    }

    pub fn is_denied(&self) -> bool {
        self.kind() == "AccessDenied" || self.mentions("status code: 403")
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self.kind(), "ResourceNotFound" | "NotFound")
    }

    /// Some handlers crash on a missing resource, and say so only in words. Those may as well be
    /// about something else, so they call for a check and settle nothing.
    pub fn suggests_absence(&self) -> bool {
        let is_vague = matches!(
            self.kind(),
            "HandlerFailure" | "HandlerInternalFailure" | "InternalFailure" | "GeneralService"
        );
        let says_so = self.mentions("not found") || self.mentions("does not exist");
        self.is_not_found() || (is_vague && says_so)
    }

    pub fn is_already_exists(&self) -> bool {
        self.kind() == "AlreadyExists"
    }

    /// Some handlers report a taken name only in words, which may as well be about a rule or a tag.
    pub fn suggests_clash(&self) -> bool {
        self.is_already_exists() || self.mentions("already exist")
    }

    pub fn is_nothing_to_update(&self) -> bool {
        self.mentions("no updates are to be performed")
    }

    /// The service or its handler refused the input.
    pub fn is_invalid(&self) -> bool {
        matches!(self.kind(), "Validation" | "InvalidRequest")
    }

    /// The handler may only have failed to see a role or a policy that is seconds old.
    pub(super) fn suggests_new_role(&self) -> bool {
        let is_handlers = match self.kind() {
            "InvalidRequest" => true,
            "GeneralService" | "AccessDenied" | "NotFound" => self.stage == Stage::Failed,
            _ => false,
        };
        is_handlers && UNUSABLE_ROLE.iter().any(|words| self.mentions(words))
    }

    pub fn is_expired_credentials(&self) -> bool {
        matches!(self.kind(), "ExpiredToken" | "RequestExpired")
    }

    /// The service or the way to it is in trouble, whatever was asked.
    pub fn is_outage(&self) -> bool {
        self.is_throttling() || matches!(self.stage, Stage::Unsent | Stage::Broken)
    }

    pub(super) fn is_throttling(&self) -> bool {
        matches!(
            self.kind(),
            "Throttling" | "Throttled" | "TooManyRequests" | "RequestLimitExceeded" | "HTTP 429"
        )
    }

    /// How often the same call, with the same client token, is worth repeating.
    pub(super) fn retries(&self) -> u32 {
        match (self.stage, self.kind()) {
            _ if self.is_throttling() => UNLIMITED,
            // The SDK corrects its clock from the refusal of a signature.
            (_, "InvalidSignature" | "RequestTimeTooSkewed") => 1,
            _ if self.is_expired_credentials() => 3,
            // A request may be too new for the first poll to find it.
            (_, "RequestTokenNotFound") => 3,
            // More often a mistake or a bug than bad luck, and the user is waiting to hear of it.
            (Stage::Unsent, _)
            | (_, "HandlerFailure" | "HandlerInternalFailure" | "MalformedAnswer") => 5,
            (Stage::Broken, _) | (_, "ResourceConflict") => UNLIMITED,
            _ => 0,
        }
    }

    /// How often a new request for the same change is worth sending, where that is safe.
    pub(super) fn resubmissions(&self) -> u32 {
        match (self.stage, self.kind()) {
            (Stage::Failed, "Throttling" | "ResourceConflict") => UNLIMITED,
            (Stage::Failed, "NetworkFailure" | "ServiceInternalError" | "ServiceTimeout") => 5,
            _ => 0,
        }
    }

    /// Another request holds the resource, for as long as its handler takes.
    pub(super) fn is_busy(&self) -> bool {
        self.kind() == "ConcurrentOperation"
    }

    /// The request that an earlier try of the same call started, when its answer was lost.
    pub(super) fn earlier_request(&self) -> Option<&str> {
        let (_, rest) = self.message.rsplit_once("RequestToken ")?;
        let token = rest.split_whitespace().next()?.trim_end_matches('.');
        (self.kind() == "ClientTokenConflict").then_some(token)
    }
}
