//! `ccforge.lock` keeps what was released.

use serde_json::json;

use crate::*;

const LOCK: &str = "schemas/ccforge.lock";

fn lock_of(sources: Sources) -> String {
    let project = Project::from_sources(sources).unwrap();
    project.render_lock(&project.infer().unwrap()).unwrap()
}

/// The resource for `after`, once `before` is released. Releasing that too must change nothing.
fn upgrade(before: Value, after: Value) -> Resource {
    let locked = sources(after).with(LOCK, lock_of(sources(before)));
    let resource = infer_from(locked.clone());
    assert!(infer_from(locked.clone().with(LOCK, lock_of(locked))) == resource);
    resource
}

#[test]
fn a_new_property_cannot_take_a_released_name() {
    let before = json!({ "properties": {
        "Id": string(), "KmsKey": string(), "Rules": { "items": { "properties": { "DBName": string() } } },
    }});
    let mut after = before.clone();
    for name in ["ThingId", "KMSKey", "Timeouts"] {
        after["properties"][name] = string();
    }
    after["properties"]["Rules"]["items"]["properties"]["DbName"] = string();
    let property = |resource: &Resource, path| place(resource, path).attribute.property.clone();
    let released = ["thing_id", "kms_key", "rules.db_name"];

    let resource = upgrade(before, after.clone());
    assert_eq!(released.map(|path| property(&resource, path)), ["Id", "KmsKey", "DBName"]);
    assert_eq!(
        (&*resource.own.timeouts, &*property(&resource, "timeouts_2")),
        ("timeouts", "Timeouts")
    );
    assert_eq!(
        released.map(|path| property(&infer(after.clone()), path)),
        ["ThingId", "KmsKey", "DbName"]
    );
}

#[test]
fn a_second_name_outlives_the_clash() {
    let before = json!({ "properties": { "DBName": string(), "DbName": string() } });
    let resource = upgrade(before, json!({ "properties": { "DBName": string() } }));
    assert_eq!(paths(&resource), ["arn", "db_name_2"]);
}

#[test]
fn growing_past_the_budget_retypes_nothing() {
    assert_eq!((infer(fan_out(4, 8)).cut_depth, infer(fan_out(4, 9)).cut_depth), (None, Some(4)));
    let resource = upgrade(fan_out(4, 8), fan_out(4, 9));
    assert_eq!(place(&resource, "top.p0.p0.p0").attribute.ty.terraform(), "object");
}

#[test]
fn shrinking_below_the_budget_retypes_nothing() {
    let resource = upgrade(fan_out(4, 9), fan_out(4, 8));
    assert_eq!(place(&resource, "top.p0.p0.p0").attribute.ty.terraform(), "string");
}

#[test]
fn the_lock_cannot_make_a_type_of_any_size() {
    let sources = sources(fan_out(8, 10)).with(LOCK, lock_of(sources(fan_out(8, 2))));
    assert!(errors(sources).starts_with("schemas/ccforge.lock, at AWS::Test::Thing: keeping its"));
}

#[test]
fn a_new_type_cannot_take_a_released_types_name() {
    let newcomer = schema(json!({ "typeName": "AWS::Test::THING" })).to_string();
    let sources = sources(json!({})).with("schemas/types/new.json", newcomer);
    assert_eq!(infer_from(sources.clone()).type_name, "AWS::Test::THING");
    let resource = infer_from(sources.with(LOCK, lock_of(crate::sources(json!({})))));
    assert_eq!((&*resource.name, &*resource.type_name), ("awscc_test_thing", "AWS::Test::Thing"));
}

#[test]
fn an_excluded_type_keeps_its_entry_and_a_removed_override_leaves_none() {
    let thing = sources(json!({ "properties": { "Id": string(), "Size": string() } }));
    let lock = lock_of(thing.clone().with(OVERRIDES, overrides(&[("Size", "name = \"bulk\"")])));
    snapshot!(lock);
    let excluded = thing.with("schemas/ccforge.toml", "types.exclude = [\"aws::test::*\"]");
    assert_eq!(lock_of(excluded.with(LOCK, lock.clone())), lock);
}
