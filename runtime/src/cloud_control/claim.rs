//! From what the state says of a resource to what stands behind it.

use super::client::Client;
use super::code::Code;
use super::creation::Pending;
use super::failure::{Failure, Stage};
use super::presence::LAG;
use super::remains::{Remains, Wanted};
use super::service::{Live, Service};

/// What the state says.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub id: Option<String>,
    pub pending: Option<Pending>,
    /// No read has found the resource yet, so one that misses it proves nothing.
    pub is_unread: bool,
}

impl Claim {
    fn was_read(&self) -> bool {
        !self.is_unread && self.pending.is_none()
    }
}

pub enum Found {
    /// With its id, which a read may spell otherwise.
    Live(String, Live),
    /// It was made, and has never been readable.
    Unseen(String),
    /// The create with this token has not ended.
    Running(String),
    Gone,
    /// Its create failed, and left nothing that is surely ours.
    NeverMade(Failure, Remains),
}

pub enum Destroyed {
    Deleted,
    AlreadyGone,
    NeverMade(Failure, Remains),
}

enum Resolution {
    Exists(String),
    NeverMade(Failure, Remains),
}

impl<S: Service> Client<S> {
    /// A create that still runs is waited for only if `is_patient`.
    pub async fn find(
        &self,
        wanted: &Wanted<'_>,
        claim: &Claim,
        is_patient: bool,
    ) -> Result<Found, Failure> {
        let id = match self.resolve(wanted, claim, is_patient).await {
            Ok(Resolution::Exists(id)) => id,
            Ok(Resolution::NeverMade(failure, remains)) => {
                return Ok(Found::NeverMade(failure, remains));
            }
            Err(Failure {
                stage: Stage::Unfinished,
                code: Code::Timeout,
                request_token: Some(token),
                ..
            }) => return Ok(Found::Running(token)),
            Err(failure) => return Err(failure),
        };
        let is_unread = !claim.was_read();
        match self.look(&(wanted.address)(&id), LAG).await {
            Ok(Some(live)) => Ok(Found::Live(id, live)),
            Ok(None) if is_unread => Ok(Found::Unseen(id)),
            Err(miss) if is_unread && miss.suggests_absence() => Ok(Found::Unseen(id)),
            Ok(None) => Ok(Found::Gone),
            Err(failure) => Err(failure),
        }
    }

    pub async fn destroy(&self, wanted: &Wanted<'_>, claim: &Claim) -> Result<Destroyed, Failure> {
        let id = match self.resolve(wanted, claim, true).await? {
            Resolution::Exists(id) => id,
            Resolution::NeverMade(failure, remains) => {
                return Ok(Destroyed::NeverMade(failure, remains));
            }
        };
        let was_deleted = self.delete(&id, &(wanted.address)(&id), claim.was_read()).await?;
        Ok(if was_deleted { Destroyed::Deleted } else { Destroyed::AlreadyGone })
    }

    /// Looks into any create that an earlier apply left undecided.
    async fn resolve(
        &self,
        wanted: &Wanted<'_>,
        claim: &Claim,
        is_patient: bool,
    ) -> Result<Resolution, Failure> {
        let known = claim.id.clone();
        let Some(pending) = &claim.pending else {
            return known.map(Resolution::Exists).ok_or_else(Failure::no_id);
        };
        let mut failure = match self.resume(&pending.request_token, is_patient).await {
            Ok(reported) => match reported.or(known).or_else(|| wanted.name.clone()) {
                Some(id) => return Ok(Resolution::Exists(id)),
                None => {
                    let failure = Failure::malformed("the id of the new resource");
                    return Ok(Resolution::NeverMade(failure, Remains::Unnamed));
                }
            },
            Err(failure) if failure.stage == Stage::Failed => failure,
            // The service forgets a request after a week.
            Err(failure) if failure.code == Code::RequestTokenNotFound => {
                return known.map(Resolution::Exists).ok_or(failure);
            }
            Err(failure) => return Err(failure),
        };
        failure.identifier = failure.identifier.or(known);
        Ok(match self.remains(wanted, pending.name(), &failure).await? {
            Remains::Ours(id) => Resolution::Exists(id),
            remains => Resolution::NeverMade(failure, remains),
        })
    }
}
