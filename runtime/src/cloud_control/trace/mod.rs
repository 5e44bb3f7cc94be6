//! The lines of a trace: one for each call that the service has answered for good.

mod masks;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde_json::{Value as Json, json};

use self::masks::Masks;
use super::failure::{Failure, Stage};
use super::service::{Change, Live};
use crate::aws::{Journal, Session};
use crate::schema::Resource;

const FORMAT: u32 = 1;

/// A call, with what it gave if it succeeded.
pub enum Entry<'a> {
    Change(Change<'a>, Option<&'a str>),
    Read(&'a str, Option<&'a Live>),
    List(Option<&'a Json>, &'a [Live]),
}

/// Writes the calls about one resource.
pub struct Trace {
    pub session: Arc<Session>,
    journal: Arc<Journal>,
    resource: &'static Resource,
    masks: Mutex<Masks>,
}

impl Trace {
    /// None unless the run is recorded.
    pub fn of(session: &Arc<Session>, resource: &'static Resource) -> Option<Self> {
        let journal = session.journal.clone()?;
        let masks = Mutex::new(Masks::new(journal.clone(), resource.shape));
        Some(Self { session: session.clone(), journal, resource, masks })
    }

    /// Learns the secrets of a model that no call carries, since a message may quote them.
    pub fn confide(&self, mut model: Json) {
        self.masks().model(&mut model);
    }

    pub fn write(&self, entry: Entry<'_>, failure: Option<&Failure>, account: Option<&str>) {
        let mut masks = self.masks();
        let (call, identifier, mut line) = match entry {
            Entry::Change(change @ Change::Create { .. }, id) => {
                ("create", id, json!({ "model": change.body() }))
            }
            Entry::Change(change @ Change::Update { identifier, .. }, _) => {
                ("update", Some(identifier), json!({ "patch": change.body() }))
            }
            Entry::Change(Change::Delete { identifier }, _) => {
                ("delete", Some(identifier), json!({}))
            }
            Entry::Read(identifier, live) => {
                ("read", Some(identifier), json!({ "properties": live.map(|it| &it.properties) }))
            }
            Entry::List(model, listed) => {
                let ids: Vec<_> = listed.iter().map(|it| self.id(&it.identifier)).collect();
                ("list", None, json!({ "model": model, "identifiers": ids }))
            }
        };
        masks.model(&mut line["model"]);
        masks.model(&mut line["properties"]);
        masks.patch(&mut line["patch"]);
        line["identifier"] = identifier.map(|it| self.id(it)).into();
        if let Some(failure) = failure {
            line["message"] = masks.message(&failure.message).into();
        }
        masks.everywhere(&mut line, account);

        line["format"] = FORMAT.into();
        line["type"] = self.resource.type_name.into();
        line["region"] = self.session.region.as_str().into();
        line["call"] = call.into();
        line["outcome"] = if failure.is_some() { "failure" } else { "success" }.into();
        if let Some(failure) = failure {
            line["code"] = failure.name.as_str().into();
            line["stage"] = if failure.stage == Stage::Failed { "handler" } else { "call" }.into();
        }
        if let Json::Object(members) = &mut line {
            members.retain(|_, member| !member.is_null());
        }
        self.journal.append(&line.to_string());
    }

    /// The id for an identifier in either of its forms, so that a resource has one name throughout.
    fn id(&self, identifier: &str) -> String {
        let members: Json = serde_json::from_str(identifier).unwrap_or_default();
        let parts = self.resource.identifier.iter().map(|part| {
            members[self.resource.shape.attribute(part.path.first()?)?.property].as_str()
        });
        match parts.collect::<Option<Vec<_>>>() {
            Some(parts) if !parts.is_empty() => parts.join("|"),
            _ => identifier.to_owned(),
        }
    }

    fn masks(&self) -> MutexGuard<'_, Masks> {
        self.masks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
