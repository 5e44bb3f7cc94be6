//! The keys of a project's files, from the JSON Schemas that editors get.

use std::fmt::Write;

use anyhow::{Context, Result};
use ccforge::outputs::editor;
use serde_json::Value;

use super::cell;

/// The tables of the file whose schema has this name.
pub fn tables(name: &str, title: &str) -> Result<String> {
    let schemas = editor::schemas();
    let text = schemas.text(&format!("editor/{name}.schema.json")).context("no such schema")?;
    let root: Value = serde_json::from_str(text)?;
    let mut page = Page { root: &root, text: String::new() };
    page.table(&format!("## {title}"), "", &root);
    Ok(page.text)
}

/// A longer choice is not spelt out in a cell.
const MOST_VALUES: usize = 20;

struct Page<'a> {
    root: &'a Value,
    text: String,
}

impl<'a> Page<'a> {
    /// Describes a table's own keys, and then each table in it.
    fn table(&mut self, heading: &str, path: &str, schema: &'a Value) {
        let opening = format!("{heading}\n\n{}", description(schema));
        _ = writeln!(self.text, "{}\n", opening.trim_end());
        self.text.push_str("| Key | Meaning |\n|---|---|\n");
        let mut tables = Vec::new();
        for (key, property) in self.keys(schema) {
            let (inner, is_list) = self.inner(property);
            let path = [path, key].join(".").trim_start_matches('.').to_owned();
            let is_form = alternatives(schema).any(|form| std::ptr::eq(form, property));
            if is_form || self.keys(inner).is_empty() {
                let meaning = self.meaning(property, inner);
                _ = writeln!(self.text, "| `{key}` | {} |", cell(&meaning));
                continue;
            }
            let name = if is_list { format!("[[{path}]]") } else { format!("[{path}]") };
            let meaning = format!("{} See `{name}`.", description(property));
            _ = writeln!(self.text, "| `{key}` | {} |", cell(&meaning));
            tables.push((format!("### `{name}`"), path, inner));
        }
        self.text.push('\n');
        tables.into_iter().for_each(|(heading, path, inner)| self.table(&heading, &path, inner));
    }

    /// A table's keys. Where it is one of several forms, those of each, with that form's words.
    fn keys(&self, schema: &'a Value) -> Vec<(&'a str, &'a Value)> {
        let own = schema["properties"].as_object().into_iter().flatten();
        let mut keys: Vec<_> = own.map(|(key, value)| (key.as_str(), value)).collect();
        for form in alternatives(schema) {
            let named = form["properties"].as_object().into_iter().flatten();
            keys.extend(named.map(|(key, _)| (key.as_str(), form)));
        }
        keys
    }

    /// The schema behind references, options and lists, and whether a list lay on the way.
    fn inner(&self, mut schema: &'a Value) -> (&'a Value, bool) {
        let mut is_list = false;
        loop {
            let options = schema["anyOf"].as_array().map_or(&[][..], Vec::as_slice);
            schema = match (schema["$ref"].as_str(), options, schema.get("items")) {
                (Some(name), ..) => self.root.pointer(&name[1..]).unwrap_or(&Value::Null),
                (_, [some, none], _) if none["type"] == "null" => some,
                (_, _, Some(items)) => {
                    is_list = true;
                    items
                }
                _ => return (schema, is_list),
            };
        }
    }

    fn meaning(&self, property: &Value, inner: &Value) -> String {
        let mut text = description(property).to_owned();
        if text.is_empty() {
            text = description(inner).to_owned();
        }
        // The rules of `diff` have a page of their own.
        let is_short = alternatives(inner).count() <= MOST_VALUES;
        for form in alternatives(inner).filter(|_| is_short).chain([inner]) {
            let values = form["enum"].as_array().into_iter().flatten().chain(form.get("const"));
            let words = if std::ptr::eq(form, inner) { "" } else { description(form) };
            for value in values.filter_map(Value::as_str) {
                _ = write!(text, "<br>`{value}` {words}");
            }
        }
        if let Some(default) = property.get("default").filter(|it| !it.is_null()) {
            _ = write!(text, " Defaults to `{default}`.");
        }
        text
    }
}

fn alternatives(schema: &Value) -> impl Iterator<Item = &Value> {
    ["oneOf", "anyOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten()
}

fn description(schema: &Value) -> &str {
    schema["description"].as_str().unwrap_or_default()
}
