//! Values that a service fills in for one mode, and refuses or keeps stale in another.
//!
//! # Derived values
//!
//! An optional value is derived from a sibling if its description confines it to one mode, bases its
//! default on that sibling, or says "not both". So is one that is named after a mode or a switch, as
//! `WarmCount` is after `WarmEnabled`, and the IOPS or throughput beside a storage type.

use super::member::Member;
use super::table::Table;
use super::words;
use crate::model::Type;
use crate::model::behaviour::Kind;

#[rustfmt::skip]
const ONLY_FOR: &[&str] = &[
    "only valid", "valid only", "only applies", "applies only", "only applicable",
    "applicable only", "only supported", "supported only", "only used", "used only", "only when",
    "only if", "not supported for",
];

const DEFAULTS_TO: &[&str] = &["is the same as", "default value depends", "default depends"];

const EXCLUDES: &[&str] = &["not both", "t specify both", "mutually exclusive"];

const MODES: &[&str] = &["Type", "Mode"];

/// Storage is provisioned with these, in some of its modes only.
const CAPACITIES: &[&str] = &["Iops", "Throughput", "ThroughputInMibps"];
const STORAGE_MODES: &[&str] = &["VolumeType", "StorageType", "ThroughputMode", "BillingMode"];

/// Only users supply these, so one that is there was put there on purpose.
const SUPPLIED: &[&str] = &["Arn", "Role", "Bucket", "Prefix", "Document", "Configuration"];

const SETTINGS: &[&str] = &["Configuration", "Config", "Settings", "Options"];

pub fn infer(site: &Member, members: &[Member], table: &mut Table) {
    if !site.is_omissible() {
        return;
    }
    let others = || site.siblings(members).filter(|other| other.is_updatable());
    let is_twin = |other: &Member| {
        let mut known = table.at(&site.path).iter();
        known.any(|behaviour| matches!(&behaviour.kind, Kind::Twin(path) if *path == other.path))
    };
    let (conditions, defaults) = (site.sentences_with(ONLY_FOR), site.sentences_with(DEFAULTS_TO));
    let settings_for = site.shape().and(site.ending(SETTINGS));
    let settings_for = settings_for.map(|end| &site.property[..site.property.len() - end.len()]);
    let is_capacity = site.ends_in(CAPACITIES) && !site.ends_in(&["WarmThroughput"]);
    let belongs_to =
        |feature: &str| words::after(site.property, feature).is_some() && !site.ends_in(SUPPLIED);
    let excluded = excluded(site, members);

    let reason = |other: &Member| {
        let is_mode = |mode| other.allowed().iter().any(|value| words::are_alike(value, mode));
        if conditions.iter().any(|sentence| names_mode(sentence, other)) {
            Some("its description confines it to one mode")
        } else if defaults.iter().any(|sentence| words::names(sentence, other.property)) {
            Some("its description says that its default depends on another property")
        } else if is_capacity && other.ends_in(STORAGE_MODES) {
            Some("only some kinds of storage take a provisioned capacity")
        } else if settings_for.is_some_and(is_mode) && !other.is_list() {
            Some("it is named after one of the modes")
        } else if feature(other).is_some_and(belongs_to) {
            Some("it is named after a feature that can be turned off")
        } else if excluded.contains(&other.property) && !is_twin(other) {
            Some("its description says that the two exclude each other")
        } else {
            None
        }
    };
    let found: Vec<_> = others().filter_map(|other| Some((other, reason(other)?))).collect();
    if let Some((_, reason)) = found.first() {
        let sources = found.iter().map(|(other, _)| other.path.clone()).collect();
        table.put(site.guess(Kind::DerivedFrom(sources), *reason));
    }
}

/// The sentence names a property that selects a mode, or one of its modes.
fn names_mode(sentence: &str, selector: &Member) -> bool {
    let modes = selector.allowed();
    if !matches!(selector.attribute.ty, Type::String(_))
        || (modes.is_empty() && !selector.ends_in(MODES))
    {
        return false;
    }
    let mut quoted = sentence.split("``").skip(1).step_by(2);
    words::names(sentence, selector.property)
        || quoted.any(|quoted| modes.iter().any(|mode| mode == quoted))
}

/// What a switch such as `EnableInsights` or `InsightsEnabled` turns on.
fn feature<'a>(switch: &Member<'a>) -> Option<&'a str> {
    let name = switch.property;
    let feature = name.strip_prefix("Enable").or(name.strip_suffix("Enabled"))?;
    (switch.attribute.ty == Type::Bool && feature.len() > 1).then_some(feature)
}

/// The siblings that it cannot be set beside. A sentence that names several is too unclear.
fn excluded<'a>(site: &Member<'a>, members: &[Member<'a>]) -> Vec<&'a str> {
    let only_named = |sentence| {
        let mut named =
            site.siblings(members).filter(|other| words::names(sentence, other.property));
        named.next().filter(|_| named.next().is_none()).map(|other| other.property)
    };
    site.sentences_with(EXCLUDES).into_iter().filter_map(only_named).collect()
}
