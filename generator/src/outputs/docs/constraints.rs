//! Checks, rules and values in words.

use serde_json::Value;

use super::{code_series, series};
use crate::model::{Attribute, Branch, Check, Resource, Rule, Shape, Type};
use crate::outputs::example::hcl::encoded;
use crate::outputs::prose::code;

/// Beyond this many, an attribute leaves its rivals to the rule at the head of its section.
const MOST_RIVALS: usize = 6;

/// A sentence that gives an attribute's default, spelt as a value of `ty`.
pub fn default(resource: &Resource, ty: &Type, attribute: &Attribute) -> Option<String> {
    let value = literal(resource, ty, attribute.default.as_ref()?.value());
    Some(format!("Defaults to {}.", code(&value)))
}

/// Sentences that say which values a type allows.
pub fn limits(ty: &Type) -> Vec<String> {
    let mut sentences = Vec::new();
    let (mut subject, mut next) = ("Must", Some(ty));
    while let Some(ty) = next {
        let predicates = predicates(ty, ty.checks());
        if !predicates.is_empty() {
            sentences.push(format!("{subject} {}.", series(predicates, "and")));
        }
        (subject, next) = match ty {
            Type::Json(inner, _) => ("The document must", Some(&**inner)),
            Type::Map(element, _) => ("Each value must", Some(&**element)),
            _ => ("Each item must", ty.element()),
        };
    }
    sentences
}

/// What a read-only attribute can hold. Its other limits are the service's concern.
pub fn possible_values(ty: &Type) -> Option<String> {
    let values = ty.leaf().checks().iter().find_map(enumerated)?;
    Some(format!("Possible values: {}.", values.join(", ")))
}

fn enumerated(check: &Check) -> Option<Vec<String>> {
    let text = |value: &String| code(if value.is_empty() { "\"\"" } else { value });
    match check {
        Check::Enum(values) => Some(values.iter().map(text).collect()),
        Check::NumberEnum(values) => Some(values.iter().map(|it| format!("`{it}`")).collect()),
        _ => None,
    }
}

/// Phrases that follow "must".
fn predicates(ty: &Type, checks: &[Check]) -> Vec<String> {
    let (mut min_size, mut max_size, mut minimum, mut maximum) = (None, None, None, None);
    let mut others = Vec::new();
    for check in checks {
        match check {
            Check::MinSize(size) => min_size = Some(*size).filter(|size| *size > 0),
            Check::MaxSize(size) => max_size = Some(*size),
            Check::Minimum(bound) => minimum = Some(*bound),
            Check::Maximum(bound) => maximum = Some(*bound),
            Check::Above(bound) => others.push(format!("be greater than {bound}")),
            Check::Below(bound) => others.push(format!("be less than {bound}")),
            Check::MultipleOf(step) => others.push(format!("be a multiple of {step}")),
            Check::Pattern(pattern) => others.push(format!("match {}", code(pattern))),
            Check::KeyPattern(pattern) => {
                others.push(format!("have keys that match {}", code(pattern)))
            }
            Check::Unique => others.push("hold no duplicates".into()),
            Check::Enum(_) | Check::NumberEnum(_) => {
                let values = enumerated(check).unwrap_or_default();
                let quantifier = if values.len() > 2 { "one of " } else { "" };
                others.push(format!("be {quantifier}{}", series(values, "or")));
            }
            Check::AnyOf(groups) => {
                let groups = groups.iter().map(|group| series(predicates(ty, group), "and"));
                let groups: Vec<_> = groups.collect();
                if !groups.iter().any(String::is_empty) {
                    others.push(format!("either {}", groups.join(", or ")));
                }
            }
        }
    }
    let is_one = max_size.or(min_size) == Some(1);
    let unit = |one, many| if is_one { one } else { many };
    let size = span(min_size, max_size).map(|span| match ty {
        Type::String(_) => format!("be {span} {} long", unit("character", "characters")),
        Type::Map(..) => format!("have {span} {}", unit("entry", "entries")),
        _ => format!("have {span} {}", unit("item", "items")),
    });
    let range = span(minimum, maximum).map(|span| match span.contains(" to ") {
        true => format!("be from {span}"),
        false => format!("be {span}"),
    });
    size.into_iter().chain(range).chain(others).collect()
}

fn span<T: std::fmt::Display + PartialEq>(least: Option<T>, most: Option<T>) -> Option<String> {
    Some(match (least, most) {
        (Some(least), Some(most)) if least == most => format!("exactly {least}"),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("at least {least}"),
        (None, Some(most)) => format!("at most {most}"),
        (None, None) => return None,
    })
}

/// Each rule of a shape as a callout. `spell` gives the markdown for a member's name.
pub fn rules(shape: &Shape, spell: &dyn Fn(&str) -> String) -> Vec<String> {
    let alternatives = |branches: &[Branch]| {
        if branches.iter().all(|branch| sole_member(branch).is_some()) {
            return series(branches.iter().filter_map(sole_member).map(spell), "or");
        }
        let worded: Vec<_> = branches.iter().map(|each| branch(each, spell)).collect();
        format!("these: {}", worded.join("; "))
    };
    let callouts = shape.rules.iter().map(|rule| match rule {
        Rule::ExactlyOne(branches) => format!("-> Set exactly one of {}.", alternatives(branches)),
        Rule::AtLeastOne(branches) => format!("-> Set at least one of {}.", alternatives(branches)),
        Rule::Needs(member, others) => {
            let others = series(others.iter().map(|other| spell(other)), "and");
            format!("-> {} needs {others}.", spell(member))
        }
        Rule::MinMembers(count) => format!("-> Set at least {count} of these members."),
        Rule::MaxMembers(count) => format!("-> Set at most {count} of these members."),
    });
    callouts.collect()
}

/// The member that a branch stands for, if it asks for nothing more than that one be set.
fn sole_member(branch: &Branch) -> Option<&str> {
    match branch.required.as_slice() {
        [member] if branch.values.is_empty() => Some(member),
        _ => None,
    }
}

fn branch(branch: &Branch, spell: &dyn Fn(&str) -> String) -> String {
    let with_values = |member: &String| match branch.values.iter().find(|(name, _)| name == member)
    {
        Some((_, values)) => {
            let values = values.iter().map(|value| code(&encoded(value.clone())));
            format!("{} as {}", spell(member), series(values, "or"))
        }
        None => spell(member),
    };
    let limited = branch.values.iter().map(|(member, _)| member);
    let optional = limited.filter(|member| !branch.required.contains(member));
    let members = branch.required.iter().map(with_values);
    let members =
        members.chain(optional.map(|member| format!("optionally {}", with_values(member))));
    let forbidden = series(branch.forbidden.iter().map(|member| spell(member)), "or");
    match (series(members, "and"), forbidden) {
        (members, forbidden) if members.is_empty() && forbidden.is_empty() => "any members".into(),
        (members, forbidden) if members.is_empty() => format!("anything but {forbidden}"),
        (members, forbidden) if forbidden.is_empty() => members,
        (members, forbidden) => format!("{members}, without {forbidden}"),
    }
}

/// Sentences that name the siblings which an attribute excludes or needs.
pub fn relations(shape: &Shape, attribute: &Attribute) -> Vec<String> {
    let relation = |rule: &Rule| match rule {
        Rule::Needs(member, others) if *member == attribute.name => {
            Some(format!("Needs {}.", code_series(others, "and")))
        }
        Rule::ExactlyOne(branches) if branches.len() <= MOST_RIVALS + 1 => {
            let mut rivals: Vec<_> = branches.iter().map(sole_member).collect::<Option<_>>()?;
            rivals.remove(rivals.iter().position(|member| *member == attribute.name)?);
            (!rivals.is_empty()).then(|| format!("Conflicts with {}.", code_series(rivals, "and")))
        }
        _ => None,
    };
    shape.rules.iter().filter_map(relation).collect()
}

/// A value of the service's as a configuration spells it, on one line.
pub fn literal(resource: &Resource, ty: &Type, value: &Value) -> String {
    match (ty, value) {
        (Type::Json(..), Value::String(text)) => {
            encoded(serde_json::from_str(text).unwrap_or_else(|_| value.clone()))
        }
        (Type::List(element, ..) | Type::Set(element, _), Value::Array(items)) => {
            let items: Vec<_> = items.iter().map(|item| literal(resource, element, item)).collect();
            format!("[{}]", items.join(", "))
        }
        (Type::Object(shape), Value::Object(members)) if !members.is_empty() => {
            let members = resource.shape(shape).attributes.iter().filter_map(|member| {
                let value = literal(resource, &member.ty, members.get(&member.property)?);
                Some(format!("{} = {value}", member.name))
            });
            format!("{{ {} }}", members.collect::<Vec<_>>().join(", "))
        }
        _ => encoded(value.clone()),
    }
}
