//! Hiding secrets in a service's message. Handlers quote what they were sent, in whatever encoding
//! they had it, and Terraform copies errors into its log.
//!
//! No list of a secret's spellings is complete, because encoders differ in what they escape. So the
//! message is decoded instead, with a note of where each byte came from.

use std::ops::Range;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use serde_json::Value as Json;

/// Anything shorter would match by chance, and blank out the message that it is in.
const SHORTEST_SECRET: usize = 4;
/// A patch holds JSON text in JSON, and a handler may encode the whole once more.
const MOST_LAYERS: usize = 3;

/// Reads one escape at the start of the bytes: its length, and what it stands for.
type Decoder = fn(&[u8]) -> Option<(usize, Vec<u8>)>;
const DECODERS: [Decoder; 4] = [backslash, percent, entity, base64_run];

pub fn redact(message: &str, secrets: &[String]) -> String {
    redact_with(message, secrets, |_| "(hidden)".to_owned())
}

/// `cover` gives what to show in place of a secret.
pub fn redact_with(message: &str, secrets: &[String], cover: impl Fn(&str) -> String) -> String {
    let mut texts = secrets.to_vec();
    // Secrets often come as JSON text or in lines, which the service may quote in parts.
    for secret in secrets {
        texts.extend(strings_in(&serde_json::from_str(secret).unwrap_or_default()));
        texts.extend(secret.lines().map(str::trim).filter(|it| it.len() >= 16).map(str::to_owned));
    }
    texts.retain(|secret| secret.len() >= SHORTEST_SECRET);
    // Of two that overlap, the longer is marked last and gives its cover.
    texts.sort_by_key(String::len);
    let mut hidden = vec![None; message.len()];
    let origins = (0..message.len()).map(|at| at..at + 1).collect();
    Reading { bytes: message.into(), origins }.mark(&texts, MOST_LAYERS, &mut hidden);

    let mut shown = String::new();
    for (at, character) in message.char_indices() {
        match hidden[at] {
            None => shown.push(character),
            Some(secret) if at == 0 || hidden[at - 1].is_none() => shown += &cover(&texts[secret]),
            Some(_) => {}
        }
    }
    shown
}

/// Every string in a document, and in the JSON text that it holds.
pub fn strings_in(document: &Json) -> Vec<String> {
    match document {
        Json::String(text) => {
            let mut strings = strings_in(&serde_json::from_str(text).unwrap_or_default());
            strings.push(text.clone());
            strings
        }
        Json::Array(elements) => elements.iter().flat_map(strings_in).collect(),
        Json::Object(members) => members.values().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

/// The message with some layers of encoding undone.
struct Reading {
    bytes: Vec<u8>,
    /// For each byte, the part of the message that it came from.
    origins: Vec<Range<usize>>,
}

impl Reading {
    /// Notes for each byte of the message which of the secrets it is a part of.
    fn mark(&self, secrets: &[String], layers: usize, hidden: &mut [Option<usize>]) {
        // Forms write a space as a plus.
        let same =
            |(ours, theirs): &(&u8, &u8)| ours == theirs || (**ours, **theirs) == (b' ', b'+');
        for (index, secret) in secrets.iter().enumerate() {
            for at in 0..self.bytes.len() {
                let length =
                    secret.as_bytes().iter().zip(&self.bytes[at..]).take_while(same).count();
                let rest = &self.bytes[at + length..];
                // A long message is cut off, perhaps within the secret.
                let is_cut =
                    length >= SHORTEST_SECRET && (rest.is_empty() || rest.starts_with(b"..."));
                if length == secret.len() || is_cut {
                    hidden[self.origin(at, length)].fill(Some(index));
                }
            }
        }
        if layers == 0 {
            return;
        }
        for decoder in DECODERS {
            let decoded = self.decode(decoder);
            if decoded.bytes != self.bytes {
                decoded.mark(secrets, layers - 1, hidden);
            }
        }
    }

    fn decode(&self, decoder: Decoder) -> Self {
        let (mut decoded, mut at) = (Self { bytes: Vec::new(), origins: Vec::new() }, 0);
        while let rest @ [first, ..] = &self.bytes[at..] {
            let (length, meaning) = decoder(rest).unwrap_or_else(|| (1, vec![*first]));
            decoded.origins.extend(meaning.iter().map(|_| self.origin(at, length)));
            decoded.bytes.extend(meaning);
            at += length;
        }
        decoded
    }

    fn origin(&self, at: usize, length: usize) -> Range<usize> {
        self.origins[at].start..self.origins[at + length - 1].end
    }
}

/// As in JSON, and as most languages print a string.
fn backslash(bytes: &[u8]) -> Option<(usize, Vec<u8>)> {
    match bytes {
        [b'\\', quote @ (b'\'' | b'='), ..] => Some((2, vec![*quote])),
        [b'\\', b'x', rest @ ..] => Some((4, vec![hex_byte(rest)?])),
        // An escape is a letter, four digits, or two of those for a surrogate pair.
        [b'\\', ..] => [2, 6, 12].into_iter().find_map(|length| {
            let quoted = [b"\"", bytes.get(..length)?, b"\""].concat();
            Some((length, serde_json::from_slice::<String>(&quoted).ok()?.into_bytes()))
        }),
        _ => None,
    }
}

fn percent(bytes: &[u8]) -> Option<(usize, Vec<u8>)> {
    Some((3, vec![hex_byte(bytes.strip_prefix(b"%")?)?]))
}

/// As in XML.
fn entity(bytes: &[u8]) -> Option<(usize, Vec<u8>)> {
    let rest = bytes.strip_prefix(b"&")?;
    let name = str::from_utf8(&rest[..rest.iter().take(10).position(|it| *it == b';')?]).ok()?;
    let character = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        _ => char::from_u32(match name.strip_prefix('#')?.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => name[1..].parse().ok()?,
        })?,
    };
    Some((name.len() + 2, character.to_string().into_bytes()))
}

fn base64_run(bytes: &[u8]) -> Option<(usize, Vec<u8>)> {
    let is_digit = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let length = bytes.iter().take_while(is_digit).count();
    // A run that was cut off ends in a part of a byte.
    let decode = |length| STANDARD_NO_PAD.decode(&bytes[..length]).ok();
    let meaning = decode(length).or_else(|| decode(length - length % 4))?;
    (meaning.len() >= SHORTEST_SECRET).then_some((length, meaning))
}

fn hex_byte(bytes: &[u8]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(bytes.get(..2)?).ok()?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn a_secret_is_hidden_however_it_is_quoted() {
        let secrets = ["pé& \"w/🔑-7".to_owned()];
        for quoted in [
            "pé& \"w/🔑-7",
            r#"pé& \"w/🔑-7"#,
            r#"p\u00e9\u0026 \"w\/\uD83D\uDD11-7"#,
            r#"p\\u00E9& \\\"w/\\ud83d\\udd11-7"#,
            r#"p\xc3\xa9& "w/\xf0\x9f\x94\x91-7"#,
            "p%C3%A9%26%20%22w%2F%F0%9F%94%91-7",
            "p%c3%a9%26+%5C%22w/%f0%9f%94%91%2D7",
            "p&#233;&amp; &quot;w&#x2F;🔑-7",
            "cMOpJiAidy/wn5SRLTc",
        ] {
            let message = format!("Bad value: {quoted}, try again");
            assert_eq!(redact(&message, &secrets), "Bad value: (hidden), try again", "{quoted}");
        }
    }

    #[test]
    fn so_is_a_part_of_one() {
        let secrets = [r#"{"user": "admin", "password": "hunter-22"}"#.to_owned()];
        assert_eq!(redact("hunter-22 is weak", &secrets), "(hidden) is weak");
        assert_eq!(redact("Too long: hunter-...", &secrets), "Too long: (hidden)...");
        assert_eq!(redact("100% of hunters \\ &c; é", &secrets), "100% of hunters \\ &c; é");
    }
}
