//! Accounts and regions.

use ccforge_simulator::Place;

use super::*;

#[test]
fn each_region_and_account_has_its_own_resources_and_requests() {
    let cloud = Cloud::new();
    cloud.add_key("OTHER", "222222222222");
    let event = cloud.create(SHELF, json!({ "Name": "top", "Width": 1 })).unwrap();
    for (key, region) in [("AKID", "cn-north-1"), ("OTHER", "us-east-1")] {
        assert_refused(cloud.call_as(key, region).get(SHELF, "top"), "ResourceNotFound", "top");
        assert_eq!(cloud.delete(SHELF, "top").unwrap()["ErrorCode"], "NotFound");
        let listed = cloud.call("ListResources", json!({ "TypeName": SHELF })).unwrap();
        assert_eq!(listed.get("NextToken"), None);
        let status = cloud.call("GetResourceRequestStatus", event.clone());
        assert_refused(status, "RequestTokenNotFound", "");
        cloud.create(SHELF, json!({ "Name": "top", "Width": 2 })).unwrap();
    }
    assert_eq!(cloud.models(SHELF).len(), 3);
    let arn = |place| text(&cloud.at(place).model(SHELF)["Arn"]);
    assert!(arn(Place::region("cn-north-1")).contains(":cn-north-1:1234"));
    assert!(arn(Place::new("222222222222", "us-east-1")).contains(":222222222222:"));
}

#[test]
fn a_global_type_is_shared_by_regions_but_not_by_accounts() {
    let cloud = Cloud::new();
    cloud.make_global(SHELF);
    cloud.add_key("OTHER", "222222222222");
    cloud.at(Place::region("eu-west-1")).insert(SHELF, json!({ "Name": "top", "Width": 1 }));
    assert_eq!(cloud.call_as("AKID", "us-west-2").get(SHELF, "top").unwrap()["Width"], 1);
    assert_refused(cloud.call_as("OTHER", "eu-west-1").get(SHELF, "top"), "ResourceNotFound", "");
}

#[test]
fn a_list_of_every_region_holds_what_cannot_be_read_here() {
    let cloud = Cloud::new();
    cloud.list_every_region(SHELF);
    cloud.insert(SHELF, json!({ "Name": "near", "Width": 1 }));
    cloud.at(Place::region("eu-west-1")).insert(SHELF, json!({ "Name": "far", "Width": 1 }));
    cloud.at(Place::new("222222222222", "us-east-1")).insert(SHELF, json!({ "Name": "theirs" }));
    let page = cloud.call("ListResources", json!({ "TypeName": SHELF, "NextToken": "full:" }));
    let listed = page.unwrap()["ResourceDescriptions"].take();
    let names: Vec<_> = listed.as_array().unwrap().iter().map(|one| &one["Identifier"]).collect();
    assert_eq!(names, ["far", "near"]);
    assert_refused(cloud.get(SHELF, "far"), "GeneralService", "Status Code: 301");
    assert_refused(cloud.get(SHELF, "theirs"), "ResourceNotFound", "theirs");
}
