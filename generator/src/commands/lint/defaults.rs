//! Defaults that cannot be right, and defaults that only a description states.

use std::sync::LazyLock;

use ccforge_constraints::Check as _;
use regress::Regex;
use serde_json::Value;

use super::{Finding, Rule};
use crate::generate::defects::override_of;
use crate::load::overrides::PropertyOverride;
use crate::model::{Attribute, Check, Fact, Place, Presence, Replace, Resource, Type, WarningKind};
use crate::outputs::prose;

pub(super) fn check(resource: &Resource, places: &[Place]) -> Vec<Finding> {
    let invalid = |subject: &str, pointer: &str, message: String| {
        let blank = override_of(resource, pointer, "the schema's default is not a valid value");
        let remedy = "paste this, or give the right value as `default` in place of `no_default`";
        let mend = PropertyOverride { no_default: Some(true), ..blank };
        Finding::new(Rule::InvalidDefault, subject, message, remedy).mended_by([mend])
    };
    let mut found = Vec::new();
    for it in resource.warnings.iter().filter(|it| it.kind == WarningKind::UnfitDefault) {
        found.push(invalid(&resource.name, &it.pointer, format!("{}: {}", it.pointer, it.message)));
    }
    for place in places.iter().filter(|place| place.presence != Presence::ReadOnly) {
        let Place { attribute, pointer, .. } = place;
        let subject = || format!("{}.{}", resource.name, place.path);
        if let Some(default) = attribute.default.as_ref().map(|default| default.value()) {
            if !is_valid(resource, &attribute.ty, default) {
                let message = format!("its default, {default}, breaks its own constraints");
                found.push(invalid(&subject(), pointer, message));
            }
        } else if resettable(place)
            && let Some(default) = stated_default(resource, attribute)
        {
            let message = format!(
                "only its description gives the default, {default}, so removing the argument may not reset it"
            );
            let remedy = "if the service takes this value in every configuration, paste this";
            let blank = override_of(resource, pointer, "the description states this default");
            let finding = Finding::new(Rule::ProseDefault, subject(), message, remedy);
            found.push(finding.mended_by([PropertyOverride { default: Some(default), ..blank }]));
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
    contents && ty.checks().iter().all(|check| check.passes(value))
}
