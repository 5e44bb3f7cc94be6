//! Looks for a value that shows that a type's patterns accept less than they did.
//!
//! Realistic values come first, and then strings that are built from the old pattern. The provider's
//! own checks judge them. So a value that is found is proof, and finding none proves nothing.

use ccforge_constraints::Check as _;
use fastrand::Rng;
use serde_json::json;

use crate::model::{Check, Type};
use crate::outputs::example::pattern::{Node, Pattern};

const ATTEMPTS_PER_STYLE: usize = 60;
const MAX_LENGTH: usize = 1100;
/// Longer than any limit that a schema writes into a pattern.
const MAX_PROBE: usize = 70_000;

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

/// Values as people write them. Each family starts with the plainest form, which a pattern's author
/// had in mind, and goes on with those that they may have forgotten.
const FAMILIES: &[&[&str]] = &[
    &[
        "example",
        "Example",
        "example2",
        "my-example",
        "my_example",
        "example.v2",
        "2nd",
        "My example",
        "team/example",
        "café",
    ],
    &[
        "arn:aws:iam::123456789012:role/x",
        "arn:aws:iam::123456789012:role/example",
        "arn:aws:iam::123456789012:role/service-role/x",
        "arn:aws:iam::123456789012:role/service-role/example",
        "arn:aws:iam::123456789012:role/My_Example-2",
        "arn:aws-us-gov:iam::123456789012:role/example",
        "arn:aws-cn:iam::123456789012:role/example",
    ],
    &[
        "arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab",
        "arn:aws:kms:us-east-1:123456789012:key/mrk-1234abcd12ab34cd56ef1234567890ab",
        "arn:aws:kms:us-east-1:123456789012:alias/example",
        "1234abcd-12ab-34cd-56ef-1234567890ab",
        "alias/example",
        "arn:aws-us-gov:kms:us-gov-west-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab",
    ],
    &[
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:example-a1B2c3",
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/example-a1B2c3",
        "arn:aws:secretsmanager:us-east-1:123456789012:secret:rds!db-1234abcd-a1B2c3",
        "arn:aws-us-gov:secretsmanager:us-gov-west-1:123456789012:secret:example-a1B2c3",
    ],
    &[
        "arn:aws:lambda:us-east-1:123456789012:function:example",
        "arn:aws:lambda:us-east-1:123456789012:function:example:live",
        "arn:aws:lambda:us-east-1:123456789012:function:example:$LATEST",
        "arn:aws-us-gov:lambda:us-gov-west-1:123456789012:function:example",
    ],
    &[
        "arn:aws:sns:us-east-1:123456789012:example",
        "arn:aws:sns:us-east-1:123456789012:example.fifo",
        "arn:aws-us-gov:sns:us-gov-west-1:123456789012:example",
    ],
    &["us-east-1", "ap-southeast-2", "us-gov-west-1", "eusc-de-east-1"],
    &["s3://example/data", "s3://example", "s3://example.com/data/", "s3://example/year=2030/a b"],
    &["https://example.com", "https://example.com:8443/a?b=c", "http://example.com"],
    &["user@example.com", "first.last+tag@mail.example.com"],
    &["10.0.0.0/16", "0.0.0.0/0", "10.0.0.1", "2001:db8::/32"],
    &["2030-01-01T00:00:00Z", "2030-01-01T00:00:00.000Z", "2030-01-01T02:00:00+02:00"],
];

/// A string, or the key of a map, that the old type accepts and the new one's patterns refuse.
pub(super) fn refused(old: &Type, new: &Type) -> Option<String> {
    let is_refused = |text: &str| {
        let value = if matches!(old, Type::Map(..)) { json!({ text: 0 }) } else { json!(text) };
        // The size of a map has nothing to do with one key.
        let applies = |check: &&Check| value.is_string() || is_pattern(check);
        !matches_all(new, text)
            && old.checks().iter().filter(applies).all(|check| check.passes(&value))
    };
    let is_meant = |family: &&&[&str]| family.iter().any(|text| matches_all(new, text));
    let realistic = FAMILIES.iter().filter(is_meant).flat_map(|family| family.iter().copied());
    let mut known = old.checks().iter().flat_map(listed).chain(realistic);
    if let Some(text) = known.find(|text| is_refused(text)) {
        return Some(text.into());
    }
    built(&Vec::from_iter(old.checks().iter().flat_map(patterns)), is_refused)
        .or_else(|| probes(old).into_iter().find(|text| is_refused(text)))
}

fn matches_all(ty: &Type, text: &str) -> bool {
    let value = if matches!(ty, Type::Map(..)) { json!({ text: 0 }) } else { json!(text) };
    ty.checks().iter().filter(|check| is_pattern(check)).all(|check| check.passes(&value))
}

/// The first string that is wanted, of many that are built from these patterns.
fn built(sources: &[&str], is_wanted: impl Fn(&str) -> bool) -> Option<String> {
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
        texts.into_iter().find(|text| is_wanted(text))
    })
}

/// Strings of the lengths that a type allows, with every kind of character in every position.
pub(super) fn probes(ty: &Type) -> Vec<String> {
    let (mut least, mut most) = (0, MAX_PROBE);
    if let Type::String(checks) = ty {
        for check in checks {
            match *check {
                Check::MinSize(size) => least = size.min(MAX_PROBE as u64) as usize,
                Check::MaxSize(size) => most = size.min(MAX_PROBE as u64) as usize,
                _ => {}
            }
        }
    }
    let characters = || (' '..='\x7f').chain('\0'..' ').chain(['é', '日', '🙂']);
    let of_length = |text: &str, length: usize| {
        text.chars().cycle().take(length.max(least).min(most)).collect::<String>()
    };
    let mut probes: Vec<_> =
        ["example", "two\nlines"].iter().map(|text| of_length(text, text.len())).collect();
    probes.extend(characters().map(|character| of_length(&character.to_string(), 1)));
    probes.push(of_length(&String::from_iter(characters()), 256));
    probes.extend([0, most].map(|length| of_length("x", length)));
    probes
}

/// The strings that are listed as alternatives to a pattern.
fn listed(check: &Check) -> impl Iterator<Item = &str> {
    let values = check.leaves().into_iter().flat_map(|leaf| match leaf {
        Check::Enum(values) => &values[..],
        _ => &[],
    });
    values.map(String::as_str)
}

pub(super) fn is_pattern(check: &Check) -> bool {
    patterns(check).next().is_some()
}

pub(super) fn patterns(check: &Check) -> impl Iterator<Item = &str> {
    check.leaves().into_iter().filter_map(|leaf| match leaf {
        Check::Pattern(source) | Check::KeyPattern(source) => Some(source.as_str()),
        _ => None,
    })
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
    fn a_realistic_value_comes_before_one_that_is_made_up() {
        let role = "^arn:(aws[a-zA-Z-]*):iam::[0-9]{12}:role/[a-zA-Z0-9_+=,.@-]+$";
        let with_path = Some("arn:aws:iam::123456789012:role/service-role/x".into());
        assert_eq!(between("^arn:.+", role), with_path);
        let [free, role] = [vec![], vec![Check::Pattern(role.into())]].map(Type::String);
        assert_eq!(refused(&free, &role), with_path);
        assert_eq!(between("", "^[a-zA-Z+-=._:/]+$"), Some("My example".into()));
        assert_eq!(between("", "^.*$"), Some("two\nlines".into()));
    }

    #[test]
    fn a_wider_pattern_or_one_that_is_not_checked_has_none() {
        assert_eq!(between("^[a-z]{1,8}$", r"^\w{1,9}$"), None);
        assert_eq!(between("^[a-z]+$", "^(unclosed"), None);
    }
}
