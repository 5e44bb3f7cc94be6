//! What a create that did not succeed has left, and whose it is.
//!
//! A failed request may name a resource that it made, one that it only meant to make, one that was
//! there before, or none. Reads before and after the request tell these apart, and where they
//! cannot, the resource stays out of the state: to import ours is easier than to restore another's.

use serde_json::Value as Json;

use super::client::Client;
use super::failure::{Failure, Stage};
use super::presence::{LAG, Read};
use super::service::Service;

/// The resource that a create is for.
pub struct Wanted<'a> {
    /// Its id, where the caller chooses all of it. No two resources can then result.
    pub name: Option<String>,
    /// The model that was sent.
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
        if name == Name::Taken || failure.is_already_exists() {
            return Ok(Remains::Anothers(id));
        }
        if matches!(failure.stage, Stage::Unsent | Stage::Refused) {
            return Ok(Remains::Nothing);
        }
        let Some(id) = id else { return Ok(Remains::Unnamed) };
        // It was made, though reads may not see it until it settles.
        if failure.kind() == "NotStabilized" && failure.identifier.is_some() {
            return Ok(Remains::Ours(id));
        }
        let is_generated = wanted.name.is_none();
        let may_be_older = !is_generated || failure.suggests_clash();
        Ok(match self.look(&(wanted.address)(&id), LAG).await {
            Ok(None) => Remains::Unseen(id),
            _ if !may_be_older => Remains::Ours(id),
            _ if name == Name::Unchecked || says_it_exists(failure, &id) => Remains::Disputed(id),
            Ok(Some(live)) if contradicts(&wanted.model, &live.properties) => Remains::Disputed(id),
            Ok(Some(_)) => Remains::Ours(id),
            Err(unread) => return Err(unread),
        })
    }

    /// The id that the state may hold for a create that still runs. Terraform can send that id's
    /// delete without the request's token, so it must not be another's.
    pub(super) async fn id_so_far(
        &self,
        wanted: &Wanted<'_>,
        name: Name,
        failure: &Failure,
    ) -> Option<String> {
        let id = failure.identifier.clone().filter(|_| name == Name::Free)?;
        if wanted.name.is_none() {
            return Some(id);
        }
        match self.read(&(wanted.address)(&id)).await {
            Ok(Read::Hit(live)) if !contradicts(&wanted.model, &live.properties) => Some(id),
            _ => None,
        }
    }
}

/// The message says that this id already exists, rather than something within it.
fn says_it_exists(failure: &Failure, id: &str) -> bool {
    let name = id.rsplit(['|', '/', ':']).next().unwrap_or(id).to_lowercase();
    let message = failure.message.to_lowercase();
    let subject = message.split_once("already exist").map_or("", |(subject, _)| subject);
    let is_word = |edge: Option<char>| !edge.is_some_and(char::is_alphanumeric);
    subject.match_indices(&name).any(|(at, _)| {
        is_word(subject[..at].chars().next_back())
            && is_word(subject[at + name.len()..].chars().next())
    })
}

/// The resource holds a value that cannot be a spelling of the one sent. One that it lacks does not
/// count, because the create did not finish.
fn contradicts(sent: &Json, live: &Json) -> bool {
    match (sent, live) {
        (Json::Object(sent), Json::Object(live)) => {
            sent.iter().any(|(name, sent)| live.get(name).is_some_and(|it| contradicts(sent, it)))
        }
        (Json::Array(sent), Json::Array(live)) => {
            let is_foreign = |live| sent.iter().all(|sent| contradicts(sent, live));
            !sent.is_empty() && !live.is_empty() && live.iter().all(is_foreign)
        }
        (Json::String(sent), Json::String(live)) => {
            if let (Ok(sent), Ok(live)) = (serde_json::from_str(sent), serde_json::from_str(live)) {
                return contradicts(&sent, &live);
            }
            let (sent, live) = (sent.to_lowercase(), live.to_lowercase());
            !sent.contains(&live) && !live.contains(&sent)
        }
        (Json::Number(sent), Json::Number(live)) => sent.as_f64() != live.as_f64(),
        // A flag that the create had yet to set reads as its default.
        _ => false,
    }
}
