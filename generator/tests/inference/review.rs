//! Nothing that a project's files say is passed over in silence.

use ccforge::load::config;
use ccforge::model::{Check, Presence, Replace};
use ccforge::{Project, Sources};
use serde_json::json;

use crate::{OVERRIDES, SCHEMA, errors, infer, infer_from, overrides, place, schema, string};

fn thing() -> Sources {
    crate::sources(json!({ "properties": { "Name": string() } }))
}

/// What `generate` would warn of, or stop at.
fn review(sources: Sources) -> Result<Vec<String>, String> {
    let project = Project::from_sources(sources).unwrap();
    let found = project.review(&project.infer().unwrap()).map_err(|errors| errors.to_string())?;
    Ok(found.iter().map(ToString::to_string).collect())
}

#[track_caller]
fn assert_refused(sources: Sources, words: &[&str]) {
    let errors = review(sources).unwrap_err();
    assert!(words.iter().all(|word| errors.contains(word)), "{errors}");
}

#[test]
fn an_overrides_file_is_read_in_any_letter_case_and_refused_under_another_ending() {
    let text = overrides(&[("Name", "sensitive = true")]);
    let shouting = thing().with("schemas/overrides/X.TOML", &*text);
    assert!(place(&infer_from(shouting.clone()), "name").attribute.sensitive);
    assert_eq!(review(shouting.with("schemas/overrides/README.md", "Notes")), Ok(Vec::new()));

    for path in ["overrides/x.toml.txt", "overrides/x.yaml", "overrides.toml", "ccforge.toml.txt"] {
        let path = format!("schemas/{path}");
        assert_refused(thing().with(&path, &*text), &[&path, "would not read"]);
    }
}

#[test]
fn an_own_override_that_leads_nowhere_is_refused_and_a_baseline_is_not() {
    let property = overrides(&[("Nmae", "sensitive = true")]);
    let behaviour =
        overrides(&[("Nmae", "read_back = false")]).replace("[[property", "[[behaviour");
    let rule = overrides(&[("Nmae", "pattern = \"a\"")]).replace("[[property", "[[rule");
    for text in [property, behaviour, rule] {
        assert_refused(thing().with(OVERRIDES, &*text), &[OVERRIDES, "line 1", "/properties/Nmae"]);
        assert_eq!(review(thing().with(OVERRIDES, format!("baseline = true\n{text}"))), Ok(vec![]));
    }
}

#[test]
fn an_override_for_a_type_without_a_schema_is_named() {
    let text = overrides(&[("Name", "sensitive = true")]);
    let other_case = text.replace("Test::Thing", "test::thing");
    assert_refused(thing().with(OVERRIDES, other_case), &["write AWS::Test::Thing"]);
    let warnings = review(thing().with(OVERRIDES, text.replace("Thing", "Other"))).unwrap();
    assert!(matches!(&warnings[..], [only] if only.contains("no schema for AWS::Test::Other")));
}

#[test]
fn a_glob_that_matches_nothing_is_named() {
    let with = |keys: &str| thing().with(config::FILE, format!("[types]\n{keys}"));
    for glob in ["AWS::Test", "awscc_test_*"] {
        assert_refused(with(&format!("exclude = [{glob:?}]")), &["types.exclude", "match no type"]);
    }
    let warnings = review(with("include = [\"aws::test::*\", \"AWS::Tset::*\"]")).unwrap();
    assert!(matches!(&warnings[..], [only] if only.contains("\"AWS::Tset::*\" matches no schema")));
}

#[test]
fn a_list_without_brackets_and_a_number_in_quotes_are_understood() {
    let resource = infer(json!({
        "properties": { "Name": string(), "Hours": { "type": "integer", "maximum": "336" } },
        "createOnlyProperties": "/properties/Name",
        "required": "Name",
    }));
    let name = place(&resource, "name");
    assert_eq!((name.replace, name.presence), (Replace::Always, Presence::Required));
    assert_eq!(place(&resource, "hours").attribute.ty.checks(), [Check::Maximum(336.0)]);
}

#[test]
fn a_slip_that_loses_a_flag_stops_only_a_schema_that_is_not_awss() {
    let slips = [
        json!({ "properties": { "Name": { "type": "string", "readOnly": true } } }),
        json!({ "properties": { "Name": string() }, "createOnlyProperty": ["/properties/Name"] }),
        json!({ "properties": { "Name": string() }, "writeOnlyProperties": ["/properties/name"] }),
        json!({ "properties": { "Names": { "type": "array", "uniqueItems": "true" } } }),
    ];
    let with = |text: String| Sources::default().with(SCHEMA, text);
    for keys in slips {
        let text = schema(keys).to_string();
        assert_refused(with(text.replace("AWS::", "Acme::")), &[SCHEMA, "help: "]);
        assert_eq!(review(with(text)), Ok(Vec::new()));
    }
    let harmless =
        schema(json!({ "properties": { "Name": { "type": "string", "maxLenght": 1 } } }));
    assert_eq!(review(with(harmless.to_string().replace("AWS::", "Acme::"))).unwrap().len(), 1);
}

#[test]
fn a_key_with_two_values_is_refused() {
    let with = |second: &str| {
        let text = schema(json!({ "description": "a" })).to_string();
        Sources::default()
            .with(SCHEMA, text.replacen('{', &format!("{{\"description\":{second},"), 1))
    };
    assert_eq!(infer_from(with("\"a\"")).description, "a");
    let errors = errors(with("\"b\""));
    assert!(errors.contains("line 1") && errors.contains("\"description\" has two"), "{errors}");
}

#[test]
fn a_version_or_an_address_that_cargo_or_terraform_refuses_is_refused() {
    let parse = |keys: &str| config::Config::parse(format!("[provider]\n{keys}").as_bytes());
    for keys in [
        "version = \"1.0.0-rc.01\"",
        "version = \"1.0.0+5\"",
        "source = \"my.team/awscc\"",
        "source = \"a--b/awscc\"",
        "source = \"example.com:x/a/awscc\"",
    ] {
        assert!(parse(keys).unwrap_err().to_string().contains("is not a valid"), "{keys}");
    }
    parse("version = \"1.0.0-rc.1\"\nsource = \"example.com:8443/my-team/awscc\"").unwrap();
}
