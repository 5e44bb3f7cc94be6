//! The constraints on a single value.

use super::pattern;
use crate::engine::document;
use crate::schema::Check;
use crate::value::Value;

/// What the value must be and is not, worded to follow its name. Unknown values pass.
pub fn violation(check: &Check, value: &Value) -> Option<String> {
    let number = match value {
        Value::Number(number) => Some(number.as_f64()),
        _ => None,
    };
    match *check {
        Check::Enum(allowed) => (!allowed.contains(&value.as_str()?)).then(|| one_of(allowed)),
        Check::NumberEnum(allowed) => {
            (!allowed.contains(&number?)).then(|| one_of(allowed.iter().map(|n| Plain(*n))))
        }
        Check::Pattern(source) => (!pattern::is_match(source, value.as_str()?)?)
            .then(|| format!("must match the pattern {source}")),
        Check::KeyPattern(source) => {
            let (key, _) =
                value.members().find(|(key, _)| pattern::is_match(source, key) == Some(false))?;
            Some(format!("has the key {key:?}, but its keys must match the pattern {source}"))
        }
        Check::MinSize(least) => {
            let (size, unit) = size(value)?;
            (size < least)
                .then(|| format!("must have at least {}, and has {size}", count(least, unit)))
        }
        Check::MaxSize(most) => {
            // Unknown elements of a set may turn out to be equal, and unknown entries to be null.
            let (size, unit) = size(value).filter(|_| value.is_known())?;
            (size > most)
                .then(|| format!("must have at most {}, and has {size}", count(most, unit)))
        }
        Check::Minimum(least) => (number? < least).then(|| format!("must be at least {least}")),
        Check::Maximum(most) => (number? > most).then(|| format!("must be at most {most}")),
        Check::Above(bound) => (number? <= bound).then(|| format!("must be more than {bound}")),
        Check::Below(bound) => (number? >= bound).then(|| format!("must be less than {bound}")),
        Check::MultipleOf(step) => {
            // Floats cannot hold a step such as 0.1 exactly.
            let steps = number? / step;
            ((steps - steps.round()).abs() > 1e-6).then(|| format!("must be a multiple of {step}"))
        }
        Check::Unique => {
            let mut seen = std::collections::HashMap::new();
            let mut known =
                value.elements().iter().enumerate().filter(|(_, element)| element.is_known());
            known.find_map(|(index, element)| {
                let first = seen.insert(document::to_json(element).to_string(), index)?;
                Some(format!(
                    "must not repeat an element, and elements {first} and {index} are equal"
                ))
            })
        }
        Check::AnyOf(groups) => {
            let failures =
                groups.iter().map(|group| group.iter().find_map(|check| violation(check, value)));
            failures
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
                .map(|all| all.join(", or "))
        }
    }
}

/// A number that lists without a decimal point.
struct Plain(f64);

impl std::fmt::Debug for Plain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}", self.0)
    }
}

fn one_of<T: std::fmt::Debug>(allowed: impl IntoIterator<Item = T>) -> String {
    let allowed: Vec<_> = allowed.into_iter().map(|each| format!("{each:?}")).collect();
    format!("must be one of {}", allowed.join(", "))
}

fn size(value: &Value) -> Option<(u64, &'static str)> {
    match value {
        Value::String(text) => Some((text.chars().count() as u64, "character")),
        Value::List(elements) => Some((elements.len() as u64, "element")),
        Value::Object(entries) => Some((entries.len() as u64, "key")),
        _ => None,
    }
}

pub fn count(number: u64, unit: &str) -> String {
    format!("{number} {unit}{}", if number == 1 { "" } else { "s" })
}
