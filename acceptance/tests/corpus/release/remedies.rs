//! What `diff` says of a change, and what it offers against it, under real Terraform.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use ccforge_acceptance::{Provider, Recipe, Workspace};
use serde_json::{Value, json};

use super::{ccforge, commit, git};

struct Upgrade {
    old: &'static Provider,
    /// With every override that the report offers.
    remedied: &'static Provider,
    report: Value,
}

fn thing(name: &str, properties: Value) -> Value {
    let handler = json!({ "permissions": [] });
    let mut schema = json!({
        "typeName": format!("AWS::Test::{name}"),
        "properties": properties,
        "additionalProperties": false,
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": { "create": handler, "read": handler, "update": handler, "delete": handler },
    });
    schema["properties"]["Arn"] = json!({ "type": "string" });
    schema["properties"]["Size"] = json!({ "type": "integer" });
    schema
}

fn schemas(is_new: bool) -> [Value; 3] {
    let text = json!({ "type": "string" });
    let login = json!({ "type": "object", "properties": { "User": text } });
    let mut averted =
        thing("Averted", json!({ "Dropped": text, "Renamed": text, "Hidden": text, "Seed": text }));
    averted["createOnlyProperties"] = json!(["/properties/Seed"]);
    let mut enforced = thing("Enforced", json!({ "Fixed": text, "Needed": text, "Name": text }));
    let mut secret = thing("Secret", json!({ "Login": login, "Other": login }));
    if is_new {
        averted["properties"].as_object_mut().unwrap().remove("Dropped");
        enforced["createOnlyProperties"] = json!(["/properties/Fixed"]);
        enforced["required"] = json!(["Needed"]);
        enforced["readOnlyProperties"] = json!(["/properties/Arn", "/properties/Size"]);
        enforced["properties"]["Name"]["pattern"] = json!("^[a-z]+$");
        secret["properties"]["Login"]["properties"]["Password"] = text.clone();
        secret["properties"]["Other"]["properties"]["Inner"] =
            json!({ "type": "object", "properties": { "Password": text } });
    } else {
        averted["writeOnlyProperties"] = json!(["/properties/Seed"]);
    }
    [averted, enforced, secret]
}

/// As if a newer ccforge had brought them.
const NEW_OVERRIDES: &str = r#"baseline = true
property = [
  { type = "AWS::Test::Averted", pointer = "/properties/Renamed", name = "other", reason = "a test" },
  { type = "AWS::Test::Averted", pointer = "/properties/Hidden", sensitive = true, reason = "a test" },
]"#;

fn write_schemas(root: &Path, is_new: bool) {
    for (number, schema) in schemas(is_new).iter().enumerate() {
        fs::write(root.join(format!("schemas/types/{number}.json")), schema.to_string()).unwrap();
    }
}

static UPGRADE: LazyLock<Upgrade> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir_all(root.join("schemas/types")).unwrap();
    fs::create_dir_all(root.join("schemas/overrides")).unwrap();
    write_schemas(root, false);
    git(root, "init");
    commit(root);
    let old = Recipe::new("remedies-old").folder(root.join("schemas")).build();

    write_schemas(root, true);
    fs::write(root.join("schemas/overrides/new.toml"), NEW_OVERRIDES).unwrap();
    let file = root.join("report.json");
    ccforge(root, &["diff", "--format=json", "--output", file.to_str().unwrap()]);
    let report: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let offered = report["entries"].as_array().unwrap().iter();
    let offered: Vec<_> = offered.filter_map(|entry| entry["overrides"].as_str()).collect();
    fs::write(root.join("schemas/overrides/pasted.toml"), offered.join("\n")).unwrap();
    let remedied = Recipe::new("remedies-new").folder(root.join("schemas")).build();
    Upgrade { old, remedied, report }
});

#[test]
fn no_override_is_offered_against_what_cloud_control_enforces() {
    let entries = UPGRADE.report["entries"].as_array().unwrap().iter();
    let (offered, left): (Vec<_>, Vec<_>) =
        entries.filter(|it| it["class"] == "breaking").partition(|it| it["overrides"].is_string());
    let rules =
        |entries: Vec<&Value>| Value::from_iter(entries.iter().map(|it| it["rule"].clone()));
    assert_eq!(
        rules(offered),
        json!(["create-only-read-back", "attribute-removed", "now-sensitive"])
    );
    assert_eq!(
        rules(left),
        json!([
            "forces-replacement",
            "now-required",
            "now-read-only",
            "sensitive-member-added",
            "pattern-added"
        ])
    );
}

#[test]
fn with_every_remedy_an_old_configuration_plans_nothing_and_applies_on_the_new_service() {
    let configuration = |size: u32| {
        format!(
            r#"resource "awscc_test_averted" "it" {{
                 dropped = "d"
                 renamed = "r"
                 hidden  = "h"
                 seed    = "s"
                 size    = {size}
               }}
               output "hidden" {{ value = awscc_test_averted.it.hidden }}"#
        )
    };
    let mut upgraded = Workspace::new(UPGRADE.old);
    upgraded.converge(configuration(1));
    upgraded.switch_provider(UPGRADE.remedied);
    upgraded.assert_empty_plan();

    let tf = Workspace::new(UPGRADE.remedied);
    tf.converge(configuration(1));
    let identifier = tf.cloud.identifier("AWS::Test::Averted");
    // The service now reports the create-only value, in its own words.
    tf.drift("AWS::Test::Averted", |model| model["Seed"] = json!("another"));
    tf.converge(configuration(2));
    assert_eq!(tf.cloud.identifier("AWS::Test::Averted"), identifier);
    let model = tf.cloud.model("AWS::Test::Averted");
    assert_eq!([&model["Size"], &model["Renamed"]], [&json!(2), &json!("r")]);
    assert!(model.get("Dropped").is_none());
}

#[test]
fn terraform_refuses_an_output_exactly_where_a_sensitive_member_is_reported() {
    let changes = UPGRADE.report["changes"].as_array().unwrap().iter();
    let reported: Vec<_> = changes.filter(|it| it["rule"] == "sensitive-member-added").collect();
    assert_eq!(Vec::from_iter(reported.iter().map(|it| &it["attribute"])), ["login.password"]);

    let resource = r#"resource "awscc_test_secret" "it" {
                        login = { user = "u" }
                        other = { user = "u" }
                      }"#;
    let output = |name| format!("output \"{name}\" {{ value = awscc_test_secret.it.{name} }}\n");
    let mut tf = Workspace::new(UPGRADE.old);
    tf.converge(format!("{resource}\n{}{}", output("login"), output("other")));
    tf.switch_provider(UPGRADE.remedied);
    let errors = tf.try_apply().errors;
    assert!(errors.len() == 1 && errors[0].to_string().contains("sensitive"), "{errors:?}");
    tf.write(format!("{resource}\n{}", output("other"))).apply();
}
