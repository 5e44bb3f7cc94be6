//! Validation, generated values, identifiers and lists.

use super::*;

#[test]
fn an_invalid_model_is_refused_at_once() {
    let cloud = Cloud::new();
    for (model, fragment) in [
        (json!({}), "#: required key [Width] not found"),
        (json!({ "Width": 1, "Depth": 1 }), "#: extraneous key [Depth] is not permitted"),
        (json!({ "Width": "1" }), "#/Width"),
        (json!({ "Width": 0 }), "#/Width"),
        (json!({ "Width": 1, "Label": "a1" }), "[pattern]"),
        (json!({ "Width": 1, "Notes": { "A": "x" } }), "#/Notes"),
        (json!({ "Width": 1, "Notes": { "a": 1 } }), "#/Notes/a"),
    ] {
        assert_refused(cloud.create(SHELF, model), "Validation", fragment);
    }
    assert!(cloud.models(SHELF).is_empty());
    let event =
        cloud.create(SHELF, json!({ "Width": 1, "Label": "Ünï", "Code": "unchecked" })).unwrap();
    assert_eq!(event["OperationStatus"], "SUCCESS");
}

#[test]
fn a_create_cannot_set_what_only_aws_may() {
    let cloud = Cloud::new();
    for model in
        [json!({ "Width": 1, "Arn": "mine" }), json!({ "Width": 1, "Tags": [{ "Key": "aws:x" }] })]
    {
        assert_eq!(cloud.create(SHELF, model).unwrap()["ErrorCode"], "InvalidRequest");
    }
}

#[test]
fn a_read_has_generated_values_and_valid_defaults_but_nothing_write_only() {
    let cloud = Cloud::new();
    let model = json!({ "Width": 1, "Secret": "s", "Bins": [{ "Pin": "1" }, { "Pin": "2" }] });
    let name = text(&cloud.create(SHELF, model).unwrap()["Identifier"]);
    assert!(name.chars().all(|c| c.is_ascii_alphanumeric()), "{name} breaks its pattern");

    let mut read = cloud.get(SHELF, &name).unwrap();
    let bins = read["Bins"].take();
    let arn = format!("arn:aws:shop:us-east-1:123456789012:shelf/{name}");
    assert_eq!(
        read,
        json!({ "Name": name, "Width": 1, "Colour": "oak", "Arn": arn, "Serial": 1, "Bins": null })
    );
    assert!(bins[0].get("Pin").is_none() && text(&bins[0]["Id"]) != text(&bins[1]["Id"]));
    assert_eq!(cloud.model(SHELF)["Secret"], "s");
    assert_eq!(cloud.get(SHELF, &json!({ "Arn": arn }).to_string()).unwrap()["Name"], name);
}

#[test]
fn a_compound_identifier_is_joined_or_json() {
    let cloud = Cloud::new();
    let model = json!({ "Shelf": "top", "Number": 7 });
    assert_eq!(cloud.create(SLOT, model.clone()).unwrap()["Identifier"], "top|7");
    assert_eq!(cloud.get(SLOT, "top|7").unwrap(), model);
    assert_eq!(cloud.get(SLOT, r#"{"Number":"7","Shelf":"top"}"#).unwrap(), model);
    assert_refused(cloud.get(SLOT, "top"), "Validation", "/properties/Number");
    assert_refused(cloud.get(SLOT, "top|8"), "ResourceNotFound", "top|8");
    assert_refused(cloud.get("Test::Shop::Other", "x"), "TypeNotFound", "Test::Shop::Other");
    let update = json!({ "TypeName": SLOT, "Identifier": "top|7", "PatchDocument": "[]" });
    assert_refused(cloud.call("UpdateResource", update), "UnsupportedAction", "UPDATE");
}

#[test]
fn a_list_needs_its_model_and_has_empty_pages() {
    let cloud = Cloud::with(Options { page_size: 2, ..Options::default() });
    for (shelf, number) in [("top", 1), ("top", 2), ("low", 3), ("top", 4)] {
        cloud.insert(SLOT, json!({ "Shelf": shelf, "Number": number }));
    }
    assert_refused(
        cloud.call("ListResources", json!({ "TypeName": SLOT })),
        "InvalidRequest",
        "[Shelf]",
    );

    let mut input = json!({ "TypeName": SLOT, "ResourceModel": r#"{"Shelf":"top"}"# });
    let mut pages = Vec::new();
    while pages.is_empty() || input["NextToken"].is_string() {
        let output = cloud.call("ListResources", input.clone()).unwrap();
        let page = output["ResourceDescriptions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|found| text(&found["Identifier"]));
        pages.push(page.collect::<Vec<_>>().join(" "));
        input["NextToken"] = output["NextToken"].clone();
    }
    assert_eq!(pages, ["", "top|1 top|2", "", "top|4"]);
}
