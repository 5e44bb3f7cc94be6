use serde_json::{Value, json};

use crate::{Sandbox, schema};

fn changes(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    let report: Value =
        serde_json::from_str(&sandbox.run(&format!("diff --format json{flags}"))).unwrap();
    let line =
        |change: &Value| format!("{} {}", change["rule"], change["resource"]).replace('"', "");
    report["changes"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn a_project_below_the_root_of_a_repository_is_compared_with_its_revisions() {
    let sandbox = Sandbox::new();
    sandbox.commit();
    let mut thing = schema("My::Own::Thing");
    sandbox.write("project/schemas/types/a thing é.json", thing.to_string());
    sandbox.commit();
    assert!(sandbox.run("diff --fail-on docs-only").contains("Nothing has changed"));
    assert_eq!(changes(&sandbox, " --base HEAD~"), ["resource-added awscc_my_own_thing"]);

    thing["properties"]["Size"]["default"] = json!(3);
    sandbox.write("project/schemas/types/a thing é.json", thing.to_string());
    sandbox.run("diff --fail-on breaking");
    sandbox.exits(1, "diff --fail-on behavioural");

    thing["properties"]["Size"] = json!({ "type": "string" });
    sandbox.write("project/schemas/types/a thing é.json", thing.to_string());
    assert_eq!(changes(&sandbox, ""), ["attribute-retyped awscc_my_own_thing"]);
    assert!(sandbox.exits(1, "diff --fail-on breaking").contains("## Breaking"));
    assert!(
        sandbox.refuses("diff --base nowhere").contains("nowhere: git cannot read this revision")
    );
}

#[test]
fn a_new_name_is_one_break_and_hides_no_other() {
    let sandbox = Sandbox::new();
    let mut thing = schema("My::Own::Thing");
    sandbox.write("project/schemas/types/thing.json", thing.to_string());
    sandbox.commit();
    sandbox.write("project/schemas/ccforge.toml", "provider.name = 'acme'");
    thing["required"] = json!(["Size"]);
    sandbox.write("project/schemas/types/thing.json", thing.to_string());
    assert_eq!(
        changes(&sandbox, ""),
        ["provider-renamed provider", "source-changed provider", "now-required acme_my_own_thing"]
    );
}

#[test]
fn what_an_upgrade_of_ccforge_changes_is_reported() {
    let sandbox = Sandbox::new();
    let mut vpc = schema("AWS::EC2::VPC");
    vpc["properties"]["EnableDnsSupport"] = json!({ "type": "boolean" });
    sandbox.write("project/schemas/types/vpc.json", vpc.to_string());
    // The lock of a ccforge that had no overrides.
    sandbox.write("project/schemas/ccforge.toml", "overrides.built_in = false");
    sandbox.run("generate");
    sandbox.write("project/schemas/ccforge.toml", "");
    sandbox.commit();
    assert!(changes(&sandbox, "").contains(&"default-changed awscc_ec2_vpc".into()));
    assert!(sandbox.run("diff").contains("other built-in overrides"));

    sandbox.run("generate");
    sandbox.commit();
    assert!(sandbox.run("diff").contains("Nothing has changed"));
}

#[test]
fn used_by_shows_only_the_types_of_a_module_and_one_that_is_gone() {
    let sandbox = Sandbox::new();
    let path = |name| format!("project/schemas/types/{name}.json");
    let mut things =
        ["Used", "Unused", "Gone"].map(|name| (name, schema(&format!("My::Own::{name}"))));
    things.iter().for_each(|(name, thing)| sandbox.write(&path(*name), thing.to_string()));
    sandbox.commit();
    for (name, thing) in &mut things {
        thing["required"] = json!(["Size"]);
        sandbox.write(&path(*name), thing.to_string());
    }
    std::fs::remove_file(sandbox.path(&path("Gone"))).unwrap();
    let module = "resource \"awscc_my_own_used\" \"a\" {}\ndata \"awscc_my_own_gone\" \"b\" {}";
    sandbox.write("module/main.tf", module);
    assert_eq!(
        changes(&sandbox, " --used-by module"),
        ["resource-removed awscc_my_own_gone", "now-required awscc_my_own_used"]
    );
    assert!(!sandbox.run("diff --used-by module").contains("Unused"));
}
