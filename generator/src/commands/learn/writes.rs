//! The creates and updates of one resource, each with the reads before and after it.

use ccforge_simulator::{Event, History, Verb};
use serde_json::{Value, json};

use super::sighting::is_part;

pub struct Write<'a> {
    pub event: &'a Event,
    /// The read that an update patched.
    pub before: Option<&'a Value>,
    /// The model that was created, or that the patch made.
    pub sent: Value,
    /// The values that earlier writes set.
    pub configured: Value,
    /// The reads until the next write, without those that still trailed this one.
    pub reads: Vec<&'a Value>,
}

/// An update is left out if the trace lacks the read that it patched.
pub fn of<'a>(history: &History<'a>) -> Vec<Write<'a>> {
    let (mut writes, mut configured, mut latest) = (Vec::new(), json!({}), None);
    for run in history.events.chunk_by(|_, next| next.call == Verb::Read) {
        let (event, before) = (run[0], latest);
        let reads = run.iter().filter(|read| read.call == Verb::Read && read.succeeded());
        let mut reads: Vec<_> = reads.map(|&read| &read.properties).collect();
        if !reads.is_empty() || event.succeeded() {
            latest = reads.last().copied();
        }
        let sent = match event.call {
            Verb::Create => Some(event.model.clone()),
            Verb::Update => before.and_then(|read| event.patched(read)),
            _ => None,
        };
        let Some(sent) = sent else { continue };
        if reads.iter().any(|&read| Some(read) != before) {
            reads.retain(|&read| Some(read) != before);
        }
        let write = Write { event, before, sent, configured: configured.clone(), reads };
        if event.succeeded() {
            write.edit(&mut configured);
        }
        writes.push(write);
    }
    writes
}

impl Write<'_> {
    /// Makes the same changes to a configuration, which lacks what the service filled in.
    pub fn edit(&self, configuration: &mut Value) {
        carry(configuration, self.before.unwrap_or(&json!({})), &self.sent);
    }
}

fn carry(configuration: &mut Value, before: &Value, after: &Value) {
    let (Value::Object(members), Value::Object(old), Value::Object(new)) =
        (&mut *configuration, before, after)
    else {
        return configuration.clone_from(after);
    };
    members.retain(|name, _| new.contains_key(name) || !old.contains_key(name));
    for (name, value) in new.iter().filter(|&(name, value)| old.get(name) != Some(value)) {
        let is_only_cleared = old.get(name).is_some_and(|old| is_part(value, old, Value::eq));
        if members.contains_key(name) || !is_only_cleared {
            carry(members.entry(name).or_insert(Value::Null), &before[name], value);
        }
    }
}
