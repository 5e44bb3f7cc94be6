//! Creating a resource once.

use std::collections::HashSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::client::Client;
use super::code::Code;
use super::failure::{Failure, Stage};
use super::patience::SLOW_SPREAD;
use super::remains::{Name, Remains, Wanted};
use super::request::Resubmissions;
use super::service::{Change, Service};

/// The reads before a create may take this long, and at most half of its timeout.
const NAME_PATIENCE: Duration = Duration::from_secs(20);

pub enum Created {
    Made(String),
    Failed(Failure, Remains),
    /// What became of the request is not known yet. With the id, if it is surely ours.
    Undecided(Failure, Pending, Option<String>),
}

/// A create that was undecided when its apply ended. It is stored in private state.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pending {
    pub request_token: String,
    /// With either of these, only success makes the resource ours.
    name_was_taken: bool,
    #[serde(default)]
    name_was_unchecked: bool,
}

impl Pending {
    fn new(request_token: String, name: Name) -> Self {
        let (name_was_taken, name_was_unchecked) = (name == Name::Taken, name == Name::Unchecked);
        Self { request_token, name_was_taken, name_was_unchecked }
    }

    pub(super) fn name(&self) -> Name {
        match (self.name_was_taken, self.name_was_unchecked) {
            (true, _) => Name::Taken,
            (_, true) => Name::Unchecked,
            _ => Name::Free,
        }
    }
}

impl<S: Service> Client<S> {
    pub async fn create(&self, wanted: &Wanted<'_>, desired: &str) -> Created {
        let name = self.check_name(wanted).await;
        // Some creates overwrite what has the name, and would succeed.
        if name == Name::Taken && !self.has_just_deleted(wanted) {
            let message = "A resource has this name, so no request was sent.";
            let failure = Failure::new(Stage::Unsent, "AlreadyExists", message);
            return Created::Failed(failure, Remains::Anothers(wanted.name.clone()));
        }
        let (mut sent, mut earlier, mut others) = (Resubmissions::default(), None, HashSet::new());
        loop {
            let failure = match self.request(Change::Create { desired }).await {
                Ok(reported) => match reported.or_else(|| wanted.name.clone()) {
                    Some(id) => return Created::Made(id),
                    None => Failure::malformed("the id of the new resource"),
                },
                Err(failure) => failure,
            };
            let token = failure.request_token.clone();
            if let (Stage::Unfinished, Some(token)) = (failure.stage, &token) {
                let id = self.id_so_far(wanted, name, &failure).await;
                return Created::Undecided(failure, Pending::new(token.clone(), name), id);
            }
            let remains = match (self.remains(wanted, name, &failure).await, token) {
                (Ok(remains), _) => remains,
                (Err(_), Some(token)) => {
                    return Created::Undecided(failure, Pending::new(token, name), None);
                }
                (Err(_), None) => wanted.name.clone().map_or(Remains::Unnamed, Remains::Disputed),
            };
            if !is_safe_to_repeat(wanted, &failure, &remains)
                || !self.should_resubmit(&failure, &mut sent).await
                || self.may_have_left_one(wanted, &failure, &remains, &mut others).await
            {
                // What an earlier request seemed not to have made may have shown since.
                let remains = match (remains, earlier) {
                    (Remains::Anothers(_), Some(id)) => Remains::Disputed(id),
                    (Remains::Nothing, Some(id)) => Remains::Unseen(id),
                    (remains, _) => remains,
                };
                return Created::Failed(failure, remains);
            }
            if let Remains::Unseen(id) = remains {
                earlier = Some(id);
            }
        }
    }

    /// What has the name may then be only the trace of it.
    fn has_just_deleted(&self, wanted: &Wanted<'_>) -> bool {
        let deletion = wanted.name.as_ref().and_then(|name| self.recent().deletion_of(name));
        deletion.is_some_and(|time| self.service.now() < time + SLOW_SPREAD)
    }

    async fn check_name(&self, wanted: &Wanted<'_>) -> Name {
        let Some(name) = &wanted.name else { return Name::Free };
        let share = self.limit.map_or(NAME_PATIENCE, |limit| NAME_PATIENCE.min(limit.timeout / 2));
        // Calls go on for a moment after their timeout, which the create cannot spare.
        let client = self.within(share);
        let identifier = (wanted.address)(name);
        tokio::select! {
            biased;
            taken = client.lingers(&identifier) => match taken {
                Ok(true) => Name::Taken,
                Ok(false) => Name::Free,
                Err(_) => Name::Unchecked,
            },
            _ = client.pause(share) => Name::Unchecked,
        }
    }
}

/// Whether a second request cannot leave two resources.
fn is_safe_to_repeat(wanted: &Wanted<'_>, failure: &Failure, remains: &Remains) -> bool {
    let was_turned_down = failure.stage == Stage::Failed && failure.is_turned_down();
    match remains {
        Remains::Ours(_) | Remains::Disputed(_) => false,
        Remains::Nothing => true,
        _ if wanted.name.is_some() => true,
        // The clash shows that the service takes a name only once.
        Remains::Anothers(_) => failure.code == Code::AlreadyExists,
        // A handler that has named a resource and met a passing trouble has begun to make it.
        Remains::Unseen(_) => was_turned_down && failure.code != Code::ResourceConflict,
        Remains::Unnamed => {
            was_turned_down || (failure.stage == Stage::Failed && failure.code == Code::Throttling)
        }
    }
}
