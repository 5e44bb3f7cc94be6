//! Whether one value meets one constraint.

use std::ops::Deref;

use crate::{Subject, View, pattern};

/// A borrowed form of the generator's owned `Check` and of the runtime's static one.
pub enum Constraint<'a, C: Check> {
    Enum(&'a [C::Text]),
    NumberEnum(&'a [f64]),
    Pattern(&'a str),
    KeyPattern(&'a str),
    MinSize(u64),
    MaxSize(u64),
    Minimum(f64),
    Maximum(f64),
    Above(f64),
    Below(f64),
    MultipleOf(f64),
    Unique,
    AnyOf(&'a [C::Group]),
}

pub trait Check: Sized {
    type Text: AsRef<str>;
    type Group: Deref<Target = [Self]>;

    fn constraint(&self) -> Constraint<'_, Self>;

    /// The value's contents are not looked at. What cannot be decided passes: an unknown value, a
    /// value of another type, and a pattern that does not compile or runs out of steps.
    fn passes(&self, value: &impl Subject) -> bool {
        match (self.constraint(), value.view()) {
            (Constraint::Enum(allowed), View::Text(text)) => {
                allowed.iter().any(|each| each.as_ref() == text)
            }
            (Constraint::NumberEnum(allowed), View::Number(number)) => allowed.contains(&number),
            (Constraint::Pattern(source), View::Text(text)) => pattern::allows(source, text),
            (Constraint::KeyPattern(source), _) => refused_key(source, value).is_none(),
            (Constraint::MinSize(least), view) => size(view).is_none_or(|(size, _)| size >= least),
            // Unknown elements of a set may turn out to be equal, and unknown entries to be null.
            (Constraint::MaxSize(most), view) => {
                size(view).is_none_or(|(size, _)| size <= most) || !value.is_settled()
            }
            (Constraint::Minimum(least), View::Number(number)) => number >= least,
            (Constraint::Maximum(most), View::Number(number)) => number <= most,
            (Constraint::Above(bound), View::Number(number)) => number > bound,
            (Constraint::Below(bound), View::Number(number)) => number < bound,
            (Constraint::MultipleOf(step), View::Number(number)) => {
                // Floats cannot hold a step such as 0.1 exactly.
                let steps = number / step;
                !steps.is_finite() || (steps - steps.round()).abs() <= 1e-6
            }
            (Constraint::Unique, _) => value.repeat().is_none(),
            (Constraint::AnyOf(groups), _) => {
                groups.is_empty()
                    || groups.iter().any(|group| group.iter().all(|check| check.passes(value)))
            }
            _ => true,
        }
    }

    /// What the value must be and is not, worded to follow its name.
    fn violation(&self, value: &impl Subject) -> Option<String> {
        if self.passes(value) {
            return None;
        }
        let sized = |bound: &str, limit: u64| {
            let (size, unit) = size(value.view())?;
            Some(format!("must have {bound} {}, and has {size}", count(limit, unit)))
        };
        Some(match self.constraint() {
            Constraint::Enum(allowed) => {
                one_of(allowed.iter().map(|text| format!("{:?}", text.as_ref())))
            }
            Constraint::NumberEnum(allowed) => one_of(allowed.iter().map(f64::to_string)),
            Constraint::Pattern(source) => format!("must match the pattern {source}"),
            Constraint::KeyPattern(source) => {
                let key = refused_key(source, value)?;
                format!("has the key {key:?}, but its keys must match the pattern {source}")
            }
            Constraint::MinSize(least) => sized("at least", least)?,
            Constraint::MaxSize(most) => sized("at most", most)?,
            Constraint::Minimum(least) => format!("must be at least {least}"),
            Constraint::Maximum(most) => format!("must be at most {most}"),
            Constraint::Above(bound) => format!("must be more than {bound}"),
            Constraint::Below(bound) => format!("must be less than {bound}"),
            Constraint::MultipleOf(step) => format!("must be a multiple of {step}"),
            Constraint::Unique => {
                let (first, second) = value.repeat()?;
                format!("must not repeat an element, and elements {first} and {second} are equal")
            }
            Constraint::AnyOf(groups) => {
                let first = |group: &Self::Group| group.iter().find_map(|it| it.violation(value));
                groups.iter().filter_map(first).collect::<Vec<_>>().join(", or ")
            }
        })
    }
}

fn refused_key<'a>(source: &str, value: &'a impl Subject) -> Option<&'a str> {
    value.keys().find(|key| !pattern::allows(source, key))
}

fn one_of(allowed: impl Iterator<Item = String>) -> String {
    format!("must be one of {}", allowed.collect::<Vec<_>>().join(", "))
}

fn size(view: View) -> Option<(u64, &'static str)> {
    match view {
        View::Text(text) => Some((text.chars().count() as u64, "character")),
        View::List(length) => Some((length as u64, "element")),
        View::Map(length) => Some((length as u64, "key")),
        View::Number(_) | View::Other => None,
    }
}

/// A number with its unit, which is plural unless the number is one.
pub fn count(number: u64, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
