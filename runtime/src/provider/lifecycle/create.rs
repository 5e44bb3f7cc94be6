//! Applying a plan to create.

use super::instance::{Action, Instance};
use super::record::Record;
use super::wanted::wanted;
use super::{Answer, Applied, Lifecycle, place};
use crate::cloud_control::{Created, Remains};
use crate::value::Value;

impl Lifecycle {
    /// Fails only when nothing is to enter the state.
    pub async fn create(&self, mut planned: Instance) -> Answer<Applied> {
        let client = &self.client.within(planned.timeout(Action::Create)?);
        let plan = planned.model.clone();
        let desired = self.engine.run(move |engine| engine.creation(&plan)).await?;
        let (created, account) = {
            let (wanted, text) = (wanted(&planned, desired.to_json()), desired.to_string());
            tokio::join!(client.create(&wanted, &text), place::account(client))
        };
        // The plan of a replacement carries the record of the resource that it replaces.
        planned.record = Record::default();
        place::record(client, &mut planned, account);

        let subject = self.subject(&planned, None);
        let (error, id, pending) = match created {
            Created::Made(id) => {
                planned.id = Value::String(id);
                return self.read_back(client, planned, None).await;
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
                (error, id, Some(pending))
            }
        };
        (planned.id, planned.record.pending) = (id.map_or(Value::Null, Value::String), pending);
        self.unread(None, planned, error)
    }
}
