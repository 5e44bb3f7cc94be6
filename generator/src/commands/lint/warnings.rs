//! The warnings of inference, as findings.

use super::{Finding, Rule};
use crate::Error;
use crate::model::origin::Origin;
use crate::model::{Provider, WarningKind};

/// Those that no other rule has found.
pub(super) fn others(provider: &Provider) -> Vec<Finding> {
    let mut others: Vec<_> = provider.slips.iter().map(|slip| of_error(Rule::Slip, slip)).collect();
    for resource in &provider.resources {
        others.extend(resource.idle_overrides.iter().map(|it| of_error(Rule::StaleOverride, it)));
        for warning in &resource.warnings {
            let (rule, remedy) = match warning.kind {
                WarningKind::DanglingPointer | WarningKind::UnfitDefault => continue,
                WarningKind::DanglingOverride => {
                    (Rule::StaleOverride, "correct the override, or delete it")
                }
                WarningKind::UnknownTagForm => (
                    Rule::UnknownTagForm,
                    "no override mends it: tag each resource itself, and tell the schema's publisher",
                ),
            };
            let subject = warning.origin.as_ref().map_or(resource.name.clone(), Origin::to_string);
            let message = format!("{}: {}", warning.pointer, warning.message);
            others.push(Finding::new(rule, subject, message, remedy));
        }
    }
    others
}

fn of_error(rule: Rule, Error { file, place, message, remedy }: &Error) -> Finding {
    let subject = place.as_ref().map_or(file.clone(), |place| format!("{file}, at {place}"));
    Finding::new(rule, subject, message, remedy)
}
