//! The spelling by which a service made one value of another.

use serde_json::Value;

use super::sighting::{is_same, plain};
use crate::model::behaviour::Spelling;

pub fn between(sent: &Value, read: &Value) -> Option<Spelling> {
    if let (Some(one), Some(other)) = (parsed(sent), parsed(read)) {
        let is_policy = one.get("Statement").is_some() && policy(&one) == policy(&other);
        return match (is_same(&one, &other), sent.is_string(), read.is_string()) {
            (true, false, true) => Some(Spelling::JsonText),
            (true, ..) => Some(Spelling::Json),
            (false, ..) if is_policy => Some(Spelling::Policy),
            (false, ..) => None,
        };
    }
    let (sent, read) = (sent.as_str()?, read.as_str()?);
    let either_way = |holds: fn(&str, &str) -> bool| holds(sent, read) || holds(read, sent);
    let agree = |form: fn(&str) -> Option<String>| form(sent).is_some() && form(sent) == form(read);
    let tests = [
        (Spelling::AnyCase, sent.eq_ignore_ascii_case(read)),
        (Spelling::TrailingDot, either_way(|long, short| long.strip_suffix('.') == Some(short))),
        (Spelling::TrailingSlash, either_way(|long, short| long.strip_suffix('/') == Some(short))),
        (Spelling::VersionPrefix, either_way(extends_version)),
        (Spelling::Latest, sent == "LATEST" && read.starts_with(|c: char| c.is_ascii_digit())),
        (Spelling::ArnOrId, either_way(is_arn_of)),
        (Spelling::Timestamp, instant(sent).is_some() && instant(sent) == instant(read)),
        (Spelling::Rate, agree(minutes)),
        (Spelling::SshKey, agree(public_key)),
    ];
    tests.into_iter().find(|(_, holds)| *holds).map(|(spelling, _)| spelling)
}

/// A JSON object or array, be it text or not.
pub fn parsed(value: &Value) -> Option<Value> {
    let document = match value {
        Value::String(text) => serde_json::from_str(text).ok()?,
        other => other.clone(),
    };
    if document.is_object() || document.is_array() { Some(document) } else { None }
}

/// Milliseconds since 1970, for RFC 3339 with any offset.
pub fn instant(text: &str) -> Option<i128> {
    let (local, minutes_east) = match text.split_at_checked(text.len().checked_sub(6)?)? {
        (local, offset) if offset.starts_with(['+', '-']) => {
            let (hours, minutes) = offset[1..].split_once(':')?;
            let minutes = hours.parse::<i128>().ok()? * 60 + minutes.parse::<i128>().ok()?;
            (local, if offset.starts_with('+') { minutes } else { -minutes })
        }
        _ => (text, 0),
    };
    let time = humantime::parse_rfc3339_weak(local).ok()?.duration_since(std::time::UNIX_EPOCH);
    Some(i128::try_from(time.ok()?.as_millis()).ok()? - minutes_east * 60_000)
}

/// IAM keeps no order, and makes a list of one into that one.
fn policy(value: &Value) -> Value {
    match value {
        Value::Array(items) if items.len() == 1 => policy(&items[0]),
        Value::Array(items) => {
            let mut items: Vec<_> = items.iter().map(policy).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(members) => {
            let mut normal: Value = members.iter().map(|(name, one)| (name, policy(one))).collect();
            normal.sort_all_objects();
            normal
        }
        scalar => plain(scalar).into(),
    }
}

fn extends_version(long: &str, short: &str) -> bool {
    let is_version = short.split('.').all(|number| number.parse::<u32>().is_ok());
    is_version && long.strip_prefix(short).is_some_and(|rest| rest.starts_with('.'))
}

fn is_arn_of(arn: &str, id: &str) -> bool {
    let start = arn.strip_suffix(id).filter(|_| !id.is_empty());
    start.is_some_and(|start| start.starts_with("arn:") && start.ends_with([':', '/']))
}

fn minutes(text: &str) -> Option<String> {
    let (count, unit) = text.strip_prefix("rate(")?.strip_suffix(')')?.split_once(' ')?;
    let duration = humantime::parse_duration(&format!("{count}{unit}")).ok()?;
    Some((duration.as_secs() / 60).to_string())
}

fn public_key(text: &str) -> Option<String> {
    let mut words = text.split_whitespace();
    let kind =
        words.next().filter(|kind| kind.starts_with("ssh-") || kind.starts_with("ecdsa-"))?;
    Some(format!("{kind} {}", words.next()?))
}
