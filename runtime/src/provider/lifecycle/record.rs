//! What private state holds of a resource beside the engine's notes.

use serde::{Deserialize, Serialize};

use crate::cloud_control::Pending;
use crate::private::{Key, Private};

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
    /// It lives in the simulator.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) simulated: bool,
    #[serde(skip)]
    pub(super) pending: Option<Pending>,
    /// Private state held it. Other providers' holds none, and the delete of a tainted resource
    /// comes without any.
    #[serde(skip)]
    pub(super) was_stored: bool,
}

impl Record {
    /// The next read learns again what a damaged record held.
    pub fn of(private: &Private) -> Self {
        let record: Option<Self> = private.get(Key::Record).unwrap_or_default();
        let pending = private.get(Key::PendingCreate).unwrap_or_default();
        Self { pending, was_stored: record.is_some(), ..record.unwrap_or_default() }
    }

    pub fn region(&self) -> Option<&str> {
        self.region.as_deref()
    }

    /// Fills in what is not recorded yet.
    pub fn presume_place(&mut self, region: Option<&str>, account: Option<&str>) {
        self.region = self.region.take().or(region.map(str::to_owned));
        self.account = self.account.take().or(account.map(str::to_owned));
    }

    pub fn put(&self, private: &mut Private) {
        private.set(Key::Record, self);
        private.set(Key::PendingCreate, &self.pending);
    }
}
