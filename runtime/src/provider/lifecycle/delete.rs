//! Applying a plan to destroy.

use super::instance::{Action, Instance};
use super::{Answer, Lifecycle, place};
use crate::cloud_control::Destroyed;
use crate::diagnostic::{Diagnostic, Severity};

impl Lifecycle {
    /// Success takes the resource out of the state, perhaps with warnings.
    pub async fn delete(&self, state: Instance) -> Answer<Vec<Diagnostic>> {
        let client = &self.client.within(state.timeout(Action::Delete)?);
        place::check(client, &state).await?;
        let subject = self.subject(&state, None);
        match client.destroy(&self.wanted(&state), &state.claim()).await {
            Ok(Destroyed::Deleted) => Ok(Vec::new()),
            Ok(Destroyed::AlreadyGone) => place::prove(client, &state).await.map(|()| Vec::new()),
            Ok(Destroyed::NeverMade(failure, remains)) => {
                let error = subject.explain_create(&failure, &remains);
                Ok(vec![Diagnostic { severity: Severity::Warning, ..error }])
            }
            Err(failure) => Err(subject.explain_change(Action::Delete, &failure)),
        }
    }
}
