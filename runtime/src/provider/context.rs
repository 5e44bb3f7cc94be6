//! The data sources that say who the provider acts as, and where.

use ccforge_constraints::contexts::{self, Member};

use super::server::Server;
use super::{Answer, STRING, optional, shape};
use crate::aws::Session;
use crate::diagnostic::Diagnostic;
use crate::schema::{Attribute, Presence, Shape};
use crate::value::Value;

/// The start of a region's name, its partition, and the domain of that partition's services.
const PARTITIONS: [(&str, &str, &str); 7] = [
    ("cn-", "aws-cn", "amazonaws.com.cn"),
    ("eu-isoe-", "aws-iso-e", "cloud.adc-e.uk"),
    ("eusc-", "aws-eusc", "amazonaws.eu"),
    ("us-gov-", "aws-us-gov", "amazonaws.com"),
    ("us-iso-", "aws-iso", "c2s.ic.gov"),
    ("us-isob-", "aws-iso-b", "sc2s.sgov.gov"),
    ("us-isof-", "aws-iso-f", "csp.hci.ic.gov"),
];

/// Those from `first_argument` on can be configured.
const fn attributes<const N: usize>(members: [Member; N], first_argument: usize) -> [Attribute; N] {
    let (mut all, mut index) = ([Attribute::OPTIONAL; N], 0);
    while index < N {
        all[index] = optional(members[index].0, STRING, members[index].1);
        if index < first_argument {
            all[index].presence = Presence::ReadOnly;
        }
        index += 1;
    }
    all
}

static CALLER_IDENTITY: Shape = shape(&attributes(contexts::CALLER_IDENTITY, usize::MAX));
static PARTITION: Shape = shape(&attributes(contexts::PARTITION, usize::MAX));
static REGION: Shape = shape(&attributes(contexts::REGION, 1));

#[derive(Clone, Copy)]
pub enum Context {
    CallerIdentity,
    Partition,
    Region,
}

impl Context {
    pub const REGION_ARGUMENTS: [&str; 2] = ["region", "name"];

    const ALL: [(&str, Self); 3] = [
        ("caller_identity", Self::CallerIdentity),
        ("partition", Self::Partition),
        ("region", Self::Region),
    ];

    pub fn shape(self) -> &'static Shape {
        match self {
            Self::CallerIdentity => &CALLER_IDENTITY,
            Self::Partition => &PARTITION,
            Self::Region => &REGION,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::CallerIdentity => "Whom the provider's credentials belong to.",
            Self::Partition => "The partition of the provider's region.",
            Self::Region => "The provider's region.",
        }
    }

    pub async fn read(self, session: &Session, config: &Value) -> Answer<Value> {
        let reversed;
        let members: &[(&str, &str)] = match self {
            Self::CallerIdentity => {
                let caller = session.caller().await?;
                let account = caller.account.as_str();
                &[
                    ("account_id", account),
                    ("arn", &caller.arn),
                    ("id", account),
                    ("user_id", &caller.user_id),
                ]
            }
            Self::Partition => {
                let special =
                    PARTITIONS.iter().find(|(start, ..)| session.region.starts_with(start));
                let &(_, name, domain) = special.unwrap_or(&("", "aws", "amazonaws.com"));
                reversed = domain.rsplit('.').collect::<Vec<_>>().join(".");
                &[
                    ("dns_suffix", domain),
                    ("id", name),
                    ("partition", name),
                    ("reverse_dns_prefix", &reversed),
                ]
            }
            Self::Region => {
                let region = match Self::REGION_ARGUMENTS.map(|name| config.get(name).as_str()) {
                    [Some(one), Some(other)] if one != other => {
                        let detail = "Set `region` or `name`, not both.";
                        return Err(Diagnostic::error("Conflicting attributes", detail));
                    }
                    [one, other] => one.or(other).unwrap_or(&session.region),
                };
                &[("id", region), ("name", region), ("region", region)]
            }
        };
        Ok(Value::Object(members.iter().map(|&(name, text)| (name.into(), text.into())).collect()))
    }
}

impl Server {
    /// Each under its name, unless a generated data source has that name.
    pub(super) fn contexts(&self) -> impl Iterator<Item = (String, Context)> {
        let named = Context::ALL.map(|(name, it)| (format!("{}_{name}", self.provider.name), it));
        named
            .into_iter()
            .filter(|(name, _)| self.served(name).is_err() && self.plural(name).is_none())
    }
}
