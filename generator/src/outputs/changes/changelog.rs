//! The report as an entry of `CHANGELOG.md`, for those who use the provider. It is never shortened.

use super::rule::{Class, Rule};
use super::{Change, Entry, Report, wording};

/// The entry without its heading.
pub fn render(report: &Report) -> String {
    let parts = [
        (Class::Breaking, "Breaking changes"),
        (Class::Behavioural, "Changed behaviour"),
        (Class::Additive, "Additions"),
        (Class::DocsOnly, "Documentation"),
    ];
    let mut blocks = Vec::new();
    for (class, title) in parts.into_iter().filter(|(class, _)| report.count(*class) > 0) {
        blocks.push(format!("### {title}"));
        let entries: Vec<_> = report.entries.iter().filter(|entry| entry.class == class).collect();
        for entries in entries.chunk_by(|a, b| a.rule == b.rule) {
            let rule = entries[0].rule;
            blocks.push(format!("#### {}", rule.title()));
            let first = report.changes_of(entries[0])[0];
            blocks.extend(upgrade_step(first, rule).map(|step| format!("To upgrade, {step}.")));
            let items: Vec<_> = entries.iter().flat_map(|entry| items(report, entry)).collect();
            blocks.push(items.join("\n"));
        }
    }
    if blocks.is_empty() {
        blocks.push("No resource, data source or attribute has changed.".into());
    }
    blocks.join("\n\n") + "\n"
}

fn items(report: &Report, entry: &Entry) -> Vec<String> {
    let changes = report.changes_of(entry);
    let named = |change: &&Change| {
        let why = change.after.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
        format!("- `{}` (`{}`){why}", change.resource, change.type_name)
    };
    match entry.rule {
        Rule::ResourceAdded | Rule::ResourceRemoved => changes.iter().map(named).collect(),
        _ => vec![wording::item(&wording::edits(&changes, usize::MAX))],
    }
}

/// What a user does about a rule's breaks.
fn upgrade_step(first: &Change, rule: Rule) -> Option<String> {
    let [before, after] = [&first.before, &first.after].map(|it| it.as_deref().unwrap_or_default());
    let step = match rule {
        Rule::ProviderRenamed => {
            return Some(format!(
                "write `{after}_` for `{before}_` in every resource and data source. Take each \
                 resource out of state with `terraform state rm`, and import it under its new name"
            ));
        }
        Rule::SourceChanged => {
            return Some(format!(
                "change `source` in `required_providers`, and run \
                 `terraform state replace-provider {before} {after}` and `terraform init`"
            ));
        }
        Rule::ResourceRemoved => {
            "first take these out of configurations and state, with a `removed` block that sets \
             `destroy = false`. Import one that was renamed under its new name"
        }
        Rule::ListingRemoved => "take these out of configurations and queries",
        Rule::IdentifierChanged => {
            "use the new form in `import` blocks and data sources. If a plan replaces a resource, \
             take it out of state and import it again"
        }
        Rule::ForcesReplacement => {
            "apply any pending change to these first, since afterwards it replaces the resource"
        }
        Rule::CreateOnlyReadBack => {
            "read the first plan. If it replaces a resource, write the value that the service reports"
        }
        Rule::AttributeRemoved => {
            "delete these from configurations and outputs, or use the new name where there is one"
        }
        Rule::AttributeRetyped => {
            "write these in their new type, with `jsonencode` for a JSON string and without it for \
             any other. State is converted for you"
        }
        Rule::NowRequired => "set these, to the values that the resources have now",
        Rule::NowReadOnly => "delete these from configurations. They can still be read",
        Rule::NowSensitive => "add `sensitive = true` to each output that holds one of these",
        Rule::EnumNarrowed | Rule::LimitNarrowed | Rule::PatternAdded | Rule::PatternNarrowed => {
            "run `terraform validate`, and change each value that it refuses"
        }
        Rule::CombinationsNarrowed => {
            "run `terraform validate`, and set or delete the attributes that it names"
        }
        Rule::MoveRemoved => "first apply any `moved` block from these types, and delete it",
        Rule::ReadPermissionAdded => {
            "first allow these actions to every role that plans or applies these resources"
        }
        _ => return None,
    };
    Some(step.into())
}

#[cfg(test)]
#[test]
fn every_break_has_an_upgrade_step() {
    for &rule in Rule::ALL {
        let step = upgrade_step(&Change::of_provider(rule.found()), rule);
        assert_eq!(step.is_some(), rule.class() == Class::Breaking, "{rule:?}");
    }
}
