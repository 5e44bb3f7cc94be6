//! Looks for a value that shows that a changed pattern accepts less than it did.
//!
//! Strings are built from the old pattern, the plainest first, and the provider's own checks judge
//! them. So a value that is found is proof, and finding none proves nothing.

use ccforge_constraints::Check as _;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::model::{Check, Type};
use crate::outputs::example::pattern::{Node, Pattern};

const ATTEMPTS_PER_STYLE: usize = 60;
const MAX_LENGTH: usize = 1100;

/// How far a string strays from the plainest that the pattern matches.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Style {
    LowerCase,
    Readable,
    Punctuated,
    /// With text around the match, which only an anchor refuses.
    Padded,
    Long,
}

/// A string, or the key of a map, that the old type accepts and the new one's patterns refuse.
pub(super) fn refused(old: &Type, new: &Type) -> Option<String> {
    let sources = patterns(old.checks());
    let is_refused = |text: &String| {
        let value = if matches!(old, Type::Map(..)) { json!({ text: 0 }) } else { json!(text) };
        let fails = |check: &&Check| !check.passes(&value);
        // The size of a map has nothing to do with one key.
        let applies = |check: &&Check| matches!(value, Value::String(_)) || is_pattern(check);
        new.checks().iter().filter(|check| is_pattern(check)).any(|check| fails(&check))
            && !old.checks().iter().filter(applies).any(|check| fails(&check))
    };
    let mut rng = Rng::with_seed(0);
    let styles = [Style::LowerCase, Style::Readable, Style::Punctuated, Style::Padded, Style::Long];
    styles.into_iter().find_map(|style| {
        let build = |source: &&str| {
            let mut builder = Builder { rng: &mut rng, style, text: String::new(), steps: 0 };
            builder.whole(&Pattern::get(source).root);
            builder.text
        };
        let mut texts: Vec<_> =
            sources.iter().cycle().take(ATTEMPTS_PER_STYLE).map(build).collect();
        texts.sort_by_key(|text| (text.is_empty(), text.len()));
        texts.dedup();
        texts.into_iter().find(is_refused)
    })
}

fn is_pattern(check: &Check) -> bool {
    !patterns(std::slice::from_ref(check)).is_empty()
}

fn patterns(checks: &[Check]) -> Vec<&str> {
    fn of(check: &Check) -> Vec<&str> {
        match check {
            Check::Pattern(source) | Check::KeyPattern(source) => vec![source],
            Check::AnyOf(groups) => groups.iter().flat_map(|group| patterns(group)).collect(),
            _ => Vec::new(),
        }
    }
    checks.iter().flat_map(of).collect()
}

struct Builder<'a> {
    rng: &'a mut Rng,
    style: Style,
    text: String,
    /// Bounds repetitions of what adds no text.
    steps: usize,
}

impl Builder<'_> {
    fn whole(&mut self, root: &Node) {
        self.pad();
        self.add(root);
        self.pad();
    }

    fn pad(&mut self) {
        if self.style == Style::Padded && self.rng.bool() {
            self.text.extend(self.rng.choice(['x', '1', '-', '!']));
        }
    }

    fn add(&mut self, node: &Node) {
        self.steps += 1;
        match node {
            Node::Start | Node::End => {}
            Node::Sequence(nodes) => nodes.iter().for_each(|node| self.add(node)),
            Node::Choice(nodes) => {
                if let Some(node) = self.rng.choice(nodes) {
                    self.add(node);
                }
            }
            Node::Repeat { node, min, max } => {
                for _ in 0..self.count(*min, *max) {
                    if self.steps < 4 * MAX_LENGTH {
                        self.add(node);
                    }
                }
            }
            Node::Run { set, min, max } => {
                let mut members = set.readable();
                if self.style == Style::Punctuated && self.rng.bool() {
                    let marks = (b' '..=b'~').filter(|byte| !byte.is_ascii_alphanumeric());
                    members.truncate(3);
                    members.extend(marks.filter(|&byte| set.contains(byte)));
                } else if self.style != Style::Readable
                    && members.iter().any(u8::is_ascii_lowercase)
                {
                    members.retain(u8::is_ascii_lowercase);
                }
                for _ in 0..self.count(*min, *max).min(MAX_LENGTH.saturating_sub(self.text.len())) {
                    self.text.extend(self.rng.choice(&members).map(|&byte| char::from(byte)));
                }
            }
        }
    }

    fn count(&mut self, min: usize, max: usize) -> usize {
        let long = self.style == Style::Long && self.rng.u8(..3) == 0;
        let extra = if long { 1 << self.rng.usize(3..=10) } else { self.rng.usize(..4) };
        min.saturating_add(extra).min(max).min(MAX_LENGTH)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn between(old: &str, new: &str) -> Option<String> {
        let [old, new] = [old, new].map(|source| Type::String(vec![Check::Pattern(source.into())]));
        refused(&old, &new)
    }

    #[test]
    fn each_way_of_narrowing_has_a_value_that_shows_it() {
        let narrowed = [
            ("^(aws|aws-cn|aws-iso)$", "^(aws|aws-cn)$"),
            ("^[a-zA-Z]+$", "^[a-z]+$"),
            ("^[a-z._-]+$", "^[a-z.-]+$"),
            ("^[a-z]{1,128}$", "^[a-z]{1,64}$"),
            ("^[a-z]*$", "^[a-z]+$"),
            ("^(?!aws:)id-[0-9]+", "^id-[0-9]+$"),
        ];
        for (old, new) in narrowed {
            let value = between(old, new).expect(new);
            let matches = |source| regress::Regex::new(source).unwrap().find(&value).is_some();
            assert!(matches(old) && !matches(new), "{value:?} for {new}");
        }
    }

    #[test]
    fn a_wider_pattern_or_one_that_is_not_checked_has_none() {
        assert_eq!(between("^[a-z]{1,8}$", r"^\w{1,9}$"), None);
        assert_eq!(between("^[a-z]+$", "^(unclosed"), None);
    }
}
