//! Applying a plan to destroy.

use ccforge_constraints::codes::requests as codes;

use super::instance::{Action, Instance};
use super::{Answer, Lifecycle, place};
use crate::cloud_control::{Destroyed, LAG};
use crate::diagnostic::{Diagnostic, Severity};

impl Lifecycle {
    /// Success takes the resource out of the state, perhaps with warnings.
    pub async fn delete(&self, mut state: Instance) -> Answer<Vec<Diagnostic>> {
        let client = &self.client.within(state.timeout(Action::Delete)?);
        self.confide(&state);
        if !state.record.was_stored {
            state.record.unread = true;
            // Without a record, only the simulator itself can say that a resource is its own.
            state.record.simulated = client.session().is_simulated
                && state.id.as_str().is_some()
                && matches!(client.look(&state.address(), LAG).await, Ok(Some(_)));
        }
        place::check(client, &state).await?;
        let subject = self.subject(&state, None);
        match client.destroy(&self.wanted(&state), &state.claim()).await {
            Ok(Destroyed::Deleted) => Ok(self.objections(&subject)),
            Ok(Destroyed::AlreadyGone) => place::prove(client, &state).await.map(|()| Vec::new()),
            Ok(Destroyed::NeverMade(failure, remains)) => {
                let error = subject.explain_create(&failure, &remains);
                Ok(vec![Diagnostic { severity: Severity::Warning, ..error }])
            }
            Err(failure) => {
                Err(subject.explain_change(Action::Delete, &failure).code(codes::DELETE_FAILED))
            }
        }
    }
}
