//! Defaults from the schema and from overrides.

use ccforge_acceptance::{Action, Operation};
use serde_json::json;

use super::{IT, WIDGET, fill_in, widget, workspace};

#[test]
fn defaults_are_shown_but_only_required_and_overridden_ones_are_sent() {
    let tf = workspace();
    let plan = tf.write(widget("")).plan();
    let after = &plan.change(IT)["after"];
    let shown = json!([
        after["colour"],
        after["protocol"],
        after["level"],
        after["ports"],
        after["limits"]
    ]);
    assert_eq!(shown, json!(["oak", "tcp", 5, [80], { "soft": 1, "hard": 2 }]));
    plan.apply().assert_no_warnings();
    assert_eq!(
        tf.cloud.calls_of(Operation::Create)[0].desired_state(),
        json!({ "Protocol": "tcp", "Level": 5 })
    );
    tf.assert_empty_plan();
}

#[test]
fn drift_from_a_default_is_planned_back_but_never_replaces() {
    let tf = workspace();
    tf.write(widget("")).apply();
    let mut expected = tf.cloud.model(WIDGET);
    expected["Zone"] = json!("b");
    tf.drift(WIDGET, |model| {
        (model["Colour"], model["Level"], model["Zone"]) = (json!("red"), json!(6), json!("b"));
        (model["Ports"], model["Limits"]["Hard"]) = (json!([80, 443]), json!(9));
    });
    tf.update(IT, widget(""));
    assert_eq!(tf.cloud.model(WIDGET), expected);
}

#[test]
fn another_value_that_the_service_chose_at_creation_stands() {
    let tf = workspace();
    fill_in(&tf, "Colour", json!("pine"));
    tf.converge(widget("")).warning("colour");
    tf.update(IT, widget(r#"note = "a""#)).assert_no_warnings();
    assert_eq!(tf.patched_paths(), ["/Note"]);
    assert_eq!(tf.attributes(IT)["colour"], "pine");
}

#[test]
fn another_value_in_an_imported_resource_stands() {
    let tf = workspace();
    let id =
        tf.cloud.insert(WIDGET, json!({ "Colour": "red", "Zone": "b", "Level": 7, "Ports": [22] }));
    tf.write(widget("")).import(IT, &id);
    tf.assert_no_real_change();
    tf.write(widget(r#"colour = "oak""#)).assert_plan(IT, Action::Update).apply();
    assert_eq!(tf.patched_paths(), ["/Colour"]);
}

#[test]
fn another_value_in_state_without_private_data_stands() {
    let tf = workspace();
    tf.write(widget(r#"colour = "red"; note = "a""#)).apply();
    let mut state = tf.state();
    state["resources"][0]["instances"][0].as_object_mut().unwrap().remove("private").unwrap();
    tf.write_state(&state).write(widget(r#"note = "a""#)).assert_no_real_change();
}

#[test]
fn a_member_that_the_service_adds_to_a_default_is_the_services() {
    let tf = workspace();
    let limits = json!({ "Soft": 1, "Hard": 2, "Unit": "kg" });
    let id = tf.cloud.insert(WIDGET, json!({ "Limits": limits }));
    tf.write(widget("")).import(IT, &id);
    tf.assert_no_real_change();

    tf.update(IT, widget(r#"note = "a"; limits = { soft = 1, hard = 2 }"#));
    tf.update(IT, widget(r#"note = "b""#));
    tf.drift(WIDGET, |model| model["Limits"]["Hard"] = json!(9));
    tf.update(IT, widget(r#"note = "b""#));
    assert_eq!(tf.cloud.model(WIDGET)["Limits"], limits);
}
