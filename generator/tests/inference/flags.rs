//! Flags, defaults, tags, list arguments and overrides.

use ccforge::model::{Fact, Presence, Replace, TagForm};
use serde_json::json;

use crate::*;

#[test]
fn a_pointer_marks_one_position_of_a_shared_shape() {
    let resource = infer(json!({
        "definitions": { "Rule": { "required": ["Name"], "properties": { "Name": string(), "Note": string() } } },
        "properties": {
            "Backup": reference("Rule"), "Fixed": reference("Rule"), "Status": reference("Rule"),
            "Rules": { "type": "array", "items": reference("Rule") },
            "Starless": { "type": "array", "items": reference("Rule") },
            "Version": string(),
        },
        "readOnlyProperties": ["/properties/Status"],
        "createOnlyProperties": ["/properties/Fixed", "/properties/Rules/*/Name", "/properties/Status"],
        "conditionalCreateOnlyProperties": ["/properties/Version"],
        "writeOnlyProperties": ["/properties/Fixed", "/properties/Starless/Note", "/properties/Gone"],
        "deprecatedProperties": ["/properties/Version"],
        "propertyTransform": { "/properties/Rules/*/Name": "$lowercase(Name)" },
    }));
    snapshot!(outline(&resource));
    let inherited = place(&resource, "fixed.note");
    assert_eq!((inherited.replace, inherited.write_only), (Replace::Always, true));
    assert_eq!(place(&resource, "status.name").presence, Presence::ReadOnly);
    assert_eq!(place(&resource, "rules.name").pointer, "/properties/Rules/*/Name");
}

#[test]
fn without_an_update_handler_every_change_replaces() {
    let handlers = json!({ "create": {}, "read": {}, "delete": {} });
    let resource = infer(json!({ "properties": { "Size": string() }, "handlers": handlers }));
    let replace = |path| place(&resource, path).attribute.replace;
    assert_eq!([replace("size"), replace("arn")], [Replace::Always, Replace::Never]);
    assert_eq!((resource.updatable(), &resource.listing), (false, &None));
}

#[test]
fn defaults_are_fitted_to_their_types() {
    snapshot!(outline(&infer(json!({ "required": ["Needed", "Port"], "properties": {
        "BreaksItsEnum": { "type": "string", "enum": ["a"], "default": "" },
        "BreaksItsLimit": { "type": "integer", "minimum": 2, "default": 0 },
        "ClusterArn": { "type": "string", "default": false },
        "Enabled": { "type": "string", "default": false },
        "Flag": { "type": "boolean", "default": "True" },
        "List": { "type": "array", "items": { "type": "integer" }, "default": ["5", 6.0] },
        "Needed": { "type": "string", "default": 1 },
        "Object": { "properties": { "On": { "type": "boolean" } }, "default": { "On": "false" } },
        "Policy": { "type": "object", "default": "{}" },
        "Port": { "type": "integer", "minimum": 1, "default": 0 },
        "Unfit": { "type": "integer", "default": "many" },
    }}))));
}

#[test]
fn secrets_are_sensitive_and_what_is_about_them_is_not() {
    let secrets = [
        "ApiKey",
        "AuthToken",
        "ClientSecret",
        "MasterUserPassword",
        "PrivateKey",
        "TlsClientKey",
        "WebhookUrl",
    ];
    let others = [
        "ClientToken",
        "PasswordPolicy",
        "PublicKey",
        "PublicKeyPem",
        "SecretArn",
        "TokenName",
        "Topsecret",
    ];
    let mut properties =
        Value::from_iter(secrets.iter().chain(&others).map(|&name| (name, string())));
    properties["ManagePassword"] = json!({ "type": "boolean" });
    properties["Passwords"] = json!({ "type": "array", "items": string() });
    properties["SigningKey"] = json!({ "type": "string", "description": "The private key." });
    properties["VaultKey"] = json!({ "type": "string", "description": "Name of the private key." });
    properties["Secret"] = json!({ "type": "string", "description": "The ARN of the secret." });
    properties["ServiceToken"] = json!({ "type": "string", "pattern": "^arn:.*" });
    let resource = infer(json!({ "properties": properties }));
    let sensitive = resource.root_shape().attributes.iter().filter(|attribute| attribute.sensitive);
    assert_eq!(
        sensitive.map(|attribute| &attribute.property).collect::<Vec<_>>(),
        [
            "ApiKey",
            "AuthToken",
            "ClientSecret",
            "MasterUserPassword",
            "Passwords",
            "PrivateKey",
            "SigningKey",
            "TlsClientKey",
            "WebhookUrl"
        ],
    );
}

#[test]
fn tags_are_found_in_each_form() {
    let pairs = json!({ "type": "array", "items": { "properties": { "Key": string(), "Value": string() } } });
    let as_pairs = TagForm::Pairs { key: "Key".into(), value: "Value".into() };
    let found =
        |keys| infer(keys).tags.map(|tags| (tags.path.join("/"), tags.form, tags.updatable));
    assert_eq!(
        found(json!({ "properties": { "Tags": pairs } })),
        Some(("Tags".into(), as_pairs.clone(), true))
    );
    assert_eq!(
        found(json!({
            "properties": { "Specs": { "items": { "properties": { "Tags": { "properties": { "Items": pairs } } } } } },
            "tagging": { "tagProperty": "/properties/Specs/*/Tags" },
            "createOnlyProperties": ["/properties/Specs"],
        })),
        Some(("Specs/*/Tags/Items".into(), as_pairs, false)),
    );
    assert_eq!(
        found(json!({
            "properties": { "Labels": { "patternProperties": { ".*": string() } } },
            "tagging": { "tagProperty": "/properties/Labels", "tagUpdatable": false },
        })),
        Some(("Labels".into(), TagForm::Map, false)),
    );
    assert_eq!(
        found(json!({ "properties": { "Tags": pairs }, "tagging": { "taggable": false } })),
        None
    );
    assert_eq!(found(json!({ "properties": { "Tags": { "items": string() } } })), None);
}

#[test]
fn list_arguments_come_from_the_handler_schema() {
    let mut thing = schema(json!({ "properties": {
        "Cluster": { "type": "string", "default": "main" }, "Id": string(), "Zone": string(),
    }, "createOnlyProperties": ["/properties/Cluster"] }));
    let own = |name| json!({ "$ref": format!("resource-schema.json#/properties/{name}") });
    thing["handlers"]["list"]["handlerSchema"] = json!({
        "properties": { "Cluster": own("Cluster"), "Id": own("Id"), "Ids": string() },
        "required": ["Cluster", "Zone"],
    });
    let resource = infer_from(Sources::default().with(SCHEMA, thing.to_string()));
    assert_eq!(resource.listing.as_ref().unwrap().arguments.as_deref(), Some("ListArguments"));
    snapshot!(outline(&resource));
}

#[test]
fn overrides_change_what_the_schema_says() {
    let set =
        json!({ "type": "array", "items": string(), "uniqueItems": true, "insertionOrder": false });
    let thing = sources(json!({
        "properties": {
            "Dns": { "type": "boolean" }, "Etag": string(), "Key": string(), "Password": string(),
            "Mode": { "type": "string", "default": "", "pattern": "(?i)x" },
            "Steps": set, "Version": string(), "Zones": { "type": "array", "items": string() },
        },
        "conditionalCreateOnlyProperties": ["/properties/Version"],
    }));
    let resource = infer_from(thing.with(OVERRIDES, overrides(&[
        ("Dns", "default = true\nname = \"resolves\""),
        ("Etag", "presence = \"read-only\"\nchanges_on_update = true"),
        ("Gone", "deprecated = true"),
        ("Key", "reference = { type = \"AWS::Web::ACL\", pointer = \"/properties/Id\" }\nnote = \"Mind it.\""),
        ("Key", "presence = \"required\"\nsensitive = true\nwrite_only = true\ntransform = \"Key\""),
        ("Mode", "no_default = true\npattern = \"[xX]\"\ndeprecated = true"),
        ("Mode", "identifier = \"caller\""),
        ("Password", "sensitive = false"),
        ("Steps", "ordering = \"ordered\""),
        ("Version", "replace = \"always\""),
        ("Zones", "ordering = \"unordered\""),
    ])));
    snapshot!(outline(&resource));
    let key = place(&resource, "key").attribute;
    assert_eq!(
        (&*key.references[0].resource, &*key.references[0].attribute),
        ("awscc_web_acl", "acl_id")
    );
    assert_eq!(key.note.as_deref(), Some("Mind it."));
    assert_eq!(
        key.reasons[&Fact::Sensitive],
        format!("an override in {OVERRIDES} says so: we tried it")
    );
    assert_eq!(resource.overrides_used.len(), 9);
}

#[test]
fn a_users_override_wins_over_a_baseline_and_one_for_an_absent_type_is_unused() {
    let absent = "[[resource]]\ntype = \"AWS::Not::Here\"\nglobal = true\nreason = \"it is\"\n";
    let baseline =
        format!("baseline = true\n{absent}{}", overrides(&[("Size", "default = \"s\"")]));
    let resource = infer_from(
        sources(json!({ "properties": { "Size": string() } }))
            .with("schemas/overrides/z.toml", baseline)
            .with("schemas/overrides/a.toml", overrides(&[("Size", "default = \"l\"")])),
    );
    assert_eq!(place(&resource, "size").attribute.default.as_ref().unwrap().value(), "l");
    assert_eq!((resource.global, resource.warnings), (false, Vec::new()));
}
