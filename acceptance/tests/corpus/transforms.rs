//! How many of AWS's `propertyTransform` expressions the runtime can evaluate.

#[path = "../../../runtime/src/engine/compare/jsonata.rs"]
mod jsonata;

use std::fs::File;

use ccforge_acceptance::august_bundle;
use serde_json::{Value, json};

#[test]
fn the_transforms_of_the_august_bundle_run() {
    let mut bundle = zip::ZipArchive::new(File::open(august_bundle()).unwrap()).unwrap();
    let (mut count, mut failures) = (0, Vec::new());
    for index in 0..bundle.len() {
        let entry = std::io::read_to_string(bundle.by_index(index).unwrap()).unwrap();
        if !entry.contains("propertyTransform") {
            continue;
        }
        let schema: Value = serde_json::from_str(&entry).unwrap();
        let model = sample(&schema, &schema, "", 0);
        for (pointer, source) in schema["propertyTransform"].as_object().into_iter().flatten() {
            count += 1;
            if let Some(cause) = failure(source.as_str().unwrap(), pointer, &model) {
                failures
                    .push(format!("{} {pointer}: {cause}", schema["typeName"].as_str().unwrap()));
            }
        }
    }
    failures.sort();
    assert_eq!(count, 190);
    assert_eq!(
        failures,
        [
            // The type has no such property.
            "AWS::GameLiftStreams::StreamGroup /properties/LocationConfiguration/MaximumCapacity: no result",
            // Its regular expression looks ahead, which the JSONata crate cannot.
            "AWS::Lambda::Url /properties/TargetFunctionArn: error"
        ]
    );
}

/// A transform runs when each alternative evaluates, from the root or from the property's parent,
/// and at least one gives a value.
fn failure(source: &str, pointer: &str, model: &Value) -> Option<&'static str> {
    let (parent, _) = pointer.rsplit_once('/')?;
    let parent =
        model.pointer(&parent.replacen("/properties", "", 1).replace('*', "0")).unwrap_or(model);
    let outcomes: Vec<_> = jsonata::evaluate(source, parent)
        .into_iter()
        .zip(jsonata::evaluate(source, model))
        .collect();
    if outcomes.iter().any(|(near, far)| near.is_err() && far.is_err()) {
        return Some("error");
    }
    let mut results = outcomes.iter().flat_map(|(near, far)| near.iter().chain(far));
    results.all(Value::is_null).then_some("no result")
}

/// A model with every property set, to values of the forms that transforms take apart.
fn sample(schema: &Value, node: &Value, name: &str, depth: usize) -> Value {
    const DEEPEST: usize = 14;
    if depth > DEEPEST {
        return Value::Null;
    }
    let below = |node, name| sample(schema, node, name, depth + 1);
    if let Some(reference) = node["$ref"].as_str() {
        return below(schema.pointer(&reference[1..]).unwrap(), name);
    }
    if let Some(properties) = node["properties"].as_object() {
        return properties.iter().map(|(name, property)| (name, below(property, name))).collect();
    }
    if let Some(branches) =
        node["oneOf"].as_array().filter(|all| all.iter().all(|each| each["properties"].is_object()))
    {
        return branches
            .iter()
            .flat_map(|branch| below(branch, name).as_object().cloned())
            .flatten()
            .collect();
    }
    match node["type"].as_str().or(node["type"][0].as_str()) {
        Some("array") => json!([below(&node["items"], name)]),
        Some("object") => json!({}),
        Some("boolean") => json!(true),
        Some("integer" | "number") => json!(1),
        _ if name.contains("Ipv6") => json!("2001:0db8:0001:0002::/64"),
        _ if name.contains("Cidr") => json!("10.0.0.1/16"),
        _ if name == "Time" => json!("12:30"),
        _ => json!("arn:aws:lambda:us-east-1:123456789012:function:Kind/Name"),
    }
}
