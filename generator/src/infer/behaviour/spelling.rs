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

use super::member::Member;
use super::table::Table;
use super::words;
use crate::model::behaviour::{Behaviour, Kind, Spelling};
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

type Rule = fn(&Member, &[Member]) -> Option<Behaviour>;

pub fn infer(site: &Member, members: &[Member], table: &mut Table) {
    let rules: &[Rule] = match site.attribute.ty.leaf() {
        Type::Json(..) => &[policy],
        Type::String(_) if site.allowed().is_empty() && !site.attribute.sensitive => &[
            json,
            policy,
            timestamp,
            arn_or_id,
            any_case,
            version_prefix,
            latest,
            trailing_dot,
            trailing_slash,
            ssh_key,
            rate,
        ],
        _ => &[],
    };
    rules.iter().filter_map(|rule| rule(site, members)).for_each(|found| table.put(found));
}

fn guess(site: &Member, spelling: Spelling, reason: &'static str) -> Behaviour {
    site.guess(Kind::Spelling(spelling), reason)
}

fn by_ending(site: &Member, spelling: Spelling, endings: &[&str]) -> Option<Behaviour> {
    let ending = site.ending(endings)?;
    Some(site.guess(Kind::Spelling(spelling), format!("its name ends in `{ending}`")))
}

fn by_phrase(site: &Member, spelling: Spelling, phrases: &[&str]) -> Option<Behaviour> {
    let phrase = site.phrase(phrases)?.trim();
    Some(site.guess(Kind::Spelling(spelling), format!("its description says \"{phrase}\"")))
}

fn json(site: &Member, _: &[Member]) -> Option<Behaviour> {
    let is_described = site.attribute.description.contains("JSON") && !site.ends_in(NOT_DOCUMENTS);
    by_ending(site, Spelling::Json, &["Json", "PolicyDocument", "PolicyText"])
        .or_else(|| is_described.then(|| guess(site, Spelling::Json, "its description says JSON")))
}

fn policy(site: &Member, _: &[Member]) -> Option<Behaviour> {
    site.ending(POLICIES)?;
    let is_described =
        site.says(&["iam policy", "policy document", "resource policy", "resource-based policy"])
            || site.says(&["trust policy", "key policy", "access policy", "session policy"]);
    if is_described {
        return Some(site.fact(Kind::Spelling(Spelling::Policy), "it is described as a policy"));
    }
    // Many short strings name a policy, such as a TLS one, and many objects are settings.
    let is_document = site.ends_in(&["PolicyDocument"])
        || site.property == "Policy"
        || words::within(site.property, &["Resource", "Repository", "Access", "Key"]).is_some();
    is_document.then(|| guess(site, Spelling::Policy, "it is named like a policy"))
}

fn timestamp(site: &Member, _: &[Member]) -> Option<Behaviour> {
    if site.attribute.format.as_deref() == Some("date-time") {
        return Some(site.fact(Kind::Spelling(Spelling::Timestamp), "its `format` is `date-time`"));
    }
    by_ending(site, Spelling::Timestamp, TIMES)
}

fn arn_or_id(site: &Member, _: &[Member]) -> Option<Behaviour> {
    if site.ends_in(&["Arn", "Arns"]) && has_pattern(site, |pattern| pattern.contains("arn:")) {
        return None;
    }
    let is_key = words::within(site.property, &["Kms", "KMS"]).is_some()
        && site.ends_in(&["Key", "KeyId", "KeyArn", "KeyIdentifier"]);
    let is_reference = site.create_only
        && site.ends_in(&["Id", "Ids", "Arn", "Arns", "Identifier"])
        && !site.ends_in(&["AccountId", "AccountIds"]);
    let reason = (is_key.then_some("it names a KMS key"))
        .or(is_reference.then_some("it is create-only, and named like an id or an ARN"));
    by_phrase(site, Spelling::ArnOrId, ARN_OR_ID)
        .or_else(|| by_ending(site, Spelling::ArnOrId, &["Role", "FunctionName"]))
        .or_else(|| reason.map(|reason| guess(site, Spelling::ArnOrId, reason)))
}

fn any_case(site: &Member, members: &[Member]) -> Option<Behaviour> {
    const CASE: Spelling = Spelling::AnyCase;
    if site.says(&["stored as a lowercase", "stored in lowercase", "converted to lowercase"]) {
        let reason = "its description says that it is stored in lower case";
        return Some(site.fact(Kind::Spelling(CASE), reason));
    }
    if site.attribute.transform.as_deref().is_some_and(only_changes_case) {
        return Some(site.fact(Kind::Spelling(CASE), "its `propertyTransform` changes its case"));
    }
    let is_header = site.property == "Name"
        && (site.path.iter().nth_back(1))
            .is_some_and(|parent| words::ending(parent, &["Header", "QueryArgument"]).is_some());
    let is_kind = (site.property == "Type" || (site.is_top_level() && site.ends_in(&["Type"])))
        && !site.ends_in(NOT_KINDS);
    let reason = (is_database_name(site, members).then_some("it names a part of a database"))
        .or(is_header.then_some("it names a part of an HTTP request"))
        .or(is_kind.then_some("it names one of a few kinds, which the schema does not list"));
    by_phrase(
        site,
        CASE,
        &["case insensitive", "case-insensitive", "t case sensitive", "t case-sens"],
    )
    .map(|_| guess(site, CASE, "its description says that its case does not matter"))
    .or_else(|| by_ending(site, CASE, DATABASE_NAMES))
    .or_else(|| by_ending(site, CASE, KEYWORDS))
    .or_else(|| by_ending(site, CASE, DOMAINS))
    .or_else(|| reason.map(|reason| guess(site, CASE, reason)))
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

fn version_prefix(site: &Member, _: &[Member]) -> Option<Behaviour> {
    site.ending(&["Version"])?;
    by_ending(site, Spelling::VersionPrefix, RELEASES).or_else(|| {
        by_phrase(
            site,
            Spelling::VersionPrefix,
            &["major version", "minor version", "patch version"],
        )
    })
}

fn latest(site: &Member, _: &[Member]) -> Option<Behaviour> {
    site.ending(&["Version"])?;
    let is_described = words::of(&site.attribute.description).any(|word| word == "LATEST");
    by_ending(site, Spelling::Latest, &["PlatformVersion"]).or_else(|| {
        is_described.then(|| guess(site, Spelling::Latest, "its description mentions `LATEST`"))
    })
}

fn trailing_dot(site: &Member, _: &[Member]) -> Option<Behaviour> {
    by_phrase(site, Spelling::TrailingDot, &["trailing dot", "trailing period"])
        .or_else(|| by_ending(site, Spelling::TrailingDot, DOMAINS))
}

/// Elsewhere a last slash often changes the meaning, as in the prefix of an S3 key.
fn trailing_slash(site: &Member, _: &[Member]) -> Option<Behaviour> {
    let identifies = site.is_identifier() && site.ends_in(&["Prefix", "Path", "Url"]);
    let reason = "it is a path that identifies the resource";
    by_phrase(site, Spelling::TrailingSlash, &["trailing slash"])
        .or_else(|| identifies.then(|| guess(site, Spelling::TrailingSlash, reason)))
}

fn ssh_key(site: &Member, members: &[Member]) -> Option<Behaviour> {
    words::within(site.property, &["PublicKey", "PublicKeys"])?;
    let has_ssh_kinds = |member: &Member| member.allowed().iter().any(|kind| kind == "ed25519");
    let is_ssh = words::within(site.property, &["Ssh", "SSH"]).is_some()
        || members.iter().any(has_ssh_kinds);
    is_ssh.then(|| guess(site, Spelling::SshKey, "it holds a public key for SSH"))
}

fn rate(site: &Member, _: &[Member]) -> Option<Behaviour> {
    let is_in_schedule = site.property == "Expression" && site.owner.name.ends_with("Schedule");
    by_ending(site, Spelling::Rate, &["ScheduleExpression"])
        .or_else(|| by_phrase(site, Spelling::Rate, &["rate(", " rate expression"]))
        .or_else(|| is_in_schedule.then(|| guess(site, Spelling::Rate, "it is a schedule")))
}

fn has_pattern(site: &Member, test: impl Fn(&str) -> bool) -> bool {
    let mut checks = site.attribute.ty.leaf().checks().iter();
    checks.any(|check| matches!(check, Check::Pattern(pattern) if test(pattern)))
}
