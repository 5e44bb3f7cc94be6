//! JSON and YAML, with the line of each key, and Terraform's JSON syntax on top of that.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{Block, Entry, Expr, Key, Lines, SPREAD, Text, native};
use crate::report::Problem;

pub fn json(text: &Text) -> Result<Expr, Problem> {
    let mut json = serde_json::Deserializer::from_str(&text.content);
    let parsed = Reader::new(text, Language::Json).deserialize(&mut json);
    parsed
        .and_then(|value| json.end().map(|()| value))
        .map_err(|it| Problem::syntax(&text.name, &it.to_string(), it.line(), it.column()))
}

pub fn yaml(text: &Text) -> Option<Expr> {
    let yaml = serde_norway::Deserializer::from_str(&text.content);
    Reader::new(text, Language::Yaml).deserialize(yaml).ok()
}

/// The blocks of a `.tf.json` file.
pub fn blocks(text: &Text) -> Result<Vec<Block>, Problem> {
    let mut blocks = Vec::new();
    for entry in json(text)?.entries() {
        add_blocks(entry.name.as_text().unwrap_or_default(), &[], entry, &mut blocks);
    }
    Ok(blocks)
}

fn add_blocks(word: &str, labels: &[Arc<str>], entry: &Entry, blocks: &mut Vec<Block>) {
    let label_count = match word {
        "action" | "data" | "ephemeral" | "list" | "resource" => 2,
        "check" | "module" | "output" | "provider" | "variable" => 1,
        _ => 0,
    };
    if labels.len() < label_count {
        for inner in entry.value.entries() {
            let label = inner.name.as_text().unwrap_or_default().into();
            add_blocks(word, &[labels, &[label]].concat(), inner, blocks);
        }
        return;
    }
    let bodies = match &entry.value {
        Expr::List(bodies) => &bodies[..],
        body => std::slice::from_ref(body),
    };
    for body in bodies {
        let mut entries = Vec::new();
        for inner in body.entries() {
            let name = inner.name.as_text().unwrap_or_default();
            let value = match ((word, name), inner.value.as_text()) {
                (("check", "data"), _) => {
                    add_blocks(name, &[], inner, blocks);
                    continue;
                }
                (("variable", "default" | "description") | ("output", "description"), _) => {
                    inner.value.clone()
                }
                (
                    ("variable", "type")
                    | ("data" | "list" | "resource", "provider")
                    | ("import" | "moved" | "removed", "from" | "to"),
                    Some(text),
                ) => native::expression(text, &inner.key),
                _ => with_templates(&inner.value, &inner.key),
            };
            entries.push(Entry { name: inner.name.clone(), key: inner.key.clone(), value });
        }
        let (word, labels, key) = (word.into(), labels.into(), entry.key.clone());
        blocks.push(Block { word, labels, key, entries });
    }
}

fn with_templates(value: &Expr, key: &Key) -> Expr {
    match (value, value.as_text()) {
        (Expr::List(items), _) => {
            Expr::List(items.iter().map(|item| with_templates(item, key)).collect())
        }
        (Expr::Object(entries), _) => {
            let entry = |Entry { name, key, value }: &Entry| Entry {
                name: with_templates(name, key),
                key: key.clone(),
                value: with_templates(value, key),
            };
            Expr::Object(entries.iter().map(entry).collect())
        }
        (_, Some(text)) if text.contains("${") || text.contains("%{") => {
            native::template(text, key)
        }
        _ => value.clone(),
    }
}

#[derive(PartialEq, Eq)]
enum Language {
    Json,
    Yaml,
}

/// A key that is a slice of the text tells where it stands.
struct Reader<'t> {
    text: &'t Text,
    lines: Lines,
    language: Language,
    /// Of the last key that was such a slice. One with an escape in YAML is not.
    offset: Cell<usize>,
    /// An alias in YAML repeats keys, and to read one copy is to read them all.
    keys: RefCell<HashMap<usize, Arc<Key>>>,
}

#[derive(Deserialize)]
struct YamlKey<'t>(#[serde(borrow)] Cow<'t, str>);

impl<'t> Reader<'t> {
    fn new(text: &'t Text, language: Language) -> Self {
        let (offset, keys) = Default::default();
        Self { text, lines: Lines::of(&text.content), language, offset, keys }
    }

    fn next_key<A: MapAccess<'t>>(&self, map: &mut A) -> Result<Option<String>, A::Error> {
        if self.language == Language::Json {
            let Some(raw) = map.next_key::<&RawValue>()? else { return Ok(None) };
            self.move_to(raw.get());
            return serde_json::from_str(raw.get()).map_err(de::Error::custom);
        }
        let Some(YamlKey(name)) = map.next_key()? else { return Ok(None) };
        self.move_to(&name);
        Ok(Some(name.into()))
    }

    fn key(&self) -> Arc<Key> {
        let offset = self.offset.get();
        let new = || Key::new(&self.text.name, self.lines.at(offset), false);
        self.keys.borrow_mut().entry(offset).or_insert_with(new).clone()
    }

    fn move_to(&self, slice: &str) {
        let whole = self.text.content.as_bytes().as_ptr_range();
        if whole.contains(&slice.as_ptr()) {
            self.offset.set(slice.as_ptr().addr() - whole.start.addr());
        }
    }
}

impl<'t> DeserializeSeed<'t> for &Reader<'t> {
    type Value = Expr;

    fn deserialize<D: Deserializer<'t>>(self, deserializer: D) -> Result<Expr, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'t> Visitor<'t> for &Reader<'t> {
    type Value = Expr;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Expr, E> {
        Ok(Expr::scalar(Json::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Expr, E> {
        Ok(Expr::scalar(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Expr, E> {
        Ok(Expr::scalar(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Expr, E> {
        Ok(Expr::scalar(value))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Expr, E> {
        Ok(Expr::scalar(value))
    }

    fn visit_str<E>(self, value: &str) -> Result<Expr, E> {
        Ok(Expr::scalar(value))
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut sequence: A) -> Result<Expr, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Expr::List(items))
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Expr, A::Error> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        while let Some(name) = self.next_key(&mut map)? {
            let key = self.key();
            match (name.as_str(), map.next_value_seed(self)?) {
                // The way to write a comment in JSON.
                ("//", _) => {}
                ("<<", list @ Expr::List(_)) if self.language == Language::Yaml => {
                    merged.push(Expr::Call(SPREAD.into(), vec![list]));
                }
                ("<<", value) if self.language == Language::Yaml => merged.push(value),
                (name, value) => entries.push(Entry { name: Expr::scalar(name), key, value }),
            }
        }
        if merged.is_empty() {
            return Ok(Expr::Object(entries));
        }
        merged.push(Expr::Object(entries));
        Ok(Expr::Call("merge".into(), merged))
    }
}
