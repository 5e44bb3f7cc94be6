//! Which classic expression each of our attributes takes.

use std::cmp::Reverse;

use serde_json::{Map, Value, json};

use super::node::{Content, Node};
use super::sources::{Source, Unwritten};
use super::written::Written;
use crate::commands::adopt::likeness::{
    KINDRED, affinity, document, is_distinctive, is_empty, is_namesake, is_respelled, is_same,
    is_zero, text,
};
use crate::commands::adopt::syntax::{key, operand};
use crate::model::Type;

/// What shows that a classic argument and an attribute of ours are one thing.
#[derive(Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The same values, under names that share words.
    ValuesAndNames,
    /// Values that the service may have respelled, under kindred names.
    Respelling,
    /// The same document or collection, under any name.
    Collection,
    /// The same text, under any name.
    Text,
    /// The same name, where AWS reports no value.
    Names,
}

/// How a classic value becomes ours. The plainer ones come first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Conversion {
    None,
    Encode,
    /// A map becomes a list of objects with these two members.
    Pairs(String, String),
    Wrap,
    Unwrap,
}

impl Conversion {
    fn all(node: &Node) -> Vec<Self> {
        let first = node.values.iter().find_map(|it| it[0].as_object());
        let pairs = |key: &String, value: &String| Self::Pairs(key.clone(), value.clone());
        match (node.ty, &Vec::from_iter(first.into_iter().flat_map(Map::keys))[..]) {
            (Type::Json(..), _) => vec![Self::None, Self::Encode],
            (ty, _) if ty.nested_shape().is_none() => vec![Self::None, Self::Wrap, Self::Unwrap],
            (_, [a, b]) => vec![pairs(a, b), pairs(b, a)],
            _ => Vec::new(),
        }
    }

    pub fn value(&self, classic: &Value) -> Option<Value> {
        match (self, classic) {
            (Self::None, _) => Some(classic.clone()),
            (Self::Encode, Value::Object(_) | Value::Array(_)) => Some(classic.to_string().into()),
            (Self::Pairs(key, value), Value::Object(entries)) => {
                Some(entries.iter().map(|(name, it)| json!({ key: name, value: it })).collect())
            }
            (Self::Wrap, _) if !is_empty(classic) && !classic.is_array() => Some(json!([classic])),
            (Self::Unwrap, Value::Array(elements)) if elements.len() == 1 => {
                Some(elements[0].clone())
            }
            _ => None,
        }
    }

    pub fn text(&self, classic: &str) -> String {
        let inner = operand(classic);
        match self {
            Self::None => classic.to_owned(),
            Self::Encode => format!("jsonencode({inner})"),
            Self::Pairs(name, value) => {
                let (name, value) = (key(name), key(value));
                format!("[for key, value in {inner} : {{ {name} = key, {value} = value }}]")
            }
            Self::Wrap => format!("[{inner}]"),
            Self::Unwrap => format!("one({inner})"),
        }
    }
}

struct Candidate {
    rank: (Reverse<u32>, Conversion),
    node: usize,
    source: usize,
    values: Vec<Value>,
}

/// Gives nodes the expressions that the evidence speaks for, the best names first. Where two fit
/// equally well, neither is taken.
pub fn pair<'a>(
    evidence: Evidence,
    nodes: &mut [&mut Node<'a>],
    sources: &[Source<'a>],
    unwritten: &Unwritten,
    taken: &mut Vec<&'a Written<'a>>,
) {
    let mut candidates = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let conversions = Conversion::all(node);
        for (number, source) in sources.iter().enumerate() {
            if source.is_unpaired || source.written.expression.is_none() {
                continue;
            }
            for conversion in &conversions {
                let values: Option<Vec<_>> =
                    source.values.iter().map(|it| conversion.value(it)).collect();
                let Some(values) = values else { continue };
                if let Some(score) = score(evidence, node, source, &values, unwritten) {
                    let rank = (Reverse(score), conversion.clone());
                    candidates.push(Candidate { rank, node: index, source: number, values });
                }
            }
        }
    }
    candidates.sort_by(|a, b| a.rank.cmp(&b.rank));
    let mut settled = vec![false; nodes.len()];
    for candidate in &candidates {
        let is_open = |it: &Candidate| !settled[it.node] && !sources[it.source].is_within(taken);
        if !is_open(candidate) {
            continue;
        }
        let source = &sources[candidate.source];
        let is_rival = |it: &&Candidate| {
            let other = &sources[it.source];
            let is_other_text = other.written.expression != source.written.expression
                && !other.is_within(&[source.written]);
            let is_contested = if it.node == candidate.node {
                is_other_text
            } else {
                it.source == candidate.source
            };
            it.rank == candidate.rank && is_open(it) && is_contested
        };
        let rivals: Vec<_> = candidates.iter().filter(is_rival).map(|it| it.node).collect();
        if rivals.is_empty() {
            let node = &mut *nodes[candidate.node];
            node.content = carry(node, source, &candidate.rank.1, candidate.values.clone());
            taken.push(source.written);
        }
        for node in rivals.into_iter().chain([candidate.node]) {
            settled[node] = true;
        }
    }
}

fn score(
    evidence: Evidence,
    node: &Node,
    source: &Source,
    values: &[Value],
    unwritten: &Unwritten,
) -> Option<u32> {
    let pairs = || node.values.iter().zip(values);
    let is_unreported = node.values.iter().all(is_empty);
    let agrees = |(ours, classic): (&Value, &Value)| {
        let is_typed_alike = !node.in_json() || ours.is_string() == classic.is_string();
        (is_same(ours, classic) && is_typed_alike) || (ours.is_null() && is_zero(classic))
    };
    let is_fit = match evidence {
        Evidence::Names => is_unreported && can_take(node, source, values),
        Evidence::Respelling => {
            !is_unreported && pairs().all(|it| agrees(it) || is_respelled(it.0, it.1))
        }
        _ => !is_unreported && pairs().all(agrees),
    };
    if !is_fit {
        return None;
    }
    let score = affinity(&node.path, &source.path);
    let is_telling = node.values.iter().any(is_distinctive);
    // An argument that is not set may hold the value under a better name.
    let is_best = || unwritten.holds(&node.path, &node.values).is_none_or(|other| other <= score);
    let is_enough = match evidence {
        Evidence::ValuesAndNames if is_telling => score > 0,
        Evidence::ValuesAndNames => {
            let is_large = |it: &Value| {
                text(it).and_then(|it| it.parse::<f64>().ok()).is_some_and(|it| it > 1.0)
            };
            (score >= KINDRED || (score > 0 && values.iter().any(is_large))) && is_best()
        }
        Evidence::Respelling => score >= KINDRED && is_best(),
        Evidence::Collection => {
            is_telling && node.values.iter().any(|it| !it.is_string() || document(it).is_some())
        }
        Evidence::Text => is_telling,
        Evidence::Names => is_namesake(&node.path, &source.path),
    };
    if is_enough { Some(score) } else { None }
}

/// Whether an attribute for which AWS reports nothing may be given these values.
fn can_take(node: &Node, source: &Source, values: &[Value]) -> bool {
    let is_pointless =
        source.written.constant.as_ref().is_some_and(|it| node.is_sensitive || is_zero(it));
    !is_pointless && values.iter().all(|it| has_type(it, node.ty))
}

fn has_type(value: &Value, ty: &Type) -> bool {
    match (ty, value) {
        (_, Value::Null) | (Type::Bool, Value::Bool(_)) => true,
        (Type::String(_), _) => text(value).is_some(),
        (Type::Integer(_) | Type::Number(_), _) => {
            text(value).is_some_and(|it| it.is_empty() || it.parse::<f64>().is_ok())
        }
        (Type::Json(..), _) => *value == "" || document(value).is_some(),
        (Type::List(element, ..) | Type::Set(element, _), Value::Array(all)) => {
            all.iter().all(|it| has_type(it, element))
        }
        (Type::Map(element, _), Value::Object(all)) => all.values().all(|it| has_type(it, element)),
        _ => false,
    }
}

fn carry<'a>(
    node: &Node,
    source: &Source<'a>,
    conversion: &Conversion,
    mut values: Vec<Value>,
) -> Content<'a> {
    let mut text = conversion.text(source.written.expression.unwrap_or_default());
    // To the classic provider "" and 0 mean that an argument is not set. Here they are values.
    let mut zero = None;
    for (ours, value) in node.values.iter().zip(&mut values) {
        if ours.is_null() && (*value == "" || *value == 0) {
            zero = Some(value.take());
        }
    }
    if let Some(zero) = zero {
        let is_word = text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '-' | '.'));
        let value = if is_word { text } else { format!("({})", operand(&text)) };
        text = format!("{value} == {zero} ? null : {value}");
    }
    Content::Carried { source: source.clone(), text, values }
}
