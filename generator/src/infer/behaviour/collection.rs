//! The order of a list, the key of its elements, what the service adds, and where tags are.
//!
//! # Order, keys, added entries and other tags
//!
//! A list is ordered if its description says so. Most lists are ordered only by default, so one is
//! guessed to be unordered if it is named like a set, holds values of an `enum`, or has elements
//! that each state their own rank, unless its name or description hints at a sequence.
//!
//! The key of a list's elements is their `Key`, `Name` or `Id`; or else a required member whose name
//! ends so, or in `Type`; or else the only member that they require.
//!
//! Keys and values that are named `Attributes` or `Settings`, or whose keys come from an `enum`, are
//! guessed to be extended by the service, unless they are named as custom. Keys and values that are
//! named like tags hold tags, unless they choose resources, as a filter does.

use super::member::{self, Member};
use super::words;
use crate::infer::tags;
use crate::model::behaviour::{Basis, Behaviour, Kind};
use crate::model::{Attribute, Order, Presence, Resource, Shape, TagForm, Type};

const ORDER_STATED: &[&str] = &[
    "n ordered list",
    "in the order that",
    "in the order in which",
    "in the same order",
    "in the specified order",
    "the order of the list determines",
    "order matters",
];

const ORDER_DENIED: &[&str] = &["unordered", "in any order", "order does not matter"];

/// Weaker signs of a meaning, which only forbid a guess.
const ORDER_HINTED: &[&str] =
    &["ordered", " order of ", ", in order", "sequen", "precedence", "the first ", "preference"];

/// A list with one of these words in its name is a sequence, whatever else the name says.
#[rustfmt::skip]
const SEQUENCES: &[&str] = &[
    "Order", "Ordered", "Sequence", "Sequences", "Priority", "Preferred", "Hierarchy", "Sort",
    "Chain", "Layers", "Steps", "Stages", "Tasks", "Processors", "Transformations", "Columns",
    "Schema", "Behaviors", "Strategy", "Strategies", "Overrides", "Partition", "Termination",
    "Upstreams", "Search", "Fallback", "Column", "FieldNames", "PathParameter", "First", "Last",
];

/// What services keep as sets: ids, names of things, and choices.
#[rustfmt::skip]
const SETS_OF_VALUES: &[&str] = &[
    "Ids", "Arns", "Identifiers", "Names", "Urls", "Uris", "Groups", "Subnets", "Zones", "Regions",
    "Accounts", "Principals", "Roles", "Users", "Policies", "Providers", "Instances", "Resources",
    "Types", "Events", "Categories", "Scopes", "Flows", "Mfas", "Attributes", "Capabilities",
    "Permissions", "Operations", "Actions", "Metrics", "Exports", "Headers", "Methods", "Origins",
    "Cookies", "Protocols", "Domains", "Aliases", "Locations", "Codes", "Addresses", "Cidrs",
    "CidrBlocks", "Ranges", "Whitelist", "Ports", "Patterns", "Paths", "Prefixes", "Includes",
    "Excludes", "Inclusions", "Exclusions", "Values", "Topics", "BootstrapServers", "Audience",
    "Audiences", "Clients", "Links", "Repositories", "Units", "Ips", "Gids", "Pids", "Keys",
    "Words", "Keywords", "Strings", "Parameters", "Signers", "Statistics", "Filters", "Labels",
    "Services", "Products", "Channels", "Hosts", "Tables", "Folders", "Templates", "List",
];

/// Lists of objects that services keep as sets, with or without a key.
#[rustfmt::skip]
const SETS_OF_OBJECTS: &[&str] = &[
    "Ingress", "Egress", "Entries", "Mappings", "Conditions", "Filters", "Policies", "Indexes",
    "Targets", "Dimensions", "Attributes", "Parameters", "Settings", "Variables", "Environment",
    "Secrets", "Regions", "Groups", "Roles", "Scopes", "Permissions", "Listeners", "Alarms",
    "Certificates", "Associations", "Responses", "Subscribers", "Addresses", "Headers", "Tags",
    "Volumes", "Endpoints", "Destinations", "Sources", "Resources", "Specifications",
    "SpecificationList", "Configurations", "Configs", "Config", "Definitions", "Providers",
    "Claims", "Balancers", "Registries", "Constraints", "Records", "Features", "Interfaces",
    "Images", "Repositories", "Selectors", "Labels", "Transitions", "Manifests", "Options",
    "Points", "Hooks", "Members", "Distributions", "Modes", "Stores", "Connectors", "Accounts",
    "Services", "Ranges", "InfoList", "Collection",
];

/// A list whose name opens so only says what is in and what is out.
const SELECTIONS: &[&str] = &[
    "Allowed",
    "Blocked",
    "Denied",
    "Enabled",
    "Disabled",
    "Include",
    "Included",
    "Exclude",
    "Excluded",
    "Supported",
    "Trusted",
];

/// Tags at a place with one of these words in its path choose resources, and label none.
#[rustfmt::skip]
const SELECTORS: &[&str] = &[
    "Filter", "Filters", "Query", "Target", "Targets", "Selection", "Selections", "Selector",
    "Selectors", "Scope", "Scopes", "Criteria", "Condition", "Conditions", "Match", "Exclude",
    "Excluded", "Exclusion", "Include", "Included", "Inclusion", "ResourceTags", "ResourceTag",
    "TagMap", "TagSet", "Rule", "Rules", "Expression",
];

const PLAIN_KEYS: &[&str] = &["Key", "TagKey", "Name", "Id"];
const KEY_ENDINGS: &[&str] = &["Key", "Name", "Id"];

pub fn own_tags(resource: &Resource) -> Option<Behaviour> {
    let tags = resource.tags.as_ref()?;
    let reason = "the resource keeps its tags here";
    let key = match &tags.form {
        TagForm::Pairs { key, .. } => Some(key.clone()),
        TagForm::Map => None,
    };
    Some(member::inferred(tags.path.clone(), Kind::HoldsTags(key), Basis::Schema, reason))
}

/// Most schemas never mention `insertionOrder`, which makes their lists ordered by default.
pub fn order(site: &Member) -> Option<Behaviour> {
    let Type::List(element, declared, _) = &site.attribute.ty else { return None };
    if *declared == Order::AttributeList {
        return None;
    }
    if site.says(ORDER_STATED) {
        return Some(site.fact(Kind::Ordered, "its description gives its order a meaning"));
    }
    if *declared != Order::Ordered {
        return None;
    }
    if site.says(ORDER_DENIED) {
        return Some(site.fact(Kind::Unordered, "its description says that order means nothing"));
    }
    let is_rank = |member: &Attribute| {
        member.presence == Presence::Required && ["Priority", "Order"].contains(&&*member.property)
    };
    if site.shape().is_some_and(|shape| shape.attributes.iter().any(is_rank)) {
        return Some(site.guess(Kind::Unordered, "each element states its own rank"));
    }
    if site.says(ORDER_HINTED) || words::within(site.property, SEQUENCES).is_some() {
        return None;
    }
    let ending = match **element {
        Type::Object(_) => site.ending(SETS_OF_OBJECTS),
        Type::String(_) | Type::Integer(_) => site.ending(SETS_OF_VALUES),
        _ => None,
    };
    let reason = match ending {
        Some(ending) => {
            format!("its name ends in `{ending}`, and services keep such lists as sets")
        }
        None if SELECTIONS.iter().any(|word| words::after(site.property, word).is_some()) => {
            "it is named like a selection".into()
        }
        None if !site.allowed().is_empty() => "it holds choices from a fixed set".into(),
        None => return None,
    };
    Some(site.guess(Kind::Unordered, reason))
}

/// What tells elements apart.
pub fn key(site: &Member) -> Option<Behaviour> {
    let (names, reason) = key_of(elements(site)?)?;
    Some(site.guess(Kind::Key(names.iter().map(|key| key.property.clone()).collect()), reason))
}

fn elements<'a>(site: &Member<'a>) -> Option<&'a Shape> {
    let holds_objects = matches!(site.attribute.ty.element(), Some(Type::Object(_)));
    site.shape().filter(|_| site.is_list() && holds_objects)
}

fn key_of(shape: &Shape) -> Option<(Vec<&Attribute>, &'static str)> {
    let is_required = |member: &Attribute| member.presence == Presence::Required;
    let is_named = |member: &Attribute| words::ending(&member.property, KEY_ENDINGS).is_some();
    let is_plain = |member: &Attribute| {
        PLAIN_KEYS.iter().any(|key| key.eq_ignore_ascii_case(&member.property))
    };
    let scalars = |test: &dyn Fn(&Attribute) -> bool| {
        let is_scalar =
            |member: &&Attribute| matches!(member.ty, Type::String(_) | Type::Integer(_));
        let found = shape.attributes.iter().filter(is_scalar).filter(|member| test(member));
        Some(found.collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    let named = scalars(&is_plain)
        .or_else(|| scalars(&|member| is_named(member) && (is_required(member) || is_pair(shape))));
    if let Some(named) = named {
        return Some((named, "members with such names usually identify an element"));
    }
    let is_kind = |member: &Attribute| words::ending(&member.property, &["Type"]).is_some();
    if let Some(kinds) = scalars(&|member| is_required(member) && is_kind(member)) {
        return Some((kinds, "it says of which kind an element is"));
    }
    let required = shape.attributes.iter().filter(|member| is_required(member)).count();
    let is_alone = required == 1 && shape.attributes.len() > 1;
    Some((scalars(&is_required).filter(|_| is_alone)?, "it is all that an element requires"))
}

/// A key and a value.
fn is_pair(shape: &Shape) -> bool {
    let is_value = |member: &Attribute| words::ending(&member.property, &["Value"]).is_some();
    shape.attributes.len() == 2 && shape.attributes.iter().any(is_value)
}

/// Settings that the service defines. Parameters that the user makes up do not grow.
pub fn extended(site: &Member) -> Option<Behaviour> {
    let shape = elements(site).filter(|shape| is_pair(shape))?;
    let (keys, _) = key_of(shape)?;
    let is_closed = keys.iter().all(|key| !member::allowed(&key.ty).is_empty());
    let is_custom = words::within(site.property, &["Custom", "Common"]).is_some();
    let is_settings = site.ends_in(&["Attributes", "Settings"])
        || (is_closed && site.ends_in(&["Parameters", "Properties", "Options", "Features"]));
    let is_declared = matches!(site.attribute.ty, Type::List(_, Order::AttributeList, _));
    let reason = "it lists settings by key, and services report those left at their defaults too";
    (is_settings && !is_custom && !is_declared).then(|| site.guess(Kind::Extended, reason))
}

pub fn holds_tags(site: &Member) -> Option<Behaviour> {
    words::within(site.property, &["Tags", "Tag", "tags"])?;
    if site.path.iter().any(|step| words::within(step, SELECTORS).is_some()) {
        return None;
    }
    let key = match site.attribute.ty {
        Type::Map(..) => None,
        _ => Some(tags::key_property(elements(site)?)?.to_owned()),
    };
    Some(site.guess(Kind::HoldsTags(key), "it is named like tags"))
}
