//! When two different strings say the same thing.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

use super::json::{self, Tolerance};
use crate::engine::document;
use crate::engine::node::Node;
use crate::engine::site::Site;
use crate::value::Value;

/// The same JSON, the same instant, or an enum value in another case.
pub fn agree(site: Site, ours: &str, theirs: &str, tolerance: Tolerance) -> bool {
    if site.is_json() {
        let [ours, theirs] =
            [ours, theirs].map(|text| document::write(site, &Node::from(&Value::from(text))));
        return json::agree(site, &ours, &theirs, tolerance);
    }
    if let Some(ours) = document::parse_container(ours) {
        return document::parse_container(theirs)
            .is_some_and(|theirs| json::agree(site, &ours, &theirs, tolerance));
    }
    let recased =
        |allowed: &[&str]| !allowed.contains(&theirs) && ours.eq_ignore_ascii_case(theirs);
    site.allowed_strings().is_some_and(recased)
        || instant(ours).is_some_and(|ours| Some(ours) == instant(theirs))
}

/// A time without a zone is UTC, and a date alone is its midnight.
fn instant(text: &str) -> Option<NaiveDateTime> {
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let zoned =
        DateTime::parse_from_rfc3339(text).or_else(|_| text.parse()).map(|time| time.naive_utc());
    let utc = text.trim_end_matches('Z').replacen(' ', "T", 1);
    zoned
        .or_else(|_| utc.parse())
        .or_else(|_| NaiveDateTime::parse_from_str(&utc, "%Y-%m-%dT%H:%M"))
        .or_else(|_| text.parse().map(|date: NaiveDate| date.and_time(NaiveTime::MIN)))
        .ok()
}

/// One is an ARN, and the other is the id or name that it ends in.
pub fn is_arn_and_its_id(a: &str, b: &str) -> bool {
    let ends_in = |arn: &str, id: &str| {
        let kind = resource_of(arn).and_then(|resource| resource.strip_suffix(id));
        !id.is_empty()
            && id != "*"
            && kind.is_some_and(|kind| kind.is_empty() || kind.ends_with(['/', ':']))
    };
    ends_in(a, b) || ends_in(b, a)
}

/// Two ARNs of different things.
pub fn are_rival_arns(a: &str, b: &str) -> bool {
    resource_of(a).is_some() && resource_of(b).is_some() && !a.eq_ignore_ascii_case(b)
}

/// What follows `arn:partition:service:region:account:`.
fn resource_of(arn: &str) -> Option<&str> {
    arn.strip_prefix("arn:")?.splitn(5, ':').nth(4)
}
