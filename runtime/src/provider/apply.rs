//! Applying a plan: updates and deletes here, creates in [`super::create`].

use std::time::Duration;

use json_patch::Patch;
use serde_json::Value as Json;
use tokio::time::Instant;

use super::create::{self, Resolution};
use super::explain::Subject;
use super::stored::{Action, Instance};
use super::{Answer, Server, identity};
use crate::cloud_control::{Change, Client, Failure, Operation, Stage};
use crate::diagnostic::Diagnostic;
use crate::engine::{Attempt, Engine};
use crate::plugin::proto::{self, Response};
use crate::value::Value;

/// How long a read may go on missing a resource that was just written.
const READ_PATIENCE: Duration = Duration::from_secs(120);
/// The waits before reading again, when a read after an update differs from the plan.
const STALE_READ_WAITS: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];

/// The state after a create or an update, which an error does not rule out.
pub struct Applied {
    pub instance: Instance,
    pub diagnostics: Vec<Diagnostic>,
}

impl Server {
    pub async fn apply(&self, request: proto::ApplyRequest) -> Answer<proto::ApplyResponse> {
        let resource = self.resource(&request.type_name)?;
        let prior = Instance::decode(resource, &request.prior, &request.private)?;
        let planned = Instance::decode(resource, &request.planned, &request.private)?;
        let client = self.client(resource, &request.provider_meta)?;
        let engine = self.engine(resource)?;
        let absent = proto::ApplyResponse { state: Instance::absent(), ..Default::default() };
        // Given an error and no state, Terraform keeps the prior state and its private state.
        let outcome = match (prior, planned) {
            (None, Some(planned)) => create::create(&client, &engine, planned).await.map(Some),
            (Some(prior), Some(planned)) => {
                update(&client, &engine, prior, planned).await.map(Some)
            }
            (Some(prior), None) => delete(&client, &prior).await.map(|()| None),
            (None, None) => Ok(None),
        };
        Ok(match outcome {
            Ok(Some(Applied { instance, diagnostics })) => {
                let identity = self.identity(&client, &instance, request.identity).await;
                let (state, private) = instance.encode();
                proto::ApplyResponse { state, private, identity, ..absent }.with(diagnostics)
            }
            Ok(None) => absent,
            Err(error) => absent.with([error]),
        })
    }
}

async fn update(
    client: &Client,
    engine: &Engine<'_>,
    prior: Instance,
    planned: Instance,
) -> Answer<Applied> {
    let subject = Subject::of(&planned, Some(&prior));
    let explain = |failure: Failure| subject.explain_change(Action::Update, &failure);
    let id = prior.id.as_str().ok_or_else(|| create::no_id(&prior))?;
    let identifier = &identity::address(prior.resource, id, &prior.model.value);
    let mut operation = Operation::new(client, planned.timeout(Action::Update)?);
    let mut refusals: Vec<(Patch, Failure)> = Vec::new();
    loop {
        let Some(attempt) = attempt_after(&refusals) else {
            return Err(explain(refusals.remove(refusals.len() - 1).1));
        };
        // A failed request may have changed some things, so each try starts from a new read.
        let live = client.get(identifier).await.and_then(|live| live.ok_or_else(vanished));
        let live = live.map_err(explain)?.properties;
        let patch = engine.patch(&prior.model.value, &planned.model, &live, attempt)?;
        let Some(patch) = patch.filter(|_| prior.resource.updatable) else {
            return settled(engine, Some(&prior.model.value), planned, Some(&live));
        };
        if let Some(same) = refusals.last().filter(|(refused, _)| *refused == patch) {
            refusals.push(same.clone());
            continue;
        }
        log::debug!("{}: patching {id} in {} steps", prior.resource.type_name, patch.len());
        match operation.request(Change::Update { identifier, patch: &patch }).await {
            Ok(_) => break,
            Err(failure) if failure.is_nothing_to_update() => break,
            Err(failure) if failure.is_invalid() => refusals.push((patch, failure)),
            Err(failure) if operation.should_resubmit(&failure).await => {}
            Err(failure) => return Err(explain(failure)),
        }
    }
    read_back(client, engine, Some(&prior), planned).await
}

/// The patch to try next, when the service has refused these as invalid.
fn attempt_after(refusals: &[(Patch, Failure)]) -> Option<Attempt<'_>> {
    refusals
        .iter()
        .try_fold(Attempt::First, |attempt, (_, failure)| attempt.after(&failure.message))
}

/// Fills in the plan's unknown values from the resource as it now is.
pub async fn read_back(
    client: &Client,
    engine: &Engine<'_>,
    prior: Option<&Instance>,
    planned: Instance,
) -> Answer<Applied> {
    let id = planned.id.as_str().unwrap_or_default();
    let identifier = identity::address(planned.resource, id, &planned.model.value);
    let before = prior.map(|prior| &prior.model.value);
    let live = client.get_within(&identifier, READ_PATIENCE).await;
    let mut live = match live.and_then(|live| live.ok_or_else(vanished)) {
        Ok(live) => live.properties,
        Err(failure) => {
            let mut error = Subject::of(&planned, prior).explain("read", &failure);
            error.detail += "\n\nThe change itself succeeded, and the resource is in the state.";
            let mut applied = settled(engine, before, planned, None)?;
            applied.diagnostics.push(error);
            return Ok(applied);
        }
    };
    for wait in STALE_READ_WAITS.into_iter().filter(|_| prior.is_some()) {
        let (_, differences) = engine.settle(before, &planned.model, Some(&live))?;
        if differences.is_empty() || !client.pause(wait, Instant::now() + READ_PATIENCE).await {
            break;
        }
        if let Ok(Some(again)) = client.get(&identifier).await {
            live = again.properties;
        }
    }
    settled(engine, before, planned, Some(&live))
}

pub fn settled(
    engine: &Engine<'_>,
    prior: Option<&Value>,
    planned: Instance,
    live: Option<&Json>,
) -> Answer<Applied> {
    let (model, diagnostics) = engine.settle(prior, &planned.model, live)?;
    Ok(Applied { instance: Instance { model, pending: None, ..planned }, diagnostics })
}

fn vanished() -> Failure {
    Failure::new(Stage::Refused, "NotFound", "The service does not report the resource.")
}

async fn delete(client: &Client, prior: &Instance) -> Answer<()> {
    let timeout = prior.timeout(Action::Delete)?;
    let id = match create::resolve(client, prior, timeout).await? {
        Resolution::Exists(id) => id,
        Resolution::NeverMade => return Ok(()),
        Resolution::Running(warning) => {
            return Err(Diagnostic::error(warning.summary, warning.detail));
        }
    };
    let identifier = &identity::address(prior.resource, &id, &prior.model.value);
    let mut operation = Operation::new(client, timeout);
    loop {
        match operation.request(Change::Delete { identifier }).await {
            Ok(_) => return Ok(()),
            Err(failure) if failure.is_not_found() => return Ok(()),
            Err(failure) if operation.should_resubmit(&failure).await => {}
            Err(failure) => {
                return Err(Subject::of(prior, None).explain_change(Action::Delete, &failure));
            }
        }
    }
}
