//! Whether the constraints on a value got narrower or wider.

mod implied;
mod witness;

use std::collections::BTreeSet;

use ccforge_constraints::{Check as _, count, pattern};
use serde_json::{Value, json};

use super::Change;
use super::difference::{joined, spans};
use crate::load::policy::Rule;
use crate::model::{Check, Type};
use crate::outputs::prose;

/// Compares two types of one kind, without their elements.
pub(super) fn compare(old: &Type, new: &Type) -> Vec<Change> {
    let (before, after) = (demands(old), demands(new));
    if before == after {
        return Vec::new();
    }
    if let Some(values) = listed(old) {
        return from_list(&values, new);
    }
    let mut found = Vec::new();
    if let Some(values) = listed(new) {
        let values = texts(&values);
        let summary = format!("now only {}", spans(&values));
        let any = Some("any value".into());
        found.push(Rule::EnumNarrowed.with(any, joined(values)).saying(summary));
    }
    for kind in [Kind::Least, Kind::Most, Kind::Other, Kind::Pattern] {
        let (lost, gained) = (lacking(&before, &after, kind), lacking(&after, &before, kind));
        if !lost.is_empty() || !gained.is_empty() {
            found.push(edit(kind, [old, new], &lost, &gained));
        }
    }
    found
}

/// Checks of one kind take each other's place.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Least,
    Most,
    Other,
    Pattern,
}

impl Kind {
    fn of(check: &Check) -> Option<Self> {
        match check {
            Check::Enum(_) | Check::NumberEnum(_) => None,
            Check::MinSize(_) | Check::Minimum(_) | Check::Above(_) => Some(Self::Least),
            Check::MaxSize(_) | Check::Maximum(_) | Check::Below(_) => Some(Self::Most),
            _ if witness::is_pattern(check) => Some(Self::Pattern),
            _ => Some(Self::Other),
        }
    }
}

/// A type's checks, with the one that being an integer amounts to.
fn demands(ty: &Type) -> Vec<Check> {
    let mut checks = ty.checks().to_vec();
    checks.retain(|check| *check != Check::MinSize(0));
    if matches!(ty, Type::Integer(_)) && !checks.contains(&Check::MultipleOf(1.0)) {
        checks.push(Check::MultipleOf(1.0));
    }
    checks
}

fn lacking<'a>(these: &'a [Check], those: &[Check], kind: Kind) -> Vec<&'a Check> {
    these.iter().filter(|check| Kind::of(check) == Some(kind) && !those.contains(check)).collect()
}

fn accepts(ty: &Type, value: &Value) -> bool {
    demands(ty).iter().all(|check| check.passes(value))
}

/// Every value that a type accepts, if it lists them.
fn listed(ty: &Type) -> Option<Vec<Value>> {
    let mut values: Vec<_> = ty.checks().iter().find_map(|check| match check {
        Check::Enum(values) => Some(values.iter().map(|it| json!(it)).collect()),
        Check::NumberEnum(values) => Some(values.iter().map(|it| json!(it)).collect()),
        _ => None,
    })?;
    values.retain(|value| accepts(ty, value));
    Some(values)
}

fn texts<'a>(values: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    let text =
        |value: &Value| value.as_f64().map_or_else(|| value.to_string(), |it| it.to_string());
    values.into_iter().map(text).collect()
}

/// Where the old values are listed, trying each of them settles it, whatever the new checks are.
fn from_list(old: &[Value], new: &Type) -> Vec<Change> {
    let mut found = Vec::new();
    let refused = texts(old.iter().filter(|value| !accepts(new, value)));
    if !refused.is_empty() {
        let summary = format!("no longer {}", spans(&refused));
        found.push(Rule::EnumNarrowed.with(joined(refused), None).saying(summary));
    }
    let Some(now) = listed(new) else {
        let widened = Rule::EnumWidened.with(joined(texts(old)), Some("any value".into()));
        found.push(widened.saying("no longer limited to a list"));
        return found;
    };
    let gained = texts(now.iter().filter(|value| !old.contains(value)));
    if !gained.is_empty() {
        let summary = spans(&gained);
        found.push(Rule::EnumWidened.with(None, joined(gained)).saying(summary));
    }
    found
}

/// What it means that these checks of one kind went and came.
fn edit(kind: Kind, [old, new]: [&Type; 2], lost: &[&Check], gained: &[&Check]) -> Change {
    let may_refuse = !gained.iter().all(|check| implied::passes(old, check));
    let may_accept = !lost.iter().all(|check| implied::passes(new, check));
    let text = |checks: &[&Check], ty| joined(checks.iter().map(|check| describe(check, ty)));
    let (before, after) = (text(lost, old), text(gained, new));
    if kind != Kind::Pattern {
        let rule = match (may_refuse, may_accept) {
            (false, false) => Rule::ConstraintRestated,
            (false, true) => Rule::LimitWidened,
            (true, _) => Rule::LimitNarrowed,
        };
        return rule.with(before, after);
    }
    // That a pattern accepts all that another does cannot be shown, only that it does not.
    let refused_value = if may_refuse { witness::refused(old, new) } else { None };
    let is_checked = |check: &&Check| {
        witness::patterns(check).all(|source| pattern::is_match(source, "").is_some())
    };
    let rule = match (may_refuse, may_accept) {
        (false, false) => Rule::ConstraintRestated,
        (false, true) => Rule::PatternRemoved,
        (true, _) if lost.is_empty() && gained.iter().any(is_checked) => Rule::PatternAdded,
        (true, _) if refused_value.is_some() => Rule::PatternNarrowed,
        (true, _) => Rule::PatternChanged,
    };
    let subject = if matches!(new, Type::Map(..)) { "its keys " } else { "" };
    let mut summary = match &after {
        Some(after) if may_refuse => format!("{subject}must match {}", prose::code(after)),
        _ => String::new(),
    };
    if let Some(value) = &refused_value {
        summary += &match value.chars().count() {
            length @ 200.. => format!(", which refuses a text of {length} characters"),
            _ => format!(", which refuses {}", prose::code(&json!(value).to_string())),
        };
    }
    Change { refused_value, summary, ..rule.with(before, after) }
}

/// A check on a value of this type, in words.
pub(super) fn describe(check: &Check, ty: &Type) -> String {
    let unit = match ty {
        Type::String(_) | Type::Json(..) => "character",
        Type::Map(..) => "key",
        _ => "element",
    };
    match check {
        Check::Enum(values) => {
            Vec::from_iter(values.iter().map(|it| json!(it).to_string())).join(" or ")
        }
        Check::NumberEnum(values) => Vec::from_iter(values.iter().map(f64::to_string)).join(" or "),
        Check::Pattern(source) | Check::KeyPattern(source) => source.clone(),
        Check::MinSize(size) => format!("at least {}", count(*size, unit)),
        Check::MaxSize(size) => format!("at most {}", count(*size, unit)),
        Check::Minimum(bound) => format!("at least {bound}"),
        Check::Maximum(bound) => format!("at most {bound}"),
        Check::Above(bound) => format!("more than {bound}"),
        Check::Below(bound) => format!("less than {bound}"),
        Check::MultipleOf(1.0) => "a whole number".into(),
        Check::MultipleOf(factor) => format!("a multiple of {factor}"),
        Check::Unique => "free of repeated elements".into(),
        Check::AnyOf(groups) => {
            let group = |checks: &Vec<Check>| {
                Vec::from_iter(checks.iter().map(|check| describe(check, ty))).join(" and ")
            };
            Vec::from_iter(groups.iter().map(group)).join(" or ")
        }
    }
}
