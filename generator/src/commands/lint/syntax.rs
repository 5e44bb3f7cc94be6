//! Patterns and transforms that the provider cannot run.

use std::iter::successors;

use ccforge_constraints::pattern;

use super::{Finding, Rule};
use crate::generate::defects::override_of;
use crate::load::overrides::PropertyOverride;
use crate::model::{Check, Place, Presence, Resource, Type};

pub(super) fn check(resource: &Resource, places: &[Place]) -> Vec<Finding> {
    let mut found = Vec::new();
    for place in places.iter().filter(|place| place.presence != Presence::ReadOnly) {
        let subject = || format!("{}.{}", resource.name, place.path);
        let types = successors(Some(&place.attribute.ty), |ty| Type::element(ty));
        if let Some(source) = types.map(Type::checks).find_map(invalid_pattern) {
            let message =
                format!("this is not an ECMA-262 pattern, so nothing checks it: {source}");
            let remedy = "paste this, with the pattern rewritten, or empty to drop it";
            let blank =
                override_of(resource, &place.pointer, "the schema's pattern is not ECMA-262");
            let finding = Finding::new(Rule::InvalidPattern, subject(), message, remedy);
            found.push(finding.mended_by([PropertyOverride { pattern: Some("".into()), ..blank }]));
        }
        let Some(transform) = &place.attribute.transform else { continue };
        let parse = |expression| jsonata_core::parser::parse(expression).map(drop);
        if let Some(error) = transform.split("$OR").find_map(|expression| parse(expression).err()) {
            let valid: Vec<_> = transform.split("$OR").filter(|it| parse(it).is_ok()).collect();
            let message = format!(
                "its transform does not compile, so plans may show a false change: {error}"
            );
            let remedy = "paste this, which keeps what compiles, and add the rest rewritten";
            let blank =
                override_of(resource, &place.pointer, "the schema's transform is not JSONata");
            let transform = Some(valid.join("$OR").trim().into());
            let finding = Finding::new(Rule::InvalidTransform, subject(), message, remedy);
            found.push(finding.mended_by([PropertyOverride { transform, ..blank }]));
        }
    }
    found
}

fn invalid_pattern(checks: &[Check]) -> Option<&str> {
    checks.iter().find_map(|check| match check {
        Check::Pattern(source) | Check::KeyPattern(source) => {
            pattern::is_match(source, "").is_none().then_some(source.as_str())
        }
        Check::AnyOf(groups) => groups.iter().find_map(|group| invalid_pattern(group)),
        _ => None,
    })
}
