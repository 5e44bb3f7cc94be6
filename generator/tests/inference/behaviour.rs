//! The table of behaviours.

mod rules;
mod stated;

use ccforge::model::behaviour::pointer;
use ccforge::{Project, Result, Sources};
use serde_json::{Value, json};

fn inferred(sources: Sources) -> Result<ccforge::model::Resource> {
    let project = Project::from_sources(sources)?;
    let provider = project.infer()?;
    Ok(provider.resources[0].clone())
}

/// One line for each entry, such as `Rules/*/Name: spelling any-case (guessed)`.
#[track_caller]
fn table(sources: Sources) -> Vec<String> {
    let behaviours = inferred(sources).unwrap_or_else(|errors| panic!("{errors}")).facts;
    let lines =
        behaviours.iter().map(|it| format!("{}: {} ({})", pointer(&it.path), it.kind, it.basis));
    lines.map(|line| line.replace("/properties/", "")).collect()
}

fn list(items: Value) -> Value {
    json!({ "type": "array", "items": items })
}

fn object(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties })
}

fn described(kind: &str, description: &str) -> Value {
    json!({ "type": kind, "description": description })
}
