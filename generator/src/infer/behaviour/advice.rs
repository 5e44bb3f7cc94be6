//! Applies one `[[rule]]` override to the table.

use std::collections::BTreeMap;

use serde_json::Value;

use super::stated::dangling;
use super::table::Table;
use super::target::Target;
use crate::load::overrides::{Entry, RuleOverride};
use crate::model::advice::Advice;
use crate::model::behaviour::{Behaviour, Kind};
use crate::model::{Presence, Resource, Type};
use crate::{Error, Errors};

/// The advice, or why its key cannot apply.
type Stated = Result<Advice, String>;

pub fn apply(
    resource: &Resource,
    entry: &Entry<RuleOverride>,
    table: &mut Table,
    warnings: &mut Vec<Error>,
    errors: &mut Errors,
) {
    let Entry { origin, value, .. } = entry;
    let Some(target) = Target::find(resource, &value.pointer) else {
        return warnings.extend(dangling(resource, entry, &value.pointer));
    };
    for stated in of_values(&target, value).into_iter().chain(of_members(&target, value)) {
        match stated {
            Ok(advice) if advice.is_empty() => table.remove(&target.path, |earlier| {
                matches!(&earlier.kind, Kind::Advice(earlier) if advice.displaces(earlier))
            }),
            Ok(advice) => table.put(Behaviour {
                path: target.path.clone(),
                kind: Kind::Advice(advice),
                basis: value.basis.into(),
                reason: value.reason.trim().trim_end_matches('.').to_owned().into(),
                source: value.source.clone(),
                origin: Some(origin.clone()),
            }),
            // A baseline serves several versions of a schema, and each has other members.
            Err(_) if !entry.is_own() => {}
            Err(why) => {
                let message = format!("the rule cannot apply to {}: {why}", value.pointer);
                errors.push(origin.error(message, "correct the pointer or the rule"));
            }
        }
    }
}

fn of_values(target: &Target, rule: &RuleOverride) -> Vec<Stated> {
    let is_text = matches!(target.ty.leaf(), Type::String(_));
    // Many schemas give a number as a string.
    let is_scalar = is_text || matches!(target.ty.leaf(), Type::Integer(_) | Type::Number(_));
    let unless =
        |fits, advice| if fits { Ok(advice) } else { Err("it holds no such value".into()) };
    let allowed = |values: &Vec<Value>| {
        let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), String::from);
        let number = |it: &Value| it.as_f64().or_else(|| it.as_str()?.parse().ok());
        if !is_text {
            let numbers: Option<_> = values.iter().map(number).collect();
            return unless(
                is_scalar && numbers.is_some(),
                Advice::NumberEnum(numbers.unwrap_or_default()),
            );
        }
        let texts = values.iter().map(text).collect();
        Ok(if rule.any_case == Some(true) {
            Advice::AnyCaseEnum(texts)
        } else {
            Advice::Enum(texts)
        })
    };
    let all = [
        rule.allowed.as_ref().map(allowed),
        rule.minimum.map(|limit| unless(is_scalar, Advice::Minimum(limit))),
        rule.maximum.map(|limit| unless(is_scalar, Advice::Maximum(limit))),
        rule.pattern.clone().map(|pattern| unless(is_text, Advice::Pattern(pattern))),
    ];
    all.into_iter().flatten().collect()
}

fn of_members(target: &Target, rule: &RuleOverride) -> Vec<Stated> {
    let name = |property: &String| {
        let member = target.shapes().find_map(|shape| shape.property(property));
        match member {
            Some(member) if member.presence != Presence::ReadOnly => Ok(member.name.clone()),
            _ => Err(format!("it has no member {property} that can be set")),
        }
    };
    let names =
        |properties: &Vec<String>| properties.iter().map(name).collect::<Result<Vec<_>, _>>();
    let pairs = |all: &Option<BTreeMap<String, Vec<String>>>,
                 advice: fn(String, Vec<String>) -> Advice| {
        let each = all.iter().flatten();
        each.map(|(member, others)| Ok(advice(name(member)?, names(others)?)))
            .collect::<Vec<Stated>>()
    };
    let choices = [
        rule.required.as_ref().map(|all| names(all).map(Advice::Required)),
        rule.at_least_one.as_ref().map(|all| names(all).map(Advice::AtLeastOne)),
        rule.exactly_one.as_ref().map(|all| names(all).map(Advice::ExactlyOne)),
    ];
    let mut all: Vec<_> = choices.into_iter().flatten().collect();
    all.extend(pairs(&rule.needs, Advice::Needs));
    all.extend(pairs(&rule.excludes, Advice::Excludes));
    all
}
