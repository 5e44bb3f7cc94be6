//! Whether a resource exists. One read cannot say: reads lag behind writes in both directions, and
//! what a handler fails to find may be something else.

use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::backoff::Polls;
use super::client::Client;
use super::failure::Failure;
use super::service::{Live, Service};
use super::trace::Entry;

/// How long reads must agree before they are believed against what we know.
pub const LAG: Duration = Duration::from_secs(3);

/// The answer to one read.
pub enum Read {
    Hit(Live),
    /// It said, by its code or only in words, that something is missing.
    Miss(Failure),
}

impl<S: Service> Client<S> {
    /// The resource, or none if the service says so. For uses that nothing is lost by.
    pub async fn get(&self, identifier: &str) -> Result<Option<Live>, Failure> {
        match self.read(identifier).await? {
            Read::Hit(live) => Ok(Some(live)),
            Read::Miss(miss) if miss.is_not_found() => Ok(None),
            Read::Miss(_) => self.look(identifier, LAG).await,
        }
    }

    /// The resource, or none once reads have missed this very resource for all that time.
    pub async fn look(&self, identifier: &str, span: Duration) -> Result<Option<Live>, Failure> {
        let (mut polls, mut end) = (Polls::default(), None);
        loop {
            let asked = self.service.now();
            let miss = match self.read(identifier).await? {
                Read::Hit(live) => return Ok(Some(live)),
                Read::Miss(miss) => miss,
            };
            let now = self.service.now();
            let end = *end.get_or_insert(now + span);
            if asked >= end {
                return self.confirm(identifier, miss, asked).await.map(|()| None);
            }
            self.pause(polls.next().min(end.saturating_duration_since(now))).await?;
        }
    }

    /// Whether the resource is there, and stays for longer than one just deleted would.
    pub(super) async fn lingers(&self, identifier: &str) -> Result<bool, Failure> {
        let (mut polls, end) = (Polls::default(), self.service.now() + LAG);
        loop {
            let asked = self.service.now();
            match self.read(identifier).await? {
                Read::Miss(miss) if miss.is_not_found() => return Ok(false),
                Read::Miss(miss) => return Err(miss),
                Read::Hit(_) if asked >= end => return Ok(true),
                Read::Hit(_) => {}
            }
            self.pause(polls.next().min(end.saturating_duration_since(asked))).await?;
        }
    }

    pub(super) async fn read(&self, identifier: &str) -> Result<Read, Failure> {
        let read = || async {
            match self.service.get(identifier).await {
                Ok(live) => Ok(Read::Hit(live)),
                Err(failure) if failure.suggests_absence() => Ok(Read::Miss(failure)),
                Err(failure) => Err(failure),
            }
        };
        let outcome = self.call("GetResource", read).await;
        let (live, failure) = match &outcome {
            Ok(Read::Hit(live)) => (Some(live), None),
            Ok(Read::Miss(failure)) | Err(failure) => (None, Some(failure)),
        };
        self.record(Entry::Read(identifier, live), failure).await;
        outcome
    }

    /// Fails unless the miss is about this resource. The type's list speaks for one that does not
    /// name it. Not for one that does, since lists also hold resources that are dead.
    async fn confirm(
        &self,
        identifier: &str,
        mut miss: Failure,
        asked: Instant,
    ) -> Result<(), Failure> {
        let parts = parts(identifier);
        let message = miss.message.to_lowercase();
        if miss.is_not_found() && parts.last().is_some_and(|name| message.contains(name)) {
            return Ok(());
        }
        let is_it = |listed: &String| {
            let listed = listed.to_lowercase();
            listed == parts.join("|") || parts.iter().all(|it| listed.split('|').any(|p| p == it))
        };
        miss.message += match self.is_listed(is_it, asked).await {
            Ok(true) => "\nYet the service still lists the resource.",
            Ok(false) => return Ok(()),
            // Many types have no list, or one that needs arguments.
            Err(refusal) if miss.is_not_found() && !refusal.is_outage() => return Ok(()),
            Err(_) => "\nThat may be about something else, and no list could confirm it.",
        };
        Err(miss)
    }

    /// One list serves every resource that it lacks, unless a create may be too new for it. Only a
    /// list from `since` or later is believed to hold one.
    async fn is_listed(
        &self,
        is_it: impl Fn(&String) -> bool + Sync,
        since: Instant,
    ) -> Result<bool, Failure> {
        let mut lists = self.bounded(self.shared.lists.lock()).await?;
        let key = (self.type_name, self.region.clone());
        let last_create = self.recent().last_create;
        if let Some((time, ids)) = lists.get(&key)
            && last_create.is_none_or(|create| create + LAG <= *time)
        {
            let is_listed = ids.iter().any(&is_it);
            if !is_listed || *time >= since {
                return Ok(is_listed);
            }
        }
        let time = self.service.now();
        let ids = self.list(None, usize::MAX).await?;
        let is_listed = ids.iter().any(is_it);
        lists.insert(key, (time, ids));
        Ok(is_listed)
    }
}

/// The parts of an identifier in either of its forms, in lower case.
fn parts(identifier: &str) -> Vec<String> {
    match serde_json::from_str(identifier) {
        Ok(Json::Object(members)) => {
            members.values().filter_map(Json::as_str).map(str::to_lowercase).collect()
        }
        _ => identifier.split('|').map(str::to_lowercase).collect(),
    }
}
