//! Whether a classic value and one of ours are the same, and how well their names agree.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use heck::ToSnakeCase;
use serde_json::Value;

/// The affinity at which two names alone suggest one thing.
pub const KINDRED: u32 = 55;

/// Words that one provider has in a name and the other lacks.
const FILLERS: [&str; 11] = [
    "config",
    "configuration",
    "enable",
    "enabled",
    "for",
    "in",
    "is",
    "of",
    "on",
    "specification",
    "to",
];

/// From 0 for paths that share no word to 100 for those with the same words.
pub fn affinity(a: &[String], b: &[String]) -> u32 {
    let last = |path: &[String]| words(&path[path.len().saturating_sub(1)..]);
    (7 * overlap(&words(a), &words(b)) + 3 * overlap(&last(a), &last(b))) / 10
}

/// The last names are all but the same, and the classic path says nothing that ours does not.
pub fn is_namesake(ours: &[String], classic: &[String]) -> bool {
    let ([our_parents @ .., our_name], [parents @ .., name]) = (ours, classic) else {
        return false;
    };
    let of = |name: &String| words(std::slice::from_ref(name));
    let ours = words(ours);
    overlap(&of(our_name), &of(name)) >= 75
        && our_parents.len() <= parents.len() + 1
        && words(parents).iter().all(|word| has(&ours, word))
}

fn words(path: &[String]) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for name in path {
        let name = name.to_snake_case();
        let mut telling: Vec<_> = name.split('_').filter(|it| !FILLERS.contains(it)).collect();
        if telling.is_empty() {
            telling.extend(name.rsplit('_').next());
        }
        all.extend(telling.iter().map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()));
    }
    all
}

/// An abbreviation counts, as `max` does for `maximum`.
fn has(words: &BTreeSet<String>, word: &str) -> bool {
    let abbreviates = |short: &str, long: &str| short.len() >= 3 && long.starts_with(short);
    words.iter().any(|it| it == word || abbreviates(it, word) || abbreviates(word, it))
}

fn overlap(a: &BTreeSet<String>, b: &BTreeSet<String>) -> u32 {
    let shared =
        a.iter().filter(|it| has(b, it)).count() + b.iter().filter(|it| has(a, it)).count();
    (100 * shared / (a.len() + b.len()).max(1)) as u32
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(elements) => elements.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// The classic provider stores one of these for an argument that is not set.
pub fn is_zero(value: &Value) -> bool {
    is_empty(value) || *value == false || *value == 0
}

/// It is unlikely to equal another attribute's value by chance.
pub fn is_distinctive(value: &Value) -> bool {
    match value {
        Value::String(text) => {
            !matches!(text.as_str(), "" | "true" | "false") && text.parse::<f64>().is_err()
        }
        Value::Array(elements) => elements.iter().any(is_distinctive),
        Value::Object(members) => members.values().any(is_distinctive),
        _ => false,
    }
}

/// A scalar as Terraform converts it to a string.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The object or array that a text holds.
pub fn document(value: &Value) -> Option<Value> {
    let text = value.as_str()?;
    if text.trim_start().starts_with(['{', '[']) { serde_json::from_str(text).ok() } else { None }
}

/// Equal but for the order of lists, the layout of JSON, and the types of scalars.
pub fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            let is_within =
                |a: &[Value], b: &[Value]| a.iter().all(|x| b.iter().any(|y| is_same(x, y)));
            a.len() == b.len() && is_within(a, b) && is_within(b, a)
        }
        (Value::Object(x), Value::Object(y)) => {
            x.keys().chain(y.keys()).all(|key| is_same(&a[key], &b[key]))
        }
        _ if is_empty(a) || is_empty(b) => is_empty(a) && is_empty(b),
        _ => match (document(a), document(b)) {
            (Some(a), Some(b)) => is_same(&a, &b),
            _ => text(a).is_some_and(|it| Some(it) == text(b)),
        },
    }
}

/// A service may report one text as the other. Only a plan can tell whether it did.
pub fn is_respelled(a: &Value, b: &Value) -> bool {
    if let (Some(Value::Object(a)), Some(Value::Object(b))) = (document(a), document(b)) {
        return a.keys().any(|key| b.contains_key(key));
    }
    let (Some(a), Some(b)) = (a.as_str(), b.as_str()) else { return false };
    let plain = |text: &str| text.trim().trim_end_matches(['.', '/']).to_lowercase();
    let extends = |long: &str, short: &str| {
        let is_arn_of = |start: &str| start.starts_with("arn:") && start.ends_with([':', '/']);
        long.strip_prefix(short).is_some_and(|rest| rest.starts_with(['.', ' ']))
            || long.strip_suffix(short).is_some_and(is_arn_of)
    };
    let (a, b) = (plain(a), plain(b));
    !a.is_empty() && !b.is_empty() && (a == b || extends(&a, &b) || extends(&b, &a))
}

/// The scalars in a value that are not empty, each with the names that lead to it.
pub fn leaves(value: &Value) -> Vec<(Vec<String>, &Value)> {
    match value {
        Value::Array(elements) => elements.iter().flat_map(leaves).collect(),
        Value::Object(members) => {
            let mut all = Vec::new();
            for (name, member) in members {
                for (mut path, leaf) in leaves(member) {
                    path.insert(0, name.clone());
                    all.push((path, leaf));
                }
            }
            all
        }
        _ if is_empty(value) => Vec::new(),
        _ => vec![(Vec::new(), value)],
    }
}

/// The elements in the order in which they best resemble `models`, of which there are as many.
pub fn aligned(models: &[Value], elements: &[Value]) -> Vec<Value> {
    let texts = |value: &Value| -> BTreeSet<String> {
        leaves(value).into_iter().filter_map(|(_, leaf)| text(leaf)).collect()
    };
    let theirs: Vec<_> = elements.iter().map(texts).collect();
    let mut pairs = Vec::new();
    for (place, model) in models.iter().map(texts).enumerate() {
        for (index, element) in theirs.iter().enumerate() {
            let unshared = model.symmetric_difference(element).count();
            pairs.push((Reverse(model.intersection(element).count()), unshared, place, index));
        }
    }
    pairs.sort();
    let (mut result, mut used) = (vec![None; models.len()], BTreeSet::new());
    for (_, _, place, index) in pairs {
        if result[place].is_none() && used.insert(index) {
            result[place] = Some(elements[index].clone());
        }
    }
    result.into_iter().map(Option::unwrap_or_default).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(text: &str) -> Vec<String> {
        text.split('.').map(String::from).collect()
    }

    #[test]
    fn names_are_kindred_only_if_they_say_the_same() {
        let is_kindred = |a, b| affinity(&path(a), &path(b)) >= KINDRED;
        assert!(is_kindred("max_message_size", "maximum_message_size"));
        assert!(is_kindred("is_enabled", "enabled"));
        assert!(is_kindred("health_check.interval", "HealthCheckIntervalSeconds"));
        assert!(!is_kindred("enable_dns_hostnames", "enable_dns_support"));
        assert!(is_namesake(&path("code.s3_key"), &path("s3_key")));
        assert!(!is_namesake(&path("data.profile.name"), &path("name")));
        assert!(!is_namesake(&path("db_snapshot_identifier"), &path("final_snapshot_identifier")));
    }

    #[test]
    fn a_prefix_is_no_respelling() {
        let is = |a: &str, b: &str| is_respelled(&a.into(), &b.into());
        assert!(is("example.com.", "Example.com") && is("8.0.39", "8.0"));
        assert!(is("arn:aws:kms:us-east-1:1:key/k", "k"));
        assert!(!is("web-2024", "web") && !is("f:live", "f") && !is("", "."));
    }
}
