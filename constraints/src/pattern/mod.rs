//! Matches the regular expressions in schemas, which are meant as ECMA-262 and often written for Java.
//!
//! Some of them backtrack for hours on text that nearly matches, so no one engine does it all.
//! regress knows ECMA-262, and says whether a pattern is valid and which characters each of its
//! classes holds. fancy-regex then matches the whole: in linear time, or within a budget of steps
//! where the pattern looks around or refers back.

mod dialect;
mod narrow;

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use fancy_regex::{Regex, RegexBuilder};

use self::dialect::Ecma;

/// About a tenth of a second of backtracking.
const STEPS: usize = 1_000_000;

struct Pattern {
    ecma: Ecma,
    /// For the usual case, in which the text is ASCII.
    for_ascii: Option<Regex>,
}

/// Whether the pattern matches somewhere in the text, or `None` when that cannot be told.
pub fn is_match(pattern: &str, text: &str) -> Option<bool> {
    static COMPILED: Cache<Option<Arc<Pattern>>> = LazyLock::new(RwLock::default);
    let pattern = cached(&COMPILED, pattern, || {
        let ecma = Ecma::of(pattern)?;
        Some(Arc::new(Pattern { for_ascii: compile(&ecma, &BTreeSet::new()), ecma }))
    })?;
    if text.is_ascii() {
        return pattern.for_ascii.as_ref()?.is_match(text).ok();
    }
    compile(&pattern.ecma, &text.chars().filter(|c| !c.is_ascii()).collect())?.is_match(text).ok()
}

/// Whether the pattern matches the text, or may: the service judges what we cannot.
pub fn allows(pattern: &str, text: &str) -> bool {
    is_match(pattern, text) != Some(false)
}

/// The ASCII characters that a class such as `[a-z]` or `\p{L}` matches, one bit for each.
pub fn ascii_class(class: &str) -> Option<u128> {
    let Ecma { source, flags } = Ecma::of(class)?;
    narrow::ascii_members(&source, &flags)
}

fn compile(ecma: &Ecma, beyond_ascii: &BTreeSet<char>) -> Option<Regex> {
    RegexBuilder::new(&narrow::to(ecma, beyond_ascii)?).backtrack_limit(STEPS).build().ok()
}

pub type Cache<T> = LazyLock<RwLock<HashMap<String, T>>>;

pub fn cached<T: Clone>(cache: &Cache<T>, key: &str, make: impl FnOnce() -> T) -> T {
    let known = cache.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(key.to_owned(), made.clone());
        made
    })
}
