//! The steps with which a test decides what calls meet.

use std::time::{Duration, Instant};

use serde_json::Value;

use crate::call::Operation;
use crate::errors::{Exception, Failure};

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
    /// The call takes effect, and its connection is closed without a reply.
    HangUp,
    /// The call takes effect, and its reply comes so much later.
    Delay(Duration),
    /// The call takes effect, and its reply lacks the member at this JSON pointer.
    Omit(&'static str),
    /// The call takes effect, and its reply has another value at this JSON pointer.
    Set(&'static str, Value),
    /// The call has no effect, and gets this HTTP status and body.
    Raw(u16, String),
    /// A read sees what was there before the last write.
    Stale,
    /// Each of these. See [`Step::and`].
    All(Vec<Step>),
    /// The request is accepted, and fails with no effect.
    Fail(Failure),
    /// The request takes effect and then fails. A create reports its identifier.
    FailAfterEffect(Failure),
    /// The request stays in progress until [`crate::Simulator::release`].
    Hold,
    /// The same, but until then it has no effect, and keeps no other request off its resource.
    HoldBeforeEffect,
    /// Someone else cancels the request. A create has made its resource by then.
    Cancel,
    Hook(Hook),
}

impl Step {
    /// Both steps for one call, such as a request that is held and then fails.
    pub fn and(self, other: Self) -> Self {
        Self::All(vec![self, other])
    }

    pub(crate) fn into_parts(self) -> Vec<Self> {
        match self {
            Self::All(steps) => steps.into_iter().flat_map(Self::into_parts).collect(),
            step => vec![step],
        }
    }
}

#[derive(Default)]
pub(crate) struct Script(Vec<Entry>);

struct Entry {
    operation: Operation,
    type_name: Option<String>,
    step: Step,
    span: Span,
}

/// Which calls a step is for.
#[derive(Clone, Copy)]
pub(crate) enum Span {
    Once,
    Always,
    /// The clock starts at the first call.
    For(Duration),
    Until(Instant),
}

impl Script {
    pub fn push(&mut self, operation: Operation, type_name: Option<&str>, step: Step, span: Span) {
        self.0.push(Entry { operation, type_name: type_name.map(str::to_owned), step, span });
    }

    pub fn next(&mut self, operation: Operation, type_name: Option<&str>) -> Option<Step> {
        let now = Instant::now();
        self.0.retain(|entry| !matches!(entry.span, Span::Until(end) if end <= now));
        let index = self.0.iter().position(|entry| {
            entry.operation == operation
                && (entry.type_name.is_none() || entry.type_name.as_deref() == type_name)
        })?;
        match self.0[index].span {
            Span::Once => return Some(self.0.remove(index).step),
            Span::For(duration) => self.0[index].span = Span::Until(now + duration),
            Span::Always | Span::Until(_) => {}
        }
        Some(self.0[index].step.clone())
    }
}
