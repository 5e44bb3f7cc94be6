//! Values that belong to one resource or one account, and so never go into an override.

use ccforge_simulator::is_placeholder;
use serde_json::Value;

use super::sighting::{document, scalars};
use super::writes::Write;
use crate::model::{Check, Presence, Resource, Type};

/// A longer text is a document, or something that was made up.
const MAX_TEXT: usize = 64;
/// A shorter text may stand in another by chance.
const MIN_COPY: usize = 4;
/// A larger number is a time or an id.
const MAX_NUMBER: f64 = 1e9;
const ANY_ADDRESS: [&str; 2] = ["0.0.0.0/0", "::/0"];

/// Whether a value that the service filled in fits its type, and could be any resource's.
pub fn is_general(resource: &Resource, ty: &Type, value: &Value, write: &Write) -> bool {
    let holds = |ty, value| is_general(resource, ty, value, write);
    match (document(ty), value) {
        (Type::Bool | Type::Any, Value::Bool(_)) => true,
        (Type::Integer(_), Value::Number(number)) if !number.is_i64() => false,
        (Type::Integer(_) | Type::Number(_) | Type::Any, Value::Number(number)) => {
            number.as_f64().is_some_and(|number| number.abs() < MAX_NUMBER)
        }
        (ty @ (Type::String(_) | Type::Any), Value::String(text)) => {
            is_listed(ty, text)
                || ANY_ADDRESS.contains(&text.as_str())
                || !(looks_made_up(text) || is_copy(text, write))
        }
        (Type::Union(types), _) => types.iter().any(|ty| holds(ty, value)),
        (Type::Object(name), Value::Object(members)) => members.iter().all(|(key, member)| {
            let attribute = resource.shape(name).property(key);
            attribute.is_some_and(|it| holds(&it.ty, member))
        }),
        (ty @ (Type::List(..) | Type::Set(..) | Type::Any), Value::Array(items)) => {
            items.iter().all(|item| holds(ty.element().unwrap_or(&Type::Any), item))
        }
        (ty @ (Type::Map(..) | Type::Any), Value::Object(entries)) => {
            entries.iter().all(|(key, entry)| {
                !looks_made_up(key) && holds(ty.element().unwrap_or(&Type::Any), entry)
            })
        }
        _ => false,
    }
}

/// The value without its read-only members, which no override may state.
pub fn settable_part(resource: &Resource, ty: &Type, value: &Value) -> Value {
    match (document(ty), value) {
        (Type::Object(name), Value::Object(members)) => {
            let settable = members.iter().filter_map(|(key, member)| {
                match resource.shape(name).property(key) {
                    Some(it) if it.presence == Presence::ReadOnly => None,
                    Some(it) => Some((key, settable_part(resource, &it.ty, member))),
                    None => Some((key, member.clone())),
                }
            });
            settable.collect()
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::Array(items)) => {
            items.iter().map(|item| settable_part(resource, element, item)).collect()
        }
        _ => value.clone(),
    }
}

pub fn is_listed(ty: &Type, text: &str) -> bool {
    let lists =
        |check: &Check| matches!(check, Check::Enum(all) if all.iter().any(|it| it == text));
    ty.checks().iter().any(lists)
}

pub fn without_accounts(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let is_account = |run: &[u8]| run.len() >= 12 && run[0].is_ascii_digit();
    let bytes = runs.flat_map(|run| if is_account(run) { b"ACCOUNT" } else { run });
    String::from_utf8_lossy(&bytes.copied().collect::<Vec<_>>()).into_owned()
}

/// An ARN, an id, an address, a time or a window of time.
fn looks_made_up(text: &str) -> bool {
    let is_id = |word: &str| {
        let digits = word.bytes().filter(u8::is_ascii_digit).count();
        digits >= 9 || (digits < word.len() && word.len() >= 8 && digits >= 2)
    };
    let is_clock = |three: &[u8]| matches!(three, [b'0'..=b'9', b':', b'0'..=b'9']);
    let numbers = text.split(['.', '/']).take_while(|part| part.parse::<u8>().is_ok());
    text.len() > MAX_TEXT
        || is_placeholder(text)
        || text.contains("arn:")
        || text.contains("::")
        || text.split(|c: char| !c.is_ascii_alphanumeric()).any(is_id)
        || text.as_bytes().windows(3).any(is_clock)
        || numbers.count() >= 4
}

/// It holds the region, a part of the identifier, or a text that was sent.
fn is_copy(text: &str, write: &Write) -> bool {
    let identifier = write.event.identifier.iter().flat_map(|id| id.split('|'));
    let sent = scalars(&write.sent).into_iter().filter_map(Value::as_str);
    let sent = sent.filter(|other| other.parse::<f64>().is_err() && other.parse::<bool>().is_err());
    let mut others = identifier.chain(sent).chain([write.event.region.as_str()]);
    others.any(|other| other.len() >= MIN_COPY && text.contains(other))
}
