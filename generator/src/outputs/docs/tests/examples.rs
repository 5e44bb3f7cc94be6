//! Wired examples, written ones, and the checks of a maintainer's own.

use serde_json::{Value, json};

use super::{PAGE, schema, try_pages};
use crate::{Project, Sources};

fn requiring(type_name: &str, properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().cloned().collect();
    schema(type_name, json!({"properties": properties, "required": required}))
}

fn example(page: &str) -> &str {
    page.split_once("```terraform\n").unwrap().1.split_once("\n```").unwrap().0
}

#[test]
fn an_example_declares_what_it_refers_to() {
    let text = json!({"type": "string"});
    let mut thing = requiring(
        "AWS::Demo::Thing",
        json!({
            "ShelfArn": text, "ExecutionRoleArn": text, "UnknownArn": text, "AccountId": text,
            "PeerAccountId": text, "Region": text, "Password": text, "ThingId": text,
            "ResourcePolicy": {"type": "object"},
        }),
    );
    thing["writeOnlyProperties"] = json!(["/properties/Password"]);
    let schemas = [
        thing,
        // The way back to the thing would be a cycle, and the town lies too deep.
        requiring("AWS::Demo::Shelf", json!({"AisleArn": text, "ThingArn": text})),
        requiring("AWS::Demo::Aisle", json!({"TownArn": text})),
        requiring("AWS::Demo::Town", json!({})),
        requiring("AWS::IAM::Role", json!({"AssumeRolePolicyDocument": {"type": "object"}})),
    ];
    insta::assert_snapshot!(example(try_pages(&schemas, &[]).unwrap().text(PAGE).unwrap()));
}

#[test]
fn a_written_example_is_used_only_where_it_fits() {
    let page = |retention: Value, required: &[&str]| {
        let text = json!({"type": "string"});
        let properties = json!({"LogGroupName": text, "RetentionInDays": retention, "Class": text});
        let group =
            schema("AWS::Logs::LogGroup", json!({"properties": properties, "required": required}));
        let sources = Sources::default()
            .with("schemas/ccforge.toml", "[provider]\nname = 'acme'")
            .with("schemas/types/group.json", group.to_string());
        let project = Project::from_sources(sources).unwrap();
        let pages = project.docs(&project.infer().unwrap()).unwrap();
        assert!(pages.text("docs/guides/network.md").is_none());
        pages.text("docs/resources/logs_log_group.md").unwrap().to_owned()
    };
    let fitting = page(json!({"type": "integer"}), &[]);
    assert!(fitting.contains("## Example Usage\n\nA log group whose entries expire."), "{fitting}");
    assert!(example(&fitting).starts_with("resource \"acme_logs_log_group\""));
    for unfit in [
        page(json!({"type": "integer", "maximum": 7}), &[]),
        page(json!({"type": "boolean"}), &[]),
        page(json!({"type": "integer"}), &["Class"]),
    ] {
        assert!(!example(&unfit).contains("retention_in_days"), "{unfit}");
    }
}

#[test]
fn a_maintainers_slips_are_named_with_their_place() {
    let limit = json!({"type": "object", "properties": {"Most": {"type": "integer"}}});
    let thing = schema(
        "AWS::Demo::Thing",
        json!({"properties": {"Limit": limit, "Peer": {"type": "string"}}}),
    );
    let example = r#"resource "awscc_demo_thing" "it" {
  colour = "red"
  limit  = { mots = 1 }
  peer   = awscc_demo_thing.other.limit.least
}
resource "awscc_demo_thnig" "it" {}
data "awscc_region" "it" {}
output "it" { value = [data.awscc_region.it.zone, awscc_demo_thing.it.id, aws_vpc.it.any] }
"#;
    let reference = |to: &str, pointer: &str| {
        format!(
            "[[property]]\ntype = 'AWS::Demo::Thing'\npointer = '/properties/Peer'\nreason = 'x'\n\
             reference = {{ type = 'AWS::Demo::{to}', pointer = '/properties/{pointer}' }}"
        )
    };
    let files = [
        ("demo_thing.tf", example.to_owned()),
        ("demo_thnig.tf", String::new()),
        ("a.toml", reference("Thnig", "Arn")),
        ("a.toml", reference("Thing", "Anr")),
    ];
    let error = |(name, text): (&str, String)| {
        try_pages(std::slice::from_ref(&thing), &[(name, &text)]).unwrap_err().to_string()
    };
    insta::assert_snapshot!(files.map(error).join("\n"));
}

#[test]
fn a_type_that_the_settings_leave_out_is_no_slip() {
    let example =
        "resource \"awscc_demo_thing\" \"it\" {}\nresource \"awscc_demo_shelf\" \"it\" {}";
    let sources = Sources::default()
        .with("schemas/ccforge.toml", "[types]\nexclude = ['AWS::Demo::Shelf']")
        .with("schemas/types/thing.json", schema("AWS::Demo::Thing", json!({})).to_string())
        .with("schemas/types/shelf.json", schema("AWS::Demo::Shelf", json!({})).to_string())
        .with("schemas/overrides/demo_thing.tf", example)
        .with("schemas/overrides/demo_shelf.tf", example);
    let project = Project::from_sources(sources).unwrap();
    let pages = project.docs(&project.infer().unwrap()).unwrap();
    assert!(pages.text(PAGE).unwrap().contains(example));
}

#[test]
fn a_resource_can_have_several_examples_each_under_its_title() {
    let block = |name: &str| format!("resource \"awscc_demo_thing\" \"{name}\" {{}}");
    let sources = Sources::default()
        .with("schemas/types/thing.json", requiring("AWS::Demo::Thing", json!({})).to_string())
        .with("schemas/overrides/demo_thing.access-logs.tf", block("logged"))
        .with("schemas/overrides/demo_thing.tf", block("plain"));
    let project = Project::from_sources(sources).unwrap();
    let pages = project.docs(&project.infer().unwrap()).unwrap();
    let [plain, logged] = ["plain", "logged"].map(|it| format!("```terraform\n{}\n```", block(it)));
    let expected =
        format!("## Example Usage\n\n{plain}\n\n### Access logs\n\n{logged}\n\n## Identifier");
    assert!(pages.text(PAGE).unwrap().contains(&expected), "{}", pages.text(PAGE).unwrap());
}

#[test]
fn a_page_says_how_to_activate_a_type_that_is_not_awss_and_mends_awss_links() {
    let page = |type_name: &str, stem: &str| {
        let mut thing = requiring(type_name, json!({}));
        thing["description"] =
            json!("See [regex](https://docs.aws.amazon.com/http://example.org/r).");
        thing["typeConfiguration"] = json!({"properties": {"Credentials": {"type": "object"}}});
        let pages = try_pages(&[thing], &[]).unwrap();
        pages.text(&format!("docs/resources/{stem}.md")).unwrap().to_owned()
    };
    let theirs = page("Acme::Demo::Thing", "acme_demo_thing");
    assert!(theirs.contains("activate-type --type RESOURCE --type-name Acme::Demo::Thing"));
    assert!(theirs.contains("Then give it `Credentials` with"), "{theirs}");
    assert!(theirs.contains("[regex](http://example.org/r)"), "{theirs}");
    assert!(!page("AWS::Demo::Thing", "demo_thing").contains("activate-type"));
}
