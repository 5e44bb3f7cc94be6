//! The rules of inference, each on the smallest schema that shows it.

/// A snapshot that does not quote the schema behind it.
macro_rules! snapshot {
    ($text:expr) => {{
        let text = &$text;
        insta::assert_snapshot!(text);
    }};
}

mod arguments;
mod bad_input;
mod behaviour;
mod corrections;
mod flags;
mod identifiers;
mod kept;
mod layers;
mod lock;
mod names;
mod render;
mod review;
mod slips;
mod types;

use ccforge::model::{Attribute, Place, Resource};
use ccforge::{Project, Sources};
use serde_json::{Value, json};

const SCHEMA: &str = "schemas/types/thing.json";
const OVERRIDES: &str = "schemas/overrides/thing.toml";

/// `AWS::Test::Thing` with every handler and a read-only `Arn` as its identifier, plus `keys`.
fn schema(keys: Value) -> Value {
    let handler = json!({ "permissions": [] });
    let mut schema = json!({
        "typeName": "AWS::Test::Thing",
        "properties": {},
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": [],
        "handlers": {
            "create": handler, "read": handler, "update": handler, "delete": handler, "list": handler
        },
    });
    schema.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    if schema["primaryIdentifier"] == json!(["/properties/Arn"]) {
        schema["properties"]["Arn"] = string();
        schema["readOnlyProperties"].as_array_mut().unwrap().push("/properties/Arn".into());
    }
    schema
}

fn string() -> Value {
    json!({ "type": "string" })
}

fn reference(definition: impl std::fmt::Display) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn sources(keys: Value) -> Sources {
    Sources::default().with(SCHEMA, schema(keys).to_string())
}

/// Overrides of the thing's properties, each a pointer after `/properties/` and its keys.
fn overrides(entries: &[(&str, &str)]) -> String {
    let entry = |(pointer, keys): &(&str, &str)| {
        format!(
            "[[property]]\ntype = \"AWS::Test::Thing\"\npointer = \"/properties/{pointer}\"\n\
             {keys}\nreason = \"we tried it\"\n"
        )
    };
    entries.iter().map(entry).collect()
}

#[track_caller]
fn infer_from(sources: Sources) -> Resource {
    match Project::from_sources(sources).and_then(|project| project.infer()) {
        Ok(mut provider) => provider.resources.remove(0),
        Err(errors) => panic!("{errors}"),
    }
}

#[track_caller]
fn infer(keys: Value) -> Resource {
    infer_from(sources(keys))
}

#[track_caller]
fn errors(sources: Sources) -> String {
    Project::from_sources(sources).and_then(|project| project.infer()).unwrap_err().to_string()
}

#[track_caller]
fn place<'a>(resource: &'a Resource, path: &str) -> Place<'a> {
    let found = resource.places().into_iter().find(|place| place.path == path);
    found.unwrap_or_else(|| panic!("no {path} in\n{}", outline(resource)))
}

fn paths(resource: &Resource) -> Vec<String> {
    resource.places().into_iter().map(|place| place.path).collect()
}

/// Every shape, with a line for each attribute and rule, and then the warnings.
fn outline(resource: &Resource) -> String {
    let line = |attribute: &Attribute| {
        let Attribute { name, ty, presence, replace, default, transform, .. } = attribute;
        let flags = [
            (*presence != Default::default()).then(|| format!("{presence:?}")),
            (*replace != Default::default()).then(|| format!("replace {replace:?}")),
            default.as_ref().map(|default| serde_json::to_string(default).unwrap()),
            attribute.write_only.then(|| "write-only".into()),
            attribute.sensitive.then(|| "sensitive".into()),
            attribute.deprecated.then(|| "deprecated".into()),
            transform.as_ref().map(|transform| format!("transform {transform}")),
        ];
        let flags: String = flags.into_iter().flatten().map(|flag| format!("; {flag}")).collect();
        format!("  {name}: {ty:?}{flags}\n")
    };
    let mut text = String::new();
    for shape in resource.shapes.values() {
        text += &format!("{}\n", shape.name);
        text.extend(shape.attributes.iter().map(line));
        text.extend(shape.rules.iter().map(|rule| format!("  {}\n", json!(rule))));
    }
    text.extend(resource.warnings.iter().map(|w| format!("{}: {}\n", w.pointer, w.message)));
    text
}

/// Definitions `D0` to `D{levels}`, each with `width` properties that refer to the next.
fn fan_out(levels: usize, width: usize) -> Value {
    let level = |level| {
        let members =
            (0..width).map(|index| (format!("P{index}"), reference(format!("D{}", level + 1))));
        (format!("D{level}"), json!({ "type": "object", "properties": Value::from_iter(members) }))
    };
    let definitions = (0..levels).map(level).chain([(format!("D{levels}"), string())]);
    json!({ "definitions": Value::from_iter(definitions), "properties": { "Top": reference("D0") } })
}
