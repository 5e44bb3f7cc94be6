//! The patches to try for one update.

use json_patch::Patch;
use serde_json::Value as Json;

use super::Answer;
use crate::diagnostic::Diagnostic;
use crate::engine::{Attempt, Engine, Stored};
use crate::value::Value;

pub type Refusals = Vec<String>;

pub struct Update {
    pub patch: Patch,
    pub warning: Option<Diagnostic>,
}

pub fn update(
    engine: Engine,
    prior: &Value,
    planned: &Stored,
    live: &Json,
    refusals: &Refusals,
) -> Answer<Option<Update>> {
    let attempt = refusals.iter().try_fold(Attempt::First, |attempt, it| attempt.after(it));
    let Some(attempt) = attempt else { return Ok(None) };
    Ok(engine.patch(prior, planned, live, attempt)?.map(|patch| Update { patch, warning: None }))
}

pub fn after_refusal(
    engine: Engine,
    prior: &Value,
    planned: &Stored,
    live: &Json,
    refusals: &Refusals,
    message: &str,
) -> Answer<Option<Refusals>> {
    let patch = |refusals: &Refusals| {
        Ok(update(engine, prior, planned, live, refusals)?.map(|it| it.patch))
    };
    let (refused, mut next) = (patch(refusals)?, refusals.clone());
    loop {
        next.push(message.to_owned());
        match patch(&next)? {
            None => return Ok(None),
            same if same == refused => {}
            _ => return Ok(Some(next)),
        }
    }
}
