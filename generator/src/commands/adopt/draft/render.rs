//! Turns drafted nodes into HCL, and into the values that it will have.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::node::{Content, Node};
use super::written::Form;
use crate::commands::adopt::likeness::{document, is_distinctive, is_empty, leaves};
use crate::commands::adopt::state::Instance;
use crate::commands::adopt::subject::Reason;
use crate::commands::adopt::syntax::{self, key, list, literal_with, object, quoted};
use crate::model::behaviour::Kind;
use crate::model::{Order, Resource, Type};

/// A secret this short turns up in other texts by chance.
const SHORTEST_TELLING_SECRET: usize = 6;

/// Which values to write, of those that nothing explains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keep {
    Nothing,
    Distinctive,
    All,
}

pub struct Rendered {
    /// The comments that stand above it.
    pub comments: Vec<String>,
    pub text: String,
    /// One for each sample.
    pub values: Vec<Value>,
    /// It holds a literal that nothing in the classic block or state explains.
    pub has_doubt: bool,
    /// Where the first argument that it comes from stands.
    pub position: usize,
}

#[derive(Clone)]
pub struct Renderer<'a> {
    pub resource: &'a Resource,
    /// The instance of each sample.
    pub samples: Vec<&'a Instance>,
    /// The reference that gives an id, by the instance of its module and that id.
    pub references: &'a BTreeMap<(&'a str, &'a str), String>,
    pub secrets: &'a BTreeSet<String>,
}

impl Renderer<'_> {
    /// Nothing, if the attribute is better left out.
    pub fn render(&self, node: &Node, keep: Keep) -> Result<Option<Rendered>, Reason> {
        if !node.is_required && !is_wanted(node, keep) {
            return Ok(None);
        }
        // What has to be written and comes from nothing can only be copied.
        let keep = if node.is_required && node.carried().is_empty() { Keep::All } else { keep };
        Ok(match &node.content {
            Content::Omitted => None,
            Content::Read => self.literal(node)?,
            Content::Carried { source, text, values } => {
                let (comments, position) = (source.comments(), source.written.position);
                Some(Rendered::carried(text.clone(), values.clone(), &comments, position))
            }
            Content::Members(members) => Some(self.object(members, keep)?),
            Content::Elements(elements) => Some(self.list(node, elements, keep)?),
            Content::Json(inner) => self.render(inner, keep)?.map(|it| Rendered {
                text: format!("jsonencode({})", it.text),
                values: it.values.iter().map(|it| it.to_string().into()).collect(),
                ..it
            }),
            Content::Loop { source, rounds, body } => {
                let Form::Dynamic { iterator, for_each, .. } = source.written.form else {
                    return Ok(None);
                };
                let samples =
                    self.samples.iter().zip(rounds).flat_map(|(it, count)| vec![*it; *count]);
                let inner = Self { samples: samples.collect(), ..self.clone() };
                let Some(body) = inner.render(body, keep.max(Keep::Distinctive))? else {
                    return Ok(None);
                };
                let (text, mut rest) =
                    (for_expression(iterator, for_each, &body.text), body.values.into_iter());
                let lists = rounds.iter().map(|count| Value::from_iter(rest.by_ref().take(*count)));
                let (text, values) = match node.ty {
                    Type::Object(_) => {
                        (format!("one({text})"), lists.map(|it| it[0].clone()).collect())
                    }
                    _ => (text, lists.collect()),
                };
                let comments = source.comments().into_iter().map(String::from).collect();
                let (has_doubt, position) = (body.has_doubt, source.written.position);
                Some(Rendered { comments, text, values, has_doubt, position })
            }
        })
    }

    fn object(&self, members: &[Node], keep: Keep) -> Result<Rendered, Reason> {
        let mut parts = Vec::new();
        for member in members {
            parts.extend(self.render(member, keep)?.map(|it| (&member.name, it)));
        }
        parts.sort_by_key(|(_, it)| it.position);
        let value = |sample: usize| {
            parts.iter().map(|(name, it)| (*name, it.values[sample].clone())).collect()
        };
        let text = object(parts.iter().map(|(name, it)| it.line(name)));
        let values = (0..self.samples.len()).map(value).collect();
        Ok(Rendered::of(text, values, parts.iter().map(|(_, it)| it)))
    }

    fn list(&self, node: &Node, elements: &[Node], keep: Keep) -> Result<Rendered, Reason> {
        let is_extended = matches!(node.ty, Type::List(_, Order::AttributeList, _))
            || self.resource.facts_at(&node.place).iter().any(|it| it.kind == Kind::Extended);
        let mut parts = Vec::new();
        for element in elements.iter().filter(|it| !is_extended || is_wanted(it, keep)) {
            parts.extend(self.render(element, keep.max(Keep::Distinctive))?);
        }
        let value = |sample: usize| parts.iter().map(|it| it.values[sample].clone()).collect();
        let texts: Vec<_> = parts.iter().map(|it| it.text.clone()).collect();
        Ok(Rendered::of(list(&texts), (0..self.samples.len()).map(value).collect(), parts.iter()))
    }

    fn literal(&self, node: &Node) -> Result<Option<Rendered>, Reason> {
        let name = node.path.join(".");
        let refuse = |clause: &str| {
            if node.is_required { Err(format!("`{name}` {clause}")) } else { Ok(None) }
        };
        if node.values.iter().all(Value::is_null) && !node.in_json() {
            return refuse("is required here, and neither AWS nor an argument gives it");
        }
        if node.is_sensitive {
            return refuse("is a secret that no argument gives, and none is written as a literal");
        }
        let is_secret = |text: &str| {
            self.secrets
                .iter()
                .any(|it| text == it || (it.len() >= SHORTEST_TELLING_SECRET && text.contains(it)))
        };
        if node.values.iter().flat_map(leaves).any(|(_, it)| it.as_str().is_some_and(is_secret)) {
            return Err(format!(
                "`{name}` holds a sensitive value, and none is written as a literal"
            ));
        }
        let mut by_key = BTreeMap::new();
        for (instance, value) in self.samples.iter().zip(&node.values) {
            let text = match (node.ty, document(value)) {
                (Type::Json(..), Some(document)) => {
                    format!("jsonencode({})", self.text(instance, &document))
                }
                _ => self.text(instance, value),
            };
            let key = instance.key.as_str().map_or(instance.key.to_string(), String::from);
            if by_key.insert(key, text.clone()).is_some_and(|other| other != text) {
                return refuse("differs among its instances, and no argument gives it");
            }
        }
        let text = match Vec::from_iter(BTreeSet::from_iter(by_key.values()))[..] {
            [only] => only.clone(),
            _ => {
                let index =
                    if self.samples[0].key.is_string() { "each.key" } else { "count.index" };
                let entries = by_key.iter().map(|(name, text)| format!("{} = {text}", key(name)));
                format!("{}[{index}]", object(entries))
            }
        };
        let (values, has_doubt) = (node.values.clone(), !node.is_idle);
        Ok(Some(Rendered { comments: Vec::new(), text, values, has_doubt, position: usize::MAX }))
    }

    /// A literal, with a reference in place of each id of a resource.
    fn text(&self, instance: &Instance, value: &Value) -> String {
        literal_with(value, &|text| match self.references.get(&(&*instance.module, text)) {
            Some(reference) => reference.clone(),
            None => quoted(text),
        })
    }
}

impl Rendered {
    /// A classic expression, below those of its comments that it does not hold.
    pub fn carried(text: String, values: Vec<Value>, comments: &[&str], position: usize) -> Self {
        let above = comments.iter().filter(|it| !text.contains(**it)).map(|it| it.to_string());
        Self { comments: above.collect(), text, values, has_doubt: false, position }
    }

    fn of<'r>(text: String, values: Vec<Value>, parts: impl Iterator<Item = &'r Self>) -> Self {
        let (mut has_doubt, mut position) = (false, usize::MAX);
        for part in parts {
            has_doubt |= part.has_doubt;
            position = position.min(part.position);
        }
        Self { comments: Vec::new(), text, values, has_doubt, position }
    }

    pub fn line(&self, name: &str) -> String {
        let comments: String = self.comments.iter().map(|it| format!("{it}\n")).collect();
        format!("{comments}{} = {}", key(name), self.text)
    }
}

fn is_wanted(node: &Node, keep: Keep) -> bool {
    match &node.content {
        Content::Omitted => false,
        Content::Carried { .. } | Content::Loop { .. } => true,
        Content::Read => match keep {
            Keep::Nothing => false,
            Keep::Distinctive => !node.is_idle && node.values.iter().any(is_distinctive),
            Keep::All => !node.is_idle,
        },
        _ => {
            // `allow = {}` says something.
            let is_bare = node.values.iter().all(|it| it.is_object() && is_empty(it));
            (is_bare && keep == Keep::All) || node.children().iter().any(|it| is_wanted(it, keep))
        }
    }
}

/// A dynamic block as a `for`, whose variable is the iterator's value.
fn for_expression(iterator: &str, collection: &str, body: &str) -> String {
    let key = format!("{iterator}_key");
    let with_key = replace_word(body, &format!("{iterator}.key"), &key);
    let names = if with_key == body { iterator.to_owned() } else { format!("{key}, {iterator}") };
    let body = replace_word(&with_key, &format!("{iterator}.value"), iterator);
    format!("[for {names} in {collection} : {body}]")
}

fn replace_word(text: &str, word: &str, replacement: &str) -> String {
    let is_letter = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    let whole =
        text.match_indices(word).map(|(start, _)| start..start + word.len()).filter(|range| {
            !text[..range.start].ends_with(|it| is_letter(it) || it == '.')
                && !text[range.end..].starts_with(is_letter)
        });
    syntax::apply(text, whole.map(|range| (range, replacement.to_owned())).collect())
}
