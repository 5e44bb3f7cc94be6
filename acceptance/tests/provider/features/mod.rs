//! What the provider adds to every type.

mod context;
mod functions;
mod lookups;
mod moves;
mod region;
mod secrets;

use ccforge_acceptance::{Provider, Recipe};
use serde_json::{Value, json};

/// Has secrets at the top, in an object, in a list, in a map and in a set.
const SAFE: &str = "Test::Vault::Safe";
/// Its secret is required.
const LOCK: &str = "Test::Vault::Lock";
/// Has a `region` and a `match` of its own.
const ZONE: &str = "Test::Vault::Zone";
const SHELF: &str = "Test::Vault::Shelf";

fn provider() -> &'static Provider {
    let text = json!({ "type": "string" });
    let login = object(json!({ "User": text, "Password": text }), &["User"]);
    let list_of =
        |element: &Value| json!({ "type": "array", "insertionOrder": false, "items": element });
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
        }),
    );
    let secrets = ["Password", "SeedToken", "Admin/Password", "Members/*/Password"];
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
        "Labels": { "type": "object", "patternProperties": { "^.+$": text }, "additionalProperties": false },
        "Policy": { "type": "object" },
        "Tags": list_of(&object(json!({ "Key": text, "Value": text }), &["Key", "Value"])),
    });
    Recipe::new("features")
        .schema(&safe)
        .schema(&lock)
        .schema(&schema(ZONE, json!({ "Region": text, "Match": text })))
        .schema(&schema(SHELF, shelf))
        .build()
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
