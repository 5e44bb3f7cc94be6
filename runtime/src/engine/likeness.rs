//! The ways in which a service respells plain text.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};

use crate::schema::Spelling;

/// Whether a service with these spellings may report `ours` as `theirs`. It may use them together.
pub fn are_alike(
    spellings: impl Iterator<Item = Spelling> + Clone,
    ours: &str,
    theirs: &str,
) -> bool {
    let has = |wanted| spellings.clone().any(|each| each == wanted);
    let [ours, theirs] = [ours, theirs].map(|mut text| {
        for (spelling, end) in [(Spelling::TrailingDot, '.'), (Spelling::TrailingSlash, '/')] {
            text = text.strip_suffix(end).filter(|_| has(spelling)).unwrap_or(text);
        }
        text
    });
    let lowered = has(Spelling::AnyCase).then(|| [ours, theirs].map(str::to_lowercase));
    let alike = |ours: &str, theirs: &str| {
        ours == theirs || spellings.clone().any(|each| is_alike_by(each, ours, theirs))
    };
    alike(ours, theirs) || lowered.is_some_and(|[ours, theirs]| alike(&ours, &theirs))
}

fn is_alike_by(spelling: Spelling, ours: &str, theirs: &str) -> bool {
    fn same<'a, T: PartialEq>(meaning: fn(&'a str) -> Option<T>, a: &'a str, b: &'a str) -> bool {
        meaning(a).is_some_and(|a| Some(a) == meaning(b))
    }
    match spelling {
        Spelling::Timestamp => same(instant, ours, theirs),
        Spelling::SshKey => same(ssh_key, ours, theirs),
        Spelling::Rate => same(minutes, ours, theirs),
        Spelling::ArnOrId => is_arn_and_its_id(ours, theirs),
        Spelling::VersionPrefix => is_version_of(ours, theirs) || is_version_of(theirs, ours),
        Spelling::Latest => {
            ours.trim_start_matches('$').eq_ignore_ascii_case("latest")
                && theirs.contains(|each: char| each.is_ascii_digit())
        }
        _ => false,
    }
}

/// One text is alike to several that differ from each other, so it may or may not be the same value.
pub fn is_loose(spelling: Spelling) -> bool {
    matches!(spelling, Spelling::ArnOrId | Spelling::VersionPrefix | Spelling::Latest)
}

/// Forms of a text, of which texts that are alike share at least one. Versions have none in common.
pub fn forms(text: &str, mut each: impl FnMut(&str)) {
    if let Some(time) = instant(text) {
        return each(&time.to_string());
    }
    if let Some((_, key)) = ssh_key(text) {
        return each(key);
    }
    if let Some(minutes) = minutes(text) {
        return each(&minutes.to_string());
    }
    let plain = text.trim_end_matches(['.', '/']).to_lowercase();
    each(&plain);
    if let Some(resource) = resource_of(&plain) {
        each(resource);
        resource.match_indices(['/', ':']).for_each(|(at, _)| each(&resource[at + 1..]));
    }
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

/// The algorithm and the key of a single public key, without its comment.
fn ssh_key(text: &str) -> Option<(&str, &str)> {
    let mut words = text.split_whitespace();
    let algorithm = words
        .next()
        .filter(|word| ["ssh-", "ecdsa-", "sk-"].iter().any(|start| word.starts_with(start)))?;
    let key = words.next().filter(|key| key.starts_with("AAAA"))?;
    (text.trim().lines().count() == 1).then_some((algorithm, key))
}

/// The length of `rate(2 hours)`.
fn minutes(text: &str) -> Option<u64> {
    let (count, unit) = text.strip_prefix("rate(")?.strip_suffix(')')?.split_once(' ')?;
    let unit = match unit.trim_end_matches('s') {
        "minute" => 1,
        "hour" => 60,
        "day" => 24 * 60,
        _ => return None,
    };
    count.parse::<u64>().ok()?.checked_mul(unit)
}

/// `8.0.39` is a version of `8.0` and of `8.x`, and `8.01` is not.
fn is_version_of(short: &str, long: &str) -> bool {
    let short = short.strip_suffix(".x").unwrap_or(short);
    !short.is_empty() && long.strip_prefix(short).is_some_and(|rest| rest.starts_with(['.', '-']))
}

/// One is an ARN, and the other is the id or name that it ends in.
fn is_arn_and_its_id(a: &str, b: &str) -> bool {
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
pub fn resource_of(arn: &str) -> Option<&str> {
    arn.strip_prefix("arn:")?.splitn(5, ':').nth(4)
}
