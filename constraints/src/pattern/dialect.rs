//! Reads a pattern as ECMA-262, with the Java spellings that schemas use.

use regress::Regex;

/// A valid ECMA-262 pattern.
pub struct Ecma {
    pub source: String,
    pub flags: String,
}

impl Ecma {
    pub fn of(pattern: &str) -> Option<Self> {
        // These compile, but mean something else here than they did to their author.
        if ["&&", "[:alnum:]", "[:alpha:]"].iter().any(|each| pattern.contains(each)) {
            return None;
        }
        // Java sets flags at the start of the pattern.
        let (flags, pattern) = ["i", "s", "m"]
            .into_iter()
            .find_map(|flag| Some((flag, pattern.strip_prefix(&format!("(?{flag})"))?)))
            .unwrap_or(("", pattern));
        Self::valid(with_ecma_escapes(pattern), format!("{flags}u")).or_else(|| {
            // Outside Unicode mode, an escape that ECMA-262 does not know silently becomes a letter.
            let misread = [r"\p", r"\P", r"\A", r"\Z", r"\z", r"\Q", r"\x{", r"\h"]
                .iter()
                .any(|each| pattern.contains(each));
            if misread { None } else { Self::valid(pattern.into(), flags.into()) }
        })
    }

    fn valid(source: String, flags: String) -> Option<Self> {
        Regex::with_flags(&source, flags.as_str()).ok().map(|_| Self { source, flags })
    }
}

/// Respells Java's anchors, and escapes such as `\_` and `\:`, which Unicode mode refuses.
fn with_ecma_escapes(pattern: &str) -> String {
    let mut result = String::with_capacity(pattern.len());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some(escaped) if escaped.is_ascii_punctuation() || escaped == ' ' => {
                result.push_str(&format!(r"\x{:02x}", u32::from(escaped)));
            }
            Some('A') => result.push('^'),
            Some('Z' | 'z') => result.push('$'),
            Some(escaped) => result.extend([character, escaped]),
            None => result.push(character),
        }
    }
    result
}
