//! UpdateResource.

use ccforge_simulator::Failure;

use super::*;

fn with_shelf() -> Cloud {
    let cloud = Cloud::new();
    let model = json!({
        "Name": "top", "Width": 1, "Secret": "s", "Seed": "42",
        "Frame": { "Material": "steel" }, "Bins": [{ "Size": 1 }], "Tags": [{ "Key": "aws:owner", "Value": "x" }],
    });
    cloud.insert(SHELF, model);
    cloud
}

#[test]
fn all_six_operations_apply_in_order() {
    let cloud = with_shelf();
    let patch = json!([
        { "op": "test", "path": "/Name", "value": "top" },
        { "op": "add", "path": "/Label", "value": "a" },
        { "op": "copy", "from": "/Label", "path": "/Code" },
        { "op": "move", "from": "/Label", "path": "/Frame/Paint" },
        { "op": "replace", "path": "/Width", "value": 2 },
        { "op": "remove", "path": "/Bins" },
    ]);
    assert_eq!(cloud.update("top", patch).unwrap()["OperationStatus"], "SUCCESS");
    let model = cloud.model(SHELF);
    let found = json!([
        model["Label"],
        model["Code"],
        model["Frame"]["Paint"],
        model["Width"],
        model["Bins"]
    ]);
    assert_eq!(found, json!([null, "a", "a", 2, null]));
}

#[test]
fn a_bad_patch_is_refused_and_changes_nothing() {
    let cloud = with_shelf();
    let before = cloud.model(SHELF);
    let id = &before["Frame"]["Id"];
    for (op, path, value, name, fragment) in [
        ("test", "/Width", json!(9), "Validation", "test failed"),
        ("replace", "/Label", json!("a"), "Validation", "noSuchPath"),
        ("replace", "/Width", json!(0), "Validation", "Model validation failed"),
        ("replace", "/Secret", json!("t"), "Validation", "using 'add'"),
        ("add", "/Arn", json!("a"), "Validation", "readOnlyProperties [/properties/Arn]"),
        ("add", "/Bins/0/Id", json!("a"), "Validation", "readOnlyProperties"),
        ("replace", "/Bins", json!([{ "Id": "a" }]), "Validation", "readOnlyProperties"),
        ("replace", "/Frame", json!({ "Material": "steel" }), "Validation", "readOnlyProperties"),
        (
            "replace",
            "/Name",
            json!("top"),
            "NotUpdatable",
            "createOnlyProperties [/properties/Name]",
        ),
        ("add", "/Seed", json!("42"), "NotUpdatable", "/properties/Seed"),
        (
            "replace",
            "/Frame",
            json!({ "Material": "wood", "Id": id }),
            "NotUpdatable",
            "/properties/Frame/Material",
        ),
    ] {
        assert_refused(
            cloud.update("top", json!([{ "op": op, "path": path, "value": value }])),
            name,
            fragment,
        );
    }
    assert_refused(cloud.update("top", json!([])), "Validation", "no operations");
    assert_refused(cloud.update("low", json!([])), "ResourceNotFound", "low");
    assert_eq!(
        cloud.update("top", json!([{ "op": "remove", "path": "/Tags" }])).unwrap()["ErrorCode"],
        "InvalidRequest"
    );
    assert_eq!(cloud.model(SHELF), before);
}

#[test]
fn a_write_only_value_is_lost_unless_it_is_sent_again_or_create_only() {
    let cloud = with_shelf();
    cloud.update("top", json!([{ "op": "add", "path": "/Secret", "value": "t" }])).unwrap();
    assert_eq!(cloud.model(SHELF)["Secret"], "t");
    cloud.update("top", json!([{ "op": "replace", "path": "/Width", "value": 2 }])).unwrap();
    let model = cloud.model(SHELF);
    assert_eq!((model.get("Secret"), &model["Seed"]), (None, &json!("42")));
}

#[test]
fn what_a_read_quirk_adds_is_patched_and_validated() {
    let cloud = with_shelf();
    cloud.on_read(SHELF, |model| model["Finish"] = json!(""));
    cloud.on_write(SHELF, |model, previous| match previous {
        Some(previous)
            if model["Width"].as_u64() > previous["Width"].as_u64().map(|width| width + 1) =>
        {
            Err(Failure::new("NotUpdatable", "one step at a time"))
        }
        _ => Ok(()),
    });
    let widen = |width: u64| json!({ "op": "replace", "path": "/Width", "value": width });
    let mend = json!({ "op": "remove", "path": "/Finish" });
    assert_refused(cloud.update("top", json!([widen(2)])), "Validation", "#/Finish");
    assert_eq!(
        cloud.update("top", json!([widen(3), mend])).unwrap()["StatusMessage"],
        "one step at a time"
    );
    assert_eq!(cloud.update("top", json!([widen(2), mend])).unwrap()["OperationStatus"], "SUCCESS");
}
