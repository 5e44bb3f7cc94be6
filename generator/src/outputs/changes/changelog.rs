//! The report as an entry of `CHANGELOG.md`, for those who use the provider. It is never shortened,
//! and names every attribute in full.

use std::collections::BTreeMap;

use super::difference::{joined, spans};
use super::{Change, Report, wording};
use crate::load::policy::{Class, Rule};
use crate::outputs::prose;

/// A type that is held at an earlier schema.
pub struct Held {
    pub resource: String,
    pub type_name: String,
    /// In markdown.
    pub reason: String,
}

/// The entry without its heading. What users must act on comes first.
pub fn render(report: &Report, held: &[Held]) -> String {
    let of_class = |class: Class| move |it: &Change| it.class == class && it.accepted.is_none();
    let mut blocks = part(report, "Breaking changes", of_class(Class::Breaking));
    blocks.extend(part(report, "Accepted breaks", |change| change.accepted.is_some()));
    blocks.extend(part(report, "Changed behaviour", of_class(Class::Behavioural)));
    if report.changes.is_empty() {
        blocks.push("No resource, data source or attribute has changed.".into());
    }
    if !held.is_empty() {
        let item = |it: &Held| format!("- `{}` (`{}`): {}", it.resource, it.type_name, it.reason);
        blocks.push("### Held resources".into());
        blocks.push(
            "These keep an earlier schema, so they lack what the service has added since, and the \
             service may refuse a configuration that they accept."
                .into(),
        );
        blocks.push(Vec::from_iter(held.iter().map(item)).join("\n"));
    }
    blocks.extend(part(report, "Additions", of_class(Class::Additive)));
    blocks.extend(part(report, "Documentation", of_class(Class::DocsOnly)));
    blocks.join("\n\n") + "\n"
}

/// A heading, and under it the changes by rule. Nothing if there are none.
fn part(report: &Report, title: &str, belongs: impl Fn(&Change) -> bool) -> Vec<String> {
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for change in report.changes.iter().filter(|change| belongs(change)) {
        by_rule.entry(change.cause).or_default().push(change);
    }
    if by_rule.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![format!("### {title}")];
    for (rule, mut changes) in by_rule {
        blocks.push(format!("#### {}", rule.title()));
        // The policy can make a break of any rule.
        let general = "read the first plan, and apply it only if it does what you want";
        let fallback = if changes[0].class == Class::Breaking { Some(general) } else { None };
        blocks.extend(rule.upgrade_step().or(fallback).map(|step| format!("To upgrade, {step}.")));
        changes.sort_by_key(|change| &change.resource);
        let by_resource = changes.chunk_by(|a, b| a.resource == b.resource);
        blocks.push(match rule {
            Rule::DocsChanged | Rule::ConstraintRestated => {
                format!("- {}", spans(by_resource.map(|changes| &changes[0].resource)))
            }
            _ => Vec::from_iter(by_resource.flat_map(items)).join("\n"),
        });
    }
    blocks
}

/// A line for each thing that is said of one resource's attributes.
fn items(changes: &[&Change]) -> Vec<String> {
    let mut alike = BTreeMap::<_, Vec<_>>::new();
    for change in changes {
        let key = (change.attribute.is_some(), &change.summary, &change.accepted);
        alike.entry(key).or_default().extend(wording::attribute(change));
    }
    let Change { rule, resource, type_name, .. } = changes[0];
    let subject = match rule {
        Rule::ResourceAdded | Rule::ResourceRemoved => format!("`{resource}` (`{type_name}`)"),
        _ if type_name.is_empty() => "The provider".into(),
        _ => format!("`{resource}`"),
    };
    let mut items = Vec::new();
    for ((_, summary, accepted), mut attributes) in alike {
        attributes.dedup();
        let mut item = match (joined(attributes), summary.is_empty()) {
            (None, true) => format!("- {subject}"),
            (None, false) => format!("- {subject}: {summary}"),
            (Some(attributes), true) => format!("- {subject}: {attributes}"),
            (Some(attributes), false) => format!("- {subject}: {attributes} ({summary})"),
        };
        if let Some(reason) = accepted {
            item += &format!(". {}", prose::escape(reason));
        }
        items.push(item);
    }
    items
}
