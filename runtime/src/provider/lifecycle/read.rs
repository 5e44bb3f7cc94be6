//! Refreshing a resource in the state.

use ccforge_constraints::codes::requests as codes;

use super::instance::{Action, Instance};
use super::settle::unreadable;
use super::{Answer, Lifecycle, Refreshed, place};
use crate::cloud_control::{Failure, Found, Stage};
use crate::diagnostic::{Diagnostic, Severity};
use crate::value::Value;

impl Lifecycle {
    pub async fn refresh(&self, mut state: Instance) -> Answer<Refreshed> {
        place::check_locally(&self.client, &state)?;
        self.confide(&state);
        let found = self.find(&state).await;
        let (id, live) = match found {
            Ok(Found::Live(id, live)) => (id, live.properties),
            Ok(Found::Unseen(id)) => {
                place::check(&self.client, &state).await?;
                state.id = Value::String(id);
                (state.record.pending, state.record.unread) = (None, true);
                let diagnostics = vec![unreadable(&state)];
                return Ok(Refreshed { instance: Some(state), diagnostics });
            }
            Ok(Found::Running(token)) => {
                let diagnostics = vec![still_running(&state, &token)];
                return Ok(Refreshed { instance: Some(state), diagnostics });
            }
            Ok(Found::Gone) => {
                place::prove(&self.client, &state).await?;
                let id = state.id.as_str().unwrap_or_default();
                log::info!("{}: {id} is gone, and leaves the state", state.resource.type_name);
                return Ok(Refreshed { instance: None, diagnostics: Vec::new() });
            }
            Ok(Found::NeverMade(failure, remains)) => {
                let error = self.subject(&state, None).explain_create(&failure, &remains);
                let diagnostics = vec![Diagnostic { severity: Severity::Warning, ..error }];
                return Ok(Refreshed { instance: None, diagnostics });
            }
            Err(failure) => {
                place::check(&self.client, &state).await?;
                return Err(self.explain_read(&state, &failure));
            }
        };
        let prior = state.model.clone();
        let model = self.engine.run(move |engine| engine.refresh(&prior, &live)).await?;
        // A read that changes nothing can do no harm, wherever it comes from.
        if !is_same(&model.value, &state.model.value)
            || state.record.unread
            || state.record.pending.is_some()
        {
            place::check(&self.client, &state).await?;
        }
        (state.model, state.id) = (model, Value::String(id));
        (state.record.pending, state.record.unread) = (None, false);
        self.locate(&mut state).await;
        Ok(Refreshed { instance: Some(state), diagnostics: Vec::new() })
    }

    async fn find(&self, state: &Instance) -> Result<Found, Failure> {
        let (wanted, claim) = (self.wanted(state), state.claim());
        // Without an id or a name, a replacement could not find the create, so it is waited for.
        match state.timeout(Action::Create) {
            Ok(timeout) if claim.id.is_none() && wanted.name.is_none() => {
                let early = self.client.within(timeout).find(&wanted, &claim, true).await;
                match early {
                    // The timeout is the create's, and need not cover the reads that follow it.
                    Err(failure) if failure.is_timeout() => {}
                    found => return found,
                }
            }
            _ => {}
        }
        self.client.find(&wanted, &claim, false).await
    }

    fn explain_read(&self, state: &Instance, failure: &Failure) -> Diagnostic {
        let is_followed = failure.stage == Stage::Unfinished;
        let verb = if is_followed { "follow the creation of" } else { "read" };
        let mut error = self.subject(state, None).explain(verb, failure);
        if is_followed {
            error.detail += &format!(
                "\n\nThe resource may exist. `aws cloudcontrol list-resources --type-name {}` \
                 shows whether it does. To give the request up, use `terraform state rm`.",
                state.resource.type_name
            );
        } else if failure.suggests_absence() {
            error.detail += "\n\nThe resource stays in the state. If it was deleted, use \
                             `terraform state rm`.";
        }
        error.code(codes::READ_FAILED)
    }
}

fn still_running(state: &Instance, token: &str) -> Diagnostic {
    let detail = format!(
        "The request that creates this {} has not ended yet.\n\nRequest token: {token}",
        state.resource.type_name
    );
    Diagnostic::warning("Still being created", detail).code(codes::CREATE_UNFINISHED)
}

/// Equal, where a member that an object lacks is null.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.iter().all(|(name, value)| is_same(value, other.get(name)))
                && theirs.iter().all(|(name, value)| value.is_null() || ours.contains_key(name))
        }
        (Value::List(ours), Value::List(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| is_same(a, b))
        }
        _ => one == other,
    }
}
