//! The wire format, and everything that a call meets before it reaches a handler.

use std::time::Instant;

use serde_json::{Value, json};

use crate::catalog::Schema;
use crate::http::{Request, Response};
use crate::service::{Service, State};
use crate::{Call, Exception, Operation, Step, sts};

const MAX_DOCUMENT: usize = 262_144;
const HOSTILE_THROTTLE_RATE: f64 = 0.05;

pub fn answer(service: &Service, request: Request) -> Response {
    let mut call = match decode(request) {
        Ok(call) => call,
        Err(exception) => return json_reply(Err(exception)),
    };
    let schema = call.type_name().and_then(|name| service.catalog.get(name));
    if let (Some(schema), Operation::Create | Operation::Update) = (schema, call.operation) {
        // Compiling is the only slow part of a call, so it happens before the lock is taken.
        schema.validator();
    }
    let mut state = service.state();
    let result = admit(&mut state, schema, &call);
    call.error = result.as_ref().err().map(|exception| exception.name.clone());
    let operation = call.operation;
    state.calls.push(call);
    drop(state);
    if operation.is_sts() { sts::reply(operation, result) } else { json_reply(result) }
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

fn json_reply(result: Result<Value, Exception>) -> Response {
    let (status, body) = match result {
        Ok(output) => (200, output),
        Err(exception) => {
            (exception.status(), json!({ "__type": exception.name, "Message": exception.message }))
        }
    };
    Response { status, content_type: "application/x-amz-json-1.0", body: body.to_string() }
}

/// Lets a call through to its operation, unless its credentials, the script or a fault stop it.
fn admit(state: &mut State, schema: Option<&Schema>, call: &Call) -> Result<Value, Exception> {
    state.sessions.authenticate(call)?;
    let polled = call.text("RequestToken").and_then(|token| state.requests.type_name(token));
    let step = state.script.next(call.operation, call.type_name().or(polled));
    match step.unwrap_or_else(|| fault(state, call.operation)) {
        Step::Reject(exception) => Err(exception),
        Step::LoseReply => {
            dispatch(state, schema, call, Step::Pass).and(Err(Exception::internal()))
        }
        step => dispatch(state, schema, call, step),
    }
}

fn fault(state: &mut State, operation: Operation) -> Step {
    if operation.is_sts() {
        Step::Pass
    } else if state.random.f64() < state.options.fault_rate {
        match state.random.u8(..4) {
            0 => Step::LoseReply,
            1 => Step::Reject(Exception::internal()),
            _ => Step::Reject(Exception::throttling()),
        }
    } else if state.options.hostile && state.random.f64() < HOSTILE_THROTTLE_RATE {
        Step::Reject(Exception::throttling())
    } else {
        Step::Pass
    }
}

fn dispatch(
    state: &mut State,
    schema: Option<&Schema>,
    call: &Call,
    step: Step,
) -> Result<Value, Exception> {
    if !call.operation.is_sts() {
        check_limits(call)?;
    }
    match call.operation {
        Operation::Create | Operation::Update | Operation::Delete => {
            state.submit(supported(schema, call)?, call, step)
        }
        Operation::Get => state.get(supported(schema, call)?, required(call, "Identifier")?),
        Operation::List => state.list(supported(schema, call)?, call),
        Operation::Status => {
            state.requests.status(required(call, "RequestToken")?, state.options.retry_after)
        }
        Operation::Cancel => state.requests.cancel(required(call, "RequestToken")?),
        Operation::ListRequests => state.requests.list(call),
        Operation::GetCallerIdentity => Ok(state.sessions.identity(call)),
        Operation::AssumeRole | Operation::AssumeRoleWithWebIdentity => {
            state.sessions.assume_role(call, state.options.session_lifetime)
        }
    }
}

fn supported<'a>(schema: Option<&'a Schema>, call: &Call) -> Result<&'a Schema, Exception> {
    let name = required(call, "TypeName")?;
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

pub fn required<'a>(call: &'a Call, member: &str) -> Result<&'a str, Exception> {
    call.text(member)
        .ok_or_else(|| Exception::validation(format!("Value at '{member}' must not be null")))
}

/// A member that is a string holding a JSON object.
pub fn model(call: &Call, member: &str) -> Result<Value, Exception> {
    let model =
        serde_json::from_str::<Value>(required(call, member)?).ok().filter(Value::is_object);
    model.ok_or_else(|| Exception::validation(format!("Value at '{member}' is not a JSON object")))
}
