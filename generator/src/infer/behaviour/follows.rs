//! What a read-only value changes with.

use super::site::Site;
use super::table::Table;
use super::words;
use crate::model::Fact;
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

pub fn infer(site: &Site, members: &[Site], table: &mut Table) {
    if site.is_identifier() || site.create_only || !site.resource.updatable() {
        return;
    }
    if let Some(behaviour) = revision(site, members).or_else(|| namesake(site, members)) {
        table.put(behaviour);
    }
}

/// A revision counts changes to the resource itself, and tags are kept apart from it.
fn revision(site: &Site, members: &[Site]) -> Option<Behaviour> {
    let has = |words| words::within(site.property, words).is_some();
    if !site.is_top_level()
        || !has(&["Version", "Revision"])
        || has(&["Token", "Etag", "Available"])
    {
        return None;
    }
    let is_named = (has(&["Latest"]) || site.ends_in(&["Revision", "RevisionId"]))
        && !site.is_overridden(Fact::ChangesOnUpdate);
    let tags = site.resource.tags.as_ref().and_then(|tags| tags.path.first());
    // Without tags, `changes_on_update` says it all.
    if !(if site.attribute.changes_on_update { tags.is_some() } else { is_named }) {
        return None;
    }
    let sources = members.iter().filter(|other| other.is_updatable() && other.path.first() != tags);
    let sources: Vec<Path> = sources.map(|other| other.path.clone()).collect();
    let reason = "it is a revision, which every edit makes anew but one to the tags";
    (!sources.is_empty()).then(|| site.guess(Kind::Follows(sources), reason))
}

/// The id or ARN of something that an attribute of the same name sets up or points at.
fn namesake(site: &Site, members: &[Site]) -> Option<Behaviour> {
    let (thing, form) = site.stem;
    let own_kind = site.resource.type_name.rsplit("::").next()?;
    let is_itself = own_kind.contains(thing) || thing.contains(own_kind);
    if site.attribute.changes_on_update || is_itself || ["", "s"].contains(&form) {
        return None;
    }
    let is_source = |other: &&Site| {
        let name = other.property.strip_prefix("Enable").unwrap_or(other.property);
        other.is_updatable() && name.strip_prefix(thing).is_some_and(|end| SOURCES.contains(&end))
    };
    let sources = site.siblings(members).filter(is_source).map(|other| other.path.clone());
    let sources: Vec<Path> = sources.collect();
    let reason = "it names what an attribute with the same name sets";
    (!sources.is_empty()).then(|| site.guess(Kind::Follows(sources), reason))
}
