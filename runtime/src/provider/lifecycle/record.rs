//! What private state holds of a resource beside the engine's notes.
//!
//! Private state is a map of base64 values, as terraform-plugin-framework has it, and the record is
//! one entry. While a create is pending, the map is wrapped in an [`Envelope`].

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::cloud_control::Pending;

const KEY: &str = "ccforge_record";

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Where the resource lives. A global one has no region.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) region: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) account: Option<String>,
    /// It was made, and no read has found it yet.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) unread: bool,
    #[serde(skip)]
    pub(super) pending: Option<Pending>,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    pending_create_v1: Pending,
    engine: Vec<u8>,
}

impl Record {
    pub fn of(private: &[u8]) -> Self {
        Self::take(private).0
    }

    pub fn region(&self) -> Option<&str> {
        self.region.as_deref()
    }

    /// Fills in what is not recorded yet.
    pub fn presume_place(&mut self, region: Option<&str>, account: Option<&str>) {
        self.region = self.region.take().or(region.map(str::to_owned));
        self.account = self.account.take().or(account.map(str::to_owned));
    }

    /// The record, and the private state without it.
    pub(super) fn take(private: &[u8]) -> (Self, Vec<u8>) {
        let (pending, private) = match serde_json::from_slice::<Envelope>(private) {
            Ok(envelope) => (Some(envelope.pending_create_v1), envelope.engine),
            Err(_) => (None, private.to_vec()),
        };
        let mut entries = entries(&private);
        let Some(entry) = entries.remove(KEY) else {
            return (Self { pending, ..Self::default() }, private);
        };
        // The next read learns again what a damaged record held.
        let bytes = entry.as_str().and_then(|text| STANDARD.decode(text).ok());
        let record: Self =
            bytes.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
        (Self { pending, ..record }, Json::Object(entries).to_string().into_bytes())
    }

    /// The private state with this record in it.
    pub(super) fn put(self, mut private: Vec<u8>) -> Vec<u8> {
        let record = json!(self);
        if record != json!({}) {
            let mut entries = entries(&private);
            entries.insert(KEY.to_owned(), STANDARD.encode(record.to_string()).into());
            private = Json::Object(entries).to_string().into_bytes();
        }
        match self.pending {
            Some(pending) => json!(Envelope { pending_create_v1: pending, engine: private })
                .to_string()
                .into_bytes(),
            None => private,
        }
    }
}

fn entries(private: &[u8]) -> Map<String, Json> {
    serde_json::from_slice(private).unwrap_or_default()
}
