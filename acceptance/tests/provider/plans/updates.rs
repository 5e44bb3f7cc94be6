//! What an update sends.

use std::sync::Arc;

use ccforge_acceptance::{
    Action, Catalog, Failure, Operation, Options, Provider, Simulator, Step, Workspace,
};
use serde_json::json;

use super::{IT, WIDGET, by_name, widget, workspace};

#[test]
fn write_only_values_are_sent_again_unless_they_are_create_only() {
    let tf = workspace();
    let configuration = |note: &str, text: &str| {
        widget(&format!(r#"note = {note:?}; seed = "s"; archive = {{ text = {text:?} }}"#))
    };
    tf.converge(configuration("a", "one"));
    tf.update(IT, configuration("b", "one"));
    assert_eq!(tf.cloud.model(WIDGET)["Archive"]["Text"], "one");
    tf.update(IT, configuration("b", "two"));
    assert_eq!(tf.patched_paths(), ["/Archive/Text"]);
    assert_eq!(tf.cloud.model(WIDGET)["Archive"]["Text"], "two");
}

#[test]
fn elements_keep_their_hidden_and_filled_members_when_the_service_reorders_them() {
    let tf = workspace();
    tf.cloud.on_read(WIDGET, |model| model["Members"].as_array_mut().unwrap().reverse());
    let members = |middle: &str| {
        widget(&format!(
            r#"members = [{{ name = "a", pin = "1" }}, {middle}, {{ name = "c", pin = "3" }}]"#
        ))
    };
    tf.converge(members(r#"{ name = "b", pin = "2" }"#));
    tf.drift(WIDGET, |model| model["Members"][2]["Weight"] = json!(9));
    let id = tf.cloud.model(WIDGET)["Members"][2]["MemberId"].take();

    tf.update(IT, members(r#"{ name = "d", pin = "4", weight = 1 }"#));
    let stored = &tf.cloud.model(WIDGET)["Members"];
    assert_eq!(by_name(stored, "Pin"), json!({ "a": "1", "c": "3", "d": "4" }));
    assert_eq!(by_name(stored, "Weight"), json!({ "a": null, "c": 9, "d": 1 }));
    assert_eq!(by_name(stored, "MemberId")["c"], id);
}

#[test]
fn the_patch_is_built_on_a_fresh_read() {
    let tf = workspace();
    tf.write(widget(r#"steps = ["a", "b", "c"]; note = "a""#)).apply();
    let plan = tf.write(widget(r#"steps = ["a", "c"]; note = "b""#)).plan();
    tf.drift(WIDGET, |model| {
        (model["Steps"], model["Size"]) = (json!(["x"]), json!(4));
        model.as_object_mut().unwrap().remove("Note");
    });
    plan.apply();
    let model = tf.cloud.model(WIDGET);
    assert_eq!(json!([model["Steps"], model["Note"], model["Size"]]), json!([["a", "c"], "b", 4]));
}

#[test]
fn an_update_that_aws_already_holds_sends_no_patch() {
    let tf = workspace();
    tf.write(widget(r#"note = "a""#)).apply();
    let plan = tf.write(widget(r#"note = "b""#)).assert_plan(IT, Action::Update);
    tf.drift(WIDGET, |model| model["Note"] = json!("b"));
    plan.apply();
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
}

#[test]
fn system_tags_outlast_changing_and_removing_all_others() {
    let tf = workspace();
    let system = json!({ "Key": "aws:owner", "Value": "x" });
    tf.write(widget(r#"tags = [{ key = "a", value = "1" }, { key = "b", value = "2" }]"#)).apply();
    tf.drift(WIDGET, |model| model["Tags"].as_array_mut().unwrap().insert(1, system.clone()));
    tf.update(IT, widget(r#"tags = [{ key = "b", value = "3" }]"#));
    assert_eq!(tf.cloud.model(WIDGET)["Tags"].as_array().unwrap().len(), 2);
    tf.update(IT, widget(""));
    assert_eq!(tf.cloud.model(WIDGET)["Tags"], json!([system]));
}

#[test]
fn properties_of_a_newer_schema_are_kept() {
    let mut newer = Provider::fixtures().catalog.document(WIDGET).unwrap().clone();
    newer["properties"]["Novelty"] = json!({ "type": "string", "default": "top" });
    newer["properties"]["Network"]["properties"]["Novelty"] = json!({ "type": "string" });
    newer["definitions"]["Member"]["properties"]["Novelty"] = json!({ "type": "string" });
    let cloud = Simulator::start(&Catalog::new([newer]).unwrap(), Options::default()).unwrap();
    let tf = Workspace::with_cloud(Provider::fixtures(), Arc::new(cloud));
    tf.write(widget(r#"network = { public = true }; members = [{ name = "a" }]"#)).apply();
    tf.drift(WIDGET, |model| {
        model["Novelty"] = json!("x");
        (model["Network"]["Novelty"], model["Members"][0]["Novelty"]) = (json!("y"), json!("z"));
    });

    tf.update(
        IT,
        widget(r#"network = { public = false }; members = [{ name = "b" }, { name = "a" }]"#),
    );
    let model = tf.cloud.model(WIDGET);
    let kept = json!([
        model["Novelty"],
        model["Network"]["Novelty"],
        by_name(&model["Members"], "Novelty")
    ]);
    assert_eq!(kept, json!(["x", "y", { "a": "z", "b": null }]));
}

#[test]
fn what_a_read_gets_wrong_is_mended_in_the_patch() {
    let tf = workspace();
    tf.cloud.on_read(WIDGET, |model| {
        (model["Summary"], model["Mode"], model["StartsAt"]) =
            (json!(""), json!("UNSET"), json!(""));
        (model["Size"], model["Enabled"]) = (json!(model["Size"].to_string()), json!("true"));
    });
    tf.write(widget(r#"size = 7; note = "a""#)).apply();
    tf.update(IT, widget(r#"size = 7; note = "b""#));
    let model = tf.cloud.model(WIDGET);
    assert_eq!(
        json!([model["Note"], model["Size"], model["Summary"], model["Mode"]]),
        json!(["b", 7, null, null])
    );
}

#[test]
fn a_conditionally_create_only_change_warns_and_a_refusal_leaves_state_alone() {
    let tf = workspace();
    tf.write(widget(r#"bus = "a""#)).apply();
    let before = tf.attributes(IT);
    tf.cloud.script(Operation::Update, [Step::Fail(Failure::new("NotUpdatable", "no moving"))]);
    let plan = tf.write(widget(r#"bus = "b""#)).assert_plan(IT, Action::Update);
    assert_eq!(plan.warning("bus").attribute.as_deref(), Some("bus"));
    plan.try_apply().error("NotUpdatable").assert_mentions(&[WIDGET, "no moving", "-replace"]);
    assert_eq!(tf.attributes(IT), before);
    tf.update(IT, widget(r#"bus = "b""#));
}

#[test]
fn a_hostile_service_changes_no_outcome() {
    let configuration = |n: u8| {
        widget(&format!(
            r#"count = 12; size = {n}; tier = "t"; groups = ["a", "b", "c{n}"]; script = jsonencode({{ a = {n} }})
               members = [{{ name = "a", pin = "1" }}, {{ name = "b", weight = {n} }}, {{ name = "c{n}" }}]
               routes  = [{{ name = "a", methods = ["GET", "M{n}"] }}, {{ name = "b" }}]
               network = {{ family = "v4", public = {n} == 1 }}; placement = {{ room = "1" }}
               tags    = [{{ key = "a", value = "{n}" }}, {{ key = "b", value = "0" }}]"#
        ))
    };
    let tf = Workspace::with_options(
        Provider::fixtures(),
        Options { hostile: true, seed: 1, ..Options::default() },
    );
    tf.converge(configuration(1));
    let plan = tf.write(configuration(2)).plan();
    assert_eq!(plan.actions().into_values().collect::<Vec<_>>(), [Action::Update; 12]);
    plan.apply();
    tf.assert_empty_plan();
    for model in tf.cloud.models(WIDGET).values() {
        assert_eq!(by_name(&model["Members"], "Pin"), json!({ "a": "1", "b": null, "c2": null }));
        assert_eq!(by_name(&model["Members"], "Weight")["b"], 2);
    }
}

#[test]
fn objects_in_a_collection_of_collections_may_leave_members_out() {
    let tf = workspace();
    tf.cloud.on_read(WIDGET, |model| model["Teams"]["red"][0]["Weight"] = json!(1));
    tf.converge(widget(r#"teams = { red = [{ name = "a" }] }"#));
    tf.update(IT, widget(r#"teams = { red = [{ name = "a" }, { name = "b", pin = "1" }] }"#));
    tf.update(IT, widget(r#"teams = { red = [{ name = "a" }, { name = "b" }] }"#));
    assert_eq!(tf.cloud.model(WIDGET)["Teams"]["red"][1], json!({ "Name": "b" }));
}
