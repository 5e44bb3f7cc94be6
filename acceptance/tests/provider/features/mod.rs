//! What the provider adds to every type.

mod context;
mod deletes;
mod functions;
mod lookups;
mod moves;
mod region;
mod secrets;
mod validation;

use ccforge_acceptance::{Provider, Recipe, Workspace};
use serde_json::{Value, json};

/// Has secrets at the top, in an object, in a list, in a map and in a set.
const SAFE: &str = "Test::Vault::Safe";
/// Its secret is required.
const LOCK: &str = "Test::Vault::Lock";
/// Has a `region` and a `match` of its own.
const ZONE: &str = "Test::Vault::Zone";
const SHELF: &str = "Test::Vault::Shelf";
/// Holds data, and has rules beyond its schema.
const CRATE: &str = "Test::Vault::Crate";
/// Global, and was once taken for regional.
const BEACON: &str = "Test::Vault::Beacon";

fn provider() -> &'static Provider {
    let text = json!({ "type": "string" });
    let login = object(json!({ "User": text, "Password": text }), &["User"]);
    let list_of =
        |element: &Value| json!({ "type": "array", "insertionOrder": false, "items": element });
    let texts_by_key = json!({ "type": "object", "patternProperties": { "^.+$": text }, "additionalProperties": false });
    let mut guests = list_of(&login);
    guests["uniqueItems"] = json!(true);
    let member = object(json!({ "User": text, "Password": text }), &["User", "Password"]);

    let mut safe = schema(
        SAFE,
        json!({
            "Password": { "type": "string", "minLength": 8 },
            "SeedToken": text,
            "Admin": login,
            "Members": list_of(&member),
            "Services": { "type": "object", "patternProperties": { "^.+$": login }, "additionalProperties": false },
            "Guests": guests,
            "Gate": login,
            "Codes": list_of(&json!({ "type": "string", "minLength": 4 })),
            "Headers": texts_by_key,
        }),
    );
    let secrets = [
        "Password",
        "SeedToken",
        "Admin/Password",
        "Members/*/Password",
        "Gate",
        "Codes",
        "Headers",
    ];
    let secrets = secrets.into_iter().chain(["Services/*/Password", "Guests/*/Password"]);
    safe["writeOnlyProperties"] = secrets.map(|path| format!("/properties/{path}")).collect();
    safe["createOnlyProperties"] = json!(["/properties/Name", "/properties/SeedToken"]);

    let mut lock = schema(LOCK, json!({ "Password": text }));
    lock["writeOnlyProperties"] = json!(["/properties/Password"]);
    lock["required"] = json!(["Name", "Password"]);

    let shelf = json!({
        "Room": text,
        "Locked": { "type": "boolean" },
        "Owner": object(json!({ "Team": text }), &[]),
        "Books": list_of(&object(json!({ "Title": text }), &[])),
        "Labels": texts_by_key,
        "Domain": text,
        "Policy": { "type": "object" },
        "Tags": list_of(&object(json!({ "Key": text, "Value": text }), &["Key", "Value"])),
    });
    let mut packing = schema(
        CRATE,
        json!({
            "Lid": text,
            "Colour": { "type": "string", "enum": ["red", "green"] },
            "Serial": { "type": "string", "pattern": "^[0-9]+$" },
            "Finish": text,
            "Note": text,
            "Marks": list_of(&text),
            "Manifest": text,
            "FinalCopyName": text,
            "Shred": { "type": "boolean" },
        }),
    );
    packing["writeOnlyProperties"] = json!(["/properties/FinalCopyName", "/properties/Shred"]);
    packing["createOnlyProperties"] = json!(["/properties/Name", "/properties/Lid"]);

    Recipe::new("features")
        .file("schemas/overrides/features.toml", include_str!("overrides.toml"))
        .schema(&packing)
        .schema(&schema(BEACON, json!({})))
        .schema(&schema("Test::Vault::Relic", json!({})))
        .schema(&safe)
        .schema(&lock)
        .schema(&schema(ZONE, json!({ "Region": text, "Match": text })))
        .schema(&schema(SHELF, shelf))
        .build()
}

fn a_crate(body: &str) -> String {
    format!("resource \"awscc_test_vault_crate\" \"it\" {{\nname = \"a\"\n{body}\n}}\n")
}

/// A state with one resource of each type, from the members of its instance. They are booked to our
/// provider, since Terraform would want any other installed.
fn write_instances(tf: &Workspace, resources: &[(&str, Value)]) {
    let resource = |(kind, instance): &(&str, Value)| {
        let provider = format!("provider[{:?}]", provider().source);
        json!({ "mode": "managed", "type": kind, "name": "it", "provider": provider, "instances": [instance] })
    };
    let resources: Value = resources.iter().map(resource).collect();
    tf.write_state(&json!({ "version": 4, "serial": 1, "lineage": "0", "resources": resources }));
}

fn object(properties: Value, required: &[&str]) -> Value {
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// A type with every handler, a `Name` that identifies it, a `Size` and these properties.
fn schema(type_name: &str, mut properties: Value) -> Value {
    properties["Name"] = json!({ "type": "string" });
    properties["Size"] = json!({ "type": "integer" });
    let mut schema = object(properties, &["Name"]);
    schema["typeName"] = json!(type_name);
    schema["primaryIdentifier"] = json!(["/properties/Name"]);
    schema["createOnlyProperties"] = json!(["/properties/Name"]);
    let handlers = ["create", "read", "update", "delete", "list"].into_iter();
    schema["handlers"] =
        handlers.map(|name| (name, json!({ "permissions": ["vault:Use"] }))).collect();
    schema
}
