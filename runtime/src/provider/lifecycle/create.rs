//! Applying a plan to create.

use ccforge_constraints::codes::requests as codes;

use super::instance::{Action, Instance};
use super::record::Record;
use super::wanted::wanted;
use super::{Answer, Applied, Lifecycle, place};
use crate::cloud_control::{Created, Remains};
use crate::diagnostic::{Diagnostic, Severity};
use crate::value::Value;

impl Lifecycle {
    /// Fails only when nothing is to enter the state.
    pub async fn create(&self, mut planned: Instance) -> Answer<Applied> {
        let client = &self.client.within(planned.timeout(Action::Create)?);
        // The plan of a replacement carries the record of the resource that it replaces.
        if planned.record.was_stored {
            place::check_simulation(client, &planned)?;
        }
        let plan = planned.model.clone();
        let desired = self.engine.run(move |engine| engine.creation(&plan)).await?;
        let (created, account) = {
            let (wanted, text) = (wanted(&planned, desired.to_json()), desired.to_string());
            tokio::join!(client.create(&wanted, &text), place::account(client))
        };
        planned.record = Record::default();
        place::record(client, &mut planned, account);

        let subject = self.subject(&planned, None);
        let (error, id, pending) = match created {
            Created::Made(id) => {
                let objections = self.objections(&subject);
                planned.id = Value::String(id);
                let (mut applied, _) = self.confirm(client, planned, None).await?;
                self.client.note_new(&applied.instance.given_values());
                let own = applied.diagnostics.into_iter().map(harmless);
                applied.diagnostics = own.chain(objections).collect();
                return Ok(applied);
            }
            Created::Failed(failure, remains) => {
                let error = subject.explain_create(&failure, &remains);
                let Remains::Ours(id) = remains else { return Err(error) };
                (error, Some(id), None)
            }
            Created::Undecided(failure, pending, id) => {
                let mut error = subject.explain_change(Action::Create, &failure);
                error.detail +=
                    "\n\nThe state keeps the request, and the next plan asks what came of it.";
                (error.code(codes::CREATE_UNFINISHED), id, Some(pending))
            }
        };
        (planned.id, planned.record.pending) = (id.map_or(Value::Null, Value::String), pending);
        self.without_read(None, planned, error)
    }
}

/// An error would taint a resource that came out well, and the next apply would destroy it.
fn harmless(diagnostic: Diagnostic) -> Diagnostic {
    match diagnostic.severity {
        Severity::Warning => diagnostic,
        Severity::Error => {
            Diagnostic { severity: Severity::Warning, ..diagnostic }.code(codes::UNREADABLE)
        }
    }
}
