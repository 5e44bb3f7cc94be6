//! What a create that did not succeed has left, and whose it is.
//!
//! A failed request may name a resource that it made, one that it only meant to make, one that was
//! there before, or none. Reads before and after the request tell these apart, and where they
//! cannot, the resource stays out of the state: to import ours is easier than to restore another's.

use std::collections::HashSet;

use serde_json::Value as Json;

use super::client::Client;
use super::code::Code;
use super::failure::{Failure, Stage};
use super::presence::{LAG, Read};
use super::redact::strings_in;
use super::resemblance::{Resemblance, resemblance};
use super::service::Service;

/// How many of a type's resources are looked through for one that a request left without a word.
const MOST_SUSPECTS: usize = 100;

/// The resource that a create is for.
pub struct Wanted<'a> {
    /// Its id, where the caller chooses all of it. No two resources can then result.
    pub name: Option<String>,
    /// The model that was sent, without the values that no read shows.
    pub model: Json,
    /// Gives the identifier to send for an id.
    pub address: Box<dyn Fn(&str) -> String + Send + Sync + 'a>,
}

/// What reads said of the name before the create.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// Nothing had it, or the service chooses it.
    Free,
    Taken,
    /// The reads failed.
    Unchecked,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remains {
    /// No request was accepted.
    Nothing,
    Ours(String),
    /// The name is taken.
    Anothers(Option<String>),
    /// Reads do not find the resource with this id.
    Unseen(String),
    /// One with this id may exist, and may be ours or another's.
    Disputed(String),
    /// One may exist, under an id that the service did not give.
    Unnamed,
}

impl<S: Service> Client<S> {
    /// Fails when the reads that would decide it do.
    pub(super) async fn remains(
        &self,
        wanted: &Wanted<'_>,
        name: Name,
        failure: &Failure,
    ) -> Result<Remains, Failure> {
        let id = failure.identifier.clone().or_else(|| wanted.name.clone());
        if name == Name::Taken || failure.code == Code::AlreadyExists {
            return Ok(Remains::Anothers(id));
        }
        if matches!(failure.stage, Stage::Unsent | Stage::Refused) {
            return Ok(Remains::Nothing);
        }
        let Some(id) = id else { return Ok(Remains::Unnamed) };
        let (address, is_named) = ((wanted.address)(&id), failure.identifier.is_some());
        let may_be_older = wanted.chooses(&id) || failure.suggests_clash();
        // It was made, though reads may not see it until it settles.
        if failure.code == Code::NotStabilized && is_named {
            let is_anothers = may_be_older
                && matches!(self.read(&address).await, Ok(Read::Hit(live))
                    if resemblance(&wanted.model, &live.properties) == Resemblance::Differs);
            return Ok(if is_anothers { Remains::Disputed(id) } else { Remains::Ours(id) });
        }
        let was_throttled = failure.code == Code::Throttling;
        let live = match self.look(&address, LAG).await {
            Ok(None) => return Ok(Remains::Unseen(id)),
            _ if !may_be_older => return Ok(Remains::Ours(id)),
            _ if name == Name::Unchecked
                || says_it_exists(failure, &id)
                || (was_throttled && !is_named) =>
            {
                return Ok(Remains::Disputed(id));
            }
            Ok(Some(live)) => live,
            Err(failure) => return Err(failure),
        };
        Ok(match resemblance(&wanted.model, &live.properties) {
            Resemblance::Whole => Remains::Ours(id),
            Resemblance::Partial if is_named => Remains::Ours(id),
            _ => Remains::Disputed(id),
        })
    }

    /// Before a second request for a resource whose id the service chooses. A handler that turned
    /// the model down should have made nothing, and this looks in the type's list whether it has.
    /// `others` are the ids that an earlier look has cleared.
    pub(super) async fn may_have_left_one(
        &self,
        wanted: &Wanted<'_>,
        failure: &Failure,
        remains: &Remains,
        others: &mut HashSet<String>,
    ) -> bool {
        let is_open = matches!(remains, Remains::Unnamed | Remains::Unseen(_));
        if !is_open || wanted.name.is_some() || failure.code == Code::Throttling {
            return false;
        }
        if *remains == Remains::Unnamed && self.pause(LAG).await.is_err() {
            return true;
        }
        let listed = match self.list(None, MOST_SUSPECTS).await {
            Ok(listed) => listed,
            // Many types have no list, or one that needs arguments.
            Err(failure) => return failure.is_outage(),
        };
        if let Remains::Unseen(id) = remains {
            return listed.contains(id);
        }
        for id in listed {
            if !others.insert(id.clone()) || self.recent().named.contains(&id) {
                continue;
            }
            let is_suspect = match self.get(&(wanted.address)(&id)).await {
                Ok(live) => live.is_some_and(|live| {
                    resemblance(&wanted.model, &live.properties) == Resemblance::Whole
                }),
                Err(failure) => failure.is_outage(),
            };
            // Another of our requests may have named it meanwhile.
            if is_suspect && !self.recent().named.contains(&id) {
                return true;
            }
        }
        false
    }

    /// The id that the state may hold for a create that still runs. Terraform can send that id's
    /// delete without the request's token, so it must not be another's.
    pub(super) async fn id_so_far(
        &self,
        wanted: &Wanted<'_>,
        name: Name,
        failure: &Failure,
    ) -> Option<String> {
        let (Some(id), Name::Free) = (failure.identifier.clone(), name) else { return None };
        if wanted.name.is_none() {
            return Some(id);
        }
        let Ok(Read::Hit(live)) = self.read(&(wanted.address)(&id)).await else { return None };
        match resemblance(&wanted.model, &live.properties) {
            Resemblance::Differs => None,
            _ => Some(id),
        }
    }
}

impl Wanted<'_> {
    /// Another caller could have come to the same id: it is a name, or an ARN or a URL made of one.
    fn chooses(&self, id: &str) -> bool {
        let last = last_segment(id);
        self.name.is_some() || strings_in(&self.model).iter().any(|sent| sent == last)
    }
}

fn last_segment(id: &str) -> &str {
    id.rsplit(['|', '/', ':']).next().unwrap_or(id)
}

/// The message says that this id already exists, rather than something within it.
fn says_it_exists(failure: &Failure, id: &str) -> bool {
    let name = last_segment(id).to_lowercase();
    let message = failure.message.to_lowercase();
    let subject = message.split_once("already exist").map_or("", |(subject, _)| subject);
    let is_word = |edge: Option<char>| !edge.is_some_and(char::is_alphanumeric);
    subject.match_indices(&name).any(|(at, _)| {
        is_word(subject[..at].chars().next_back())
            && is_word(subject[at + name.len()..].chars().next())
    })
}
