//! Terraform's private state of one resource: a map, with a key for each part of the provider.
//!
//! Each value is JSON in base64. That form is terraform-plugin-framework's, so
//! terraform-provider-awscc can still open our state.

use std::collections::BTreeMap;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// The engine's notes on each value.
    Notes,
    /// Where the resource lives, and whether a read has found it.
    Record,
    /// A create that was undecided when its apply ended.
    PendingCreate,
    /// The configuration put the resource outside the provider's region.
    Placed,
    /// Moved in from another type, and not read since.
    MovedUnread,
}

impl Key {
    fn name(self) -> &'static str {
        match self {
            Self::Notes => "ccforge",
            Self::Record => "ccforge_record",
            Self::PendingCreate => "ccforge_pending",
            Self::Placed => "ccforge_placed",
            Self::MovedUnread => "ccforge_unread",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Private(BTreeMap<String, Json>);

/// Releases dddc436 and 26a6323 wrapped the map in this while a create was pending.
#[derive(Deserialize)]
struct Wrapped {
    pending_create_v1: Json,
    engine: Vec<u8>,
}

impl Private {
    /// What is no map was written by another provider, and says nothing to us.
    pub fn decode(bytes: &[u8]) -> Self {
        let Ok(wrapped) = serde_json::from_slice::<Wrapped>(bytes) else {
            return Self(serde_json::from_slice(bytes).unwrap_or_default());
        };
        let mut private = Self(serde_json::from_slice(&wrapped.engine).unwrap_or_default());
        private.set(Key::PendingCreate, &wrapped.pending_create_v1);
        private
    }

    pub fn encode(&self) -> Vec<u8> {
        if self.0.is_empty() { Vec::new() } else { json!(self.0).to_string().into_bytes() }
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.contains_key(key.name())
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> serde_json::Result<Option<T>> {
        let Some(encoded) = self.0.get(key.name()).and_then(Json::as_str) else { return Ok(None) };
        let bytes = STANDARD.decode(encoded).map_err(serde_json::Error::custom)?;
        serde_json::from_slice(&bytes).map(Some)
    }

    /// A value that says nothing (null, `false` or `{}`) takes the key away.
    pub fn set(&mut self, key: Key, value: &impl Serialize) {
        let value = json!(value);
        if [Json::Null, json!(false), json!({})].contains(&value) {
            self.0.remove(key.name());
        } else {
            self.0.insert(key.name().to_owned(), STANDARD.encode(value.to_string()).into());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wrapped_form_opens_with_every_key_and_is_written_as_one_map() {
        let inner = br#"{"ccforge_placed":"dHJ1ZQ=="}"#.to_vec();
        let old = json!({"pending_create_v1": {"token": "t"}, "engine": inner}).to_string();
        let private = Private::decode(&Private::decode(old.as_bytes()).encode());
        assert_eq!(private.get(Key::PendingCreate).unwrap(), Some(json!({"token": "t"})));
        assert_eq!(private.get(Key::Placed).unwrap(), Some(true));
        assert!(private.0.values().all(Json::is_string));
    }
}
