//! Defaults that cannot be right, and defaults that only a description states.

use std::sync::LazyLock;

use regress::Regex;
use serde_json::Value;

use super::{Finding, Rule, override_of};
use crate::load::overrides::PropertyOverride;
use crate::model::{Attribute, Check, Fact, Place, Presence, Replace, Resource, Type, WarningKind};
use crate::outputs::prose;
use crate::support::bundled::pattern;

pub(super) fn check(resource: &Resource, places: &[Place]) -> Vec<Finding> {
    let invalid = |subject, pointer: &str, message| Finding {
        rule: Rule::InvalidDefault,
        subject,
        message,
        remedy: "paste this, or give the right value as `default` in place of `no_default`".into(),
        overrides: vec![PropertyOverride {
            no_default: Some(true),
            ..override_of(resource, pointer, "the schema's default is not a valid value")
        }],
    };
    let unfit =
        resource.warnings.iter().filter(|warning| warning.kind == WarningKind::UnfitDefault);
    let mut found: Vec<_> = unfit
        .map(|it| {
            invalid(resource.name.clone(), &it.pointer, format!("{}: {}", it.pointer, it.message))
        })
        .collect();
    for place in places.iter().filter(|place| place.presence != Presence::ReadOnly) {
        let Place { attribute, pointer, .. } = place;
        let subject = || format!("{}.{}", resource.name, place.path);
        if let Some(default) = attribute.default.as_ref().map(|default| default.value()) {
            if !is_valid(resource, &attribute.ty, default) {
                found.push(invalid(
                    subject(),
                    pointer,
                    format!("its default, {default}, breaks its own constraints"),
                ));
            }
        } else if let Some(default) =
            resettable(place).then(|| stated_default(resource, attribute)).flatten()
        {
            found.push(Finding {
                rule: Rule::ProseDefault,
                subject: subject(),
                message: format!("only its description gives the default, {default}, so removing the argument may not reset it"),
                remedy: "if the service takes this value in every configuration, paste this".into(),
                overrides: vec![PropertyOverride {
                    default: Some(default),
                    ..override_of(resource, pointer, "the description states this default")
                }],
            });
        }
    }
    found
}

/// A default would make a difference here, and no override has ruled one out.
fn resettable(place: &Place) -> bool {
    place.presence == Presence::Optional
        && place.replace != Replace::Always
        && !place.attribute.reasons.contains_key(&Fact::Default)
}

/// The one value that the description calls the default, if it is a valid one.
fn stated_default(resource: &Resource, attribute: &Attribute) -> Option<Value> {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        let lead = r"\b(?:defaults to|default(?: value| setting)?(?: is| ?:)(?: set to)?)";
        let value = r#"(?:[`"']([^`"']+)[`"']|([\w-]+(?:\.\d+)?))"#;
        // A value that goes on, as in "1,000" or "5 minutes", may not be the whole truth.
        let end = r"(?= ?(?:\.(?:\s|$)|[)\n]|$))";
        Regex::with_flags(&format!(r"{lead} {value}{end}"), "i").expect("the pattern is valid")
    });
    if !attribute.description.contains("efault") {
        return None;
    }
    let description = prose::plain(&attribute.description);
    let mut statements = STATEMENT.find_iter(&description);
    let statement = statements.next().filter(|_| statements.next().is_none())?;
    let quoted = statement.group(1);
    let text = &description[quoted.clone().or(statement.group(2))?];
    let value = match &attribute.ty {
        Type::Bool => text.to_lowercase().parse::<bool>().ok()?.into(),
        Type::Integer(_) | Type::Number(_) => Value::Number(text.parse().ok()?),
        // Among free text, an unquoted word is as likely to be "empty" or "none" as a value.
        Type::String(checks)
            if quoted.is_some() || checks.iter().any(|it| matches!(it, Check::Enum(_))) =>
        {
            text.into()
        }
        _ => return None,
    };
    is_valid(resource, &attribute.ty, &value).then_some(value)
}

/// Whether a value of the right type passes its checks, and so does everything in it.
fn is_valid(resource: &Resource, ty: &Type, value: &Value) -> bool {
    let contents = match (ty, ty.element(), value) {
        (Type::Json(inner, _), ..) => is_valid(resource, inner, value),
        (Type::Object(name), _, Value::Object(members)) => {
            resource.shape(name).attributes.iter().all(|attribute| {
                match members.get(&attribute.property) {
                    Some(member) => is_valid(resource, &attribute.ty, member),
                    None => attribute.presence != Presence::Required,
                }
            })
        }
        (_, Some(element), Value::Array(items)) => {
            items.iter().all(|it| is_valid(resource, element, it))
        }
        (_, Some(element), Value::Object(map)) => {
            map.values().all(|it| is_valid(resource, element, it))
        }
        _ => true,
    };
    contents && ty.checks().iter().all(|check| passes(check, value))
}

fn passes(check: &Check, value: &Value) -> bool {
    let number = |test: &dyn Fn(f64) -> bool| value.as_f64().is_none_or(test);
    let matches = |source, text| pattern::is_match(source, text) != Some(false);
    let size = match value {
        Value::String(text) => Some(text.chars().count() as u64),
        Value::Array(items) => Some(items.len() as u64),
        Value::Object(entries) => Some(entries.len() as u64),
        _ => None,
    };
    match check {
        Check::Enum(allowed) => allowed.iter().any(|text| value == text),
        Check::NumberEnum(allowed) => number(&|n| allowed.contains(&n)),
        Check::Pattern(source) => value.as_str().is_none_or(|text| matches(source, text)),
        Check::KeyPattern(source) => {
            value.as_object().into_iter().flatten().all(|(key, _)| matches(source, key))
        }
        Check::MinSize(least) => size.is_none_or(|size| size >= *least),
        Check::MaxSize(most) => size.is_none_or(|size| size <= *most),
        Check::Minimum(bound) => number(&|n| n >= *bound),
        Check::Maximum(bound) => number(&|n| n <= *bound),
        Check::Above(bound) => number(&|n| n > *bound),
        Check::Below(bound) => number(&|n| n < *bound),
        Check::MultipleOf(factor) => number(&|n| (n / factor - (n / factor).round()).abs() < 1e-9),
        Check::Unique => value.as_array().is_none_or(|items| {
            items.iter().collect::<std::collections::HashSet<_>>().len() == items.len()
        }),
        Check::AnyOf(groups) => groups.iter().any(|group| group.iter().all(|it| passes(it, value))),
    }
}
