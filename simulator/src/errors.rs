//! How a call is refused, and how a request fails.

use crate::quoting::Quoting;

/// An error in the reply to a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    /// Such as `ThrottlingException`. It decides the HTTP status.
    pub name: String,
    pub message: String,
    pub(crate) quoting: Option<Quoting>,
}

impl Exception {
    pub fn new(name: &str, message: impl Into<String>) -> Self {
        Self { name: name.to_owned(), message: message.into(), quoting: None }
    }

    /// Ends the message with the model or the patch that was sent.
    pub fn quoting(self, quoting: Quoting) -> Self {
        Self { quoting: Some(quoting), ..self }
    }

    pub fn not_found() -> Self {
        Self::new("ResourceNotFoundException", "The resource was not found.")
    }

    pub fn throttling() -> Self {
        Self::new("ThrottlingException", "Rate exceeded")
    }

    /// HTTP 500.
    pub fn internal() -> Self {
        Self::new("ServiceInternalErrorException", "The service met an internal error")
    }

    pub(crate) fn validation(message: impl Into<String>) -> Self {
        Self::new("ValidationException", message)
    }

    pub(crate) fn status(&self) -> u16 {
        match self.name.trim_end_matches("Exception") {
            "NetworkFailure"
            | "ServiceInternalError"
            | "HandlerFailure"
            | "HandlerInternalFailure"
            | "ConcurrentModification" => 500,
            "MissingAuthenticationToken" => 403,
            _ => 400,
        }
    }
}

/// How a handler ends a request as `FAILED`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// A handler error code, such as `NotStabilized`.
    pub code: String,
    /// An empty one is left out of the progress event.
    pub message: String,
    pub(crate) naming: Naming,
    pub(crate) quoting: Option<Quoting>,
}

/// Which identifier the progress events of a failing request give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Naming {
    Own,
    Nothing,
    Other(String),
}

impl Failure {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into(), naming: Naming::Own, quoting: None }
    }

    /// No progress event of the request gives an identifier.
    pub fn unnamed(self) -> Self {
        Self { naming: Naming::Nothing, ..self }
    }

    /// The request's progress events give this identifier, whatever it worked on.
    pub fn naming(self, identifier: &str) -> Self {
        Self { naming: Naming::Other(identifier.to_owned()), ..self }
    }

    /// Ends the message with the model or the patch that was sent.
    pub fn quoting(self, quoting: Quoting) -> Self {
        Self { quoting: Some(quoting), ..self }
    }
}
