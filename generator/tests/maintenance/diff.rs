use std::process::Command;

use serde_json::{Value, json};

use crate::{Sandbox, printed, schema};

fn commit(sandbox: &Sandbox) {
    for arguments in ["init", "add --all", "commit --allow-empty --message=Test"] {
        let mut git = Command::new("git");
        git.current_dir(sandbox.path("")).env("GIT_CONFIG_GLOBAL", sandbox.path("none"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        printed(0, git.args(arguments.split(' ')).output().unwrap());
    }
}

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
    commit(&sandbox);
    let mut thing = schema("My::Own::Thing");
    sandbox.write("project/schemas/types/a thing é.json", thing.to_string());
    commit(&sandbox);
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
fn lint_fails_only_when_asked_and_names_overrides_without_a_schema() {
    let sandbox = Sandbox::new();
    sandbox.write("project/schemas/types/thing.json", schema("My::Own::Thing").to_string());
    let absent = "[[resource]]\ntype = 'My::Own::Thang'\nglobal = true\nreason = 'a test'";
    sandbox.write("project/schemas/overrides/baseline.toml", format!("baseline = true\n{absent}"));
    sandbox.run("lint --deny");
    sandbox.write("project/schemas/overrides/ours.toml", absent);
    assert!(
        sandbox.run("lint").contains("ours.toml:1: the project has no schema for My::Own::Thang")
    );
    sandbox.exits(1, "lint --deny");
    sandbox.run("lint --deny --rule invalid-default");
    sandbox.run("lint --deny awscc_my_own_thing");
}
