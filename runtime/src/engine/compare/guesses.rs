//! Every guess that needs a value. Each has its record, with an id, in `ccforge_constraints`.
//!
//! A guess may excuse what the service reports. It never excuses an edit.

use ccforge_constraints::guesses::{self, Guess};

use super::json::{self, Tolerance};
use super::policy;
use crate::engine::document::Document;
use crate::engine::likeness;
use crate::engine::node::Node;
use crate::engine::site::{Kind, Site};
use crate::schema::Spelling;

/// The spellings that a text gives away by its form, so that they need no fact.
const FORMS: [(Guess, Spelling); 4] = [
    (guesses::TIMESTAMP, Spelling::Timestamp),
    (guesses::ARN_OR_ID, Spelling::ArnOrId),
    (guesses::PUBLIC_KEY, Spelling::SshKey),
    (guesses::RATE, Spelling::Rate),
];

/// The guess by which two plain texts are alike, beside the spellings that the place has.
pub fn by_spelling(site: Site, ours: &str, theirs: &str) -> Option<Guess> {
    let stated = site.table.spellings().map(|(each, _)| each);
    let fits = |form| site.spells_alike(stated.clone().chain([form]), ours, theirs);
    FORMS.into_iter().find(|(_, form)| fits(*form)).map(|(guess, _)| guess)
}

/// The guess by which two texts hold one document.
pub fn by_document(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> Option<Guess> {
    let ours = Document::parse_container(ours)?;
    if !json::agree(site, &ours, &Document::parse_container(theirs)?, tolerance) {
        return None;
    }
    Some(if policy::canonical(&ours).is_some() { guesses::POLICY_TEXT } else { guesses::JSON_TEXT })
}

pub fn by_enum_case(site: Site, ours: &str, theirs: &str) -> Option<Guess> {
    if site.allowed_strings()?.contains(&theirs) || !ours.eq_ignore_ascii_case(theirs) {
        return None;
    }
    Some(guesses::ENUM_CASE)
}

/// Nothing in an alias and a key says that they belong together, so any key would pass. This can
/// explain the read after a write, and no other.
pub fn by_key_alias(site: Site, sent: &Node, live: &Node) -> Option<Guess> {
    site.table.spelling(Spelling::ArnOrId)?;
    let (alias, key) = (sent.as_str()?, likeness::resource_of(live.as_str()?)?);
    if !likeness::resource_of(alias).unwrap_or(alias).starts_with("alias/") {
        return None;
    }
    key.strip_prefix("key/").and(Some(guesses::KEY_ALIAS))
}

/// A service reports a text such as `****` in place of a secret.
pub fn by_mask(live: &Node) -> Option<Guess> {
    let text = live.as_str()?;
    if text.len() < 3 || text.bytes().any(|byte| byte != b'*') {
        return None;
    }
    Some(guesses::MASK)
}

/// Whether a value that outlasted its removal may be what the service would have chosen anyway.
pub fn by_own_choice(site: Site, kept: &Node) -> Option<Guess> {
    let element = site.element();
    let is_plausible = match (site.kind(), kept.as_str()) {
        (Kind::Leaf, None) => true,
        (Kind::Leaf, Some(text)) => {
            let is_version = [Spelling::VersionPrefix, Spelling::Latest]
                .into_iter()
                .any(|each| site.table.spelling(each).is_some());
            site.allowed_strings().is_some()
                || is_version
                || is_time_window(text)
                || text.starts_with("default")
        }
        (Kind::List, _) => element.allowed_strings().is_some() && kept.elements().len() == 1,
        (Kind::Map | Kind::Object(_), _) => false,
    };
    if is_plausible { Some(guesses::OWN_CHOICE) } else { None }
}

/// Such as `03:00-04:00` or `sun:05:00-sun:06:00`.
fn is_time_window(text: &str) -> bool {
    let ends_in_time = |end: &str| {
        let mut parts = end.rsplit(':');
        (0..2).all(|_| parts.next().is_some_and(|it| it.len() == 2 && it.parse::<u8>().is_ok()))
    };
    text.split_once('-').is_some_and(|(start, end)| ends_in_time(start) && ends_in_time(end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Check, Facts, Place, Shape, Trust, Type};
    use crate::value::Value;

    const KEY: &str = "arn:aws:kms:us-east-1:111111111111:key/k-1";
    const GET: &str = r#"{"Statement": [{"Effect": "Allow", "Action": ["s3:Get*"]}]}"#;

    /// Each guess, our text, a text for which it fires, and one for which it must not.
    const CASES: [(Guess, &str, &str, &str); 10] = [
        (guesses::TIMESTAMP, "2026-01-01", "2026-01-01T02:00:00+02:00", "2026-01-01T02:00:00Z"),
        (guesses::ARN_OR_ID, "k-1", KEY, "arn:aws:kms:us-east-1:111111111111:key/kk-1"),
        (guesses::PUBLIC_KEY, "ssh-rsa AAAAB3 me", "ssh-rsa AAAAB3 you\n", "ssh-rsa AAAAB4 me"),
        (guesses::RATE, "rate(60 minutes)", "rate(1 hour)", "rate(1 day)"),
        (guesses::JSON_TEXT, r#"{"b": 1, "a": null}"#, r#"{"a":null,"b":1}"#, r#"{"b":1}"#),
        (
            guesses::POLICY_TEXT,
            GET,
            r#"{"Statement": {"Effect": "Allow", "Action": "S3:get*"}}"#,
            r#"{"Statement": {"Effect": "Deny", "Action": "s3:Get*"}}"#,
        ),
        (guesses::ENUM_CASE, "Fast", "FAST", "fast"),
        (guesses::KEY_ALIAS, "alias/mine", KEY, "arn:aws:kms:us-east-1:111111111111:alias/yours"),
        (guesses::MASK, "secret", "****", "*"),
        (guesses::OWN_CHOICE, "kept", "sun:05:00-sun:06:00", "alias/retiring"),
    ];

    fn fires(guess: Guess, ours: &str, theirs: &str) -> bool {
        const TAKES_ARN: Facts =
            Facts { spellings: &[(Spelling::ArnOrId, Trust::Guess)], ..Facts::NONE };
        let site = |place, checks| Site::root(&Shape::BASE, place).with_type(Type::String(checks));
        let plain = site(&Place::NONE, &[]);
        let choice = site(&Place::NONE, &[Check::Enum(&["Fast", "fast"])]);
        let key = site(&Place { facts: &TAKES_ARN, ..Place::NONE }, &[]);
        let [sent, live] = [ours, theirs].map(|text| Node::from(&Value::from(text)));
        [
            by_spelling(plain, ours, theirs),
            by_document(plain, ours, theirs, Tolerance::Read),
            by_enum_case(choice, ours, theirs),
            by_key_alias(key, &sent, &live),
            by_mask(&live),
            by_own_choice(plain, &live),
        ]
        .contains(&Some(guess))
    }

    #[test]
    fn each_guess_fires_where_it_should_and_not_where_it_must_not() {
        assert_eq!(CASES.map(|(guess, ..)| guess), guesses::ALL);
        for (guess, ours, alike, other) in CASES {
            assert!(fires(guess, ours, alike) && !fires(guess, ours, other), "{}", guess.id);
        }
    }
}
