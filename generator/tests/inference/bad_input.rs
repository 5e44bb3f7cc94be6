//! Each fault is reported with its file, its place and a remedy, and all in one run.

use serde_json::json;

use crate::*;

/// The errors for files in `schemas/types/`.
fn errors_for(files: Vec<(&str, Vec<u8>)>) -> String {
    let paths = files.into_iter().map(|(name, bytes)| (format!("schemas/types/{name}"), bytes));
    errors(Sources(paths.collect()))
}

fn named(name: &'static str, mut keys: Value) -> (&'static str, Vec<u8>) {
    keys["typeName"] = format!("AWS::Test::{}", name.trim_end_matches(".json")).into();
    (name, schema(keys).to_string().into())
}

#[test]
fn files_that_are_not_schemas() {
    snapshot!(errors_for(vec![
        ("broken.json", "{\n  \"typeName\": \"AWS::A::B\",\n}".into()),
        ("copy-1.json", schema(json!({})).to_string().into()),
        ("copy-2.json", schema(json!({})).to_string().into()),
        ("empty.json", Vec::new()),
        ("escape.json", schema(json!({ "typeName": "../../A::B::C" })).to_string().into()),
        ("latin-1.json", b"{\"description\": \"Gr\xf6\xdfe\"}".into()),
        ("list.json", "[]".into()),
        ("template.json", json!({ "Resources": {} }).to_string().into()),
        ("template.yaml", "Resources:\n  Bucket:\n    Type: AWS::S3::Bucket\n".into()),
    ]));
}

#[test]
fn schemas_that_cannot_be_resolved() {
    let using = |definitions: Value| json!({ "definitions": definitions, "properties": { "Use": reference("A") } });
    snapshot!(errors_for(vec![
        named("AllOfLoop.json", using(json!({ "A": { "allOf": [reference("A"), string()] } }))),
        named("BadType.json", using(json!({ "A": { "type": "text" } }))),
        named("Loop.json", using(json!({ "A": reference("B"), "B": reference("A") }))),
        named("Missing.json", using(json!({}))),
        named("NoIdentifier.json", json!({ "primaryIdentifier": [] })),
        named("NotASchema.json", using(json!({ "A": { "properties": { "B": "string" } } }))),
        named("Outside.json", using(json!({ "A": { "$ref": "http://127.0.0.1:1/a.json#/A" } }))),
        named("OutsideFile.json", using(json!({ "A": { "$ref": "../other.json" } }))),
    ]));
}

#[test]
fn schemas_past_the_limits() {
    let chain = (0..100).map(|index| (format!("D{index}"), reference(format!("D{}", index + 1))));
    let uses = (0..200).map(|index| (format!("P{index}"), reference("Long")));
    snapshot!(errors_for(vec![
        named(
            "Chain.json",
            json!({
                "definitions": Value::from_iter(chain.chain([("D100".into(), string())])),
                "properties": { "Use": reference("D0") },
            })
        ),
        ("Deep.json", "[".repeat(100_000).into()),
        named(
            "Expands.json",
            json!({
                "definitions": { "Long": { "type": "string", "description": "x".repeat(1 << 20) } },
                "properties": Value::from_iter(uses),
            })
        ),
        named(
            "ManyPointers.json",
            json!({
                "definitions": { "A": { "properties": { "A": reference("A") } } },
                "properties": { "A": reference("A") },
                "writeOnlyProperties": vec![format!("/properties{}", "/A".repeat(60)); 2000],
            })
        ),
        ("Huge.json", vec![b' '; ccforge::load::cfn::MAX_FILE_BYTES + 1]),
        named("LongName.json", json!({ "properties": { "N".repeat(256): string() } })),
    ]));
}

#[test]
fn settings_overrides_and_lock() {
    let file = |name: &str| format!("schemas/overrides/{name}.toml");
    snapshot!(errors(
        Sources::default()
            .with(
                "schemas/ccforge.toml",
                "[provider]\nname = \"My-Cloud\"\nversion = \"1\"\n[types]\ninclude = [\"[\"]"
            )
            .with("schemas/ccforge.lock", "<<<<<<< HEAD")
            .with("schemas/types/broken.json", "{")
            .with(
                &file("conflict"),
                overrides(&[("A", "sensitive = true"), ("A", "sensitive = false")])
            )
            .with(&file("future"), "format = 2\nnew_key = true")
            .with(&file("idle"), overrides(&[("B", ""), ("C", "name = \"Not A Name\"")]))
            .with(&file("misspelt"), overrides(&[("D", "sensitiv = true")]))
            .with(&file("no-reason"), "[[resource]]\ntype = \"AWS::A::B\"\nglobal = true")
            .with(
                &file("wrong-name"),
                "[[resource]]\ntype = \"awscc_a_b\"\nglobal = true\nreason = \"r\""
            )
            .with(&file("wrong-value"), overrides(&[("E", "identifier = \"user\"")]))
    ));
}

#[test]
fn overrides_that_cannot_be_obeyed() {
    let thing = sources(json!({ "properties": { "A": { "type": "integer" }, "B": string() } }));
    let entries = overrides(&[("A", "default = \"many\""), ("B", "name = \"count\"")]);
    snapshot!(errors(thing.with(OVERRIDES, entries)));
}

#[test]
fn a_misspelt_setting_is_an_error() {
    let error = errors(Sources::default().with("schemas/ccforge.toml", "[types]\nexlude = []"));
    assert!(
        error.starts_with("schemas/ccforge.toml, at line 2 column 1: unknown field `exlude`"),
        "{error}"
    );
}
