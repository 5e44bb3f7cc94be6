//! What `generate` warns of, all of which `lint` shows too.

use rayon::prelude::*;

use super::{Finding, Rule, flags};
use crate::model::origin::Origin;
use crate::model::{Provider, Resource, WarningKind};
use crate::{Error, Project};

/// A line for each defect that does not stop generation, unless an override has mended it.
pub fn warnings(project: &Project, provider: &Provider) -> Vec<String> {
    let of = |resource: &Resource| {
        let dangling = flags::unmended_pointers(project, resource).into_iter().map(|(it, _)| it);
        let others = resource.warnings.iter().filter(|it| it.kind != WarningKind::DanglingPointer);
        let own = dangling.chain(others);
        let own = own.map(|it| format!("{}, at {}: {}", resource.file, it.pointer, it.message));
        own.chain(resource.idle_overrides.iter().map(Error::to_string)).collect::<Vec<_>>()
    };
    provider.resources.par_iter().flat_map_iter(of).collect()
}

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
            others.push(Finding {
                rule,
                subject: warning.origin.as_ref().map_or(resource.name.clone(), Origin::to_string),
                message: format!("{}: {}", warning.pointer, warning.message),
                remedy: remedy.into(),
                overrides: Vec::new(),
            });
        }
    }
    others
}

fn of_error(rule: Rule, Error { file, place, message, remedy }: &Error) -> Finding {
    let subject = place.as_ref().map_or(file.clone(), |place| format!("{file}, at {place}"));
    Finding {
        rule,
        subject,
        message: message.clone(),
        remedy: remedy.clone(),
        overrides: Vec::new(),
    }
}
