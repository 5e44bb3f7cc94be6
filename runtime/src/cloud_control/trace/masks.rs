//! The placeholders that stand for secrets and account ids in a trace.

use std::collections::BTreeSet;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use json_patch::jsonptr::Pointer;
use serde_json::Value as Json;

use crate::aws::Journal;
use crate::cloud_control::redact::redact_with;
use crate::schema::{Shape, Type};

/// The simulator's account, which stands for the caller's.
const CALLER: &str = "123456789012";
/// A shorter value turns up in names by chance, so it is masked only in its own place and in messages.
const SHORTEST_COPY: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Secrecy {
    Open,
    WriteOnly,
    Sensitive,
}

pub struct Masks {
    journal: Arc<Journal>,
    shape: &'static Shape,
    /// The values that have been masked so far.
    seen: BTreeSet<(Secrecy, String)>,
}

impl Masks {
    pub fn new(journal: Arc<Journal>, shape: &'static Shape) -> Self {
        Self { journal, shape, seen: BTreeSet::new() }
    }

    pub fn model(&mut self, model: &mut Json) {
        self.value(model, &[Type::Object(self.shape)], Secrecy::Open);
    }

    pub fn patch(&mut self, patch: &mut Json) {
        for operation in patch.as_array_mut().into_iter().flatten() {
            let path = operation["path"].as_str().unwrap_or_default().to_owned();
            let steps = Pointer::parse(&path).unwrap_or(Pointer::root()).tokens();
            let root = (vec![Type::Object(self.shape)], Secrecy::Open);
            let (types, secrecy) =
                steps.fold(root, |(types, secrecy), step| below(&types, secrecy, &step.decoded()));
            if let Some(value) = operation.get_mut("value") {
                self.value(value, &types, secrecy);
            }
        }
    }

    pub fn message(&self, message: &str) -> String {
        let secrets: Vec<_> = self.seen.iter().map(|(_, secret)| secret.clone()).collect();
        redact_with(message, &secrets, |secret| self.placeholder(secret))
    }

    /// Masks account ids, and copies of sensitive values, wherever they stand.
    pub fn everywhere(&self, value: &mut Json, caller: Option<&str>) {
        match value {
            Json::String(text) => *text = self.text(text, caller),
            Json::Number(number) if Some(&*number.to_string()) == caller => {
                *value = CALLER.parse().unwrap_or_default();
            }
            Json::Array(elements) => elements.iter_mut().for_each(|it| self.everywhere(it, caller)),
            Json::Object(members) => {
                for (key, mut member) in std::mem::take(members) {
                    self.everywhere(&mut member, caller);
                    members.insert(self.accounts(&key, caller), member);
                }
            }
            _ => {}
        }
    }

    /// A value may be of any of `types`.
    fn value(&mut self, value: &mut Json, types: &[Type], secrecy: Secrecy) {
        let secret = match value {
            Json::Object(members) => {
                for (key, member) in members {
                    let (types, secrecy) = below(types, secrecy, key);
                    self.value(member, &types, secrecy);
                }
                return;
            }
            Json::Array(elements) => {
                let (types, secrecy) = below(types, secrecy, "0");
                return elements.iter_mut().for_each(|it| self.value(it, &types, secrecy));
            }
            Json::String(text) if secrecy == Secrecy::Open => return self.json_text(text, types),
            Json::String(text) if !text.is_empty() => text.clone(),
            Json::Number(number) if secrecy == Secrecy::Sensitive => number.to_string(),
            _ => return,
        };
        *value = self.placeholder(&secret).into();
        self.seen.insert((secrecy, secret));
    }

    /// A service may report an object as JSON text. It keeps its layout unless it holds a secret.
    fn json_text(&mut self, text: &mut String, types: &[Type]) {
        let Ok(document @ (Json::Object(_) | Json::Array(_))) = serde_json::from_str(text) else {
            return;
        };
        let mut masked = document.clone();
        self.value(&mut masked, types, Secrecy::Open);
        if masked != document {
            *text = masked.to_string();
        }
    }

    fn text(&self, text: &str, caller: Option<&str>) -> String {
        let mut text = text.to_owned();
        for (secrecy, secret) in &self.seen {
            if *secrecy == Secrecy::Sensitive && secret.len() >= SHORTEST_COPY {
                text = text.replace(secret, &self.placeholder(secret));
            }
        }
        // Only now, or a secret that is base64 itself would lose no more than its account.
        let decoded = BASE64_STANDARD.decode(&text).ok().and_then(|it| String::from_utf8(it).ok());
        if let Some(plain) = decoded.filter(|plain| !plain.is_empty()) {
            let masked = self.text(&plain, caller);
            if masked != plain {
                return BASE64_STANDARD.encode(masked);
            }
        }
        self.accounts(&text, caller)
    }

    /// Any twelve digits in a row may be an account. The caller's is found within a longer row too,
    /// such as after `%20`.
    fn accounts(&self, text: &str, caller: Option<&str>) -> String {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        let masked = runs.map(String::from_utf8_lossy).map(|run| match caller {
            Some(caller) if run.contains(caller) => run.replace(caller, CALLER),
            _ if run.len() == CALLER.len() && run.starts_with(|c: char| c.is_ascii_digit()) => {
                format!("9{:011}", self.journal.digest(&run) % 10_u64.pow(11))
            }
            _ => run.into_owned(),
        });
        masked.collect()
    }

    /// It has fewer digits than an account.
    fn placeholder(&self, secret: &str) -> String {
        format!("<secret-{}>", self.journal.digest(secret) % 10_u64.pow(11))
    }
}

/// The types and the secrecy one step down.
fn below(types: &[Type], mut secrecy: Secrecy, step: &str) -> (Vec<Type>, Secrecy) {
    let (mut open, mut found) = (types.to_vec(), Vec::new());
    while let Some(ty) = open.pop() {
        match ty {
            Type::Json(inner) => open.push(*inner),
            Type::Union(alternatives) => open.extend(alternatives),
            Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => {
                found.push(*element);
            }
            Type::Object(shape) => {
                let Some(attribute) = shape.property(step) else { continue };
                found.push(attribute.ty);
                if attribute.sensitive {
                    secrecy = Secrecy::Sensitive;
                } else if attribute.write_only {
                    secrecy = secrecy.max(Secrecy::WriteOnly);
                }
            }
            _ => {}
        }
    }
    (found, secrecy)
}
