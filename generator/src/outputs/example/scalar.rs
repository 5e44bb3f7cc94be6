//! Strings and numbers that pass their checks.

use std::collections::HashSet;
use std::sync::Arc;

use ccforge_constraints::Check as _;
use serde_json::Value;

use super::fit::{self, MAX_LENGTH};
use super::pattern::Pattern;
use crate::model::Check;

/// How many random matches of a pattern are tried when no hint can be made to fit.
const RANDOM_ATTEMPTS: u64 = 300;

/// Bounds the product of several [`Check::AnyOf`].
const MAX_ALTERNATIVES: usize = 32;

/// The lists of plain checks, at least one, of which a value must pass one.
pub fn alternatives(checks: &[Check]) -> Vec<Vec<&Check>> {
    let mut lists = vec![Vec::new()];
    for check in checks {
        match check {
            Check::AnyOf(groups) if !groups.is_empty() => {
                let endings: Vec<_> = groups.iter().flat_map(|group| alternatives(group)).collect();
                let joined = lists.iter().flat_map(|list| {
                    endings.iter().map(move |ending| [&list[..], ending].concat())
                });
                lists = joined.take(MAX_ALTERNATIVES).collect();
            }
            _ => lists.iter_mut().for_each(|list| list.push(check)),
        }
    }
    lists
}

pub fn size_limits(checks: &[&Check]) -> (usize, usize) {
    let size = |size: &u64| usize::try_from(*size).unwrap_or(usize::MAX);
    checks.iter().fold((0, usize::MAX), |(least, most), check| match check {
        Check::MinSize(limit) => (least.max(size(limit)), most),
        Check::MaxSize(limit) => (least, most.min(size(limit))),
        _ => (least, most),
    })
}

/// `hints` gives plausible strings, the best first, and is told the pattern that they should meet.
pub fn string(
    checks: &[Check],
    hints: impl Fn(&str) -> Vec<String>,
    variant: usize,
) -> Option<String> {
    alternatives(checks).iter().find_map(|checks| {
        let rules = StringRules::new(checks);
        if let Some(allowed) = rules.enums.first() {
            let others: Vec<HashSet<_>> =
                rules.enums[1..].iter().map(|it| it.iter().collect()).collect();
            let passes =
                |text: &&String| others.iter().all(|it| it.contains(text)) && rules.accept(text);
            let passing: Vec<_> = allowed.iter().filter(passes).take(variant + 1).collect();
            return variant.checked_rem(passing.len()).map(|index| passing[index].clone());
        }
        let first = rules.plausible(&hints(rules.first_pattern()))?;
        Some(rules.variant(&first, variant).unwrap_or(first))
    })
}

struct StringRules<'a> {
    enums: Vec<&'a [String]>,
    patterns: Vec<Arc<Pattern>>,
    least: usize,
    most: usize,
}

impl<'a> StringRules<'a> {
    fn new(checks: &[&'a Check]) -> Self {
        let (least, most) = size_limits(checks);
        let mut rules = Self { enums: Vec::new(), patterns: Vec::new(), least, most };
        for check in checks {
            match check {
                Check::Enum(allowed) => rules.enums.push(allowed),
                Check::Pattern(source) => rules.patterns.push(Pattern::get(source)),
                _ => {}
            }
        }
        rules
    }

    /// Empty when there is none.
    fn first_pattern(&self) -> &str {
        self.patterns.first().map_or("", |pattern| &pattern.source)
    }

    /// Whether the text has the length and the patterns.
    fn accept(&self, text: &str) -> bool {
        (self.least..=self.most).contains(&text.chars().count())
            && self.patterns.iter().all(|pattern| pattern.matches(text))
    }

    /// A hint as it is, else a hint fitted to the pattern and the length, else any match at all.
    fn plausible(&self, hints: &[String]) -> Option<String> {
        let hints = || hints.iter().filter(|hint| hint.is_ascii());
        let fits = |hint: &&String| {
            self.accept(hint) && self.patterns.iter().all(|pattern| pattern.root.opens(hint))
        };
        let fitted = |hint: &String| {
            let resized = self.resized(hint);
            let nearest = self.patterns.iter().filter_map(|pattern| fit::nearest(pattern, hint));
            let mut candidates =
                nearest.flat_map(|text| [self.resized(&text), text]).chain([resized]);
            candidates.find(|text| !text.is_empty() && self.accept(text))
        };
        // An ARN of the wrong kind is still nearer to the mark than the hints that follow it.
        let first_arn = hints()
            .next()
            .filter(|hint| hint.starts_with("arn:") && self.first_pattern().contains("arn"));
        first_arn
            .and_then(|arn| if fits(&arn) { Some(arn.clone()) } else { fitted(arn) })
            .or_else(|| hints().find(fits).cloned())
            .or_else(|| hints().find_map(fitted))
            .or_else(|| hints().find(|hint| self.accept(hint)).cloned())
            .or_else(|| self.random().next())
            .or_else(|| self.accept("").then(String::new))
    }

    fn resized(&self, text: &str) -> String {
        let length = text.len().max(self.least).min(self.most).min(MAX_LENGTH);
        text.chars().chain("1234567890".chars().cycle()).take(length).collect()
    }

    fn random(&self) -> impl Iterator<Item = String> {
        let spreads = [2, 6, 32, self.least / 2, self.least, self.least.saturating_mul(2)];
        let attempts = (0..RANDOM_ATTEMPTS).zip(spreads.into_iter().cycle());
        let matches = attempts.flat_map(|(seed, spread)| {
            self.patterns.iter().filter_map(move |it| fit::random(it, seed, spread.min(MAX_LENGTH)))
        });
        matches.filter(|text| !text.is_empty() && self.accept(text))
    }

    /// A string like `first` that differs from it and from its other variants.
    fn variant(&self, first: &str, variant: usize) -> Option<String> {
        let skipped = variant.checked_sub(1)?;
        // Any other digit of a timestamp could leave its range.
        let numbered = match first.strip_prefix("2030-") {
            Some(rest) => format!("{}-{rest}", 2030 + variant),
            None => first.replacen("example", &format!("example{}", variant + 1), 1),
        };
        if numbered != first && self.accept(&numbered) {
            return Some(numbered);
        }
        let positions = |kind: fn(&u8) -> bool| {
            (0..first.len()).rev().filter(move |&index| kind(&first.as_bytes()[index]))
        };
        let changes =
            positions(u8::is_ascii_digit).chain(positions(u8::is_ascii_alphabetic)).take(24);
        let mut changed =
            changes.flat_map(|index| successors(first, index)).filter(|text| self.accept(text));
        changed.nth(skipped).or_else(|| self.random().filter(|text| text != first).nth(skipped))
    }
}

/// The text with each other digit or letter in place of the one at `index`, the next one first.
fn successors(text: &str, index: usize) -> impl Iterator<Item = String> {
    let (lowest, count) = match text.as_bytes()[index] {
        b'0'..=b'9' => (b'0', 10),
        b'a'..=b'z' => (b'a', 26),
        _ => (b'A', 26),
    };
    (1..count).map(move |step| {
        let next = lowest + (text.as_bytes()[index] - lowest + step) % count;
        format!("{}{}{}", &text[..index], char::from(next), &text[index + 1..])
    })
}

/// The valid number nearest to the hint, or for a variant one of the next nearest.
pub fn number(checks: &[Check], hint: f64, integer: bool, variant: usize) -> Option<Value> {
    let number = alternatives(checks).iter().find_map(|checks| {
        let mut passing: Vec<f64> = Vec::new();
        for candidate in candidates(checks, hint, variant) {
            let fits = candidate.is_finite() && (!integer || candidate.fract() == 0.0);
            if fits
                && checks.iter().all(|check| check.passes(&Value::from(candidate)))
                && !passing.contains(&candidate)
            {
                passing.push(candidate);
            }
        }
        variant.checked_rem(passing.len()).map(|index| passing[index])
    })?;
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    Some(if is_whole { (number as i64).into() } else { number.into() })
}

fn candidates(checks: &[&Check], hint: f64, variant: usize) -> Vec<f64> {
    let (mut low, mut high, mut step) = (f64::MIN, f64::MAX, 1.0);
    for check in checks {
        match check {
            Check::NumberEnum(allowed) => {
                let mut allowed = allowed.clone();
                allowed.sort_by(|a, b| (a - hint).abs().total_cmp(&(b - hint).abs()));
                return allowed;
            }
            Check::Minimum(limit) | Check::Above(limit) => low = low.max(*limit),
            Check::Maximum(limit) | Check::Below(limit) => high = high.min(*limit),
            Check::MultipleOf(factor) => step = *factor,
            _ => {}
        }
    }
    let start = (hint.max(low).min(high) / step).round();
    let reach = (0..variant + 2).map(|distance| distance as f64);
    let multiples = reach
        .clone()
        .chain(reach.map(|distance| -distance))
        // 33 / 10 is 3.3, where 33 * 0.1 is 3.3000000000000003.
        .map(|distance| start + distance)
        .map(|count| if step < 1.0 { count / step.recip() } else { count * step });
    let mut candidates: Vec<_> = multiples.collect();
    if low > f64::MIN && high < f64::MAX {
        candidates.extend([low.midpoint(high), low, high]);
    }
    candidates
}
