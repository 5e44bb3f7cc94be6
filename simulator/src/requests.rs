//! Asynchronous requests: client tokens, progress events and cancelling.

use std::collections::HashMap;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};

use crate::call::{Call, Operation};
use crate::errors::{Exception, Failure};
use crate::place::{ACCOUNT, Place};
use crate::script::Hook;
use crate::store::{Address, Effect};

/// What a handler has decided to do.
#[derive(Default)]
pub struct Work {
    /// The resource on which no other request may start meanwhile.
    pub target: Option<Address>,
    /// What the progress events call it.
    pub identifier: Option<String>,
    /// The service made up the identifier, so the first reply lacks it.
    pub is_generated: bool,
    pub effect: Option<Effect>,
    pub outcome: Outcome,
    pub hook: Option<Hook>,
    pub is_held: bool,
}

#[derive(Default, PartialEq)]
pub enum Outcome {
    #[default]
    Success,
    Failed(Failure),
    Cancelled,
}

#[derive(Default)]
pub struct Requests {
    all: Vec<Request>,
    /// Indexes into `all`, as are the values of the maps.
    in_progress: Vec<usize>,
    by_token: HashMap<String, usize>,
    by_client_token: HashMap<(Place, String), usize>,
}

struct Request {
    token: String,
    /// No other account or region knows of the request.
    place: Place,
    operation: Operation,
    input: Value,
    work: Work,
    began: SystemTime,
    due: Instant,
    is_finished: bool,
}

impl Requests {
    /// The reply to a call whose client token has been used before.
    pub fn replay(&self, place: &Place, call: &Call) -> Result<Option<Value>, Exception> {
        let key = call.text("ClientToken").map(|token| (place.clone(), token.to_owned()));
        let Some(&index) = key.and_then(|key| self.by_client_token.get(&key)) else {
            return Ok(None);
        };
        let request = &self.all[index];
        if request.operation == call.operation && request.input == call.input {
            return Ok(Some(json!({ "ProgressEvent": request.event() })));
        }
        Err(Exception::new(
            "ClientTokenConflictException",
            format!(
                "ClientToken is already associated with an existing operation with RequestToken {}",
                request.token
            ),
        ))
    }

    pub fn begin(&mut self, place: &Place, call: &Call, work: Work, latency: Duration) -> Value {
        let index = self.all.len();
        let request = Request {
            token: format!("5e71a7ed-0000-4000-8000-{:012x}", index + 1),
            place: place.clone(),
            operation: call.operation,
            input: call.input.clone(),
            work,
            began: SystemTime::now(),
            due: Instant::now() + latency,
            is_finished: false,
        };
        let mut event = request.event();
        event["OperationStatus"] = "IN_PROGRESS".into();
        if let Some(event) = event.as_object_mut().filter(|_| request.work.is_generated) {
            event.remove("Identifier");
        }
        self.by_token.insert(request.token.clone(), index);
        self.by_client_token.extend(
            call.text("ClientToken").map(|token| ((place.clone(), token.to_owned()), index)),
        );
        self.in_progress.push(index);
        self.all.push(request);
        json!({ "ProgressEvent": event })
    }

    /// Ends the requests whose time has come, and returns what they do.
    pub fn finish_due(&mut self) -> Vec<Effect> {
        let now = Instant::now();
        let mut effects = Vec::new();
        self.in_progress.retain(|&index| {
            let request = &mut self.all[index];
            request.is_finished = !request.work.is_held && request.due <= now;
            if request.is_finished && request.work.outcome != Outcome::Cancelled {
                effects.extend(request.work.effect.take());
            }
            !request.is_finished
        });
        effects
    }

    pub fn release(&mut self) {
        self.all.iter_mut().for_each(|request| request.work.is_held = false);
    }

    /// The token of the request in progress on a resource.
    pub fn holding(&self, target: &Address) -> Option<&str> {
        let mut requests = self.in_progress.iter().map(|&index| &self.all[index]);
        let holder = requests.find(|request| request.work.target.as_ref() == Some(target))?;
        Some(&holder.token)
    }

    pub fn type_name(&self, token: &str) -> Option<&str> {
        self.all[*self.by_token.get(token)?].input["TypeName"].as_str()
    }

    pub fn status(
        &self,
        place: &Place,
        token: &str,
        retry_after: Duration,
    ) -> Result<Value, Exception> {
        let request = &self.all[self.index(place, token)?];
        let mut output = json!({ "ProgressEvent": request.event() });
        if !request.is_finished {
            output["ProgressEvent"]["RetryAfter"] =
                epoch_seconds(SystemTime::now() + retry_after).into();
        }
        if let Some(hook) = &request.work.hook {
            output["HooksProgressEvent"] = json!([request.hook_event(hook)]);
        }
        Ok(output)
    }

    pub fn cancel(&mut self, place: &Place, token: &str) -> Result<Value, Exception> {
        let index = self.index(place, token)?;
        let request = &mut self.all[index];
        if request.is_finished && request.work.outcome != Outcome::Cancelled {
            return Err(Exception::validation(format!(
                "Request {token} has status {} and cannot be cancelled",
                request.status()
            )));
        }
        request.work.outcome = Outcome::Cancelled;
        request.work.is_held = false;
        Ok(json!({ "ProgressEvent": request.event() }))
    }

    pub fn list(&self, place: &Place, call: &Call) -> Result<Value, Exception> {
        let start: usize = (call.text("NextToken").map_or(Ok(0), str::parse))
            .map_err(|_| Exception::validation("The NextToken is not valid"))?;
        let filter = &call.input["ResourceRequestStatusFilter"];
        let allows = |list: &str, value: &Value| {
            filter[list].as_array().is_none_or(|allowed| allowed.contains(value))
        };
        let local = self.all.iter().filter(|request| request.place == *place);
        let mut left = (local.map(Request::event).enumerate().skip(start)).filter(|(_, event)| {
            allows("Operations", &event["Operation"])
                && allows("OperationStatuses", &event["OperationStatus"])
        });
        let most = call.input["MaxResults"].as_u64().unwrap_or(20) as usize;
        let page: Value = left.by_ref().take(most).map(|(_, event)| event).collect();
        let mut output = json!({ "ResourceRequestStatusSummaries": page });
        if let Some((next, _)) = left.next() {
            output["NextToken"] = next.to_string().into();
        }
        Ok(output)
    }

    fn index(&self, place: &Place, token: &str) -> Result<usize, Exception> {
        let message = || format!("Request with token {token} was not found");
        match self.by_token.get(token) {
            Some(&index) if self.all[index].place == *place => Ok(index),
            _ => Err(Exception::new("RequestTokenNotFoundException", message())),
        }
    }
}

impl Request {
    fn status(&self) -> &'static str {
        match (&self.work.outcome, self.is_finished) {
            (Outcome::Cancelled, false) => "CANCEL_IN_PROGRESS",
            (_, false) => "IN_PROGRESS",
            (Outcome::Cancelled, true) => "CANCEL_COMPLETE",
            (Outcome::Failed(_), true) => "FAILED",
            (Outcome::Success, true) => "SUCCESS",
        }
    }

    fn operation_name(&self) -> String {
        self.operation.handler().unwrap_or_default().to_uppercase()
    }

    fn event(&self) -> Value {
        let mut event = json!({
            "TypeName": self.input["TypeName"],
            "RequestToken": self.token,
            "Operation": self.operation_name(),
            "OperationStatus": self.status(),
            "EventTime": epoch_seconds(self.began),
        });
        if let Some(identifier) = &self.work.identifier {
            event["Identifier"] = identifier.as_str().into();
        }
        if self.work.hook.is_some() {
            event["HooksRequestToken"] = format!("hooks-{}", self.token).into();
        }
        if let (Outcome::Failed(Failure { code, message, .. }), true) =
            (&self.work.outcome, self.is_finished)
        {
            event["ErrorCode"] = code.as_str().into();
            if !message.is_empty() {
                event["StatusMessage"] = message.as_str().into();
            }
        }
        event
    }

    fn hook_event(&self, hook: &Hook) -> Value {
        json!({
            "HookTypeName": hook.type_name,
            "HookTypeVersionId": "00000001",
            "HookTypeArn": format!("arn:aws:cloudformation:us-east-1:{ACCOUNT}:type/hook/{}", hook.type_name.replace("::", "-")),
            "InvocationPoint": format!("{}_PRE_PROVISION", self.operation_name()),
            "HookEventTime": epoch_seconds(self.began),
            "HookStatus": if self.is_finished { "HOOK_COMPLETE_FAILED" } else { "HOOK_IN_PROGRESS" },
            "HookStatusMessage": hook.message,
            "FailureMode": if hook.warns_only { "WARN" } else { "FAIL" },
        })
    }
}

fn epoch_seconds(time: SystemTime) -> f64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as f64 / 1000.0
}
