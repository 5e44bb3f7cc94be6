//! Small projects for the fixtures of `diff` and `lint`.

use serde_json::{Value, json};

use crate::{Project, Sources};

/// A minimal schema with `fragment` merged in, and a baseline override of `It` with these keys.
pub fn project(fragment: &str, keys: &str) -> Project {
    let handler = json!({ "permissions": [] });
    let mut schema = json!({
        "typeName": "AWS::Test::Thing",
        "properties": { "Arn": { "type": "string" }, "It": { "type": "string" } },
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": { "create": handler, "read": handler, "update": handler, "delete": handler, "list": handler },
    });
    let fragment: Value = serde_json::from_str(fragment).unwrap();
    let target =
        if fragment.get("type").is_some() { &mut schema["properties"]["It"] } else { &mut schema };
    json_patch::merge(target, &fragment);

    let mut sources = Sources::default().with("schemas/types/thing.json", schema.to_string());
    if !keys.is_empty() {
        let head =
            "baseline = true\n[[property]]\ntype = 'AWS::Test::Thing'\npointer = '/properties/It'";
        sources = sources
            .with("schemas/overrides/test.toml", format!("{head}\nreason = 'a test'\n{keys}"));
    }
    Project::from_sources(sources).unwrap()
}
