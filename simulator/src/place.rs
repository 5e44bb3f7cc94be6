//! Accounts and regions.

/// The account of every caller that has no key or role in another.
pub const ACCOUNT: &str = "123456789012";

pub const DEFAULT_REGION: &str = "us-east-1";

/// One region of one account. Each has resources and requests of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub account: String,
    pub region: String,
}

impl Place {
    pub fn new(account: &str, region: &str) -> Self {
        Self { account: account.to_owned(), region: region.to_owned() }
    }

    /// That region of [`ACCOUNT`].
    pub fn region(region: &str) -> Self {
        Self::new(ACCOUNT, region)
    }

    /// Where the account's global resources live.
    pub(crate) fn global(&self) -> Self {
        Self::new(&self.account, self.partition_and_home().1)
    }

    pub(crate) fn partition(&self) -> &'static str {
        self.partition_and_home().0
    }

    fn partition_and_home(&self) -> (&'static str, &'static str) {
        if self.region.starts_with("cn-") {
            ("aws-cn", "cn-north-1")
        } else if self.region.starts_with("us-gov-") {
            ("aws-us-gov", "us-gov-west-1")
        } else {
            ("aws", DEFAULT_REGION)
        }
    }
}

impl Default for Place {
    fn default() -> Self {
        Self::region(DEFAULT_REGION)
    }
}
