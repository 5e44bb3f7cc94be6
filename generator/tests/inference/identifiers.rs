//! The five rules for primary identifiers.

use ccforge::model::IdentifierRule::{self, *};
use ccforge::model::{Presence, Replace, Supplier};
use serde_json::json;

use crate::*;

/// The verdict on an identifier `Name` with this schema, in a type with these further keys.
fn verdict(
    name: Value,
    mut keys: Value,
    label: Option<&str>,
) -> (IdentifierRule, Supplier, Presence) {
    keys["properties"] = json!({ "Name": name, "Other": string() });
    keys["primaryIdentifier"] = json!(["/properties/Name"]);
    let label = label.map(|label| overrides(&[("Name", &format!("identifier = \"{label}\""))]));
    let resource = infer_from(sources(keys).with(OVERRIDES, label.unwrap_or_default()));
    let (part, name) = (&resource.identifier[0], place(&resource, "name"));
    let replaces = name.replace == Replace::Always;
    assert_eq!(replaces, part.supplier != Supplier::Service, "a writable identifier replaces");
    (part.rule, part.supplier, name.presence)
}

#[test]
fn the_first_rule_that_matches_decides() {
    let read_only = json!({ "readOnlyProperties": ["/properties/Name"], "required": ["Name"] });
    let either = json!({ "oneOf": [{ "required": ["Name"] }, { "required": ["Other"] }] });
    let in_every_branch =
        json!({ "anyOf": [{ "required": ["Name"] }, { "required": ["Name", "Other"] }] });
    let defaulted = json!({ "type": "string", "default": "main" });
    let required = (Supplier::Caller, Presence::Required);
    let optional = (Supplier::Either, Presence::Optional);
    for (name, keys, label, rule, expected) in [
        (string(), read_only, Some("caller"), ReadOnly, (Supplier::Service, Presence::ReadOnly)),
        (string(), json!({ "required": ["Name"] }), Some("generated"), Required, required),
        (string(), in_every_branch, None, Required, required),
        (defaulted.clone(), json!({}), Some("caller"), Override, required),
        (string(), json!({}), Some("generated"), Override, optional),
        (string(), json!({}), Some("defaulted"), Override, optional),
        (
            string(),
            json!({}),
            Some("unverified"),
            Override,
            (Supplier::Unverified, Presence::Optional),
        ),
        (defaulted, json!({}), None, Omissible, optional),
        (string(), either, None, Omissible, optional),
        (string(), json!({}), None, NothingGenerates, (Supplier::Presumed, Presence::Required)),
    ] {
        assert_eq!(
            verdict(name, keys.clone(), label),
            (rule, expected.0, expected.1),
            "{keys} {label:?}"
        );
    }
}

#[test]
fn only_a_description_that_promises_a_value_makes_an_identifier_optional() {
    for (description, rule) in [
        ("The name. If you don't specify one, a unique name is generated.", Omissible),
        ("If you don\u{2019}t provide a name, the service assigns one.", Omissible),
        ("If omitted, the default bus is used.", Omissible),
        ("The cluster. Defaults to `main`.", Omissible),
        ("A name is automatically generated when none is given.", Omissible),
        ("The name of the thing.", NothingGenerates),
        ("A user-generated string that you assign to the thing.", NothingGenerates),
        ("The name. Must not be \"default\".", NothingGenerates),
        ("The name of the default version.", NothingGenerates),
        ("The name of the report that the service generates.", NothingGenerates),
        (
            "If you do not specify a name, the request fails and none is generated.",
            NothingGenerates,
        ),
        ("The name is not automatically generated.", NothingGenerates),
        ("The name of the bucket that holds automatically generated reports.", NothingGenerates),
    ] {
        let name = json!({ "type": "string", "description": description });
        assert_eq!(verdict(name, json!({}), None).0, rule, "{description}");
    }
}

#[test]
fn a_nested_part_requires_its_parent_and_parts_keep_their_order() {
    let resource = infer(json!({
        "properties": { "Id": string(), "Config": { "required": ["Id"], "properties": { "Id": string() } } },
        "primaryIdentifier": ["/properties/Id", "/properties/Config/Id"],
    }));
    let parts: Vec<_> =
        resource.identifier.iter().map(|part| (&*part.name, part.path.join("."))).collect();
    assert_eq!(parts, [("id", "thing_id".into()), ("config_id", "config.id".into())]);
    assert_eq!(place(&resource, "config").presence, Presence::Required);
}
