//! The earlier calls, for the provider until it uses `creation`, `update` and `after_refusal`.

use serde_json::Value as Json;

use super::{Engine, Refusals, Stored};
use crate::diagnostic::Diagnostic;
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum Attempt<'a> {
    First,
    After(usize, &'a str),
}

impl Attempt<'_> {
    pub fn after(self, refusal: &str) -> Option<Attempt<'_>> {
        match self {
            Self::First => Some(Attempt::After(1, refusal)),
            Self::After(count, _) => (count < 4).then_some(Attempt::After(count + 1, refusal)),
        }
    }
}

impl Engine<'_> {
    pub fn desired_state(&self, planned: &Stored) -> Result<Json, Diagnostic> {
        Ok(self.creation(planned)?.to_json())
    }

    pub fn patch(
        &self,
        prior: &Value,
        planned: &Stored,
        live: &Json,
        attempt: Attempt,
    ) -> Result<Option<json_patch::Patch>, Diagnostic> {
        let mut refusals = Refusals::default();
        if let Attempt::After(count, message) = attempt {
            for _ in 0..count {
                refusals = self
                    .after_refusal(prior, planned, live, &refusals, message)?
                    .unwrap_or(refusals);
            }
        }
        let update = self.update(prior, planned, live, &refusals)?;
        Ok(update.and_then(|update| serde_json::from_str(&update.patch.to_string()).ok()))
    }
}
