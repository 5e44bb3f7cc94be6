//! Loose codes, hooks that stay, and a fixed rate.

use std::collections::BTreeSet;

use ccforge_simulator::Hook;

use super::*;

#[test]
fn bad_input_is_a_general_error_and_what_is_missing_goes_unnamed() {
    let cloud = Cloud::with(Options { loose_codes: true, ..Options::default() });
    let event = cloud.create(SHELF, json!({ "Width": 1, "Serial": 1 })).unwrap();
    assert_eq!(event["ErrorCode"], "GeneralServiceException");
    assert!(text(&event["StatusMessage"]).contains("Status Code: 400"));

    let (name, message) = cloud.get(SHELF, "gone").unwrap_err();
    assert_eq!(name, "ResourceNotFoundException");
    assert!(message.contains("Shelf not found") && !message.contains("gone"), "{message}");
    assert_eq!(cloud.delete(SHELF, "gone").unwrap()["StatusMessage"], "Shelf not found");
}

#[test]
fn throttling_comes_under_either_name() {
    let cloud =
        Cloud::with(Options { loose_codes: true, throttle_rate: 1.0, ..Options::default() });
    let refusals: Vec<_> = (0..20).map(|_| cloud.get(SHELF, "top").unwrap_err()).collect();
    assert!(refusals.iter().all(|(_, message)| message.contains("Rate exceeded")));
    let names: BTreeSet<_> = refusals.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["GeneralServiceException", "ThrottlingException"].into());
}

#[test]
fn a_hook_that_warns_lets_each_request_through() {
    let cloud = Cloud::new();
    let hook =
        Hook { type_name: "Shop::Rules::Hook".into(), message: "No".into(), warns_only: true };
    cloud.attach_hook(SHELF, hook);
    let created = cloud.create(SHELF, json!({ "Name": "top", "Width": 1 })).unwrap();
    for event in [created, cloud.delete(SHELF, "top").unwrap()] {
        let status = cloud.call("GetResourceRequestStatus", event).unwrap();
        assert_eq!(status["ProgressEvent"]["OperationStatus"], "SUCCESS");
        assert_eq!(status["HooksProgressEvent"][0]["FailureMode"], "WARN");
    }
}

#[test]
fn calls_beyond_the_rate_are_throttled() {
    let cloud = Cloud::with(Options { calls_per_second: Some(0.001), ..Options::default() });
    assert_refused(cloud.get(SHELF, "top"), "ResourceNotFound", "top");
    assert_refused(cloud.get(SHELF, "top"), "Throttling", "Rate exceeded");
}
