//! Applies one `[[rule]]` override to the table.

use serde_json::Value;

use super::stated::find;
use super::table::Table;
use super::target::Target;
use crate::infer::marks::Remarks;
use crate::load::overrides::{Entry, RuleOverride};
use crate::model::advice::Advice;
use crate::model::behaviour::{Behaviour, Kind};
use crate::model::{Presence, Resource, Type};

/// The advice, or why its key cannot apply.
type Stated = Result<Advice, String>;

pub fn apply(
    resource: &Resource,
    entry: &Entry<RuleOverride>,
    table: &mut Table,
    report: &mut Remarks,
) {
    let Entry { origin, value, .. } = entry;
    let Some(target) = find(resource, entry, &value.pointer, report) else { return };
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
                report.errors.push(origin.error(message, "correct the pointer or the rule"));
            }
        }
    }
}

fn of_values(target: &Target, rule: &RuleOverride) -> Vec<Stated> {
    let is_text = matches!(target.ty.leaf(), Type::String(_));
    // Many schemas give a number as a string.
    let is_scalar = is_text || matches!(target.ty.leaf(), Type::Integer(_) | Type::Number(_));
    const NO_SUCH_VALUE: &str = "it holds no such value";
    let unless = |fits, advice| if fits { Ok(advice) } else { Err(NO_SUCH_VALUE.into()) };
    let allowed = |values: &Vec<Value>| {
        let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), String::from);
        let number = |it: &Value| it.as_f64().or_else(|| it.as_str()?.parse().ok());
        match values.iter().map(number).collect() {
            _ if is_text && rule.any_case == Some(true) => {
                Ok(Advice::AnyCaseEnum(values.iter().map(text).collect()))
            }
            _ if is_text => Ok(Advice::Enum(values.iter().map(text).collect())),
            Some(numbers) => unless(is_scalar, Advice::NumberEnum(numbers)),
            None => Err(NO_SUCH_VALUE.into()),
        }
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
    let name = |property: &String| match target.shapes().find_map(|it| it.property(property)) {
        Some(member) if member.presence != Presence::ReadOnly => Ok(member.name.clone()),
        _ => Err(format!("it has no member {property} that can be set")),
    };
    let names = |properties: &[String]| properties.iter().map(name).collect::<Result<Vec<_>, _>>();
    let mut all = Vec::new();
    all.extend(rule.required.as_ref().map(|it| names(it).map(Advice::Required)));
    all.extend(rule.at_least_one.as_ref().map(|it| names(it).map(Advice::AtLeastOne)));
    all.extend(rule.exactly_one.as_ref().map(|it| names(it).map(Advice::ExactlyOne)));
    for (member, others) in rule.needs.iter().flatten() {
        all.push(name(member).and_then(|member| Ok(Advice::Needs(member, names(others)?))));
    }
    for (member, others) in rule.excludes.iter().flatten() {
        all.push(name(member).and_then(|member| Ok(Advice::Excludes(member, names(others)?))));
    }
    all
}
