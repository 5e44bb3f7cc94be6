//! Reads that differ from what was sent, in ways that no equivalence explains.

use ccforge_acceptance::{Action, Exception, Operation, Step};
use serde_json::json;

use super::{IT, WIDGET, hide, named_widget, widget, workspace};

#[test]
fn a_respelled_string_warns_once_and_is_no_drift_while_it_lasts() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, _| {
        model["Note"] =
            format!("{}.", model["Note"].as_str().unwrap().trim_end_matches('.')).into();
        Ok(())
    });
    tf.converge(widget(r#"note = "example.com""#)).warning("note");
    tf.update(IT, widget(r#"note = "example.com"; size = 1"#)).assert_no_warnings();
    assert_eq!(tf.attributes(IT)["note"], "example.com");

    tf.drift(WIDGET, |model| model["Note"] = json!("example.org."))
        .assert_plan(IT, Action::Update)
        .apply();
    tf.update(IT, widget(r#"note = "example.net"; size = 1"#));
    assert_eq!(tf.cloud.model(WIDGET)["Note"], "example.net.");
}

#[test]
fn a_value_that_reads_leave_out_is_no_drift_and_is_sent_again() {
    let tf = workspace();
    hide(&tf, "Size");
    tf.converge(widget("size = 1"));
    tf.update(IT, widget(r#"size = 1; note = "a""#));
    assert_eq!(tf.cloud.model(WIDGET)["Size"], 1);
    tf.update(IT, widget(r#"size = 2; note = "a""#));
    assert_eq!(tf.cloud.model(WIDGET)["Size"], 2);
}

#[test]
fn a_value_that_was_reported_and_then_goes_is_drift() {
    let tf = workspace();
    tf.write(widget("size = 1")).apply();
    tf.drift(WIDGET, |model| drop(model.as_object_mut().unwrap().remove("Size")));
    tf.update(IT, widget("size = 1"));
    assert_eq!(tf.cloud.model(WIDGET)["Size"], 1);
}

#[test]
fn an_update_that_the_service_ignores_shows_in_the_next_plan() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, previous| {
        previous.inspect(|previous| model["Note"] = previous["Note"].clone());
        Ok(())
    });
    tf.write(widget(r#"note = "a""#)).apply();
    tf.write(widget(r#"note = "b""#)).apply().warning("note");
    tf.assert_plan(IT, Action::Update);
}

#[test]
fn another_boolean_number_or_enum_value_is_never_a_respelling() {
    let tf = workspace();
    tf.cloud.on_write(WIDGET, |model, _| {
        (model["Enabled"], model["Size"], model["Mode"]) = (json!(false), json!(8), json!("SAFE"));
        Ok(())
    });
    let cases =
        [("boolean", "enabled = true"), ("number", "size = 7"), ("enum", r#"mode = "FAST""#)];
    tf.write(cases.map(|(name, arguments)| named_widget(name, arguments)).concat()).apply();
    assert_eq!(tf.plan().actions().into_values().collect::<Vec<_>>(), [Action::Update; 3]);
}

#[test]
fn a_malformed_read_never_fails_an_apply() {
    let tf = workspace();
    tf.cloud.on_read(WIDGET, |model| {
        (model["Size"], model["Enabled"], model["Revision"]) =
            (json!("7"), json!("true"), json!("3"));
        (model["StartsAt"], model["Novelty"], model["Note"]) =
            (json!(""), json!({ "A": 1 }), json!(12));
        (model["Steps"], model["Network"], model["Summary"]) =
            (json!({ "A": 1 }), json!("none"), json!(null));
    });
    tf.converge(widget("size = 7; enabled = true")).assert_no_warnings();
    let state = tf.attributes(IT);
    assert_eq!(
        json!([state["size"], state["enabled"], state["revision"], state["note"]]),
        json!([7, true, 3, "12"])
    );
}

#[test]
fn a_read_that_does_not_yet_see_a_new_resource_is_retried() {
    let tf = workspace();
    tf.cloud.script(
        Operation::Get,
        vec![Step::Reject(Exception::new("ResourceNotFoundException", "not yet")); 2],
    );
    tf.write(widget("")).apply();
    assert_eq!(tf.attributes(IT)["arn"], tf.cloud.model(WIDGET)["Arn"]);
}
