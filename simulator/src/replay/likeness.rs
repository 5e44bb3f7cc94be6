//! Whether a model is one that a trace holds, in which secrets and accounts are placeholders.

use std::collections::HashMap;

use serde_json::Value;

use crate::trace::is_placeholder;

/// The values that callers have sent where the trace has another text.
#[derive(Clone, Default)]
pub struct Bindings(HashMap<String, Value>);

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    Same,
    /// Either may have members that the other lacks, and lists may have any order.
    Compatible,
}

impl Bindings {
    /// Compares, and if they are alike notes what each placeholder stands for.
    pub fn bind(&mut self, recorded: &Value, sent: &Value, likeness: Likeness) -> bool {
        let Some(found) = pairs(recorded, sent, likeness) else { return false };
        self.0.extend(found);
        true
    }

    pub fn fill(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => self.0.get(text).unwrap_or(value).clone(),
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(members) => {
                members.iter().map(|(name, member)| (name, self.fill(member))).collect()
            }
            _ => value.clone(),
        }
    }
}

fn pairs(recorded: &Value, sent: &Value, likeness: Likeness) -> Option<Vec<(String, Value)>> {
    let mut found = Vec::new();
    match (recorded, sent) {
        _ if recorded == sent => {}
        (Value::String(text), _) if is_placeholder(text) => {
            found.push((text.clone(), sent.clone()))
        }
        (Value::String(text), Value::String(other))
            if without_accounts(text) == without_accounts(other) =>
        {
            found.push((text.clone(), sent.clone()));
        }
        (Value::Number(one), Value::Number(other)) if one.as_f64() == other.as_f64() => {}
        (Value::Object(members), Value::Object(others)) => {
            let has_same_names = members.len() == others.len()
                && members.keys().all(|name| others.contains_key(name));
            if likeness == Likeness::Same && !has_same_names {
                return None;
            }
            for (name, member) in members {
                if let Some(other) = others.get(name) {
                    found.extend(pairs(member, other, likeness)?);
                }
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            for (item, other) in items.iter().zip(others) {
                found.extend(match pairs(item, other, likeness) {
                    None if likeness == Likeness::Compatible => {
                        others.iter().find_map(|other| pairs(item, other, likeness))?
                    }
                    in_place => in_place?,
                });
            }
        }
        _ => return None,
    }
    Some(found)
}

fn without_accounts(text: &str) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric();
    let words = text.as_bytes().chunk_by(|one, next| is_word(one) == is_word(next));
    let is_account = |word: &[u8]| word.len() == 12 && word.iter().all(u8::is_ascii_digit);
    words.map(|word| if is_account(word) { &[] } else { word }).collect()
}
