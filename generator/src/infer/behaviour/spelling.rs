//! Which texts a service may take for the same value.
//!
//! # Spellings
//!
//! | Spelling | Inferred from |
//! |---|---|
//! | `json` | A description that says JSON, or a name such as `PolicyDocument` |
//! | `policy` | A name that ends in `Policy` or `PolicyDocument`, with its description |
//! | `timestamp` | `format: date-time`, or a name that ends in `Time`, `Date`, `At` or `Until` |
//! | `arn-or-id` | "name or ARN" in the description; KMS keys, roles and functions; create-only ids |
//! | `any-case` | "stored as a lowercase string", "not case-sensitive" or a `$lowercase` transform; the names of databases, caches and their groups; engines, protocols, headers and domain names; a `Type` with no `enum` |
//! | `version-prefix` | `EngineVersion` and the like, or "major version" in the description |
//! | `latest` | `PlatformVersion`, or a version whose description mentions `LATEST` |
//! | `trailing-dot` | Domain names |
//! | `trailing-slash` | The description, or a prefix, path or URL that identifies the resource |
//! | `ssh-key` | A public key that is named for SSH, or stands beside an `ed25519` key type |
//! | `rate` | `ScheduleExpression`, or `rate(` in the description |
//!
//! Only `format`, a transform, "stored as a lowercase string" and a description of a policy count as
//! from the schema. The rest are guesses. `exact` and `json-text` come only from overrides.

use std::borrow::Cow;

use super::member::{self, Member};
use super::table::Table;
use super::words;
use crate::model::behaviour::{Basis, Kind, Spelling};
use crate::model::{Check, Type};

const POLICIES: &[&str] = &["Policy", "PolicyDocument", "PolicyText"];

/// A string with such a name is about a document, and is not one.
#[rustfmt::skip]
const NOT_DOCUMENTS: &[&str] = &[
    "Key", "Path", "Type", "Types", "Format", "Formats", "Uri", "Url", "Arn", "Id", "Identifier",
    "Name", "Driver", "Source", "Claim", "Issuer", "Command", "Value", "Version",
];

const TIMES: &[&str] = &["Time", "Date", "Timestamp", "At", "Until"];

const ARN_OR_ID: &[&str] = &[
    "or arn",
    "or the arn",
    "or full arn",
    "arn or ",
    "arn) or ",
    "or amazon resource name",
    "or the amazon resource name",
    "or full amazon resource name",
];

/// The database services store these in lower case, wherever they appear.
const DATABASE_NAMES: &[&str] = &[
    "ParameterGroupName",
    "SubnetGroupName",
    "SubnetGroupIdentifier",
    "OptionGroupName",
    "ClusterIdentifier",
    "InstanceIdentifier",
    "SnapshotIdentifier",
    "ReplicationGroupId",
    "UserGroupId",
    "UserGroupIds",
    "MaintenanceWindow",
];
const DATABASE_GROUPS: &[&str] = &["ParameterGroup", "SubnetGroup", "OptionGroup"];
const DATABASE_SIGNS: &[&str] = &["Engine", "EngineName", "EngineVersion", "SubnetGroupName"];

/// Keywords and header names, whose case means nothing.
const KEYWORDS: &[&str] = &[
    "Engine",
    "EngineName",
    "EngineType",
    "Protocol",
    "Protocols",
    "EventTypes",
    "Headers",
    "HeaderName",
    "HeaderNames",
];

/// These end like the kind of a resource, and name something else.
const NOT_KINDS: &[&str] = &["InstanceType", "NodeType", "ContentType", "ResourceType"];

const DOMAINS: &[&str] =
    &["DomainName", "DomainNames", "Domains", "DnsName", "Fqdn", "SubjectAlternativeNames"];

const RELEASES: &[&str] = &[
    "EngineVersion",
    "ClusterVersion",
    "KubernetesVersion",
    "SoftwareVersion",
    "SystemVersion",
    "SdkVersion",
];

/// How a spelling is known, and why.
type Ground = Option<(Basis, Cow<'static, str>)>;

pub fn infer(site: &Member, members: &[Member], table: &mut Table) {
    let mut put = |spelling, ground: Ground| {
        if let Some((basis, reason)) = ground {
            table.put(member::inferred(site.path.clone(), Kind::Spelling(spelling), basis, reason));
        }
    };
    if let Type::Json(..) = site.attribute.ty.leaf() {
        put(Spelling::Policy, policy(site));
    } else if site.holds_text() && site.allowed().is_empty() && !site.attribute.sensitive {
        put(Spelling::Json, json(site));
        put(Spelling::Policy, policy(site));
        put(Spelling::Timestamp, timestamp(site));
        put(Spelling::ArnOrId, arn_or_id(site));
        put(Spelling::AnyCase, any_case(site, members));
        put(Spelling::VersionPrefix, version_prefix(site));
        put(Spelling::Latest, latest(site));
        put(Spelling::TrailingDot, trailing_dot(site));
        put(Spelling::TrailingSlash, trailing_slash(site));
        put(Spelling::SshKey, ssh_key(site, members));
        put(Spelling::Rate, rate(site));
    }
}

fn guess_if(holds: bool, reason: &'static str) -> Ground {
    if holds { Some((Basis::Guessed, reason.into())) } else { None }
}

fn by_ending(site: &Member, endings: &[&str]) -> Ground {
    Some((Basis::Guessed, format!("its name ends in `{}`", site.ending(endings)?).into()))
}

fn by_phrase(site: &Member, phrases: &[&str]) -> Ground {
    let phrase = site.phrase(phrases)?.trim();
    Some((Basis::Guessed, format!("its description says \"{phrase}\"").into()))
}

fn json(site: &Member) -> Ground {
    let is_described = site.attribute.description.contains("JSON") && !site.ends_in(NOT_DOCUMENTS);
    by_ending(site, &["Json", "PolicyDocument", "PolicyText"])
        .or(guess_if(is_described, "its description says JSON"))
}

fn policy(site: &Member) -> Ground {
    site.ending(POLICIES)?;
    if site.says(&["iam policy", "policy document", "resource policy", "resource-based policy"])
        || site.says(&["trust policy", "key policy", "access policy", "session policy"])
    {
        return Some((Basis::Schema, "it is described as a policy".into()));
    }
    // Many short strings name a policy, such as a TLS one, and many objects are settings.
    let is_document = site.ends_in(&["PolicyDocument"])
        || site.property == "Policy"
        || words::within(site.property, &["Resource", "Repository", "Access", "Key"]).is_some();
    guess_if(is_document, "it is named like a policy")
}

fn timestamp(site: &Member) -> Ground {
    if site.attribute.format.as_deref() == Some("date-time") {
        return Some((Basis::Schema, "its `format` is `date-time`".into()));
    }
    by_ending(site, TIMES)
}

fn arn_or_id(site: &Member) -> Ground {
    let is_of_arns = |check: &Check| matches!(check, Check::Pattern(it) if it.contains("arn:"));
    if site.ends_in(&["Arn", "Arns"]) && site.attribute.ty.leaf().checks().iter().any(is_of_arns) {
        return None;
    }
    let is_key = site.ends_in(&["Key", "KeyId", "KeyArn", "KeyIdentifier"])
        && words::within(site.property, &["Kms", "KMS"]).is_some();
    let is_reference = site.create_only
        && site.ends_in(&["Id", "Ids", "Arn", "Arns", "Identifier"])
        && !site.ends_in(&["AccountId", "AccountIds"]);
    by_phrase(site, ARN_OR_ID)
        .or_else(|| by_ending(site, &["Role", "FunctionName"]))
        .or(guess_if(is_key, "it names a KMS key"))
        .or(guess_if(is_reference, "it is create-only, and named like an id or an ARN"))
}

fn any_case(site: &Member, members: &[Member]) -> Ground {
    if site.says(&["stored as a lowercase", "stored in lowercase", "converted to lowercase"]) {
        return Some((
            Basis::Schema,
            "its description says that it is stored in lower case".into(),
        ));
    }
    if site.attribute.transform.as_deref().is_some_and(only_changes_case) {
        return Some((Basis::Schema, "its `propertyTransform` changes its case".into()));
    }
    let is_described =
        site.says(&["case insensitive", "case-insensitive", "t case sensitive", "t case-sens"]);
    let is_header = site.property == "Name"
        && (site.path.iter().nth_back(1))
            .is_some_and(|parent| words::ending(parent, &["Header", "QueryArgument"]).is_some());
    let is_kind = (site.property == "Type" || (site.is_top_level() && site.ends_in(&["Type"])))
        && !site.ends_in(NOT_KINDS);
    guess_if(is_described, "its description says that its case does not matter")
        .or_else(|| [DATABASE_NAMES, KEYWORDS, DOMAINS].iter().find_map(|it| by_ending(site, it)))
        .or_else(|| guess_if(is_database_name(site, members), "it names a part of a database"))
        .or(guess_if(is_header, "it names a part of an HTTP request"))
        .or(guess_if(is_kind, "it names one of a few kinds, which the schema does not list"))
}

fn only_changes_case(transform: &str) -> bool {
    let argument = ["$lowercase(", "$uppercase("].iter().find_map(|f| transform.strip_prefix(f));
    argument.is_some_and(|rest| !rest.contains(['$', '(', '?']))
}

/// The name of a database, a cache or one of their groups and users.
fn is_database_name(site: &Member, members: &[Member]) -> bool {
    let is_name = site.is_identifier() || site.ends_in(&["Identifier", "UserIds", "Family"]);
    let is_database = || {
        words::ending(&site.resource.type_name, DATABASE_GROUPS).is_some()
            || members.iter().any(|member| member.ends_in(DATABASE_SIGNS))
    };
    (site.is_top_level() && is_name && is_database()) || site.says(&["two consecutive hyphens"])
}

fn version_prefix(site: &Member) -> Ground {
    site.ending(&["Version"])?;
    by_ending(site, RELEASES)
        .or_else(|| by_phrase(site, &["major version", "minor version", "patch version"]))
}

fn latest(site: &Member) -> Ground {
    site.ending(&["Version"])?;
    let is_described = words::of(&site.attribute.description).any(|word| word == "LATEST");
    by_ending(site, &["PlatformVersion"])
        .or(guess_if(is_described, "its description mentions `LATEST`"))
}

fn trailing_dot(site: &Member) -> Ground {
    by_phrase(site, &["trailing dot", "trailing period"]).or_else(|| by_ending(site, DOMAINS))
}

/// Elsewhere a last slash often changes the meaning, as in the prefix of an S3 key.
fn trailing_slash(site: &Member) -> Ground {
    let identifies = site.is_identifier() && site.ends_in(&["Prefix", "Path", "Url"]);
    by_phrase(site, &["trailing slash"])
        .or(guess_if(identifies, "it is a path that identifies the resource"))
}

fn ssh_key(site: &Member, members: &[Member]) -> Ground {
    words::within(site.property, &["PublicKey", "PublicKeys"])?;
    let has_ssh_kinds = |member: &Member| member.allowed().iter().any(|kind| kind == "ed25519");
    let is_ssh = words::within(site.property, &["Ssh", "SSH"]).is_some()
        || members.iter().any(has_ssh_kinds);
    guess_if(is_ssh, "it holds a public key for SSH")
}

fn rate(site: &Member) -> Ground {
    let is_in_schedule = site.property == "Expression" && site.owner.name.ends_with("Schedule");
    by_ending(site, &["ScheduleExpression"])
        .or_else(|| by_phrase(site, &["rate(", " rate expression"]))
        .or(guess_if(is_in_schedule, "it is a schedule"))
}
