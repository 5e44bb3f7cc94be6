//! Slips in schemas that were written by hand.

use ccforge::Project;
use serde_json::{Value, json};

use crate::{reference, sources, string};

/// The place of each warning, and its remedy.
fn slips(keys: Value) -> Vec<String> {
    let project = Project::from_sources(sources(keys)).unwrap();
    let warnings = project.infer().unwrap().slips;
    assert!(warnings.iter().all(|warning| warning.file == crate::SCHEMA));
    warnings.into_iter().map(|it| format!("{}: {}", it.place.unwrap(), it.remedy)).collect()
}

#[test]
fn each_slip_is_named_with_its_place_and_the_likely_spelling() {
    let handler = json!({ "permissions": [] });
    let found = slips(json!({
        "definitions": { "Rule": { "properties": { "Name": string() }, "required": ["NAME"] } },
        "properties": {
            "QueueName": { "type": "string", "maxLenght": 9 },
            "Rules": { "type": "array", "items": reference("Rule") },
        },
        "createOnlyProperty": ["/properties/QueueName"],
        "required": ["queueName"],
        "primaryIdentifier": ["/properties/queuename"],
        "writeOnlyProperties": ["/properties/Rules/*/name", "QueueName"],
        "tagging": { "tagproperty": "/properties/Tags" },
        "handlers": { "create": handler, "read": handler, "Update": handler, "delete": { "permission": [] } },
    }));
    let expected = [
        ("/createOnlyProperty", "createOnlyProperties"),
        ("/handlers/Update", "update"),
        ("/handlers/delete/permission", "permissions"),
        ("/tagging/tagproperty", "tagProperty"),
        ("/primaryIdentifier/0", "/properties/QueueName"),
        ("/writeOnlyProperties/0", "/properties/Rules/*/Name"),
        ("/writeOnlyProperties/1", "/properties/QueueName"),
        ("/required/0", "QueueName"),
        ("/properties/QueueName/maxLenght", "maxLength"),
        ("/definitions/Rule/required/0", "Name"),
    ];
    assert_eq!(
        found,
        expected.map(|(at, meant)| format!("{at}: if it means `{meant}`, write that"))
    );
}

#[test]
fn a_slip_that_costs_a_type_its_resource_is_named_too() {
    let handler = json!({ "permissions": [] });
    let handlers = json!({ "Create": handler, "read": handler, "delete": handler });
    assert_eq!(
        slips(json!({ "handlers": handlers })),
        ["/handlers/Create: if it means `create`, write that"]
    );
}

#[test]
fn words_that_are_like_nothing_are_left_alone() {
    let keys = json!({
        "x-vendor": true,
        "properties": { "Required": string(), "Name": { "type": "string", "markdown": "" } },
        "required": ["Required", "SomethingElse"],
    });
    assert_eq!(slips(keys), [""; 0]);
}
