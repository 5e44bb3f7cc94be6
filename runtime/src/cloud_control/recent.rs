//! What this process has created, changed or deleted, and when.
//!
//! A request refers to a resource by its id, its name or an ARN. All of those end in the same word,
//! so that word is what is kept and looked for.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use serde_json::Value as Json;

use super::redact::strings_in;
use super::service::Change;

#[derive(Default)]
pub struct Recent {
    written: HashMap<String, Instant>,
    deleted: HashMap<String, Instant>,
    /// The last delete or update, either of which may have let go of something.
    last_release: Option<Instant>,
    /// When the last create ended, however it did.
    pub last_create: Option<Instant>,
    /// Every id that one of our requests has given.
    pub named: HashSet<String>,
}

impl Recent {
    /// For a change that succeeded.
    pub fn note(&mut self, change: Change<'_>, id: &str, now: Instant) {
        let names = id.split('|').filter_map(last_word).map(|name| (name, now));
        match change {
            Change::Delete { .. } => self.deleted.extend(names),
            _ => self.written.extend(names),
        }
        if !matches!(change, Change::Create { .. }) {
            self.last_release = Some(now);
        }
    }

    /// For the values that the service gave a new resource. A plain word such as `ACTIVE` is no name.
    pub fn note_values(&mut self, values: &[&str], now: Instant) {
        let names =
            values.iter().filter(|it| it.contains(|c: char| !c.is_alphabetic() && c != '_'));
        self.written.extend(names.filter_map(|it| Some((last_word(it)?, now))));
    }

    /// The latest change that the service may not have caught up with when it judges this one.
    pub fn bearing_on(&self, change: Change<'_>) -> Option<Instant> {
        if matches!(change, Change::Delete { .. }) {
            return self.last_release;
        }
        let words = words_in(change);
        latest(&self.written, &words).max(latest(&self.deleted, &words))
    }

    /// When something was last deleted whose name this change holds.
    pub fn namesake_deleted(&self, change: Change<'_>) -> Option<Instant> {
        latest(&self.deleted, &words_in(change))
    }

    /// When the resource with this id was deleted.
    pub fn deletion_of(&self, id: &str) -> Option<Instant> {
        let times = id.split('|').filter_map(last_word).map(|name| self.deleted.get(&name));
        times.min().flatten().copied()
    }
}

fn latest(times: &HashMap<String, Instant>, words: &[String]) -> Option<Instant> {
    words.iter().filter_map(|word| times.get(word)).max().copied()
}

fn words_in(change: Change<'_>) -> Vec<String> {
    let body = change.body();
    let texts = match &body {
        Json::Array(patch) => patch.iter().flat_map(|step| strings_in(&step["value"])).collect(),
        model => strings_in(model),
    };
    texts.iter().flat_map(|text| words(text)).map(str::to_lowercase).collect()
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split([':', '/', '|'])
}

/// A number is an account, a version or a prefix length, and names nothing by itself.
fn last_word(text: &str) -> Option<String> {
    words(text).rfind(|word| word.contains(char::is_alphabetic)).map(str::to_lowercase)
}
