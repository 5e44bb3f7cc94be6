mod examples;
mod facts;

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use super::*;
use crate::{Project, Sources};

/// A schema with every handler and a read-only `Arn` as its identifier, unless `given` differs.
fn schema(type_name: &str, given: Value) -> Value {
    let handler = |action: &str| json!({"permissions": [format!("demo:{action}")]});
    let mut schema = json!({
        "typeName": type_name,
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": {
            "create": handler("Create"), "read": handler("Get"), "update": handler("Update"),
            "delete": handler("Delete"), "list": handler("List"),
        },
    });
    schema.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
    schema["properties"]["Arn"] = json!({"type": "string"});
    schema
}

fn try_pages(schemas: &[Value], files: &[(&str, &str)]) -> Result<Output> {
    let mut sources = Sources::default();
    for (index, schema) in schemas.iter().enumerate() {
        sources = sources.with(&format!("schemas/types/{index}.json"), schema.to_string());
    }
    for (name, text) in files {
        sources = sources.with(&format!("schemas/overrides/{name}"), *text);
    }
    let project = Project::from_sources(sources)?;
    project.docs(&project.infer()?)
}

const PAGE: &str = "docs/resources/demo_thing.md";

fn thing_page(given: Value, files: &[(&str, &str)]) -> String {
    let pages = try_pages(&[schema("AWS::Demo::Thing", given)], files).unwrap();
    pages.text(PAGE).unwrap().into()
}

/// The line that introduces an attribute.
fn line<'a>(page: &'a str, name: &str) -> &'a str {
    let start = format!("- `{name}` (");
    page.lines()
        .find(|line| line.starts_with(&start))
        .unwrap_or_else(|| panic!("no {name} in\n{page}"))
}

#[test]
fn every_kind_of_page() {
    let mut thing = schema(
        "AWS::Demo::Thing",
        json!({
            "description": "The ``AWS::Demo::Thing`` resource is made by CFNlong.\n It can be:\n  +  big\n  +  small",
            "documentationUrl": "https://docs.example/thing",
            "definitions": {
                "Limit": {"type": "object", "required": ["Most"], "properties": {
                    "Most": {"type": "integer", "minimum": 1, "maximum": 9},
                    "Ratio": {"type": "number", "exclusiveMinimum": 0, "multipleOf": 0.5},
                }},
                "Test": {"type": "object", "oneOf": [{"required": ["Not"]}, {"required": ["Word"]}], "properties": {
                    "Not": {"$ref": "#/definitions/Test"},
                    "Word": {"type": "string", "pattern": "^(a|b)`$", "maxLength": 2},
                }},
            },
            "properties": {
                "Zone": {"type": "string", "enum": ["a", "b", "c"]},
                "Name": {"type": "string", "description": "Unique with ``HardLimit``.\n More on names."},
                "HardLimit": {"$ref": "#/definitions/Limit"},
                "SoftLimit": {"$ref": "#/definitions/Limit", "default": {"Most": 3}},
                "Usage": {"$ref": "#/definitions/Limit"},
                "Test": {"$ref": "#/definitions/Test"},
                "Password": {"type": "string", "minLength": 8},
                "Old": {"type": "boolean", "default": false},
                "Policy": {"type": "object"},
                "Target": {"oneOf": [{"type": "string"}, {"type": "object", "required": ["HostName"], "properties": {"HostName": {"type": "string"}}}]},
                "Ports": {"type": "array", "insertionOrder": false, "minItems": 1, "items": {"type": "integer", "enum": [80, 443]}},
                "Tags": {"type": "object", "patternProperties": {"^[a-z]+$": {"type": "string", "maxLength": 5}}},
            },
            "required": ["Zone"],
            "dependencies": {"Password": ["Policy"]},
            "primaryIdentifier": ["/properties/Zone", "/properties/Name", "/properties/Arn"],
            "readOnlyProperties": ["/properties/Arn", "/properties/Usage"],
            "createOnlyProperties": ["/properties/HardLimit"],
            "conditionalCreateOnlyProperties": ["/properties/Ports"],
            "writeOnlyProperties": ["/properties/Password"],
            "deprecatedProperties": ["/properties/Old"],
            "replacementStrategy": "delete_then_create",
            "tagging": {"taggable": true},
        }),
    );
    thing["handlers"]["create"]["timeoutInMinutes"] = json!(45);
    thing["handlers"]["list"]["handlerSchema"] = json!({
        "properties": {"Zone": {"$ref": "resource-schema.json#/properties/Zone"}},
        "required": ["Zone"],
    });
    let pages = try_pages(&[thing], &[]).unwrap();
    let paths = pages.0.keys().filter(|path| path.contains("demo_thing"));
    let pages: String =
        paths.map(|path| format!("==> {path}\n{}\n", pages.text(path).unwrap())).collect();
    insta::assert_snapshot!(pages);
}

#[test]
fn identifiers_say_who_supplies_them() {
    let page = |source: &str| {
        let given = json!({"properties": {"Name": {"type": "string"}}, "primaryIdentifier": ["/properties/Name"]});
        let text = format!(
            "[[property]]\ntype = 'AWS::Demo::Thing'\npointer = '/properties/Name'\n\
             identifier = '{source}'\nreason = 'so *we* found'"
        );
        thing_page(given, &[(if source.is_empty() { "unread.txt" } else { "a.toml" }, &text)])
    };
    let pages = ["", "caller", "unverified", "generated"].map(|source| {
        let page = page(source);
        let section = &page[page.find("## Identifier").unwrap()..page.find("- `name`").unwrap()];
        format!("==> {source}\n{section}")
    });
    insta::assert_snapshot!(pages.concat());
}

#[test]
fn no_text_of_a_schema_changes_the_structure_of_a_page() {
    const HOSTILE: &[&str] = &[
        "---\nlayout: x\n---",
        "x\n# Heading\nx\n===\nX\n---",
        "```terraform\nX\n```\n~~~\nX",
        "x | y\n|---|---|\n| 1 | 2 |",
        "<script>x</script> <!-- <a id=\"identifier\"> <img src=x onerror=y>",
        "x ![x](#gone) [y](javascript:z) <javascript:z> [z]: #gone",
        "X.\n> Quote\n1. One\n!> Callout\n\n\n        Indented",
        "x ` y `` z \\",
        "x\r# y\u{2028}# z\u{85}# w",
        "<code>`</code>` <script> `` `<code>x</code>",
    ];
    let structure = |text: &str| {
        let described = json!({"type": "string", "description": text, "default": text, "enum": [text], "pattern": text});
        let mut thing = schema(
            "AWS::Demo::Thing",
            json!({
                "description": text, "documentationUrl": text, "properties": {"Name": described},
            }),
        );
        thing["handlers"]["read"]["permissions"] = json!([text]);
        let note = format!(
            "[[resource]]\ntype = 'AWS::Demo::Thing'\nreason = 'x'\nnote = {}",
            json!(text)
        );
        let pages = try_pages(&[thing], &[("a.toml", &note)]).unwrap();
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let events =
            pages.0.keys().flat_map(|path| Parser::new_ext(pages.text(path).unwrap(), options));
        let structural = events.filter(|event| match event {
            Event::Start(tag) => *tag != Tag::Paragraph,
            Event::Html(_) | Event::InlineHtml(_) | Event::Rule | Event::HardBreak => true,
            _ => false,
        });
        structural.map(Event::into_static).collect::<Vec<_>>()
    };
    let harmless = structure("Text");
    for text in HOSTILE {
        assert!(structure(text) == harmless, "{text:?}");
    }
}

#[test]
fn an_own_example_takes_the_place_of_the_synthesised_one() {
    let example = "resource \"awscc_demo_thing\" \"mine\" {\r\n  region = <<E\r\n```\r\nE\r\n}\r\n";
    for name in ["examples/awscc_demo_thing.tf", "demo_thing.tf"] {
        let page = thing_page(json!({}), &[(name, example)]);
        let expected = "````terraform\nresource \"awscc_demo_thing\" \"mine\" {\n  region = <<E\n```\nE\n}\n````\n";
        assert!(page.contains(expected), "{page}");
    }
    let error =
        |files| try_pages(&[schema("AWS::Demo::Thing", json!({}))], files).unwrap_err().to_string();
    let twice = [("a/demo_thing.tf", example), ("b/demo_thing.tf", example)];
    let errors = [
        error(&[("demo_thing.tf", "\nresource {{")]),
        error(&[("demo_thing.tf", "locals {}")]),
        error(&twice),
    ];
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn references_come_from_the_schema_its_wording_and_overrides() {
    let string = |description: &str| json!({"type": "string", "description": description});
    let thing = schema(
        "AWS::Demo::Thing",
        json!({
            "properties": {
                "Related": {"type": "string", "relationshipRef": {"typeName": "AWS::Far::Away", "propertyPath": "/properties/AwayId"}},
                "Worded": string("The Amazon Resource Name (ARN) of the Vault key that locks it."),
                "CrateArn": string(""),
                "KeyArn": string(""),
                "SpareKeyArn": {"type": "string", "pattern": "^arn:aws:vault:.+"},
                "LockKeyId": string(""),
                "Vague": string(""),
                "Overridden": string("The ARN of the Vault key."),
                "ForeignKeyArn": {"type": "string", "pattern": "^arn:aws:other:.+"},
                "KeyName": string("The name, not the ARN of the Vault key."),
                "Policy": string("The ARN of the Vault key policy."),
                "CopiedThingArn": string("The ARN of the Vault key."),
            },
            "propertyTransform": {
                "/properties/LockKeyId": "$join([\"arn:.+:vault:.+:key/\", LockKeyId])",
                "/properties/Vague": "$join([\"arn:.+\", Vague])",
            },
        }),
    );
    let text = "[[property]]\ntype = 'AWS::Demo::Thing'\npointer = '/properties/Overridden'\nreason = 'x'\n\
        reference = { type = 'AWS::Vault::Key', pointer = '/properties/KeyId' }";
    let vault = schema("AWS::Vault::Key", json!({"properties": {"KeyId": string("")}}));
    let schemas = [thing, vault, schema("AWS::Demo::Crate", json!({}))];
    let pages = try_pages(&schemas, &[("a.toml", text)]).unwrap();
    let vault = "the `arn` of [`awscc_vault_key`](../resources/vault_key.md).";
    for (name, expected) in [
        ("related", Some("the `away_id` of `awscc_far_away`.")),
        ("worded", Some(vault)),
        ("crate_arn", Some("the `arn` of [`awscc_demo_crate`](../resources/demo_crate.md).")),
        ("key_arn", None),
        ("spare_key_arn", Some(vault)),
        ("lock_key_id", Some(vault)),
        ("vague", Some("an ARN, which is what the service reports.")),
        ("overridden", Some("the `key_id` of [`awscc_vault_key`](../resources/vault_key.md).")),
        ("foreign_key_arn", None),
        ("key_name", None),
        ("policy", None),
        ("copied_thing_arn", None),
    ] {
        let advice = line(pages.text(PAGE).unwrap(), name).split_once(" Pass ");
        assert_eq!(advice.map(|(_, advice)| advice), expected, "{name}");
    }
}

#[test]
fn a_place_with_no_room_for_an_arn_takes_the_name() {
    let advice = |checks: Value| {
        let (name, required) = (json!({"Name": {"type": "string"}}), json!(["Name"]));
        let shelf = schema("AWS::Demo::Shelf", json!({"properties": name, "required": required}));
        let given = json!({"properties": {"Shelf": checks}, "required": ["Shelf"]});
        let pages = try_pages(&[schema("AWS::Demo::Thing", given), shelf], &[]).unwrap();
        line(pages.text(PAGE).unwrap(), "shelf").to_owned()
    };
    assert!(advice(json!({"type": "string"})).contains("Pass the `arn` of"));
    assert!(
        advice(json!({"type": "string", "pattern": "^[a-z]+$"})).contains("Pass the `name` of")
    );
    assert!(advice(json!({"type": "string", "maxLength": 50})).contains("Pass the `name` of"));
}

#[test]
fn a_page_sheds_detail_to_stay_under_the_limit() {
    let long = "Word".repeat(PAGE_LIMIT / 4);
    let page = |name: Value| thing_page(json!({"properties": {"Name": name}}), &[]);
    for (name, omission, kept) in [
        (
            json!({"type": "string", "description": format!("Short.\n{long}")}),
            "all but the first",
            "(String) Short.",
        ),
        (
            json!({"type": "string", "description": long, "maxLength": 2}),
            "descriptions.",
            "(String) Must be at most 2 characters long.",
        ),
        (json!({"type": "string", "enum": ["a", long]}), "descriptions and limits.", "(String)"),
    ] {
        let page = page(name);
        assert!(
            page.len() < PAGE_LIMIT && page.contains(&format!("leaves out {omission}")),
            "{omission}"
        );
        assert_eq!(line(&page, "name"), format!("- `name` {kept}"));
    }
}
