//! What kind of trouble a failure is. An exception and a handler's error of one kind share a code.

use super::words::{BROKEN, BUSY, COOLING, DENIED, REDIRECTED, THROTTLED};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    AccessDenied,
    AlreadyExists,
    BadSignature,
    ClientTokenConflict,
    /// Another request holds the resource, for as long as its handler takes.
    ConcurrentOperation,
    ExpiredCredentials,
    /// The service behind the handler refused, and the handler did not say what kind of refusal.
    General,
    HandlerFailure,
    InternalFailure,
    Interrupted,
    InvalidRequest,
    Malformed,
    NoAnswer,
    NotFound,
    NotStabilized,
    NotUpdatable,
    /// The resource lives in another region.
    Redirected,
    RequestTokenNotFound,
    ResourceConflict,
    /// The service behind the handler, or the way to it, broke.
    ServiceTrouble,
    Throttling,
    /// The provider's own wait ran out.
    Timeout,
    /// A request failed without a code.
    Unstated,
    /// Cloud Control itself refused the input.
    Validation,
    Other,
}

impl Code {
    /// Handlers use codes loosely, so the words of a vague one decide what it is.
    pub fn of(name: &str, message: &str) -> Self {
        let named = Self::named(name.strip_suffix("Exception").unwrap_or(name));
        match named {
            Self::General
            | Self::InvalidRequest
            | Self::HandlerFailure
            | Self::InternalFailure
            | Self::Other
                if THROTTLED.are_in(message) =>
            {
                Self::Throttling
            }
            Self::General | Self::InvalidRequest if REDIRECTED.are_in(message) => Self::Redirected,
            Self::General if DENIED.are_in(message) => Self::AccessDenied,
            Self::General if BROKEN.are_in(message) => Self::ServiceTrouble,
            // Some handlers give every conflict this code.
            Self::AlreadyExists if BUSY.are_in(message) || COOLING.are_in(message) => Self::General,
            _ => named,
        }
    }

    fn named(name: &str) -> Self {
        match name {
            "AccessDenied" | "UnauthorizedTaggingOperation" => Self::AccessDenied,
            "AlreadyExists" => Self::AlreadyExists,
            "ClientTokenConflict" => Self::ClientTokenConflict,
            "ConcurrentOperation" => Self::ConcurrentOperation,
            "EndlessList" | "MalformedAnswer" => Self::Malformed,
            "ExpiredToken" | "RequestExpired" => Self::ExpiredCredentials,
            "Failed" => Self::Unstated,
            "GeneralService" => Self::General,
            "HandlerFailure" | "HandlerInternalFailure" => Self::HandlerFailure,
            "InternalFailure" => Self::InternalFailure,
            "Interrupted" => Self::Interrupted,
            "InvalidRequest" => Self::InvalidRequest,
            "InvalidSignature" | "RequestTimeTooSkewed" => Self::BadSignature,
            "NetworkFailure" | "ServiceInternalError" | "ServiceTimeout" => Self::ServiceTrouble,
            "NoAnswer" => Self::NoAnswer,
            "NotFound" | "ResourceNotFound" => Self::NotFound,
            "NotStabilized" => Self::NotStabilized,
            "NotUpdatable" => Self::NotUpdatable,
            "RequestTokenNotFound" => Self::RequestTokenNotFound,
            "ResourceConflict" => Self::ResourceConflict,
            "Throttling"
            | "Throttled"
            | "TooManyRequests"
            | "RequestLimitExceeded"
            | "HTTP 429" => Self::Throttling,
            "Timeout" => Self::Timeout,
            "Validation" => Self::Validation,
            _ => Self::Other,
        }
    }
}
