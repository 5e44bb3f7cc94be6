//! From a file's bytes to text and to TOML.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, Deserializer};

use crate::Error;

/// The version of `ccforge.toml`, of overrides and of `ccforge.lock` that this release writes.
pub const FORMAT: u32 = 1;

/// Decodes UTF-8, or UTF-16 with a byte-order mark.
pub fn decode<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>, Error> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let message = format!("this is not {} text", encoding.name());
        return Err(Error::new(file, message, "save the file as UTF-8").at(position(&text, offset)));
    }
    Ok(text)
}

/// Parses one of our TOML formats, refusing a file that a newer release wrote.
pub fn parse_toml<T: DeserializeOwned>(file: &str, text: &str) -> Result<T, Error> {
    parse_toml_with(file, text, |_| ())
}

/// The same, with a chance to rewrite the table before it is given its type.
pub fn parse_toml_with<T: DeserializeOwned>(
    file: &str,
    text: &str,
    rewrite: impl FnOnce(&mut DeTable),
) -> Result<T, Error> {
    let located = |error: toml::de::Error, remedy: &str| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::new(file, error.message(), remedy).at(position(text, offset))
    };
    let mut table = DeTable::parse(text).map_err(|error| located(error, "mend the TOML syntax"))?;
    rewrite(table.get_mut());
    let format = table.get_ref().get("format").and_then(|format| format.get_ref().as_integer());
    match format.and_then(|it| i64::from_str_radix(it.as_str(), it.radix()).ok()) {
        Some(format) if format != i64::from(FORMAT) => Err(Error::new(
            file,
            format!("this release reads format {FORMAT}, not {format}"),
            "upgrade ccforge",
        )
        .at("format")),
        _ => T::deserialize(Deserializer::from(table))
            .map_err(|error| located(error, "add, correct or remove the key")),
    }
}

fn position(text: &str, offset: usize) -> String {
    let before = &text[..text.floor_char_boundary(offset)];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("line {} column {column}", before.matches('\n').count() + 1)
}
