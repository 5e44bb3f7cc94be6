//! What a run of Terraform says about each type.

use std::collections::BTreeMap;

use serde_json::Value;

use super::case::LABEL;
use crate::{Diagnostic, Run};

/// The error is a failure of Terraform that names no type.
pub type Progress<T = ()> = Result<T, String>;

/// What a run planned, by address.
pub type Actions = BTreeMap<String, String>;

/// The first error about each resource, or warning with one of these codes, by resource name.
pub fn blame<'a>(run: &'a Run, codes: &[&str]) -> Progress<BTreeMap<&'a str, &'a Diagnostic>> {
    let counts = |warning: &&Diagnostic| warning.code().is_some_and(|code| codes.contains(&code));
    let mut blamed = BTreeMap::new();
    for diagnostic in run.errors.iter().chain(run.warnings.iter().filter(counts)) {
        // A provider that has died fails every resource in flight, whichever killed it.
        if diagnostic.summary == "Plugin did not respond" {
            return Err(format!("{}\n{}", cause(diagnostic), run.stderr));
        }
        let mentioned =
            || diagnostic.detail.split([' ', '"']).find(|word| word.contains(&format!(".{LABEL}")));
        let place = diagnostic.address.as_deref().or(diagnostic.file.as_deref()).or_else(mentioned);
        let (name, _) =
            place.and_then(|place| place.split_once('.')).ok_or_else(|| cause(diagnostic))?;
        blamed.entry(name).or_insert(diagnostic);
    }
    Ok(blamed)
}

/// On one line.
pub fn cause(Diagnostic { summary, detail, .. }: &Diagnostic) -> String {
    format!("{summary}: {}", detail.split_whitespace().collect::<Vec<_>>().join(" "))
}

pub fn actions(run: &Run) -> Actions {
    let changes = run.messages_of("planned_change").map(|message| &message["change"]);
    let named = changes.filter_map(|change| {
        Some((change["resource"]["addr"].as_str()?, change["action"].as_str()?))
    });
    named.map(|(address, action)| (address.to_owned(), action.to_owned())).collect()
}

/// The first value that a plan changes in a resource, from `terraform show -json`.
pub fn first_change(plan: &Value, address: &str) -> Option<String> {
    let mut changes = plan["resource_changes"].as_array()?.iter();
    let change = &changes.find(|change| change["address"] == address)?["change"];
    first_difference(&change["before"], &change["after"], "")
}

pub fn first_difference(before: &Value, after: &Value, path: &str) -> Option<String> {
    let within = |step: &dyn std::fmt::Display, before, after| {
        first_difference(before, after, &format!("{path}/{step}"))
    };
    match (before, after) {
        _ if before == after => None,
        // What the plan leaves unknown is absent from `after`, and is a consequence, not a cause.
        (Value::Object(_), Value::Object(members)) => {
            members.iter().find_map(|(name, member)| within(name, &before[name], member))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|index| within(&index, &old[index], &new[index]))
        }
        _ => Some(format!("{path} from {before} to {after}")),
    }
}
