//! Creating a resource, so that nothing made is lost from the state and nothing else enters it.
//!
//! A failed request may name a resource that it made, one that it only meant to make, or one that
//! was there before. Reads before and after the request tell these apart.

use std::time::Duration;

use super::apply::{Applied, read_back, settled};
use super::explain::Subject;
use super::stored::{Action, Instance, Pending};
use super::{Answer, identity};
use crate::cloud_control::{Change, Client, Failure, Operation, Stage};
use crate::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::value::Value;

/// How long to look for a resource that a failed request named.
const REMAINS_PATIENCE: Duration = Duration::from_secs(1);

/// What a read before the create said of the resource's name.
enum Name {
    Free(String),
    Taken,
    /// The service chooses it, or the read failed.
    Unchecked,
}

pub async fn create(
    client: &Client,
    engine: &Engine<'_>,
    mut planned: Instance,
) -> Answer<Applied> {
    let desired = &engine.desired_state(&planned.model)?;
    let mut operation = Operation::new(client, planned.timeout(Action::Create)?);
    let own_id = identity::parts_in(planned.resource, &planned.model.value);
    let name = match own_id.as_ref().map(|parts| identity::join(planned.resource, parts)) {
        Some(identifier) => match client.get(&identifier).await {
            Ok(None) => Name::Free(identifier),
            Ok(Some(_)) => Name::Taken,
            Err(_) => Name::Unchecked,
        },
        None => Name::Unchecked,
    };
    let (failure, remains) = loop {
        let failure = match operation.request(Change::Create { desired }).await {
            Ok(reported) => match reported.or_else(|| Some(own_id.as_ref()?.join("|"))) {
                Some(id) => {
                    planned.id = Value::String(id);
                    return read_back(client, engine, None, planned).await;
                }
                None => Failure::malformed("the request succeeded and named no resource"),
            },
            Err(failure) => failure,
        };
        let remains = remains(client, &failure, &name).await;
        // A second request beside what the first one left would make two resources.
        if remains.is_some() || !operation.should_resubmit(&failure).await {
            break (failure, remains);
        }
    };

    let mut error = Subject::of(&planned, None).explain_change(Action::Create, &failure);
    let running = failure.request_token.filter(|_| failure.stage == Stage::Unfinished);
    let name_was_taken = matches!(name, Name::Taken);
    let pending = running.map(|request_token| Pending { request_token, name_was_taken });
    error.detail += match (&pending, &remains) {
        (Some(_), _) => "\n\nThe state keeps the request, and the next plan asks how it ended.",
        (None, Some(_)) => "\n\nThe resource is in the state, tainted: the next apply replaces it.",
        (None, None) => {
            if failure.stage == Stage::Broken {
                error.detail += "\n\nThe service may have taken the request all the same. \
                    `aws cloudcontrol list-resource-requests` shows whether it did.";
            }
            return Err(error);
        }
    };
    planned.id = remains.map_or(Value::Null, Value::String);
    let instance = Instance { pending, ..settled(engine, None, planned, None)?.instance };
    Ok(Applied { instance, diagnostics: vec![error] })
}

/// The id of what a request that did not succeed has made, or may yet make.
async fn remains(client: &Client, failure: &Failure, name: &Name) -> Option<String> {
    let free = match name {
        Name::Taken => return None,
        Name::Free(identifier) => Some(identifier),
        Name::Unchecked => None,
    };
    let named = failure.identifier.clone();
    match failure.stage {
        Stage::Unsent | Stage::Refused => None,
        Stage::Unfinished => named,
        _ if failure.is_already_exists() => None,
        // It was made, though reads may not see it until it settles.
        _ if failure.kind() == "NotStabilized" && named.is_some() => named,
        Stage::Broken | Stage::Failed => {
            let patience = if named.is_some() { REMAINS_PATIENCE } else { Duration::ZERO };
            match client.get_within(named.as_ref().or(free)?, patience).await {
                Ok(live) => live.map(|live| live.identifier),
                Err(_) => named,
            }
        }
    }
}

/// What stands behind a resource in the state.
pub enum Resolution {
    Exists(String),
    NeverMade,
    Running(Diagnostic),
}

/// The id of a resource, once any create that an earlier apply left running has been looked into.
pub async fn resolve(client: &Client, state: &Instance, wait: Duration) -> Answer<Resolution> {
    let known = state.id.as_str().map(str::to_owned);
    let Some(pending) = &state.pending else {
        return known.map(Resolution::Exists).ok_or_else(|| no_id(state));
    };
    let id = match Operation::new(client, wait).resume(&pending.request_token).await {
        Ok(reported) => reported.or(known),
        Err(failure) if failure.stage == Stage::Failed => {
            let ours = !pending.name_was_taken && !failure.is_already_exists();
            failure.identifier.or(known).filter(|_| ours)
        }
        // The service forgets a request after a week.
        Err(failure) if failure.kind() == "RequestTokenNotFound" && known.is_some() => known,
        Err(failure) if failure.kind() == "Timeout" => {
            let detail = format!(
                "The request that creates this {} has not ended yet.\n\nRequest token: {}",
                state.resource.type_name, pending.request_token
            );
            return Ok(Resolution::Running(Diagnostic::warning("Still being created", detail)));
        }
        Err(failure) => {
            let mut error = Subject::of(state, None).explain("follow the creation of", &failure);
            error.detail += "\n\nTo give it up, use `terraform state rm`.";
            return Err(error);
        }
    };
    Ok(id.map_or(Resolution::NeverMade, Resolution::Exists))
}

pub fn no_id(state: &Instance) -> Diagnostic {
    Diagnostic::error(
        "The resource has no id",
        format!(
            "The apply that created this {} ended before the service named it. Plan again, \
             without -refresh=false.",
            state.resource.type_name
        ),
    )
}
