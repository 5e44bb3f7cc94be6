//! Compares the IAM actions that a resource's handlers need.

use super::Change;
use super::difference::{joined, spans};
use crate::load::policy::Rule;
use crate::model::{Handler, Handlers};

pub(super) fn compare(old: &Handlers, new: &Handlers) -> Vec<Change> {
    let mut found = Vec::new();
    for ((operation, was), (_, now)) in by_operation(old).into_iter().zip(by_operation(new)) {
        let (lost, gained) = (not_allowed(was, now), not_allowed(now, was));
        let summary = |actions: &[&str]| format!("{} to {operation}", spans(actions));
        let text =
            |actions: &[&str]| joined(actions.iter().map(|it| format!("{it} to {operation}")));
        if operation == "read" && !gained.is_empty() {
            let added = Rule::ReadPermissionAdded.with(None, joined(&gained));
            found.push(added.saying(spans(&gained)));
        } else if !gained.is_empty() {
            found.push(Rule::PermissionAdded.with(None, text(&gained)).saying(summary(&gained)));
        }
        if !lost.is_empty() {
            found.push(Rule::PermissionsChanged.with(text(&lost), None).saying(summary(&lost)));
        }
    }
    found
}

fn by_operation(handlers: &Handlers) -> [(&'static str, &[String]); 5] {
    fn actions(handler: Option<&Handler>) -> &[String] {
        handler.map_or(&[], |handler| &handler.permissions)
    }
    [
        ("create", &handlers.create.permissions),
        ("read", &handlers.read.permissions),
        ("update", actions(handlers.update.as_ref())),
        ("delete", &handlers.delete.permissions),
        ("list", actions(handlers.list.as_ref())),
    ]
}

/// The actions that a role with only `allowed` would be refused. IAM ignores their case.
fn not_allowed<'a>(actions: &'a [String], allowed: &[String]) -> Vec<&'a str> {
    let is_allowed = |action: &str| {
        let action = action.to_ascii_lowercase();
        allowed.iter().map(|had| had.to_ascii_lowercase()).any(|had| {
            had.strip_suffix('*').map_or(had == action, |start| action.starts_with(start))
        })
    };
    actions.iter().map(String::as_str).filter(|action| !is_allowed(action)).collect()
}
