use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::{Mention, Named, best_model, block, introductory, scalar};
use crate::model::{Attribute, Check, Resource};
use crate::{Project, Sources};

fn mention(attribute: &Attribute) -> Mention<'_> {
    static THING: LazyLock<Resource> = LazyLock::new(|| thing(json!({})));
    Mention { owner: &THING, parent: "", attribute }
}

fn string(property: &str, checks: &[Check], variant: usize) -> Option<String> {
    let attribute = Attribute { property: property.into(), ..Attribute::default() };
    scalar::string(checks, |pattern| mention(&attribute).strings(pattern), variant)
}

fn pattern(source: &str) -> Check {
    Check::Pattern(source.into())
}

#[test]
fn names_suggest_values() {
    for (property, expected) in [
        ("SubnetIds", "subnet-0123456789abcdef0"),
        ("ExecutionRoleArn", "arn:aws:iam::123456789012:role/example"),
        ("ShelfARNs", "arn:aws:shop:us-east-1:123456789012:shelf/example"),
        ("DestinationCidrBlock", "10.0.0.0/16"),
        ("EmailAddresses", "user@example.com"),
        ("Format", "example"),
    ] {
        assert_eq!(string(property, &[], 0).as_deref(), Some(expected), "{property}");
    }
}

#[test]
fn descriptions_that_list_values_suggest_the_first() {
    for (description, expected) in [
        ("The mode. Valid values: ``fast`` | ``slow``", "fast"),
        ("Valid values are HTTP and HTTPS.", "HTTP"),
        ("One of these:\n  +  ``allow-all``: anything goes.", "allow-all"),
        ("For valid values, see the guide.", "example"),
    ] {
        let attribute = Attribute { description: description.into(), ..Attribute::default() };
        assert_eq!(mention(&attribute).strings("")[0], expected);
    }
}

#[test]
fn hints_are_fitted_to_patterns() {
    for (property, source, expected) in [
        (
            "QueueArn",
            r"^arn:aws[-a-z0-9]*:connect:[-a-z0-9]*:[0-9]{12}:instance/[-a-z0-9]*/queue/[-a-z0-9]*$",
            "arn:aws:connect:us-east-1:123456789012:instance/example/queue/example",
        ),
        ("Target", r"^arn:aws:ce::\d{12}:monitor/.+$", "arn:aws:ce::123456789012:monitor/example"),
        ("WorkspaceId", "^ws-[0-9a-z]{8,63}$", "ws-a1b2c3d4e5"),
        ("Name", "^alias/[a-z]+$", "alias/example"),
        ("Name", r"^\p{Lu}\p{Ll}+$", "Example"),
        ("Mode", "REQUIRE|OPTIONAL", "REQUIRE"),
        ("VpcId", r"\A(vpc-)([a-z0-9]+)\Z", "vpc-0123456789abcdef0"),
        ("Name", "(?i)^x-[a-z]+$", "x-example"),
    ] {
        assert_eq!(string(property, &[pattern(source)], 0).as_deref(), Some(expected), "{source}");
    }
}

#[test]
fn a_pattern_that_backtracks_without_end_is_left_to_the_service() {
    let checks = [pattern(r"^(?=((?=a)a|a)+\1b)a+$"), Check::MinSize(60)];
    assert!(string("Name", &checks, 0).is_some_and(|text| text.len() >= 60));
}

#[test]
fn a_timestamp_varies_by_its_year() {
    assert_eq!(string("StartTime", &[], 7).as_deref(), Some("2037-01-01T00:00:00Z"));
}

#[test]
fn lookarounds_and_lengths_hold_in_every_variant() {
    let source = r"^(?!e)(?=.*\d)[a-z][a-z0-9]*$";
    let checks = [pattern(source), Check::MinSize(20), Check::MaxSize(22)];
    let variants: BTreeSet<_> =
        (0..4).map(|variant| string("Name", &checks, variant).unwrap()).collect();
    assert_eq!(variants.len(), 4);
    for text in variants {
        assert!(regress::Regex::new(source).unwrap().find(&text).is_some(), "{text}");
        assert!((20..=22).contains(&text.len()), "{text}");
    }
}

#[test]
fn impossible_and_explosive_patterns_give_nothing() {
    let deep = "(".repeat(10_000);
    for source in ["a^b", "^((x{999}){999}){999}$", "^x{99999999999}$", &deep] {
        assert_eq!(string("Name", &[pattern(source)], 0), None);
    }
    // Backtracking would never finish refusing the ids that this name suggests.
    assert_eq!(
        string("VpcId", &[pattern("^([a-z0-9-]+)+!$")], 0).unwrap(),
        "vpc-0123456789abcdef0!"
    );
}

#[test]
fn numbers_stay_near_the_hint() {
    let number = |checks: &[Check], integer, variant| scalar::number(checks, 1.0, integer, variant);
    assert_eq!(number(&[Check::Above(1.0)], true, 0), Some(json!(2)));
    assert_eq!(
        number(&[Check::Minimum(100.0), Check::MultipleOf(64.0)], true, 1),
        Some(json!(192))
    );
    assert_eq!(number(&[Check::Maximum(1.0)], true, 1), Some(json!(0)));
    assert_eq!(number(&[Check::Minimum(3.8), Check::MultipleOf(0.1)], false, 0), Some(json!(3.8)));
    assert_eq!(number(&[Check::Above(0.0), Check::Below(1.0)], false, 0), Some(json!(0.5)));
    assert_eq!(number(&[Check::Above(0.0), Check::Below(1.0)], true, 0), None);
    assert_eq!(number(&[Check::NumberEnum(vec![30.0, 3.0])], true, 0), Some(json!(3)));
}

/// A type with a read-only identifier, and these keys in its schema.
fn thing(mut schema: Value) -> Resource {
    schema["typeName"] = json!("Acme::Shop::Thing");
    schema["properties"]["Arn"] = json!({ "type": "string" });
    schema["primaryIdentifier"] = json!(["/properties/Arn"]);
    schema["readOnlyProperties"] = json!(["/properties/Arn"]);
    schema["handlers"] = json!({ "create": {}, "read": {}, "delete": {} });
    let sources = Sources::default().with("schemas/types/thing.json", schema.to_string());
    Project::from_sources(sources).unwrap().infer().unwrap().resources.remove(0)
}

fn example(schema: Value) -> String {
    let thing = thing(schema);
    block(&thing, "example", &best_model(&thing, &mut Named(introductory(&thing)), 0))
}

#[test]
fn alternatives_recursion_and_sizes_are_met() {
    let text = json!({ "type": "string" });
    let rule = json!({ "$ref": "#/definitions/Rule" });
    let example = example(json!({
        "definitions": { "Rule": {
            "type": "object",
            "properties": { "Not": rule, "Text": text },
            "oneOf": [{ "required": ["Not"] }, { "required": ["Text"] }],
        } },
        "properties": {
            "Rule": rule,
            "SubnetIds": { "type": "array", "items": text, "minItems": 2, "uniqueItems": true },
            "Host": text,
            "Port": { "type": "integer" },
            "Unused": text,
        },
        "required": ["Rule", "SubnetIds", "Host"],
        "dependencies": { "Host": ["Port"] },
    }));
    let expected = r#"resource "awscc_acme_shop_thing" "example" {
  host       = "example.com"
  port       = 443
  subnet_ids = ["subnet-0123456789abcdef0", "subnet-0123456789abcdef1"]

  rule = {
    not = jsonencode({
      Not = {
        Text = "example"
      }
    })
  }
}
"#;
    assert_eq!(example, expected);
}

#[test]
fn a_type_that_requires_nothing_shows_its_name() {
    let text = json!({ "type": "string" });
    let example = example(json!({ "properties": { "Colour": text, "ThingName": text } }));
    assert!(example.ends_with("{\n  thing_name = \"example\"\n}\n"), "{example}");
}

#[test]
fn schema_text_stays_text() {
    for text in ["${file(\"x\")}", "%{ if x }", "$${x} %%{y}", "a\\b\n```\r\0é"] {
        let properties = json!({ "Mode": { "type": "string", "enum": [text] } });
        let example = example(json!({ "properties": properties, "required": ["Mode"] }));
        assert_eq!(example.lines().count(), 3, "{example}");
        let body = hcl_edit::parser::parse_body(&example).unwrap();
        let mode = body.blocks().next().unwrap().body.get_attribute("mode").unwrap();
        assert_eq!(mode.value.as_str(), Some(text), "{example}");
    }
}
