//! `region` on resources, data sources and lists.

use ccforge_acceptance::{ACCOUNT, Action, Operation, Place, Provider, Workspace, terraform};
use serde_json::json;

use super::{BEACON, SHELF, ZONE, provider, write_instances};

const IT: &str = "awscc_test_vault_shelf.it";

fn shelf(body: &str) -> String {
    format!("resource \"awscc_test_vault_shelf\" \"it\" {{\nname = \"a\"\n{body}\n}}\n")
}

/// The regions that have a shelf.
fn stocked(tf: &Workspace) -> Vec<&'static str> {
    let has_one = |region: &&str| !tf.cloud.at(Place::region(region)).models(SHELF).is_empty();
    ["eu-west-1", "us-east-1", "us-west-2"].into_iter().filter(has_one).collect()
}

#[test]
fn a_resource_lives_in_its_region_and_a_change_replaces_it() {
    let tf = Workspace::new(provider());
    let plan = tf.write(shelf("")).plan();
    assert_eq!(plan.change(IT)["after"]["region"], "us-east-1");
    plan.apply();
    tf.write(shelf(r#"region = "us-east-1""#)).assert_empty_plan();

    tf.write(shelf(r#"region = "eu-west-1""#)).assert_plan(IT, Action::Replace).apply();
    assert_eq!(stocked(&tf), ["eu-west-1"]);
    tf.update(IT, shelf("region = \"eu-west-1\"\nsize = 2")).assert_no_warnings();
    assert_eq!(tf.cloud.model(SHELF), json!({ "Name": "a", "Size": 2 }));
    if terraform().supports_identity() {
        assert_eq!(tf.instances()[IT]["identity"]["region"], "eu-west-1");
    }

    tf.write(shelf("")).assert_plan(IT, Action::Replace).apply();
    assert_eq!(stocked(&tf), ["us-east-1"]);

    let later = "resource \"terraform_data\" \"later\" { input = \"us-west-2\" }\n";
    tf.converge(shelf("region = terraform_data.later.output") + later);
    assert_eq!(stocked(&tf), ["us-west-2"]);
    tf.write(shelf(r#"region = "us-east1""#)).validate().error("not the name of a region");
}

#[test]
fn a_resource_stays_behind_when_the_provider_moves() {
    let mut tf = Workspace::new(provider());
    tf.write(shelf("")).apply();
    tf.set_env("AWS_REGION", "eu-west-1");
    tf.assert_empty_plan()
        .warning("lives in us-east-1")
        .assert_mentions(&["region = \"eu-west-1\""]);
    tf.write(shelf("size = 2")).assert_plan(IT, Action::Update).apply();
    assert_eq!(stocked(&tf), ["us-east-1"]);
    tf.destroy();
    assert_eq!(stocked(&tf), [""; 0]);
}

#[test]
fn state_without_a_region_plans_nothing_and_learns_it() {
    let tf = Workspace::new(provider());
    tf.write(shelf("")).apply();
    let mut state = tf.state();
    let instance = state["resources"][0]["instances"][0].as_object_mut().unwrap();
    instance.retain(|name, _| ["schema_version", "attributes"].contains(&name.as_str()));
    instance["attributes"].as_object_mut().unwrap().remove("region").unwrap();
    tf.write_state(&state);

    let unrefreshed = tf.plan_with(&["-refresh=false"]);
    assert!(unrefreshed.real_actions().is_empty() && unrefreshed.warnings.is_empty());
    tf.write(shelf(r#"region = "eu-west-1""#));
    tf.plan_with(&["-refresh=false"]).assert_actions(&[(IT, Action::Replace)]);
    tf.write(shelf("")).assert_no_real_change().apply();
    assert_eq!(tf.attributes(IT)["region"], "us-east-1");
}

#[test]
fn an_import_takes_a_region_after_its_id() {
    let tf = Workspace::new(provider());
    let cases = [
        ("a@eu-west-1", "a", "eu-west-1"),
        ("me@example.com", "me@example.com", "us-east-1"),
        ("me@example.com@eu-west-1", "me@example.com", "eu-west-1"),
        ("me@my-team-1", "me@my-team-1", "us-east-1"),
        ("b@us-west-2", "b@us-west-2", "us-east-1"),
    ];
    let blocks = cases.iter().enumerate().map(|(index, (id, name, region))| {
        tf.cloud.at(Place::region(region)).insert(SHELF, json!({ "Name": name }));
        format!(
            "import {{\nto = awscc_test_vault_shelf.s{index}\nid = {id:?}\n}}\n\
             resource \"awscc_test_vault_shelf\" \"s{index}\" {{\nname = {name:?}\nregion = {region:?}\n}}\n"
        )
    });
    let plan = tf.write(blocks.collect::<String>()).plan();
    assert_eq!(plan.real_actions().into_values().collect::<Vec<_>>(), [Action::Import; 5]);
    plan.apply();
    for (index, (_, name, region)) in cases.into_iter().enumerate() {
        let state = tf.attributes(&format!("awscc_test_vault_shelf.s{index}"));
        assert_eq!([&state["id"], &state["region"]], [name, region]);
    }
}

#[test]
fn data_sources_and_lists_look_in_their_region() {
    let tf = Workspace::new(provider());
    tf.cloud.insert(SHELF, json!({ "Name": "near" }));
    tf.cloud.at(Place::region("eu-west-1")).insert(SHELF, json!({ "Name": "far", "Size": 2 }));
    tf.write(
        r#"
        data "awscc_test_vault_shelf" "near" { id = "near" }
        data "awscc_test_vault_shelf" "far" {
          id     = "far"
          region = "eu-west-1"
        }
        data "awscc_test_vault_shelfs" "far" { region = "eu-west-1" }
        "#,
    );
    tf.apply();
    assert_eq!(tf.attributes("data.awscc_test_vault_shelf.near")["region"], "us-east-1");
    assert_eq!(tf.attributes("data.awscc_test_vault_shelf.far")["size"], 2);
    assert_eq!(tf.attributes("data.awscc_test_vault_shelfs.far")["ids"], json!(["far"]));

    let list = "list \"awscc_test_vault_shelf\" \"far\" {\nprovider = awscc\nconfig {\nregion = \"eu-west-1\"\n}\n}";
    let run = tf.write_file("all.tfquery.hcl", list).run(&["query", "-json"]);
    assert_eq!(run.succeeded(), terraform().supports_query(), "{run}");
    if terraform().supports_query() {
        let found = run.messages_of("list_resource_found");
        let found: Vec<_> = found.map(|it| &it["list_resource_found"]["identity"]).collect();
        assert_eq!(found.len(), 1);
        assert_eq!([&found[0]["name"], &found[0]["region"]], ["far", "eu-west-1"]);
    }
}

#[test]
fn an_attribute_of_the_same_name_keeps_its_meaning() {
    let tf = Workspace::new(provider());
    tf.converge(
        r#"
        resource "awscc_test_vault_zone" "it" {
          name            = "a"
          region          = "attic"
          match           = "struck"
          aws_region      = "eu-west-1"
        }
        data "awscc_test_vault_zone" "it" {
          aws_region       = awscc_test_vault_zone.it.aws_region
          match_attributes = { region = "attic" }
        }
        "#,
    );
    assert_eq!(tf.cloud.model(ZONE), json!({ "Name": "a", "Region": "attic", "Match": "struck" }));
    assert_eq!(tf.cloud.calls_of(Operation::Create)[0].region(), Some("eu-west-1"));
    assert_eq!(tf.attributes("data.awscc_test_vault_zone.it")["match"], "struck");
}

#[test]
fn a_global_type_has_no_region() {
    let tf = Workspace::new(Provider::committed());
    tf.write(r#"data "awscc_iam_roles" "all" { region = "eu-west-1" }"#);
    tf.validate().error(r#"An argument named "region" is not expected"#);
}

#[test]
fn a_type_that_changes_its_scope_opens_what_was_stored() {
    let tf = Workspace::new(provider());
    tf.cloud.make_global(BEACON);
    for type_name in [BEACON, SHELF] {
        tf.cloud.insert(type_name, json!({ "Name": "a" }));
    }
    let stored = |attributes, identity| json!({ "schema_version": 1, "attributes": attributes, "identity_schema_version": 0, "identity": identity });
    let as_regional = stored(
        json!({ "id": "a", "name": "a", "region": "eu-west-1" }),
        json!({ "name": "a", "account_id": ACCOUNT, "region": "eu-west-1" }),
    );
    let as_global =
        stored(json!({ "id": "a", "name": "a" }), json!({ "name": "a", "account_id": ACCOUNT }));
    write_instances(
        &tf,
        &[("awscc_test_vault_beacon", as_regional), ("awscc_test_vault_shelf", as_global)],
    );
    let config = |body: &str| shelf("") + &shelf(body).replace("shelf", "beacon");
    let plan = tf.write(config("")).assert_no_real_change();
    plan.assert_no_warnings();
    plan.apply();
    tf.write(config(r#"region = "eu-west-1""#)).assert_empty_plan();
    tf.update("awscc_test_vault_beacon.it", config(r#"region = "us-west-2""#));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}
