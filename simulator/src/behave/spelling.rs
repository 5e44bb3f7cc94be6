//! The one spelling that a service stores, of the several that it takes.

use std::time::Duration;

use serde_json::Value;

use crate::catalog::Schema;
use crate::facts::{Fact, Spelling};
use crate::fill;
use crate::invent::Origin;
use crate::resource::Resource;

pub fn respell(schema: &Schema, facts: &[Fact], resource: &mut Resource) {
    for fact in facts {
        for &spelling in &fact.spelling {
            let speller = Speller { spelling, fact, origin: &resource.origin };
            let found = fact.pointer.found(&resource.model).into_iter();
            let edits = found.map(|(path, value)| (path, speller.value(value))).collect();
            fill::apply_valid(schema, resource, edits);
        }
    }
}

struct Speller<'a> {
    spelling: Spelling,
    fact: &'a Fact,
    origin: &'a Origin,
}

impl Speller<'_> {
    fn value(&self, value: &Value) -> Value {
        match (value, self.spelling) {
            (Value::String(text), _) => self.text(text).map_or_else(|| value.clone(), Value::from),
            (Value::Array(items), _) => items.iter().map(|item| self.value(item)).collect(),
            (Value::Object(_), Spelling::JsonText) => value.to_string().into(),
            (Value::Object(_), Spelling::Policy) => policy(value),
            (Value::Object(_), Spelling::Json) => value.clone(),
            (Value::Object(map), _) => {
                map.iter().map(|(key, entry)| (key, self.value(entry))).collect()
            }
            _ => value.clone(),
        }
    }

    /// None where the text stays as it is.
    fn text(&self, text: &str) -> Option<String> {
        let document = || serde_json::from_str::<Value>(text).ok().filter(Value::is_object);
        match self.spelling {
            Spelling::Exact | Spelling::JsonText => None,
            Spelling::Json => document().map(|_| respaced(text)),
            Spelling::Policy => Some(policy(&document()?).to_string()),
            Spelling::Timestamp => timestamp(text),
            Spelling::ArnOrId => (!text.is_empty() && !text.contains(':')).then(|| self.arn(text)),
            Spelling::AnyCase => Some(text.to_lowercase()),
            Spelling::VersionPrefix => {
                let numbers: Option<Vec<u32>> = text.split('.').map(|n| n.parse().ok()).collect();
                (numbers?.len() == 2).then(|| format!("{text}.39"))
            }
            Spelling::Latest => (text == "LATEST").then(|| "1.4.0".to_owned()),
            Spelling::TrailingDot => Some(format!("{}.", text.trim_end_matches('.'))),
            Spelling::TrailingSlash => text.strip_suffix('/').map(str::to_owned),
            Spelling::SshKey => {
                let mut words = text.split_whitespace();
                let kind =
                    words.next().filter(|kind| kind.contains("ssh-") || kind.contains("sha2"));
                Some(format!("{} {} simulated\n", kind?, words.next()?))
            }
            Spelling::Rate => rate(text),
        }
    }

    fn arn(&self, id: &str) -> String {
        let place = &self.origin.place;
        let start = |service: &str| {
            format!("arn:{}:{service}:{}:{}", place.partition(), place.region, place.account)
        };
        if !self.fact.pointer.leaf().to_lowercase().contains("kms") {
            let service = self.origin.type_name.split("::").nth(1).unwrap_or_default();
            format!("{}:resource/{id}", start(&service.to_lowercase()))
        } else if id.starts_with("alias/") {
            format!("{}:{id}", start("kms"))
        } else {
            format!("{}:key/{id}", start("kms"))
        }
    }
}

/// IAM reports a list of one name as that name.
fn policy(value: &Value) -> Value {
    match value {
        Value::Array(items) if matches!(items[..], [Value::String(_)]) => items[0].clone(),
        Value::Array(items) => items.iter().map(policy).collect(),
        Value::Object(members) => members.iter().map(|(name, one)| (name, policy(one))).collect(),
        other => other.clone(),
    }
}

/// JSON text with one space after each comma and colon. Parsing it would respell its numbers.
fn respaced(text: &str) -> String {
    let (mut spaced, mut is_quoted, mut is_escaped) = (String::new(), false, false);
    for character in text.chars() {
        is_quoted ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if is_quoted || !character.is_whitespace() {
            spaced.push(character);
        }
        if !is_quoted && ",:".contains(character) {
            spaced.push(' ');
        }
    }
    spaced
}

/// In UTC, with milliseconds.
fn timestamp(text: &str) -> Option<String> {
    let time = humantime::parse_rfc3339(text).ok().or_else(|| {
        let (local, offset) = text.split_at_checked(text.len().checked_sub("+00:00".len())?)?;
        let (hours, minutes) = offset.strip_prefix(['+', '-'])?.split_once(':')?;
        let minutes = hours.parse::<u64>().ok()? * 60 + minutes.parse::<u64>().ok()?;
        let shift = Duration::from_secs(minutes * 60);
        let local = humantime::parse_rfc3339(&format!("{local}Z")).ok()?;
        if offset.starts_with('+') { local.checked_sub(shift) } else { local.checked_add(shift) }
    })?;
    // humantime formats only the years from 1970 to 9999.
    let seconds = time.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs();
    (seconds < 253_402_300_800).then(|| humantime::format_rfc3339_millis(time).to_string())
}

/// In the largest unit that divides it.
fn rate(text: &str) -> Option<String> {
    const UNITS: [(&str, u64); 3] = [("day", 1440), ("hour", 60), ("minute", 1)];
    let (count, unit) = text.strip_prefix("rate(")?.strip_suffix(')')?.split_once(' ')?;
    let (_, size) = UNITS.iter().find(|(name, _)| unit.starts_with(name))?;
    let minutes = count.parse::<u64>().ok().filter(|&count| count > 0)?.checked_mul(*size)?;
    let (unit, size) = UNITS.iter().find(|(_, size)| minutes % size == 0)?;
    let count = minutes / size;
    Some(format!("rate({count} {unit}{})", if count == 1 { "" } else { "s" }))
}
