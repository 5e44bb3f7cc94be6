//! A lesson as an overrides file.

use anyhow::{Context, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::lesson::{Lesson, Proposal};

pub const PATH: &str = "schemas/overrides/learned.toml";

/// As a baseline, it gives way to what the project states itself, and outlasts changes of schema.
const OPENING: &str = "# What `ccforge learn` found in traces of real calls.

format = 1
baseline = true
basis = \"observed\"
source = \"recorded Cloud Control calls\"
";

/// The keys that say something else of the same thing.
const RIVALS: [&str; 2] = ["removal_ignored", "reset"];

/// A whole file, with the contradictions and notes as comments at its end.
pub fn printed(lesson: &Lesson) -> Result<String> {
    let mut text = if lesson.proposals.is_empty() {
        "# The calls show no fact that the project lacks.\n".to_owned()
    } else {
        merged(None, lesson)?
    };
    for (title, lines) in [("Contradicted:", &lesson.contradictions), ("Notes:", &lesson.notes)] {
        if !lines.is_empty() {
            text += &format!("\n# {title}\n");
        }
        for line in lines {
            text += &format!("# - {}\n", line.replace(char::is_control, " "));
        }
    }
    Ok(text)
}

/// The earlier file with the proposals, each in place of what it said of the same thing.
pub fn merged(earlier: Option<&str>, lesson: &Lesson) -> Result<String> {
    let mut file: DocumentMut = earlier.unwrap_or(OPENING).parse()?;
    for proposal in &lesson.proposals {
        let tables = file.entry(proposal.table).or_insert(ArrayOfTables::new().into());
        let tables = tables.as_array_of_tables_mut().with_context(|| {
            format!("{PATH}: write each `{0}` as a [[{0}]] table", proposal.table)
        })?;
        add(tables, proposal)?;
    }
    Ok(file.to_string())
}

fn add(tables: &mut ArrayOfTables, proposal: &Proposal) -> Result<()> {
    let Proposal { type_name, pointer, key, reason, .. } = proposal;
    let mut stated: toml_edit::Value =
        toml::Value::try_from(&proposal.value)?.to_string().parse()?;
    let is_replaced =
        |other: &str| other == *key || (RIVALS.contains(key) && RIVALS.contains(&other));
    let is_here = |table: &Table| {
        let has = |key, text: &str| table.get(key).and_then(Item::as_str) == Some(text);
        has("type", type_name) && has("pointer", pointer)
    };
    for table in tables.iter_mut().filter(|table| is_here(table)) {
        // A place has one list of spellings.
        let earlier = table.get("spelling").and_then(Item::as_array).filter(|_| *key == "spelling");
        if let (Some(earlier), Some(all)) = (earlier, stated.as_array_mut()) {
            for name in earlier.iter().filter_map(toml_edit::Value::as_str) {
                if all.iter().all(|other| other.as_str() != Some(name)) {
                    all.push(name);
                }
            }
        }
        table.retain(|other, _| !is_replaced(other));
    }
    let is_remark = |key: &str| ["type", "pointer", "reason", "basis", "source"].contains(&key);
    tables.retain(|table| !table.iter().all(|(key, _)| is_remark(key)));

    let mut table = Table::new();
    table["type"] = value(type_name);
    table["pointer"] = value(pointer);
    table[*key] = value(stated);
    table["reason"] = value(reason);
    tables.push(table);
    Ok(())
}
