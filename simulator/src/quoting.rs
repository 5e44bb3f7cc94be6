//! The forms in which handlers repeat a model in their errors.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// As it was sent.
    Plain,
    /// As a JSON string, which escapes it a second time.
    JsonString,
    /// With `\u` escapes for all that is not ASCII or is special in HTML, as Gson and Go write.
    AsciiJson,
    /// As in a URL's path, with `%20` for a space.
    Percent,
    /// As in a form, with `+` for a space.
    Form,
    /// With HTML's entities.
    Html,
    Base64,
}

impl Quoting {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::JsonString,
        Self::AsciiJson,
        Self::Percent,
        Self::Form,
        Self::Html,
        Self::Base64,
    ];

    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::JsonString => Value::from(text).to_string(),
            Self::AsciiJson => text.encode_utf16().map(ascii_json).collect(),
            Self::Percent => Self::Form.apply(text).replace('+', "%20"),
            Self::Form => form_urlencoded::byte_serialize(text.as_bytes()).collect(),
            Self::Html => text.chars().map(html).collect(),
            Self::Base64 => BASE64_STANDARD.encode(text),
        }
    }
}

fn ascii_json(unit: u16) -> String {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() && !b"<>&='".contains(&byte) => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    }
}

fn html(character: char) -> String {
    match character {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        _ if character == '\'' || !character.is_ascii() => format!("&#{};", u32::from(character)),
        _ => character.into(),
    }
}
