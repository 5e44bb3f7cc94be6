//! The account and the region of a resource. Only there is an ARN the same as a bare name.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value as Json;

use crate::private::{Key, Private};

/// Each part is a hash, so that every [`super::site::Site`] can carry a copy. `None` is not known.
#[derive(Clone, Copy, Default)]
pub struct Home {
    account: Option<u64>,
    region: Option<u64>,
}

impl Home {
    pub fn of(private: &Private) -> Self {
        let record: Json = private.get(Key::Record).unwrap_or_default().unwrap_or_default();
        let [account, region] = ["account", "region"].map(|part| record[part].as_str().map(hash));
        Self { account, region }
    }

    pub fn knows_account(self) -> bool {
        self.account.is_some()
    }

    /// Whether the text is an ARN that names another account or region.
    pub fn excludes(self, text: &str) -> bool {
        let Some(arn) = text.strip_prefix("arn:") else { return false };
        let mut parts = arn.split(':').skip(2);
        [self.region, self.account].into_iter().zip(&mut parts).any(|(own, named)| {
            // What AWS itself owns, such as a managed policy, has a name in every account.
            !["", "aws"].contains(&named) && own.is_some_and(|own| own != hash(named))
        })
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
