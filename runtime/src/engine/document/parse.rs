//! Parses JSON text, and keeps the spelling of its numbers.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::{Document, Numeral};

pub fn parse(text: &str) -> Option<Document> {
    let mut parser = serde_json::Deserializer::from_str(text);
    let document = Spelled(&mut numerals(text)).deserialize(&mut parser).ok()?;
    parser.end().ok().map(|()| document)
}

/// The numbers in JSON text, in order. serde_json gives only their values.
fn numerals(text: &str) -> impl Iterator<Item = &str> {
    let (mut quoted, mut escaped) = (false, false);
    let is_separator = move |each: char| {
        let was_quoted = quoted;
        quoted ^= each == '"' && !escaped;
        escaped = each == '\\' && !escaped;
        was_quoted || !(each.is_ascii_alphanumeric() || "+-.".contains(each))
    };
    let is_number =
        |word: &&str| word.starts_with(|each: char| each.is_ascii_digit() || each == '-');
    text.split(is_separator).filter(is_number)
}

/// Builds a document, and takes the spelling of each number from [`numerals`].
struct Spelled<'s, 't>(&'s mut dyn Iterator<Item = &'t str>);

impl Spelled<'_, '_> {
    fn number<E: Error>(self) -> Result<Document, E> {
        let spelling = self.0.next().ok_or_else(|| E::custom("a number has no digits"))?;
        Ok(Document::Number(Numeral(spelling.to_owned())))
    }
}

impl<'de> DeserializeSeed<'de> for Spelled<'_, '_> {
    type Value = Document;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Document, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Spelled<'_, '_> {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Document, E> {
        Ok(Document::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Document, E> {
        Ok(Document::Bool(flag))
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Document, E> {
        self.number()
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Document, E> {
        self.number()
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Document, E> {
        self.number()
    }

    fn visit_str<E>(self, text: &str) -> Result<Document, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Document, A::Error> {
        let mut elements = Vec::new();
        while let Some(element) = list.next_element_seed(Spelled(&mut *self.0))? {
            elements.push(element);
        }
        Ok(Document::List(elements))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Document, A::Error> {
        let mut members = BTreeMap::new();
        while let Some(key) = object.next_key()? {
            members.insert(key, object.next_value_seed(Spelled(&mut *self.0))?);
        }
        Ok(Document::Object(members))
    }
}
