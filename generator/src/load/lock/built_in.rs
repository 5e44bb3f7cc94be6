//! The lock's record of the built-in overrides that were in force. They come with the binary and
//! not with a revision, so `diff` needs it to see a revision as its own ccforge did.

use std::fmt::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use super::FILE;
use crate::Error;
use crate::load::overrides::Entry;
use crate::load::overrides::statements::Statements;
use crate::model::origin::{BUILT_IN, Origin};

/// The `[built_in]` table, with a line for each override under the name of its file.
pub fn record(statements: &Statements) -> Result<String, toml::ser::Error> {
    let mut text = String::from("\n[built_in]\n");
    write_kind(&mut text, "resource", &statements.resources)?;
    write_kind(&mut text, "property", &statements.properties)?;
    write_kind(&mut text, "behaviour", &statements.behaviours)?;
    write_kind(&mut text, "rule", &statements.rules)?;
    write_kind(&mut text, "moved", &statements.moves)?;
    Ok(text)
}

fn write_kind<T: Serialize>(
    text: &mut String,
    kind: &str,
    entries: &[Entry<T>],
) -> Result<(), toml::ser::Error> {
    if entries.is_empty() {
        return Ok(());
    }
    _ = writeln!(text, "{kind} = [");
    for entry in entries {
        text.push_str("    ");
        let file = entry.origin.file.trim_start_matches(BUILT_IN);
        (file, &entry.value).serialize(toml::ser::ValueSerializer::new(text))?;
        text.push_str(",\n");
    }
    text.push_str("]\n");
    Ok(())
}

/// The overrides of a `[built_in]` table.
pub fn recorded(table: &Table) -> Result<Statements, Error> {
    Ok(Statements {
        resources: read_kind(table, "resource")?,
        properties: read_kind(table, "property")?,
        behaviours: read_kind(table, "behaviour")?,
        rules: read_kind(table, "rule")?,
        moves: read_kind(table, "moved")?,
        kept: Vec::new(),
    })
}

fn read_kind<T: DeserializeOwned>(table: &Table, kind: &str) -> Result<Vec<Entry<T>>, Error> {
    let lines = table.get(kind).cloned().unwrap_or(Value::Array(Vec::new()));
    let lines: Vec<(String, T)> = lines.try_into().map_err(|error: toml::de::Error| {
        let remedy = "restore the file from version control, or upgrade ccforge";
        Error::new(FILE, error.message(), remedy).at(format!("built_in.{kind}"))
    })?;
    let entry = |(index, (file, value))| {
        let origin = Origin { file: format!("{BUILT_IN}{file}"), line: index + 1 };
        Entry { origin, baseline: true, value }
    };
    Ok(lines.into_iter().enumerate().map(entry).collect())
}
