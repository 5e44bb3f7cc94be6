//! The data sources that every provider has, which say who it acts as, and where.

/// A string attribute's name and description.
pub type Member = (&'static str, &'static str);

pub const CALLER_IDENTITY: [Member; 4] = [
    ("account_id", "The account that the credentials belong to."),
    ("arn", "The user or the role session."),
    ("id", "The same as `account_id`."),
    ("user_id", "The unique id of the user or the role session."),
];

pub const PARTITION: [Member; 4] = [
    ("dns_suffix", "The domain of its services, such as `amazonaws.com`."),
    ("id", "The same as `partition`."),
    ("partition", "The second field of its ARNs, such as `aws`."),
    ("reverse_dns_prefix", "That domain backwards, such as `com.amazonaws`."),
];

pub const REGION: [Member; 3] = [
    ("id", "The same as `region`."),
    ("name", "The same as `region`."),
    ("region", "The region. Defaults to the provider's."),
];

/// Each under its name without the provider's.
pub const ALL: [(&str, &[Member]); 3] =
    [("caller_identity", &CALLER_IDENTITY), ("partition", &PARTITION), ("region", &REGION)];
