//! What a read-only value changes with.
//!
//! # Read-only values that change
//!
//! `StreamArn` follows `StreamSpecification`, and so on for other ids and ARNs. A revision or a
//! latest version follows every attribute that can be updated, but for the tags. What identifies the
//! resource follows nothing.

use super::member::Member;
use super::table::Table;
use super::words;
use crate::model::behaviour::{Behaviour, Kind, Path};

/// `StreamArn` comes from `Stream` with one of these endings, or from `EnableStream`.
const SOURCES: &[&str] = &[
    "",
    "Specification",
    "Configuration",
    "Config",
    "Options",
    "Settings",
    "Enabled",
    "Identifier",
    "Name",
    "Id",
    "Arn",
];

pub fn infer(site: &Member, members: &[Member]) -> Option<Behaviour> {
    if site.is_identifier() || site.create_only || !site.resource.updatable() {
        return None;
    }
    revision(site, members).or_else(|| namesake(site, members))
}

/// A revision that an override says every update makes anew still stays when only tags change.
pub fn spare_retagging(top_level: &[Member], table: &mut Table) {
    for site in top_level.iter().filter(|site| is_revision(site) && site.resource.tags.is_some()) {
        let stated = table.at(&site.path).iter().find(|it| it.kind == Kind::FollowsEveryUpdate);
        if let Some((stated, sources)) = stated.cloned().zip(all_but_tags(site, top_level)) {
            table.put(Behaviour { kind: Kind::Follows(sources), ..stated });
        }
    }
}

fn revision(site: &Member, members: &[Member]) -> Option<Behaviour> {
    let is_latest = words::within(site.property, &["Latest"]).is_some();
    if !is_revision(site) || !(is_latest || site.ends_in(&["Revision", "RevisionId"])) {
        return None;
    }
    let reason = "it is a revision, which every edit makes anew but one to the tags";
    Some(site.guess(Kind::Follows(all_but_tags(site, members)?), reason))
}

fn is_revision(site: &Member) -> bool {
    let has = |words| words::within(site.property, words).is_some();
    site.is_top_level() && has(&["Version", "Revision"]) && !has(&["Token", "Etag", "Available"])
}

/// A revision counts changes to the resource itself, and tags are kept apart from it.
fn all_but_tags(site: &Member, members: &[Member]) -> Option<Vec<Path>> {
    let tags = site.resource.tags.as_ref().and_then(|tags| tags.path.first());
    let sources = members.iter().filter(|other| other.is_updatable() && other.path.first() != tags);
    let sources: Vec<Path> = sources.map(|other| other.path.clone()).collect();
    if sources.is_empty() { None } else { Some(sources) }
}

/// The id or ARN of something that an attribute of the same name sets up or points at.
fn namesake(site: &Member, members: &[Member]) -> Option<Behaviour> {
    let (thing, form) = site.stem;
    let own_kind = site.resource.type_name.rsplit("::").next()?;
    let is_itself = own_kind.contains(thing) || thing.contains(own_kind);
    if is_itself || ["", "s"].contains(&form) {
        return None;
    }
    let is_source = |other: &&Member| {
        let name = other.property.strip_prefix("Enable").unwrap_or(other.property);
        other.is_updatable() && name.strip_prefix(thing).is_some_and(|end| SOURCES.contains(&end))
    };
    let sources = site.siblings(members).filter(is_source).map(|other| other.path.clone());
    let sources: Vec<Path> = sources.collect();
    let reason = "it names what an attribute with the same name sets";
    (!sources.is_empty()).then(|| site.guess(Kind::Follows(sources), reason))
}
