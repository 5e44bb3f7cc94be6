//! Who owns a value: the configuration or the service.

use ccforge_acceptance::{Action, Operation};
use serde_json::json;

use super::{IT, WIDGET, fill_in, named_widget, widget, workspace};

#[test]
fn what_was_never_configured_follows_the_service() {
    let tf = workspace();
    fill_in(&tf, "Size", json!(8));
    fill_in(&tf, "Tier", json!("basic"));
    tf.write(widget(r#"note = "a""#)).apply();
    tf.drift(WIDGET, |model| (model["Size"], model["Tier"]) = (json!(9), json!("gold")))
        .assert_empty_plan();

    tf.update(IT, widget(r#"note = "b""#));
    assert_eq!(tf.patched_paths(), ["/Note"]);
    let state = tf.attributes(IT);
    assert_eq!(json!([state["size"], state["tier"]]), json!([9, "gold"]));
}

#[test]
fn a_removed_attribute_goes_back_to_its_default_or_to_the_service() {
    let tf = workspace();
    fill_in(&tf, "Size", json!(8));
    tf.write(widget(r#"colour = "red"; size = 1; note = "a"; network = { public = true }; labels = { a = "1", b = "2" }"#)).apply();

    let plan =
        tf.write(widget(r#"network = {}; labels = { a = "1" }"#)).assert_plan(IT, Action::Update);
    let change = plan.change(IT);
    assert_eq!(
        json!([change["after"]["colour"], change["after_unknown"]["size"]]),
        json!(["oak", true])
    );
    plan.apply();
    tf.assert_empty_plan();
    let model = tf.cloud.model(WIDGET);
    let found = json!([
        model["Colour"],
        model["Size"],
        model["Note"],
        model["Network"]["Public"],
        model["Labels"]
    ]);
    assert_eq!(found, json!(["oak", 8, null, null, { "a": "1" }]));
}

#[test]
fn removing_a_create_only_attribute_warns_but_removing_its_member_replaces() {
    let tf = workspace();
    let placement = r#"placement = { room = "1", rack = "2" }"#;
    tf.write(widget(&format!(r#"tier = "gold"; zone = "b"; {placement}"#))).apply();

    let plan = tf.write(widget(placement)).assert_empty_plan();
    plan.warning("tier");
    plan.warning("zone");
    tf.write(widget(r#"tier = "gold"; zone = "b"; placement = { room = "1" }"#))
        .assert_plan(IT, Action::Replace);
}

#[test]
fn only_a_real_change_to_a_create_only_value_replaces() {
    let configuration = |tier: &str, family: &str, public: bool, text: &str| {
        let network = |family: &str, public: bool| {
            format!("network = {{ family = {family:?}, public = {public} }}")
        };
        [
            named_widget("top", &format!("tier = {tier:?}")),
            named_widget("nested", &network(family, true)),
            named_widget("sibling", &network("v4", public)),
            named_widget("write_only", &format!("seed = {tier:?}")),
            format!("resource \"awscc_test_plan_stone\" \"it\" {{ text = {text:?} }}\n"),
        ]
        .concat()
    };
    let tf = workspace();
    tf.converge(configuration("basic", "v4", true, "a"));
    let plan = tf.write(configuration("gold", "v6", false, "b")).plan().assert_actions(&[
        ("awscc_test_plan_widget.top", Action::Replace),
        ("awscc_test_plan_widget.nested", Action::Replace),
        ("awscc_test_plan_widget.sibling", Action::Update),
        ("awscc_test_plan_widget.write_only", Action::Replace),
        ("awscc_test_plan_stone.it", Action::Replace),
    ]);
    plan.apply();
    tf.assert_empty_plan();
}

#[test]
fn configuring_the_value_that_the_service_chose_replaces_nothing() {
    let tf = workspace();
    fill_in(&tf, "Placement", json!({ "Room": "1", "Rack": "2" }));
    tf.write(widget("")).apply();
    tf.write(widget(r#"placement = { room = "1" }"#)).assert_empty_plan();
    tf.write(widget(r#"placement = { room = "3" }"#)).assert_plan(IT, Action::Replace);
}

#[test]
fn after_import_a_write_only_create_only_value_is_adopted_once() {
    let tf = workspace();
    let id = tf.cloud.insert(WIDGET, json!({ "Seed": "first", "Level": 5 }));
    tf.write(widget(r#"seed = "first""#)).import(IT, &id);

    let plan = tf.assert_plan(IT, Action::Update);
    plan.warning("seed");
    plan.apply();
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    tf.assert_empty_plan();
    tf.write(widget(r#"seed = "second""#)).assert_plan(IT, Action::Replace);
}

#[test]
fn an_update_leaves_dependents_alone_unless_it_changes_what_they_use() {
    let configuration = |note: &str| {
        [
            widget(&format!("note = {note:?}; network = {{ public = true }}")),
            named_widget(
                "stable",
                &format!("tier = {IT}.arn; note = {IT}.id; bus = {IT}.network.address"),
            ),
            named_widget("follower", &format!("size = {IT}.revision")),
        ]
        .concat()
    };
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, previous| {
        model["Revision"] =
            previous.map_or(1, |previous| previous["Revision"].as_u64().unwrap() + 1).into();
        Ok(())
    });
    tf.write(configuration("a")).apply();
    let follower = "awscc_test_plan_widget.follower";
    tf.write(configuration("b"))
        .plan()
        .assert_actions(&[(IT, Action::Update), (follower, Action::Update)])
        .apply();
    assert_eq!(tf.attributes(follower)["size"], 2);
    tf.assert_empty_plan();
}

#[test]
fn ignore_changes_lets_a_configured_value_drift() {
    let tf = workspace();
    let ignoring = |note: &str| {
        widget(&format!(
            "size = 1; note = {note:?}; lifecycle {{ ignore_changes = [size, colour] }}"
        ))
    };
    tf.write(ignoring("a")).apply();
    tf.drift(WIDGET, |model| (model["Size"], model["Colour"]) = (json!(2), json!("red")));
    tf.update(IT, ignoring("b"));
    assert_eq!(tf.patched_paths(), ["/Note"]);
}

#[test]
fn a_resource_deleted_outside_terraform_is_planned_again_and_needs_no_destroy() {
    let tf = workspace();
    tf.write(widget("")).apply();
    tf.cloud.remove(WIDGET, &tf.cloud.identifier(WIDGET));
    tf.assert_plan(IT, Action::Create).apply();

    let destroy = tf.plan_with(&["-destroy"]);
    tf.cloud.remove(WIDGET, &tf.cloud.identifier(WIDGET));
    destroy.apply();
    assert!(tf.instances().is_empty());
}
