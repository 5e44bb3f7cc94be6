//! Matches the regular expressions in schemas, which are meant as ECMA-262 and often written for Java.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::Duration;

use regress::Regex;

/// Some patterns backtrack for hours on text that nearly matches. The service is the judge of those.
const PATIENCE: Duration = Duration::from_secs(3);

/// Text this short cannot keep even an exponential pattern busy.
const HARMLESS_LENGTH: usize = 12;

/// Whether the pattern matches somewhere in the text, or `None` when that cannot be told.
pub fn is_match(pattern: &str, text: &str) -> Option<bool> {
    static COMPILED: LazyLock<Mutex<HashMap<String, Option<Arc<Regex>>>>> =
        LazyLock::new(Mutex::default);
    let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    let known = compiled().get(pattern).cloned();
    let regex = known.unwrap_or_else(|| {
        let regex = compile(pattern).map(Arc::new);
        compiled().entry(pattern.to_owned()).or_insert(regex).clone()
    })?;
    if text.len() <= HARMLESS_LENGTH {
        return Some(regex.find(text).is_some());
    }
    let (sender, receiver) = mpsc::channel();
    let text = text.to_owned();
    std::thread::Builder::new().spawn(move || sender.send(regex.find(&text).is_some())).ok()?;
    let verdict = receiver.recv_timeout(PATIENCE).ok();
    // The thread cannot be stopped, so no more are started for this pattern.
    if verdict.is_none() {
        compiled().insert(pattern.to_owned(), None);
    }
    verdict
}

/// Whether the pattern matches the text, or may: the service judges what we cannot.
pub fn allows(pattern: &str, text: &str) -> bool {
    is_match(pattern, text) != Some(false)
}

/// The ASCII characters that a class such as `[a-z]` or `\p{L}` matches, one bit for each.
pub fn ascii_class(class: &str) -> Option<u128> {
    let ascii: String = ('\0'..='\x7f').collect();
    let starts = compile(class)?.find_iter(&ascii).map(|it| it.start()).collect::<Vec<_>>();
    Some(
        starts.into_iter().fold(0, |set, start| set | 1u128.checked_shl(start as u32).unwrap_or(0)),
    )
}

fn compile(pattern: &str) -> Option<Regex> {
    // These compile, but mean something else here than they did to their author.
    if pattern.contains("&&") || pattern.contains("[:alnum:]") || pattern.contains("[:alpha:]") {
        return None;
    }
    // Java sets flags at the start of the pattern.
    let (flags, pattern) = ["i", "s", "m"]
        .into_iter()
        .find_map(|flag| Some((flag, pattern.strip_prefix(&format!("(?{flag})"))?)))
        .unwrap_or(("", pattern));
    Regex::with_flags(&with_ecma_escapes(pattern), format!("{flags}u").as_str()).ok().or_else(
        || {
            // Outside Unicode mode, an escape that ECMA-262 does not know silently becomes a letter.
            let misread = [r"\p", r"\P", r"\A", r"\Z", r"\z", r"\Q", r"\x{", r"\h"]
                .iter()
                .any(|each| pattern.contains(each));
            if misread { None } else { Regex::with_flags(pattern, flags).ok() }
        },
    )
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
