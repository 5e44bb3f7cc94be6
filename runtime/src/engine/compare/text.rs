//! When two different strings say the same thing.

use super::guesses;
use super::json::{self, Tolerance};
use super::reason::Reason;
use crate::engine::document::Document;
use crate::engine::node::{Node, Report};
use crate::engine::site::Site;
use crate::engine::{convert, likeness};
use crate::schema::{Spelling, Trust};
use crate::value::Value;

/// The longest spelling that private state keeps as it is. It is the longest that an ARN can be.
const LONGEST_SPELLING: usize = 2048;

/// Why the service may report our text as theirs, going by what is stated or inferred of the place.
pub fn by_place(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> Option<Reason> {
    if site.is_json() {
        return by_json_type(site, ours, theirs, tolerance);
    }
    if site.table.is_exact() {
        return None;
    }
    let spellings = site.table.spellings().map(|(each, _)| each);
    let holds_json = spellings.clone().any(is_of_json) || site.extended().is_some();
    if holds_json && guesses::by_document(site, ours, theirs, tolerance).is_some() {
        return Some(Reason::SameJson);
    }
    if site.spells_alike(spellings, ours, theirs) {
        return Some(Reason::Spelling);
    }
    guesses::by_enum_case(site, ours, theirs).map(Reason::Guess)
}

/// The same, going by the form of the texts alone.
pub fn by_form(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> Option<Reason> {
    if site.is_json() || site.table.is_exact() {
        return None;
    }
    let guess = guesses::by_document(site, ours, theirs, tolerance);
    guess.or_else(|| guesses::by_spelling(site, ours, theirs)).map(Reason::Guess)
}

/// Why the service holds the same after an edit of text that it was sent. `report` is how it
/// reported the old text, if in another way.
pub fn excuse_edit(site: Site, new: &str, old: &str, report: Option<&Report>) -> Option<Reason> {
    if site.is_json() {
        return by_json_type(site, new, old, Tolerance::Exact);
    }
    if site.table.is_exact() {
        return None;
    }
    let facts = site.table.spellings().filter(|(_, trust)| *trust == Trust::Fact);
    let facts = facts.map(|(each, _)| each).filter(|each| !likeness::is_loose(*each));
    let holds_json = facts.clone().any(|each| matches!(each, Spelling::Json | Spelling::Policy));
    if holds_json && guesses::by_document(site, new, old, Tolerance::Exact).is_some() {
        return Some(Reason::SameJson);
    }
    if site.spells_alike(facts, new, old) {
        return Some(Reason::Spelling);
    }
    if let Some(Report::Spelled(reported)) = report {
        // The service was seen to respell this text, and would do the same to the new one.
        let alike = |a, b| guesses::by_spelling(site, a, b);
        return alike(old, reported).and(alike(new, reported)).and(alike(new, old)).and(SEEN);
    }
    // Where it echoes what it is sent, an ARN and its id may well be two values, and an update
    // costs less than a missed change. A replacement does not.
    let takes_either = site.is_create_only() && site.table.spelling(Spelling::ArnOrId).is_some();
    if takes_either
        && site.home.knows_account()
        && site.spells_alike([Spelling::ArnOrId].into_iter(), new, old)
    {
        return Some(Reason::Spelling);
    }
    None
}

const SEEN: Option<Reason> = Some(Reason::SeenBefore);

/// Whether the new text is what the service reported for the old one.
pub fn is_as_reported(site: Site, new: &str, old: &str, report: &Report) -> bool {
    let respells_a_number = || match [new, old].map(Document::parse_container) {
        [Some(new), Some(old)] => json::respells_a_number(&new, &old),
        _ => false,
    };
    is_noted(site, report, old, new) && !respells_a_number()
}

/// Whether the report, which stands on our text, is of theirs.
pub fn is_noted(site: Site, report: &Report, ours: &str, theirs: &str) -> bool {
    if *report == spelling(site, theirs) {
        return true;
    }
    // Earlier releases counted no nulls, and sorted the lists that an `ordering` override named.
    let (Report::Fingerprint(noted), Some(document)) = (report, document_in(site, theirs)) else {
        return false;
    };
    document_in(site, ours).is_some_and(|ours| ours.count_nulls() == document.count_nulls())
        && [site.without_table(), site].into_iter().any(|it| *noted == fingerprint(it, &document))
}

/// How private state records the service's spelling of a string.
pub fn spelling(site: Site, text: &str) -> Report {
    let Some(document) = document_in(site, text) else {
        if site.is_secret() || text.len() > LONGEST_SPELLING {
            return Report::Fingerprint(site.fingerprint(&Node::from(&Value::from(text))));
        }
        return Report::Spelled(text.to_owned());
    };
    // Facts change, so what is stored follows the schema alone.
    let fingerprint = fingerprint(site.without_table(), &document);
    match document.count_nulls() {
        0 => Report::Fingerprint(fingerprint),
        nulls => Report::Fingerprint(format!("{fingerprint}+{nulls}")),
    }
}

fn document_in(site: Site, text: &str) -> Option<Document> {
    if !site.is_json() && site.table.is_exact() {
        return None;
    }
    Document::parse_container(text)
}

fn fingerprint(site: Site, document: &Document) -> String {
    site.fingerprint(&Node::from(&Value::String(json::canonical(site, document).text())))
}

fn is_of_json(spelling: Spelling) -> bool {
    matches!(spelling, Spelling::Json | Spelling::Policy | Spelling::JsonText)
}

fn by_json_type(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> Option<Reason> {
    let [ours, theirs] = [ours, theirs].map(|text| convert::parse_as(site.ty, text));
    if json::agree(site, &ours, &theirs, tolerance) { Some(Reason::SameJson) } else { None }
}
