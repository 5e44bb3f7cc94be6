//! Histories of several steps, in which what the provider remembers has to stay true.

use ccforge_acceptance::{Action, Failure, Operation, Step};
use serde_json::json;

use super::{IT, WIDGET, by_name, hide, widget, workspace};

#[test]
fn values_that_are_unknown_until_apply_converge_everywhere() {
    let configuration = |generation: u8| {
        let source = format!("resource \"terraform_data\" \"late\" {{ input = {generation} }}\n");
        let arguments = r#"note = "n-LATE"; size = LATE; groups = ["a", LATE]; labels = { a = LATE }
            routes = [{ name = LATE }, { name = "b", methods = [LATE] }]; members = [{ name = "m", pin = LATE }]
            tags = [{ key = "k", value = LATE }]; document = jsonencode({ a = LATE })
            network = { public = LATE == 1 }; colour = LATE == 1 ? "red" : null"#;
        source
            + &widget(
                &arguments
                    .replace("n-LATE", "n-${LATE}")
                    .replace("LATE", "terraform_data.late.output"),
            )
    };
    let tf = workspace();
    tf.converge(configuration(1));
    tf.converge(configuration(2));
    let model = tf.cloud.model(WIDGET);
    let found = json!([
        model["Note"],
        model["Document"],
        model["Colour"],
        by_name(&model["Members"], "Pin")
    ]);
    assert_eq!(found, json!(["n-2", { "a": 2 }, "oak", { "m": "2" }]));
    assert_eq!(tf.cloud.calls_of(Operation::Create).len(), 1);
}

#[test]
fn an_unknown_value_that_turns_out_the_same_sends_nothing() {
    let configuration = |generation: u8| {
        let source = format!(
            "resource \"terraform_data\" \"late\" {{ input = [{generation}, \"Main\"] }}\n"
        );
        source
            + &widget(
                "alias = terraform_data.late.output[1]; groups = [terraform_data.late.output[1], \"b\"]",
            )
    };
    let tf = workspace();
    tf.cloud.on_read(WIDGET, |model| {
        (model["Alias"], model["Groups"]) = (json!("main"), json!(["b", "Main"]))
    });
    tf.write(configuration(1)).apply();
    tf.converge(configuration(2));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}

#[test]
fn an_element_that_the_service_adds_at_creation_is_no_drift_and_survives_an_edit() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, previous| {
        if previous.is_none() {
            model["Members"].as_array_mut().unwrap().insert(0, json!({ "Name": "owner" }));
        }
        Ok(())
    });
    tf.converge(widget(r#"members = [{ name = "a" }]"#));
    tf.update(IT, widget(r#"members = [{ name = "a" }]; note = "a""#));
    assert_eq!(tf.patched_paths(), ["/Note"]);
    tf.drift(WIDGET, |model| {
        model["Members"].as_array_mut().unwrap().push(json!({ "Name": "stranger" }))
    });
    tf.assert_plan(IT, Action::Update).apply();
    assert_eq!(by_name(&tf.cloud.model(WIDGET)["Members"], "Name").get("stranger"), None);
}

#[test]
fn a_text_that_outlasts_its_removal_stays_planned_and_a_number_does_not() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, _| {
        (model["Note"], model["Size"]) = (json!("sticky"), json!(8));
        Ok(())
    });
    tf.write(widget(r#"note = "sticky"; size = 8"#)).apply();
    let run = tf.write(widget("")).apply();
    run.warning("note keeps its value. Its removal stays planned")
        .assert_mentions(&["size keeps its value, which may be", "write its line again"]);
    tf.assert_plan(IT, Action::Update);
    tf.write(widget(r#"note = "sticky""#)).assert_empty_plan();
}

#[test]
fn a_list_whose_line_was_deleted_while_it_was_empty_is_no_longer_ours() {
    let tf = workspace();
    tf.write(widget("steps = []")).apply();
    tf.write(widget("")).assert_no_real_change().apply();
    tf.drift(WIDGET, |model| model["Steps"] = json!(["theirs"])).assert_empty_plan();
}

#[test]
fn an_unknown_value_may_turn_out_to_be_a_new_line_that_matches() {
    let late = r#"resource "terraform_data" "late" { input = "theirs" }"#;
    let tf = workspace();
    tf.write(widget("")).apply();
    tf.drift(WIDGET, |model| model["Note"] = json!("theirs"));
    tf.converge(widget("note = terraform_data.late.output") + late);
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());

    let plan = tf.write(widget("") + late).assert_plan(IT, Action::Update);
    assert!(!plan.text().contains("managed_attributes"), "{}", plan.text());
    plan.apply();
    assert_eq!(tf.cloud.model(WIDGET).get("Note"), None);
}

#[test]
fn a_create_only_value_that_reads_leave_out_still_replaces_when_edited() {
    let tf = workspace();
    hide(&tf, "Tier");
    tf.converge(widget(r#"tier = "basic""#));
    tf.update(IT, widget(r#"tier = "basic"; note = "a""#));
    assert_eq!(tf.patched_paths(), ["/Note"]);
    tf.write(widget(r#"tier = "gold"; note = "a""#)).assert_plan(IT, Action::Replace);
}

#[test]
fn removing_an_object_that_holds_a_create_only_member_does_not_fail_the_apply() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, _| {
        model["Network"]["Family"] = json!("v4");
        Ok(())
    });
    tf.write(widget("network = { public = true }")).apply();
    tf.update(IT, widget(""));
    let network = &tf.cloud.model(WIDGET)["Network"];
    assert_eq!(json!([network["Family"], network["Public"]]), json!(["v4", null]));
}

#[test]
fn an_update_that_fails_halfway_is_finished_by_the_next_apply() {
    let tf = workspace();
    let configuration =
        |text: &str| widget(&format!("note = {text:?}; archive = {{ text = {text:?} }}"));
    tf.write(configuration("a")).apply();
    tf.cloud.script(
        Operation::Update,
        [Step::Fail(Failure::new("GeneralServiceException", "half done"))],
    );
    tf.write(configuration("b")).try_apply().error("half done");
    tf.drift(WIDGET, |model| model["Note"] = json!("b"));

    tf.update(IT, configuration("b"));
    assert_eq!(tf.cloud.model(WIDGET)["Archive"]["Text"], "b");
}

#[test]
fn drift_that_a_refresh_saved_is_still_planned_back() {
    let tf = workspace();
    let configuration =
        widget(r#"note = "a"; labels = { a = "1" }; members = [{ name = "a", pin = "1" }]"#);
    tf.write(&configuration).apply();
    let before = tf.cloud.model(WIDGET);
    tf.drift(WIDGET, |model| {
        (model["Note"], model["Colour"], model["Labels"]) =
            (json!("b"), json!("red"), json!({ "b": "2" }));
        model["Members"] = json!([]);
    });
    tf.refresh();
    tf.refresh();
    tf.update(IT, &configuration);
    assert_eq!(tf.cloud.model(WIDGET), before);
}

#[test]
fn an_import_adopts_every_spelling_and_a_later_removal_takes_effect() {
    let kept = r#"alias = "Main"; groups = ["a", "b"]; members = [{ name = "a" }, { name = "b" }]; placement = { room = "1" }
        settings = [{ key = "idle", value = "60" }]; document = "{ \"a\": 1 }"; steps = ["x"]"#;
    let tf = workspace();
    let model = json!({
        "Alias": "main", "Groups": ["b", "a"], "Members": [{ "Name": "b", "Weight": 1 }, { "Name": "a" }],
        "Placement": { "Room": "1", "Rack": "2" }, "Document": { "a": 1 }, "Steps": ["x"], "Note": "a",
        "Settings": [{ "Key": "logs", "Value": "off" }, { "Key": "idle", "Value": "60" }],
        "Tags": [{ "Key": "aws:owner", "Value": "x" }],
    });
    let id = tf.cloud.insert(WIDGET, model);
    let import = format!("import {{\n  to = {IT}\n  id = {id:?}\n}}\n");
    tf.write(import + &widget(&format!(r#"{kept}; note = "a""#))).assert_no_real_change().apply();

    tf.update(IT, widget(&format!(r#"{kept}; note = "b""#)));
    assert_eq!(tf.patched_paths(), ["/Note"]);
    tf.update(IT, widget(kept));
    assert_eq!(tf.cloud.model(WIDGET).get("Note"), None);
}

#[test]
fn awkward_values_reach_the_service_intact() {
    let tf = workspace();
    let configuration = |n: u8| {
        widget(&format!(
            r#"size = 900719925474099{n}; note = "é😀\n{n}"; labels = {{ "a/b~c" = "{n}", "-" = "", "0" = "x" }}"#
        ))
    };
    tf.converge(configuration(3));
    tf.update(IT, configuration(5));
    let model = tf.cloud.model(WIDGET);
    let expected =
        json!([9_007_199_254_740_995_u64, "é😀\n5", { "a/b~c": "5", "-": "", "0": "x" }]);
    assert_eq!(json!([model["Size"], model["Note"], model["Labels"]]), expected);
}
