//! Deleting a resource, where "not found" may mean that it is not there yet, and a failure that it
//! is gone.

use std::time::Duration;

use super::backoff::Backoff;
use super::client::Client;
use super::code::Code;
use super::failure::{Failure, Stage};
use super::presence::{LAG, Read};
use super::request::Resubmissions;
use super::service::{Change, Service};

/// How long deletes may go on missing a resource that reads find.
const DISAGREEMENT: Duration = Duration::from_secs(2 * LAG.as_secs());

impl<S: Service> Client<S> {
    /// Says whether a request of ours is known to have deleted the resource. Reads that miss it
    /// prove nothing by themselves unless it `was_read` before.
    pub(super) async fn delete(
        &self,
        id: &str,
        identifier: &str,
        was_read: bool,
    ) -> Result<bool, Failure> {
        let (mut sent, mut waits) = (Resubmissions::default(), Backoff::default());
        let (mut first_miss, mut was_unseen) = (None, false);
        loop {
            let asked = self.service.now();
            let Err(mut failure) = self.request(Change::Delete { identifier }).await else {
                return Ok(true);
            };
            if !failure.suggests_absence() {
                // Some handlers delete the resource and then fail.
                let has_run = failure.stage == Stage::Failed && failure.code != Code::Throttling;
                if has_run && was_read && self.is_gone(identifier).await {
                    return Ok(false);
                }
                if self.should_resubmit(&failure, &mut sent).await {
                    continue;
                }
                if !has_run || was_unseen || !self.goes_soon(identifier).await {
                    return Err(failure);
                }
                if was_read {
                    return Ok(false);
                }
                was_unseen = true;
                continue;
            }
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
                    failure.message += "\nYet reads still find the resource.";
                    return Err(failure);
                }
                self.pause(waits.next()).await?;
            }
        }
    }

    async fn is_gone(&self, identifier: &str) -> bool {
        matches!(self.look(identifier, LAG).await, Ok(None))
    }

    /// The same, allowing for reads that still show what was just deleted.
    async fn goes_soon(&self, identifier: &str) -> bool {
        if matches!(self.read(identifier).await, Ok(Read::Hit(_))) && self.pause(LAG).await.is_err()
        {
            return false;
        }
        self.is_gone(identifier).await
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
