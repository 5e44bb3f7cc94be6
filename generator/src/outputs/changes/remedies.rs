//! What would avert each break: overrides where there are any, or else holding the type.

use std::collections::{BTreeMap, BTreeSet};

use toml::Value;

use super::declarations::Document;
use super::rule::{Class, Rule};
use super::{Change, Report, Side};

impl Report {
    /// `trial` gives the report on some types with one more file of overrides, if those can be
    /// obeyed. Only overrides that it shows to work are offered.
    pub fn add_remedies(
        &mut self,
        [old, new]: [Side; 2],
        trial: impl Fn(&[&str], &str) -> Option<Self>,
    ) {
        let working = working_overrides(&self.changes, old, trial);
        let base = self.short_base().to_owned();
        for entry in self.entries.iter_mut().filter(|entry| entry.class == Class::Breaking) {
            let overrides: Vec<_> = entry.changes.iter().filter_map(|at| working.get(at)).collect();
            entry.averted = overrides.len();
            entry.overrides = (entry.averted > 0).then(|| file(overrides));

            // The service asks for the permission whatever schema we hold.
            let changes = entry.changes.iter().map(|&at| &self.changes[at]);
            let types: BTreeSet<_> = changes
                .filter(|change| change.rule != Rule::ReadPermissionAdded)
                .map(|change| change.type_name.as_str())
                .collect();
            let types = types.into_iter().filter(|name| has_other_schema(name, old, new));
            let types = types.collect::<Vec<_>>().join(" ");
            entry.command = (!types.is_empty())
                .then(|| format!("ccforge hold {types} --at {base} --reason {}", entry.rule.id()));
        }
    }
}

fn has_other_schema(type_name: &str, old: Side, new: Side) -> bool {
    let Some(resource) = old.provider.resource(type_name) else { return false };
    let now = Document::bytes(new, type_name).or(new.sources.get(&resource.file));
    now != old.sources.get(&resource.file)
}

/// The override that averts each change, by the change's position.
fn working_overrides(
    changes: &[Change],
    old: Side,
    trial: impl Fn(&[&str], &str) -> Option<Report>,
) -> BTreeMap<usize, String> {
    let proposed = changes.iter().enumerate();
    let mut proposed: Vec<_> =
        proposed.filter_map(|(at, change)| Some((at, change, propose(change, old)?))).collect();
    proposed.sort_by_key(|(_, change, _)| &change.type_name);
    let try_together = |proposed: &[(usize, &Change, String)]| -> Option<Vec<_>> {
        let types: Vec<_> = proposed.iter().map(|(_, change, _)| &*change.type_name).collect();
        let left = trial(&types, &file(proposed.iter().map(|(.., text)| text)))?.changes;
        let key = |it: &Change| (it.rule, it.type_name.clone(), it.pointer.clone());
        let left = left.iter().filter(|it| it.class == Class::Breaking && !it.is_of_listing());
        let left: BTreeSet<_> = left.map(key).collect();
        let working = proposed.iter().filter(|(_, change, _)| !left.contains(&key(change)));
        Some(working.map(|(at, _, text)| (*at, text.clone())).collect())
    };
    // One that contradicts an override of the project should not cost the other types theirs.
    let type_by_type = || {
        let by_type = proposed.chunk_by(|a, b| a.1.type_name == b.1.type_name);
        by_type.filter_map(try_together).flatten().collect()
    };
    if proposed.is_empty() {
        return BTreeMap::new();
    }
    try_together(&proposed).unwrap_or_else(type_by_type).into_iter().collect()
}

fn file<'a>(overrides: impl IntoIterator<Item = &'a String>) -> String {
    let distinct: BTreeSet<_> = overrides.into_iter().map(String::as_str).collect();
    Vec::from_iter(distinct).join("\n")
}

/// The override that should undo a change.
fn propose(change: &Change, old: Side) -> Option<String> {
    if change.is_of_listing() || !change.json_path.is_empty() {
        return None;
    }
    let pointer = change.pointer.as_deref()?;
    let before = change.before.as_deref().unwrap_or_default();
    let (table, key, value): (_, _, Value) = match change.rule {
        Rule::ForcesReplacement => ("property", "replace", before.into()),
        Rule::CreateOnlyReadBack => ("property", "write_only", true.into()),
        Rule::NowRequired if before == "absent" => ("property", "presence", "optional".into()),
        Rule::NowRequired | Rule::NowReadOnly => ("property", "presence", before.into()),
        Rule::NowSensitive => ("property", "sensitive", false.into()),
        Rule::PatternAdded | Rule::PatternNarrowed => ("property", "pattern", "".into()),
        Rule::AttributeRemoved if change.after.is_some() => {
            ("property", "name", change.attribute.as_ref()?.rsplit('.').next()?.into())
        }
        Rule::AttributeRemoved => {
            let document = Document::of(old, &change.type_name)?;
            let schema = document.self_contained(document.declaration(change)?.schema)?;
            ("kept", "schema", schema.to_string().into())
        }
        _ => return None,
    };
    let [type_name, pointer] = [&*change.type_name, pointer].map(Value::from);
    Some(format!(
        "[[{table}]]\ntype = {type_name}\npointer = {pointer}\n{key} = {value}\nreason = \"users rely on it\"\n"
    ))
}
