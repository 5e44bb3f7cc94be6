//! Corrects the type and the constraints that a schema gives an attribute.
//!
//! # Sequences
//!
//! A list or set that is named like a command line or like the columns of a table becomes an
//! ordered list, whatever its schema says. So does a set of which an override says that its order
//! has meaning.

use super::marks::{Mark, Ruling};
use crate::load::overrides::ScalarType;
use crate::model::{Attribute, Check, Fact, Order, Type};
use crate::support::names;

/// The words of a command line, whose order has meaning whatever a schema says.
const COMMAND_LINES: &[&str] =
    &["command", "commands", "entry_point", "entrypoint", "args", "arguments"];
/// The columns of a table, unlike a selection of them such as `allowed_columns`.
const TABLE_COLUMNS: &[&str] = &["columns", "record_columns"];

pub fn apply(attribute: &mut Attribute, mark: &Mark) {
    let ordered = mark.ordered.clone().or_else(|| sequence(attribute));
    let Attribute { ty, reasons, .. } = attribute;
    if let Some(Ruling { value: true, reason, .. }) = ordered
        && keep_order(ty, mark.ordered.is_none())
    {
        reasons.insert(Fact::Ordering, reason);
    }
    if let Some(Ruling { value, reason, .. }) = &mark.value_type {
        correct(leaf(ty), *value);
        reasons.insert(Fact::Type, reason.clone());
    }
    if let Some(Ruling { value, reason, .. }) = &mark.pattern {
        replace_pattern(ty, value);
        reasons.insert(Fact::Checks, reason.clone());
    }
    if let (Some(Ruling { value, reason, .. }), Type::String(checks)) = (&mark.allowed, leaf(ty)) {
        remove(checks, |check| matches!(check, Check::Enum(_)));
        if !value.is_empty() {
            checks.push(Check::Enum(value.clone()));
        }
        reasons.insert(Fact::Checks, reason.clone());
    }
    if let Some(Ruling { value: true, reason, .. }) = &mark.no_bounds {
        [End::Lower, End::Upper].into_iter().for_each(|end| replace_bound(ty, end, None));
        reasons.insert(Fact::Checks, reason.clone());
    }
    for (end, bound) in [(End::Lower, &mark.minimum), (End::Upper, &mark.maximum)] {
        if let Some(Ruling { value, reason, .. }) = bound {
            replace_bound(ty, end, Some(*value));
            reasons.insert(Fact::Checks, reason.clone());
        }
    }
}

fn sequence(Attribute { name, ty, .. }: &Attribute) -> Option<Ruling<bool>> {
    let ends_in = |word: &&str| names::ends_in(name, word);
    if matches!(ty.element(), Some(Type::String(_))) && COMMAND_LINES.iter().any(ends_in) {
        Some(Ruling::new(true, "it is named like a command line, whose order has meaning"))
    } else if TABLE_COLUMNS.contains(&name.as_str()) {
        Some(Ruling::new(true, "it holds the columns of a table, whose order has meaning"))
    } else {
        None
    }
}

/// Makes a set a list, and says whether the type changed. A list's own order changes only where no
/// stated fact will say it.
fn keep_order(ty: &mut Type, lists_too: bool) -> bool {
    match ty {
        Type::Set(element, checks) => {
            checks.push(Check::Unique);
            *ty = Type::List(std::mem::take(element), Order::Ordered, std::mem::take(checks));
            true
        }
        Type::List(_, order @ Order::Unordered, _) if lists_too => {
            *order = Order::Ordered;
            true
        }
        Type::Map(inner, _) | Type::Json(inner, _) => keep_order(inner, lists_too),
        _ => false,
    }
}

fn leaf(ty: &mut Type) -> &mut Type {
    match ty {
        Type::List(element, ..) | Type::Set(element, _) | Type::Map(element, _) => leaf(element),
        other => other,
    }
}

/// The old type's checks go with it, unless both types are numbers.
fn correct(ty: &mut Type, wanted: ScalarType) {
    *ty = match (wanted, std::mem::take(ty)) {
        (ScalarType::String, same @ Type::String(_)) => same,
        (ScalarType::String, _) => Type::String(Vec::new()),
        (ScalarType::Integer, Type::Integer(checks) | Type::Number(checks)) => {
            Type::Integer(checks)
        }
        (ScalarType::Integer, _) => Type::Integer(Vec::new()),
        (ScalarType::Number, Type::Integer(checks) | Type::Number(checks)) => Type::Number(checks),
        (ScalarType::Number, _) => Type::Number(Vec::new()),
        (ScalarType::Boolean, _) => Type::Bool,
    };
}

#[derive(Clone, Copy)]
enum End {
    Lower,
    Upper,
}

fn replace_bound(ty: &mut Type, end: End, limit: Option<f64>) {
    let (checks, is_size) = match ty {
        Type::Integer(checks) | Type::Number(checks) => (checks, false),
        Type::String(checks)
        | Type::List(.., checks)
        | Type::Set(_, checks)
        | Type::Map(_, checks) => (checks, true),
        _ => return,
    };
    remove(checks, |check| match end {
        End::Lower => matches!(check, Check::Minimum(_) | Check::Above(_) | Check::MinSize(_)),
        End::Upper => matches!(check, Check::Maximum(_) | Check::Below(_) | Check::MaxSize(_)),
    });
    checks.extend(limit.map(|limit| match (end, is_size) {
        (End::Lower, false) => Check::Minimum(limit),
        (End::Upper, false) => Check::Maximum(limit),
        (End::Lower, true) => Check::MinSize(limit as u64),
        (End::Upper, true) => Check::MaxSize(limit as u64),
    }));
}

/// A choice among groups of checks goes too, if one of its checks does.
fn remove(checks: &mut Vec<Check>, is_unwanted: impl Fn(&Check) -> bool) {
    checks.retain(|check| !check.leaves().into_iter().any(&is_unwanted));
}

/// Replaces the pattern of the strings in a type, or of the keys of a map.
fn replace_pattern(ty: &mut Type, pattern: &str) {
    let (checks, check) = match ty {
        Type::String(checks) => (checks, Check::Pattern(pattern.into())),
        Type::Map(element, checks) => {
            if pattern.is_empty() {
                replace_pattern(element, pattern);
            }
            (checks, Check::KeyPattern(pattern.into()))
        }
        Type::List(inner, ..) | Type::Set(inner, _) | Type::Json(inner, _) => {
            return replace_pattern(inner, pattern);
        }
        _ => return,
    };
    remove(checks, |check| matches!(check, Check::Pattern(_) | Check::KeyPattern(_)));
    checks.extend((!pattern.is_empty()).then_some(check));
}
