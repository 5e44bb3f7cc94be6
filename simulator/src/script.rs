//! Errors, and the steps with which a test makes calls meet them.

use crate::Operation;

/// An error in the reply to a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exception {
    /// Such as `ThrottlingException`. It decides the HTTP status.
    pub name: String,
    pub message: String,
}

impl Exception {
    pub fn new(name: &str, message: impl Into<String>) -> Self {
        Self { name: name.to_owned(), message: message.into() }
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
}

impl Failure {
    pub fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.to_owned(), message: message.into() }
    }
}

/// A CloudFormation hook that objects to a request.
#[derive(Clone, Debug)]
pub struct Hook {
    pub type_name: String,
    pub message: String,
    /// Its failure mode is `WARN`, so the request goes on.
    pub warns_only: bool,
}

/// What one call meets. Those from [`Step::Fail`] on are for create, update and delete.
#[derive(Clone, Debug)]
pub enum Step {
    /// Nothing unusual.
    Pass,
    /// The call is refused and has no effect.
    Reject(Exception),
    /// The call takes effect, but its reply is HTTP 500.
    LoseReply,
    /// The request is accepted, and fails with no effect.
    Fail(Failure),
    /// The request takes effect and then fails. A create reports its identifier.
    FailAfterEffect(Failure),
    /// The request stays in progress until [`crate::Simulator::release`].
    Hold,
    /// Someone else cancels the request. A create has made its resource by then.
    Cancel,
    Hook(Hook),
}

#[derive(Default)]
pub(crate) struct Script(Vec<Entry>);

struct Entry {
    operation: Operation,
    type_name: Option<String>,
    step: Step,
}

impl Script {
    pub fn extend(
        &mut self,
        operation: Operation,
        type_name: Option<&str>,
        steps: impl IntoIterator<Item = Step>,
    ) {
        self.0.extend(steps.into_iter().map(|step| Entry {
            operation,
            type_name: type_name.map(str::to_owned),
            step,
        }));
    }

    pub fn next(&mut self, operation: Operation, type_name: Option<&str>) -> Option<Step> {
        let index = self.0.iter().position(|entry| {
            entry.operation == operation
                && (entry.type_name.is_none() || entry.type_name.as_deref() == type_name)
        })?;
        Some(self.0.remove(index).step)
    }
}
