//! `[[behaviour]]` overrides.

use ccforge::{Project, Sources};
use serde_json::json;

use super::{inferred, list, object, table};
use crate::{OVERRIDES, SCHEMA, overrides, reference, schema, sources, string};

const BASELINE: &str = "schemas/overrides/base.toml";

fn thing() -> Sources {
    sources(json!({
        "definitions": { "Node": object(json!({ "Word": string(), "Next": list(reference("Node")) })) },
        "properties": {
            "Code": object(json!({ "Bucket": string(), "ZipFile": string() })),
            "DomainName": string(),
            "Members": { "type": "array", "uniqueItems": true, "insertionOrder": false, "items": string() },
            "Size": { "type": "integer" },
            "Status": string(),
            "SubnetIds": list(string()),
            "Tree": reference("Node"),
            "Zone": string(),
            "ZoneId": string(),
        },
        "readOnlyProperties": ["/properties/Status"],
        "writeOnlyProperties": ["/properties/Code/ZipFile"],
    }))
}

fn behaviours(entries: &[(&str, &str)]) -> String {
    overrides(entries).replace("[[property]]", "[[behaviour]]")
}

fn baseline(entries: &[(&str, &str)]) -> String {
    format!("baseline = true\nbasis = \"observed\"\nsource = \"a lab\"\n{}", behaviours(entries))
}

#[test]
fn every_key_becomes_an_entry_in_the_generated_code() {
    let sources = thing().with(
        OVERRIDES,
        behaviours(&[
            ("Code", "resend = true\nusual = { Bucket = \"a \\\"b\\\"\" }\nempty_refused = true"),
            ("DomainName", "spelling = [\"exact\"]\nread_back = false\nremoval_ignored = true"),
            ("Members", "extended = true\nholds_tags = true\ntwin = \"/properties/SubnetIds\""),
            ("Size", "reset = 8\nderived_from = [\"/properties/Zone\"]\nbasis = \"documented\""),
            ("Status", "follows = [\"/properties/Size\", \"/properties/Code/Bucket\"]"),
            ("SubnetIds", "order = \"ordered\""),
            ("Tree/Next", "key = [\"Word\"]"),
            ("Tree/Next/Next/Word", "spelling = [\"any-case\"]"),
        ]),
    );
    let project = Project::from_sources(sources).unwrap();
    let output = project.render(&project.infer().unwrap()).unwrap();
    let module = output.text("src/resources/test_thing.rs").unwrap();
    assert!(syn::parse_file(module).is_ok(), "{module}");
    let (_, rendered) = module.split_once("static FACTS: Place = ").unwrap();
    insta::assert_snapshot!(rendered);
}

#[test]
fn a_baseline_adds_to_guesses_and_a_project_replaces_both() {
    let facts = baseline(&[("DomainName", "spelling = [\"any-case\"]"), ("Size", "reset = 8")]);
    let with_facts = thing().with(BASELINE, facts);
    assert_eq!(
        table(with_facts.clone()),
        [
            "Code: sent only when it changes (guessed)",
            "DomainName: spelling trailing-dot (guessed)",
            "DomainName: spelling any-case (observed)",
            "Size: reset to 8 when removed (observed)",
            "SubnetIds: unordered (guessed)",
            "Zone: twin of ZoneId (guessed)",
            "ZoneId: twin of Zone (guessed)",
        ]
    );
    let own = behaviours(&[
        ("Code", "resend = true"),
        ("DomainName", "spelling = [\"trailing-slash\"]"),
        ("Size", "removal_ignored = false"),
        ("ZoneId", "twin = \"\""),
    ]) + &overrides(&[("SubnetIds", "ordering = \"ordered\"")]);
    assert_eq!(
        table(with_facts.with(OVERRIDES, own)),
        [
            "Code: resent with every update (stated)",
            "DomainName: spelling trailing-slash (stated)",
            "SubnetIds: ordered (stated)"
        ]
    );
}

#[test]
fn a_project_wins_over_the_built_in_facts() {
    let role = json!({ "typeName": "AWS::IAM::Role", "properties": { "MaxSessionDuration": { "type": "integer" } } });
    let role = Sources::default().with(SCHEMA, schema(role).to_string());
    let reset = |sources| table(sources).into_iter().find(|line| line.contains("reset")).unwrap();
    assert_eq!(reset(role.clone()), "MaxSessionDuration: reset to 3600 when removed (observed)");
    assert_eq!(inferred(role.clone()).unwrap().idle_overrides, []);

    let own =
        behaviours(&[("MaxSessionDuration", "reset = 7200")]).replace("Test::Thing", "IAM::Role");
    assert_eq!(
        reset(role.with(OVERRIDES, own)),
        "MaxSessionDuration: reset to 7200 when removed (stated)"
    );
}

#[test]
fn a_pointer_that_dangles_is_a_warning_outside_a_baseline() {
    let entries = [("Gone", "extended = true"), ("Size", "twin = \"/properties/Lost\"\nusual = 1")];
    let own = inferred(thing().with(OVERRIDES, behaviours(&entries))).unwrap();
    let help = "help: correct it; `ccforge explain AWS::Test::Thing` shows the pointers";
    let warning = |line, name| {
        format!(
            "{OVERRIDES}, at line {line}: AWS::Test::Thing declares no property at /properties/{name}\n  {help}"
        )
    };
    let warnings: Vec<_> = own.idle_overrides.iter().map(ToString::to_string).collect();
    assert_eq!(warnings, [warning(1, "Gone"), warning(6, "Lost")]);
    assert!(own.facts.iter().any(|behaviour| behaviour.kind.to_string() == "usually 1"));
    assert_eq!(inferred(thing().with(BASELINE, baseline(&entries))).unwrap().idle_overrides, []);
}

#[test]
fn a_key_that_cannot_apply_is_an_error_outside_a_baseline() {
    for (pointer, keys, why) in [
        ("Size", "spelling = [\"any-case\"]", "the property holds no text"),
        ("Zone", "spelling = [\"exact\", \"json\"]", "`exact` allows no other spelling"),
        ("Zone", "order = \"unordered\"", "the property is not a list"),
        ("Size", "goes_with = [\"/properties/Zone\"]", "nothing here is write-only"),
        ("Size", "keeps_data = [\"yes\"]", "a value does not fit"),
        ("Tree/Next", "key = [\"word\"]", "the list's elements have no such property"),
        ("Size", "extended = true", "the property is neither a collection nor a document"),
        ("Zone", "holds_tags = true", "the property is neither a list nor a map"),
        ("Size", "usual = \"large\"", "the value does not fit"),
        ("Code", "reset = { bucket = \"b\" }", "the value does not fit"),
        ("Size", "reset = 1\nremoval_ignored = false", "`removal_ignored` is false"),
        ("Status", "reset = \"\"", "the property is read-only"),
        ("Code", "twin = \"/properties/Code/Bucket\"", "the twin of itself"),
        ("Size", "derived_from = [\"/properties/Size\"]", "cannot depend on itself"),
        ("Size", "follows = [\"/properties/Zone\"]", "the property is not read-only"),
        ("Tree", "resend = false", "nothing here is write-only"),
    ] {
        let entry = [(pointer, keys)];
        let errors = inferred(thing().with(OVERRIDES, behaviours(&entry))).unwrap_err().to_string();
        assert!(errors.starts_with(&format!("{OVERRIDES}, at line 1: ")), "{errors}");
        assert!(errors.contains(why) && errors.contains("\n  help: "), "{errors}");

        let shared = thing().with(BASELINE, baseline(&entry));
        assert!(
            inferred(shared.clone()).unwrap().idle_overrides[0].message.contains(why),
            "{keys}"
        );
        assert_eq!(table(shared), table(thing()), "{keys}");
    }
}
