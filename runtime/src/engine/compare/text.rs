//! When two different strings say the same thing.
//!
//! A guess may excuse what the service reports. It never excuses an edit.

use super::json::{self, Tolerance};
use crate::engine::convert;
use crate::engine::document::Document;
use crate::engine::likeness::{self, EVIDENT};
use crate::engine::node::{Node, Report};
use crate::engine::site::Site;
use crate::schema::Spelling;
use crate::schema::Trust;
use crate::value::Value;

/// The longest spelling that private state keeps as it is. It is the longest that an ARN can be.
const LONGEST_SPELLING: usize = 2048;

/// Whether the service may report our text as theirs, going by facts and guesses alike.
pub fn may_be_reported_as(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> bool {
    if site.is_json() {
        return holds_same_json(site, ours, theirs, tolerance);
    }
    !site.table.is_exact()
        && (holds_same_json(site, ours, theirs, tolerance)
            || is_recased_enum(site, ours, theirs)
            || likeness::are_alike(spellings(site), ours, theirs))
}

/// Whether the service holds the same after an edit of text that it was sent. `report` is how it
/// reported the old text, if in another way.
pub fn is_no_edit(site: Site, new: &str, old: &str, report: Option<&Report>) -> bool {
    if site.is_json() {
        return holds_same_json(site, new, old, Tolerance::Exact);
    }
    if site.table.is_exact() {
        return false;
    }
    let facts = site.table.spellings().filter(|(_, trust)| *trust == Trust::Fact);
    let facts = facts.map(|(each, _)| each).filter(|each| !likeness::is_loose(*each));
    let is_json = facts.clone().any(|each| matches!(each, Spelling::Json | Spelling::Policy));
    let alike = |a, b| likeness::are_alike(spellings(site), a, b);
    (is_json && holds_same_json(site, new, old, Tolerance::Exact))
        || likeness::are_alike(facts, new, old)
        || match report {
            // The service was seen to respell this text, and would do the same to the new one.
            Some(Report::Spelled(reported)) => {
                alike(old, reported) && alike(new, reported) && alike(new, old)
            }
            // Where it echoes what it is sent, an ARN and its id may well be two values, and an
            // update costs less than a missed change. A replacement does not.
            _ => {
                site.is_create_only()
                    && site.table.spelling(Spelling::ArnOrId).is_some()
                    && likeness::is_arn_and_its_id(new, old)
            }
        }
}

/// Whether the new text is what the service reported for the old one.
pub fn is_as_reported(site: Site, new: &str, old: &str, report: &Report) -> bool {
    let respells_a_number = || match [new, old].map(Document::parse_container) {
        [Some(new), Some(old)] => json::respells_a_number(&new, &old),
        _ => false,
    };
    *report == spelling(site, new) && !respells_a_number()
}

/// How private state records the service's spelling of a string.
pub fn spelling(site: Site, text: &str) -> Report {
    let parsed =
        Document::parse_container(text).filter(|_| site.is_json() || !site.table.is_exact());
    if parsed.is_none() && !site.is_secret() && text.len() <= LONGEST_SPELLING {
        return Report::Spelled(text.to_owned());
    }
    let canonical = parsed.map_or_else(|| text.to_owned(), |it| json::canonical(site, &it).text());
    Report::Fingerprint(site.fingerprint(&Node::from(&Value::String(canonical))))
}

fn spellings(site: Site) -> impl Iterator<Item = Spelling> + Clone {
    site.table.spellings().map(|(each, _)| each).chain(EVIDENT)
}

fn holds_same_json(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> bool {
    if site.is_json() {
        let [ours, theirs] = [ours, theirs].map(|text| convert::parse_as(site.ty, text));
        return json::agree(site, &ours, &theirs, tolerance);
    }
    Document::parse_container(ours).is_some_and(|ours| {
        Document::parse_container(theirs).is_some_and(|it| json::agree(site, &ours, &it, tolerance))
    })
}

fn is_recased_enum(site: Site, ours: &str, theirs: &str) -> bool {
    ours.eq_ignore_ascii_case(theirs)
        && site.allowed_strings().is_some_and(|allowed| !allowed.contains(&theirs))
}
