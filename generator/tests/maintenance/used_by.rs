use serde_json::json;

use crate::{Sandbox, schema};

const USED: [&str; 10] = [
    "called",
    "checked",
    "downloaded",
    "imported",
    "json",
    "listed",
    "plural",
    "queried",
    "read",
    "removed",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in USED.iter().chain(&["unused"]) {
        let schema = schema(&format!("AWS::T::{name}"));
        sandbox.write(&format!("project/schemas/types/{name}.json"), schema.to_string());
    }
    sandbox
}

#[test]
fn only_the_types_that_the_configuration_uses_are_generated() {
    let sandbox = sandbox();
    sandbox.write(
        "tf/main.tf",
        r#"
        # resource "awscc_t_unused" "comment" {}
        resource "aws_vpc" "other" {
          text = <<-TEXT
          resource "awscc_t_unused" "text" {}
          TEXT
        }
        data awscc_t_read it {}
        data "awscc_t_plurals" "it" {}
        check "it" {
          data "awscc_t_checked" "it" {}
        }
        import { to = module.awscc_t_unused["a.b"].awscc_t_imported.it[each.key] }
        module "local" { source = "../child" }
        module "remote" { source = "example.com/a/b/c" }
        "#,
    );
    sandbox.write("tf/find.tfquery.hcl", "\u{feff}list \"awscc_t_listed\" \"it\" {}\r\n");
    sandbox.write("tf/uncalled/main.tf", r#"resource "awscc_t_unused" "it" {}"#);
    sandbox.write("tf/main.tf.bak", r#"resource "awscc_t_unused" "it" {}"#);
    let json = json!({
        "resource": [{ "awscc_t_json": { "it": {} } }],
        "removed": [{ "from": "awscc_t_removed.it" }],
        "module": { "back": { "source": "../tf" }, "deeper": { "source": "./deeper" } },
    });
    sandbox.write("child/main.tf.json", json.to_string());
    sandbox.write("child/deeper/main.tofu", r#"resource "awscc_t_called" "it" {}"#);
    sandbox.write("other/main.tf", r#"list "awscc_t_queried" "it" {}"#);
    let generate = "generate --used-by tf --used-by other";
    assert!(sandbox.run(generate).contains("until `terraform get` has installed it"));

    let modules = json!({ "Modules": [{ "Key": "remote", "Source": "example.com/a/b/c", "Dir": ".terraform/modules/remote" }] });
    sandbox.write("tf/.terraform/modules/modules.json", modules.to_string());
    sandbox
        .write("tf/.terraform/modules/remote/main.tf", r#"resource "awscc_t_downloaded" "it" {}"#);
    sandbox.run(generate);
    let mut modules = sandbox.names("project/generated/src/resources");
    modules.retain(|name| name != "mod.rs");
    assert_eq!(modules, USED.map(|name| format!("t_{name}.rs")));
    sandbox.run(&format!("{generate} --check"));
}

#[test]
fn every_fault_in_the_configuration_is_reported() {
    let sandbox = sandbox();
    sandbox.write("none/main.tf", r#"resource "aws_vpc" "it" {}"#);
    sandbox.write("tf/broken.tf", "\nresource {{");
    sandbox.write("tf/typo.tf", r#"resource "awscc_t_raed" "it" {}"#);
    let errors = sandbox.refuses("generate --used-by tf --used-by missing");
    for part in ["tf/broken.tf, at line 2", "tf/typo.tf, at awscc_t_raed", "error: missing: "] {
        assert!(errors.contains(part), "{errors}");
    }
    assert!(
        sandbox.refuses("generate --used-by none").contains("uses no type that starts with awscc_")
    );
}
