//! What went wrong with a call or a request, and whether trying again can help.

use std::time::Duration;

use super::code::Code;
use super::words::{ABSENT, NOT_IN_PLACE, NOTHING_TO_UPDATE, TAKEN};

/// As often as the provider block's `max_retries` allows.
const UNLIMITED: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Failure {
    pub stage: Stage,
    pub code: Code,
    /// The exception's name or the handler's error code, as the service spelt it.
    pub name: String,
    /// It may repeat values that were sent, so it is never logged.
    pub message: String,
    /// Present once the service has accepted a request.
    pub request_token: Option<String>,
    pub identifier: Option<String>,
    /// How long a change that is refused so is worth sending again.
    pub(super) patience: Duration,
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
    pub fn new(stage: Stage, name: impl Into<String>, message: impl Into<String>) -> Self {
        let (name, message) = (name.into(), message.into());
        let (code, patience) = (Code::of(&name, &message), Duration::ZERO);
        Self { stage, code, name, message, request_token: None, identifier: None, patience }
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

    pub fn no_id() -> Self {
        let message = "The resource has no id yet, because its create had not ended when this plan \
                       was made. Plan again once it has, without -refresh=false.";
        Self::new(Stage::Unsent, "StillBeingCreated", message)
    }

    pub fn is_timeout(&self) -> bool {
        self.code == Code::Timeout
    }

    pub fn is_not_found(&self) -> bool {
        self.code == Code::NotFound
    }

    /// Some handlers crash on a missing resource, and say so only in words. Those may as well be
    /// about something else, so they call for a check and settle nothing.
    pub fn suggests_absence(&self) -> bool {
        match self.code {
            Code::NotFound => true,
            Code::HandlerFailure | Code::InternalFailure | Code::General => {
                ABSENT.are_in(&self.message)
            }
            _ => false,
        }
    }

    /// Some handlers report a taken name only in words, which may as well be about a rule or a tag.
    pub fn suggests_clash(&self) -> bool {
        self.code == Code::AlreadyExists || TAKEN.are_in(&self.message)
    }

    pub fn suggests_replacement(&self) -> bool {
        self.is_invalid() && NOT_IN_PLACE.are_in(&self.message)
    }

    pub fn is_nothing_to_update(&self) -> bool {
        NOTHING_TO_UPDATE.are_in(&self.message)
    }

    /// The service or its handler refused the input.
    pub fn is_invalid(&self) -> bool {
        matches!(self.code, Code::Validation | Code::InvalidRequest | Code::General)
    }

    /// The service behind the handler said no, as opposed to breaking down half way.
    pub(super) fn is_turned_down(&self) -> bool {
        match self.code {
            Code::InvalidRequest | Code::General => true,
            // Of a call, these are about the caller and the resource itself.
            Code::AccessDenied | Code::NotFound | Code::ResourceConflict => {
                self.stage == Stage::Failed
            }
            _ => false,
        }
    }

    /// The service or the way to it is in trouble, whatever was asked.
    pub fn is_outage(&self) -> bool {
        matches!(self.code, Code::Throttling | Code::ServiceTrouble)
            || matches!(self.stage, Stage::Unsent | Stage::Broken)
    }

    /// The service said this. Any other failure is the provider's own account of a call.
    pub fn is_the_service_s(&self) -> bool {
        !matches!(self.code, Code::Interrupted | Code::Malformed | Code::NoAnswer | Code::Timeout)
            && self.stage != Stage::Unsent
    }

    /// How often the same call, with the same client token, is worth repeating.
    pub(super) fn retries(&self) -> u32 {
        match (self.stage, self.code) {
            (_, Code::Throttling) => UNLIMITED,
            // The SDK corrects its clock from the refusal of a signature.
            (_, Code::BadSignature) => 1,
            // A request may be too new for the first poll to find it.
            (_, Code::ExpiredCredentials | Code::RequestTokenNotFound) => 3,
            // More often a mistake or a bug than bad luck, and the user is waiting to hear of it.
            (Stage::Unsent, _)
            | (Stage::Refused, Code::ServiceTrouble)
            | (_, Code::HandlerFailure | Code::Malformed) => 5,
            (Stage::Broken, _) | (_, Code::ResourceConflict) => UNLIMITED,
            _ => 0,
        }
    }

    /// How often a new request for the same change is worth sending, where that is safe.
    pub(super) fn resubmissions(&self) -> u32 {
        match (self.stage, self.code) {
            (Stage::Failed, Code::Throttling | Code::ResourceConflict) => UNLIMITED,
            (Stage::Failed, Code::ServiceTrouble) => 5,
            _ => 0,
        }
    }

    /// The request that an earlier try of the same call started, when its answer was lost.
    pub(super) fn earlier_request(&self) -> Option<&str> {
        if self.code != Code::ClientTokenConflict {
            return None;
        }
        let (_, rest) = self.message.rsplit_once("RequestToken ")?;
        Some(rest.split_whitespace().next()?.trim_end_matches('.'))
    }
}
