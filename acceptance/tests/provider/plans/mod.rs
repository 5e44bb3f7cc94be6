//! The rules of docs/using/plans.md, on a fixture type that has a property for each.

mod defaults;
mod equivalence;
mod manual;
mod ownership;
mod reports;
mod sequences;
mod updates;

use ccforge_acceptance::{Provider, Workspace};
use serde_json::Value;

const WIDGET: &str = "Test::Plan::Widget";
const IT: &str = "awscc_test_plan_widget.it";

fn workspace() -> Workspace {
    Workspace::new(Provider::fixtures())
}

/// A widget named `it`. Semicolons separate its arguments.
fn widget(arguments: &str) -> String {
    named_widget("it", arguments)
}

fn named_widget(name: &str, arguments: &str) -> String {
    format!(
        "resource \"awscc_test_plan_widget\" {name:?} {{\n{}\n}}\n",
        arguments.replace("; ", "\n")
    )
}

/// Makes the service store a value wherever a write leaves the property out.
fn fill_in(tf: &Workspace, property: &'static str, value: Value) {
    tf.cloud.on_write(WIDGET, move |model, _| {
        model.as_object_mut().unwrap().entry(property).or_insert(value.clone());
        Ok(())
    });
}

/// Makes the service leave a property out of its reads.
fn hide(tf: &Workspace, property: &'static str) {
    tf.cloud.on_read(WIDGET, move |model| drop(model.as_object_mut().unwrap().remove(property)));
}

/// One member of each element of a list by the element's `Name`, whatever the order.
fn by_name(list: &Value, member: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| (item["Name"].as_str().unwrap(), item[member].clone()))
        .collect()
}
