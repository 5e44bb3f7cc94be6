//! Whether a resource that a read shows can be the one that a model asked for.
//!
//! It is strict on purpose. A spelling that it does not know only keeps our own resource out of the
//! state, with an error that says how to import it.

use std::borrow::Cow;

use serde_json::Value as Json;

/// In order of doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resemblance {
    /// It holds every value that was sent.
    Whole,
    /// It lacks some, as when a create did not finish.
    Partial,
    /// It holds another value than was sent.
    Differs,
}

pub fn resemblance(sent: &Json, live: &Json) -> Resemblance {
    match (&*parsed(sent), &*parsed(live)) {
        (sent, live) if is_empty(live) && is_empty(sent) => Resemblance::Whole,
        (_, live) if is_empty(live) => Resemblance::Partial,
        (Json::Object(sent), Json::Object(live)) => {
            let each = sent
                .iter()
                .map(|(name, sent)| resemblance(sent, live.get(name).unwrap_or(&Json::Null)));
            each.max().unwrap_or(Resemblance::Whole)
        }
        // A policy's list of one comes back as its element.
        (sent, live) if sent.is_array() || live.is_array() => lists(elements(sent), elements(live)),
        (sent, live) if is_same_scalar(sent, live) => Resemblance::Whole,
        _ => Resemblance::Differs,
    }
}

fn lists(sent: &[Json], live: &[Json]) -> Resemblance {
    let is_foreign = |live: &Json| {
        !is_system_tag(live) && sent.iter().all(|it| resemblance(it, live) == Resemblance::Differs)
    };
    if live.iter().any(is_foreign) {
        return Resemblance::Differs;
    }
    let is_held = |sent| live.iter().any(|it| resemblance(sent, it) == Resemblance::Whole);
    if sent.iter().all(is_held) { Resemblance::Whole } else { Resemblance::Partial }
}

fn is_same_scalar(sent: &Json, live: &Json) -> bool {
    let is_arn_of = |arn: &str, name: &str| {
        arn.starts_with("arn:") && arn.strip_suffix(name).is_some_and(|it| it.ends_with([':', '/']))
    };
    match (sent, live) {
        (Json::String(sent), Json::String(live)) => {
            sent == live || is_arn_of(sent, live) || is_arn_of(live, sent)
        }
        (Json::Number(sent), Json::Number(live)) => sent.as_f64() == live.as_f64(),
        (Json::String(text), other) | (other, Json::String(text)) => {
            text.parse::<Json>().is_ok_and(|it| it == *other)
        }
        _ => sent == live,
    }
}

fn is_system_tag(element: &Json) -> bool {
    let mut members = element.as_object().into_iter().flatten();
    members.any(|(_, value)| value.as_str().is_some_and(|text| text.starts_with("aws:")))
}

/// JSON text is compared as what it says.
fn parsed(value: &Json) -> Cow<'_, Json> {
    match value.as_str().map(serde_json::from_str) {
        Some(Ok(document @ (Json::Object(_) | Json::Array(_)))) => Cow::Owned(document),
        _ => Cow::Borrowed(value),
    }
}

fn elements(value: &Json) -> &[Json] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn is_empty(value: &Json) -> bool {
    match value {
        Json::Null => true,
        Json::String(text) => text.is_empty(),
        Json::Array(elements) => elements.is_empty(),
        Json::Object(members) => members.is_empty(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Resemblance::{Differs, Partial, Whole};
    use super::*;

    #[test]
    fn any_value_that_differs_counts_and_one_that_is_missing_does_not() {
        let tag = |key, value| json!({ "Key": key, "Value": value });
        let ours = json!([tag("team", "core"), tag("workspace", "green")]);
        for (sent, live, expected) in [
            (ours.clone(), json!([tag("team", "core"), tag("workspace", "blue")]), Differs),
            (ours.clone(), json!([tag("team", "core"), tag("owner", "them")]), Differs),
            (ours.clone(), json!([tag("team", "core"), tag("aws:stack", "x")]), Partial),
            (ours.clone(), json!([tag("workspace", "green"), tag("team", "core")]), Whole),
            (ours, json!([]), Partial),
            (json!({ "team": "core" }), json!({ "team": "core-2" }), Differs),
            (json!("green"), json!("Green"), Differs),
            (json!(true), json!(false), Differs),
            (json!(7), json!("7"), Whole),
            (json!("k1"), json!("arn:aws:kms:eu-west-1:123456789012:key/k1"), Whole),
            (json!("1"), json!("arn:aws:kms:eu-west-1:123456789012:key/k1"), Differs),
            (json!(r#"{"Action": ["a"]}"#), json!({ "Action": "a", "Sid": "" }), Whole),
            (json!(r#"{"Action": ["a"]}"#), json!({ "Action": "b" }), Differs),
        ] {
            let found = resemblance(&json!({ "It": sent }), &json!({ "It": live }));
            assert_eq!(found, expected, "{sent} and {live}");
        }
    }
}
