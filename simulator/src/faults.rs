//! The seeded misfortunes of calls that no script speaks for.

use fastrand::Rng;

use crate::call::{Call, Operation};
use crate::errors::{Exception, Failure};
use crate::loose;
use crate::options::Options;
use crate::script::Step;

const HOSTILE_THROTTLE_RATE: f64 = 0.05;

/// A handler that ends with one of these may have done its work.
const UNCERTAIN_CODES: [&str; 5] = [
    "ServiceTimeout",
    "InternalFailure",
    "ServiceInternalError",
    "NetworkFailure",
    "NotStabilized",
];

pub fn draw(options: &Options, random: &mut Rng, call: &Call) -> Step {
    let operation = call.operation;
    let mut strikes = |rate: f64| rate > 0.0 && random.f64() < rate;
    if operation.is_sts() {
        Step::Pass
    } else if strikes(options.fault_rate) {
        match random.u8(..4) {
            0 => Step::LoseReply,
            1 => Step::Reject(Exception::internal()),
            _ => Step::Reject(Exception::throttling()),
        }
    } else if strikes(options.throttle_rate) || (options.hostile && strikes(HOSTILE_THROTTLE_RATE))
    {
        throttle(options, random, call)
    } else if operation.starts_request() && strikes(options.failure_rate) {
        failure(random)
    } else {
        Step::Pass
    }
}

/// With loose codes, half of the throttling comes from the service behind the handler.
fn throttle(options: &Options, random: &mut Rng, call: &Call) -> Step {
    match (call.type_name(), call.operation) {
        (Some(name), Operation::Get | Operation::List)
            if options.speaks_loosely() && random.bool() =>
        {
            Step::Reject(loose::throttled_call(name))
        }
        (Some(name), other)
            if options.speaks_loosely() && other.starts_request() && random.bool() =>
        {
            Step::Fail(loose::throttled_request(name))
        }
        _ => Step::Reject(Exception::throttling()),
    }
}

fn failure(random: &mut Rng) -> Step {
    let Some(code) = UNCERTAIN_CODES.get(random.usize(..=UNCERTAIN_CODES.len())) else {
        return Step::Fail(Failure::new("Throttling", "Rate exceeded"));
    };
    let failure = Failure::new(code, "The handler did not finish");
    let failure = if random.bool() { failure.unnamed() } else { failure };
    if random.bool() { Step::FailAfterEffect(failure) } else { Step::Fail(failure) }
}
