//! Random text that a regular expression matches.

use fastrand::Rng;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

/// Far more than any id, so that nested repetitions end.
const MAX_LENGTH: usize = 2048;

/// A character comes from the first of these of which its class has any.
const ALPHABETS: [&str; 4] = [
    "0123456789abcdef",
    "abcdefghijklmnopqrstuvwxyz",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "-_./:+=,@ #$*|",
];

/// Each run of characters is `run` long where it may be. A pattern with lookarounds gives nothing.
pub fn sample(pattern: &str, run: u32, random: &mut Rng) -> Option<String> {
    let hir = ParserBuilder::new().build().parse(&pattern.replace(r"\Z", "$")).ok()?;
    let mut text = String::new();
    push(&hir, run, random, &mut text)?;
    Some(text)
}

fn push(hir: &Hir, run: u32, random: &mut Rng, text: &mut String) -> Option<()> {
    if text.len() > MAX_LENGTH {
        return None;
    }
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => text.push_str(str::from_utf8(&literal.0).ok()?),
        HirKind::Class(Class::Unicode(class)) => {
            let is_member = |c: &char| class.iter().any(|it| (it.start()..=it.end()).contains(c));
            let members = |alphabet: &str| Vec::from_iter(alphabet.chars().filter(is_member));
            text.push(
                random.choice(ALPHABETS.into_iter().map(members).find(|it| !it.is_empty())?)?,
            );
        }
        HirKind::Class(Class::Bytes(_)) => return None,
        HirKind::Repetition(repetition) => {
            let is_run = matches!(repetition.sub.kind(), HirKind::Class(_));
            let wanted = if is_run { run.min(repetition.max.unwrap_or(run)) } else { 0 };
            let count = wanted.max(repetition.min).min(MAX_LENGTH as u32);
            (0..count).try_for_each(|_| push(&repetition.sub, run, random, text))?;
        }
        HirKind::Capture(capture) => push(&capture.sub, run, random, text)?,
        HirKind::Concat(parts) => parts.iter().try_for_each(|it| push(it, run, random, text))?,
        HirKind::Alternation(branches) => push(branches.first()?, run, random, text)?,
    }
    Some(())
}
