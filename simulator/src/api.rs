//! The wire format, and everything that a call meets before it reaches a handler.

use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

use crate::call::{Call, Operation};
use crate::catalog::Schema;
use crate::errors::Exception;
use crate::http::{Request, Response};
use crate::script::Step;
use crate::service::{Service, State};
use crate::{faults, sts};

const MAX_DOCUMENT: usize = 262_144;
const JSON: &str = "application/x-amz-json-1.0";

pub fn answer(service: &Service, request: Request) -> Option<Response> {
    let mut call = match decode(request) {
        Ok(call) => call,
        Err(exception) => return Some(json_reply(Err(exception))),
    };
    let schema = call.type_name().and_then(|name| service.catalog.get(name));
    if let (Some(schema), Operation::Create | Operation::Update) = (schema, call.operation) {
        // Compiling is the only slow part of a call, so it happens before the lock is taken.
        schema.validator();
    }
    let _open = service.open_call();
    let mut state = service.state();
    let (steps, mut result) = match state.sessions.authenticate(&call) {
        Ok(()) => {
            let steps = next_step(&mut state, &call).into_parts();
            let result = admit(&mut state, schema, &call, &steps);
            (steps, result)
        }
        Err(exception) => (Vec::new(), Err(exception)),
    };
    if let Err(exception) = &mut result {
        call.quote_in(&mut exception.message, exception.quoting);
        call.error = Some(exception.name.clone());
    }
    let (operation, delay) = (call.operation, state.options.reply_delay);
    state.calls.push(call);
    drop(state);
    thread::sleep(delay);
    deliver(operation, result, steps)
}

fn decode(Request { headers, body }: Request) -> Result<Call, Exception> {
    let (operation, input) = if let Some(target) = headers.get("x-amz-target") {
        let input = serde_json::from_slice::<Value>(&body).ok().filter(Value::is_object);
        let input = input.ok_or_else(|| {
            Exception::new("SerializationException", "The body is not a JSON object")
        })?;
        (Operation::from_target(target), input)
    } else {
        let input: Value = form_urlencoded::parse(&body).collect();
        (input["Action"].as_str().and_then(Operation::from_action), input)
    };
    let operation = operation
        .ok_or_else(|| Exception::new("UnknownOperationException", "No such operation"))?;
    Ok(Call { operation, input, headers, error: None, time: Instant::now() })
}

/// The reply, as the steps leave it.
fn deliver(
    operation: Operation,
    mut result: Result<Value, Exception>,
    steps: Vec<Step>,
) -> Option<Response> {
    for step in steps {
        match (step, &mut result) {
            (Step::Delay(delay), _) => thread::sleep(delay),
            (Step::HangUp, _) => return None,
            (Step::Raw(status, body), _) => {
                return Some(Response { status, content_type: JSON, body });
            }
            (Step::Set(path, value), Ok(output)) => {
                output.pointer_mut(path).into_iter().for_each(|slot| *slot = value.clone());
            }
            (Step::Omit(path), Ok(output)) => {
                let (parent, member) = path.rsplit_once('/').unwrap_or_default();
                if let Some(Value::Object(members)) = output.pointer_mut(parent) {
                    members.remove(member);
                }
            }
            _ => {}
        }
    }
    Some(if operation.is_sts() { sts::reply(operation, result) } else { json_reply(result) })
}

fn json_reply(result: Result<Value, Exception>) -> Response {
    let (status, body) = match result {
        Ok(output) => (200, output),
        Err(exception) => {
            (exception.status(), json!({ "__type": exception.name, "Message": exception.message }))
        }
    };
    Response { status, content_type: JSON, body: body.to_string() }
}

fn next_step(state: &mut State, call: &Call) -> Step {
    if let Some(rate) = state.options.calls_per_second
        && !call.operation.is_sts()
        && !state.bucket.admits(rate, Instant::now())
    {
        return Step::Reject(Exception::throttling());
    }
    let polled = call.text("RequestToken").and_then(|token| state.requests.type_name(token));
    (state.script.next(call.operation, call.type_name().or(polled)))
        .or_else(|| state.chooser.as_mut()?(call))
        .unwrap_or_else(|| faults::draw(&state.options, &mut state.random, call))
}

/// Lets a call through to its operation, unless a step stops it.
fn admit(
    state: &mut State,
    schema: Option<&Schema>,
    call: &Call,
    steps: &[Step],
) -> Result<Value, Exception> {
    for step in steps {
        match step {
            Step::Reject(exception) => return Err(exception.clone()),
            Step::Raw(..) => return Ok(Value::Null),
            _ => {}
        }
    }
    let output = dispatch(state, schema, call, steps)?;
    let is_lost = steps.iter().any(|step| matches!(step, Step::LoseReply));
    if is_lost { Err(Exception::internal()) } else { Ok(output) }
}

fn dispatch(
    state: &mut State,
    schema: Option<&Schema>,
    call: &Call,
    steps: &[Step],
) -> Result<Value, Exception> {
    if !call.operation.is_sts() {
        check_limits(call)?;
    }
    let place = &state.sessions.place(call);
    match call.operation {
        Operation::Create | Operation::Update | Operation::Delete => {
            state.submit(supported(schema, call)?, place, call, steps)
        }
        Operation::Get => {
            let is_stale = steps.iter().any(|step| matches!(step, Step::Stale));
            state.get(supported(schema, call)?, place, call.required("Identifier")?, is_stale)
        }
        Operation::List => {
            let schema = supported(schema, call)?;
            if call.text("NextToken").is_none() {
                state.replay_list(schema)?;
            }
            state.list(schema, place, call)
        }
        Operation::Status => {
            state.requests.status(place, call.required("RequestToken")?, state.options.retry_after)
        }
        Operation::Cancel => state.requests.cancel(place, call.required("RequestToken")?),
        Operation::ListRequests => state.requests.list(place, call),
        Operation::GetCallerIdentity => Ok(state.sessions.identity(call)),
        Operation::AssumeRole | Operation::AssumeRoleWithWebIdentity => {
            state.sessions.assume_role(call, state.options.session_lifetime)
        }
    }
}

fn supported<'a>(schema: Option<&'a Schema>, call: &Call) -> Result<&'a Schema, Exception> {
    let name = call.required("TypeName")?;
    let schema = schema.ok_or_else(|| {
        Exception::new("TypeNotFoundException", format!("The type '{name}' cannot be found."))
    })?;
    match call.operation.handler() {
        Some(handler) if !schema.has_handler(handler) => Err(Exception::new(
            "UnsupportedActionException",
            format!("Resource type {name} does not support {} action", handler.to_uppercase()),
        )),
        _ => Ok(schema),
    }
}

fn check_limits(call: &Call) -> Result<(), Exception> {
    let limits = [
        ("Identifier", 1024),
        ("ClientToken", 128),
        ("RequestToken", 128),
        ("NextToken", 4096),
        ("DesiredState", MAX_DOCUMENT),
        ("PatchDocument", MAX_DOCUMENT),
        ("ResourceModel", MAX_DOCUMENT),
    ];
    for (member, most) in limits {
        if call.text(member).is_some_and(|text| !(1..=most).contains(&text.chars().count())) {
            return Err(Exception::validation(format!(
                "Value at '{member}' must have a length from 1 to {most}"
            )));
        }
    }
    let fits_token = |c: char| c.is_ascii_alphanumeric() || "-+/=".contains(c);
    if call.text("ClientToken").is_some_and(|token| !token.chars().all(fits_token)) {
        return Err(Exception::validation("Value at 'ClientToken' must match [-A-Za-z0-9+/=]+"));
    }
    if call.text("RoleArn").is_some_and(|arn| sts::parse_role(arn).is_none()) {
        return Err(Exception::validation(
            "Value at 'RoleArn' must match arn:.+:iam::[0-9]{12}:role/.+",
        ));
    }
    if call.input["MaxResults"].as_i64().is_some_and(|most| !(1..=100).contains(&most)) {
        return Err(Exception::validation("Value at 'MaxResults' must be from 1 to 100"));
    }
    Ok(())
}
