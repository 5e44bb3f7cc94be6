//! Deleting a resource, where "not found" may mean that it is not there yet.

use std::time::Duration;

use super::backoff::Backoff;
use super::client::Client;
use super::failure::{Failure, Stage};
use super::presence::LAG;
use super::request::Resubmissions;
use super::service::{Change, Service};

/// How long deletes may go on missing a resource that reads find.
const DISAGREEMENT: Duration = Duration::from_secs(2 * LAG.as_secs());

impl<S: Service> Client<S> {
    /// Says whether the resource was there to be deleted.
    pub(super) async fn delete(&self, id: &str, identifier: &str) -> Result<bool, Failure> {
        let (mut sent, mut waits) = (Resubmissions::default(), Backoff::retries());
        let (mut first_miss, mut was_unseen) = (None, false);
        loop {
            let asked = self.service.now();
            let mut miss = match self.request(Change::Delete { identifier }).await {
                Ok(_) => return Ok(true),
                Err(failure) if failure.suggests_absence() => failure,
                Err(failure) if self.should_resubmit(&failure, &mut sent).await => continue,
                Err(failure) => return Err(failure),
            };
            if was_unseen {
                return Ok(false);
            }
            if first_miss.is_none() {
                self.outwait_create(id).await?;
            }
            let since = *first_miss.get_or_insert_with(|| self.service.now());
            // Some resources can never be read, so an unseen one gets a last delete.
            was_unseen = self.look(identifier, LAG).await?.is_none();
            if !was_unseen {
                if asked >= since + DISAGREEMENT {
                    miss.message += "\nYet reads still find the resource.";
                    return Err(miss);
                }
                self.pause(waits.next()).await?;
            }
        }
    }

    /// To replace a tainted resource, Terraform deletes it without its private state. So a create
    /// that an earlier apply left running has to be found again.
    async fn outwait_create(&self, id: &str) -> Result<(), Failure> {
        let token = match self.running_create(id).await {
            Ok(Some(token)) => token,
            Err(failure) if failure.is_outage() => return Err(failure),
            // The credentials need not allow the listing.
            Ok(None) | Err(_) => return Ok(()),
        };
        match self.resume(&token, true).await {
            Err(mut failure) if failure.stage == Stage::Unfinished => {
                failure.message += " The request that creates the resource is still running.";
                Err(failure)
            }
            _ => Ok(()),
        }
    }
}
