//! Resources that exist already: data sources, import, identity and `terraform query`.

use std::fs;

use ccforge_acceptance::{ACCOUNT, Action, Operation, Options, Provider, Workspace, terraform};
use serde_json::json;

const WORKER: &str = "Test::Fleet::Worker";

/// Five workers in the cluster `blue` and one in `green`, two to a page.
fn fleet() -> Workspace {
    let tf = Workspace::with_options(
        Provider::fixtures(),
        Options { page_size: 2, ..Options::default() },
    );
    for (cluster, name) in
        ["a", "b", "c", "d", "e"].map(|name| ("blue", name)).into_iter().chain([("green", "f")])
    {
        tf.cloud.insert(
            WORKER,
            json!({ "Cluster": cluster, "Name": name, "Size": 3, "Password": "hush" }),
        );
    }
    tf
}

fn worker(name: &str) -> String {
    format!(
        "resource \"awscc_test_fleet_worker\" {name:?} {{\ncluster = \"blue\"\nname = {name:?}\n}}\n"
    )
}

#[test]
fn data_sources_read_one_resource_or_every_page() {
    let tf = fleet();
    tf.write(
        r#"
        data "awscc_test_fleet_worker" "one" { id = "green|f" }
        data "awscc_test_fleet_workers" "blue" { cluster = "blue" }
        data "awscc_test_fleet_workers" "red" { cluster = "red" }
        data "awscc_test_fleet_seals" "none" {}
        "#,
    );
    tf.apply();
    let one = tf.attributes("data.awscc_test_fleet_worker.one");
    assert_eq!(
        [&one["id"], &one["size"], &one["password"]],
        [&json!("green|f"), &json!(3), &json!(null)]
    );
    assert_eq!(
        tf.attributes("data.awscc_test_fleet_workers.blue"),
        json!({
            "id": "us-east-1",
            "region": "us-east-1",
            "cluster": "blue",
            "match_attributes": null,
            "ids": ["blue|a", "blue|b", "blue|c", "blue|d", "blue|e"],
        })
    );
    assert_eq!(tf.attributes("data.awscc_test_fleet_workers.red")["ids"], json!([]));
    assert_eq!(tf.attributes("data.awscc_test_fleet_seals.none")["ids"], json!([]));

    tf.write(r#"data "awscc_test_fleet_workers" "all" {}"#)
        .validate()
        .error(r#""cluster" is required"#);
}

#[test]
fn a_wrong_id_is_answered_with_the_parts_expected() {
    let tf = fleet();
    tf.write(format!(
        r#"{}{}
        import {{
          to = awscc_test_fleet_worker.a
          id = "a"
        }}
        import {{
          to = awscc_test_fleet_worker.b
          id = "b|blue"
        }}
        data "awscc_test_fleet_worker" "it" {{ id = "blue|z" }}
        "#,
        worker("a"),
        worker("b"),
    ));
    let run = tf.try_plan();
    for problem in ["1 of its 2 parts", "Identifier: b|blue", "Identifier: blue|z"] {
        run.error(problem).assert_mentions(&[WORKER, "<cluster>|<name>"]);
    }
}

#[test]
fn a_resource_has_an_identity_and_is_imported_by_it() {
    let tf = fleet();
    let import = |scope: &str| {
        let identity = format!(r#"identity = {{ cluster = "blue", name = "a", {scope} }}"#);
        format!(
            "{}{}import {{\nto = awscc_test_fleet_worker.a\n{identity}\n}}",
            worker("a"),
            worker("new")
        )
    };
    if !terraform().supports_identity() {
        tf.converge(worker("new"));
        assert_eq!(tf.instances()["awscc_test_fleet_worker.new"].get("identity"), None);
        return;
    }
    tf.write(import(r#"region = "eu-west-1""#)).try_plan().error("has this id in eu-west-1");
    tf.write(import(r#"account_id = "999999999999""#))
        .try_plan()
        .error("`account_id` is 999999999999");

    tf.write(import("")).apply();
    for name in ["a", "new"] {
        assert_eq!(
            tf.instances()[&format!("awscc_test_fleet_worker.{name}")]["identity"],
            json!({ "cluster": "blue", "name": name, "account_id": ACCOUNT, "region": "us-east-1" })
        );
    }
    tf.cloud.take_calls();
    tf.assert_empty_plan();
    assert!(tf.cloud.calls_of(Operation::GetCallerIdentity).is_empty());
}

#[test]
fn generated_configuration_plans_clean() {
    let tf = fleet();
    tf.cloud.change(WORKER, "blue|a", |model| model["Grid"] = json!([[{ "Label": "x" }]]));
    tf.cloud.on_read(WORKER, |model| model["Note"] = json!(""));
    // Only a Terraform that asks the provider for the configuration can be kept from writing both.
    if terraform().supports_query() {
        tf.cloud.on_read(WORKER, |model| {
            model["Match"] = json!({ "Text": "a", "TextBase64": "YQ==" });
        });
    }
    tf.write("import {\nto = awscc_test_fleet_worker.a\nid = \"blue|a\"\n}");
    tf.run(&["plan", "-json", "-generate-config-out=generated.tf"]).assert_success();
    let generated = fs::read_to_string(tf.path().join("generated.tf")).unwrap();
    assert!(generated.contains("size") && !generated.contains("arn"), "{generated}");
    let plan = tf.plan();
    assert_eq!(plan.real_actions().into_values().collect::<Vec<_>>(), [Action::Import]);
    plan.apply();
    tf.assert_empty_plan();
}

#[test]
fn a_query_lists_resources_and_writes_their_imports() {
    let tf = fleet();
    tf.write_provider("").write_file(
        "main.tfquery.hcl",
        r#"
        list "awscc_test_fleet_worker" "blue" {
          provider         = awscc
          include_resource = true
          limit            = 3
          config { cluster = "blue" }
        }
        list "awscc_test_fleet_seal" "none" { provider = awscc }
        "#,
    );
    let run = tf.run(&["query", "-json", "-generate-config-out=generated.tf"]);
    if !terraform().supports_query() {
        assert!(!run.succeeded() && run.stderr.contains("no command named"), "{run}");
        return;
    }
    let run = run.assert_success();
    let found: Vec<_> =
        run.messages_of("list_resource_found").map(|it| &it["list_resource_found"]).collect();
    let names: Vec<_> = found.iter().map(|result| &result["display_name"]).collect();
    assert_eq!(names, ["blue|a", "blue|b", "blue|c"]);
    assert_eq!(found[0]["identity"]["name"], "a");
    assert_eq!(found[0]["resource_object"]["size"], 3);
    assert_eq!(tf.plan().real_actions().into_values().collect::<Vec<_>>(), [Action::Import; 3]);
}
