//! Progress, client tokens, cancelling, hooks and STS.

use ccforge_simulator::{Failure, Hook, Operation, Step};

use super::*;

fn shelf(name: &str) -> Value {
    json!({ "Name": name, "Width": 1 })
}

fn deletion(name: &str) -> Value {
    json!({ "TypeName": SHELF, "Identifier": name })
}

#[test]
fn a_request_holds_its_resource_until_it_ends() {
    let cloud = Cloud::new();
    cloud.script(Operation::Create, [Step::Hold]);
    let first = cloud.begin("CreateResource", creation(SHELF, &json!({ "Width": 1 }))).unwrap();
    assert!(first["OperationStatus"] == "IN_PROGRESS" && first.get("Identifier").is_none());

    let later = cloud.poll(&first);
    assert!(
        later["OperationStatus"] == "IN_PROGRESS"
            && later["RetryAfter"].as_f64() > later["EventTime"].as_f64()
    );
    assert_refused(
        cloud.call("DeleteResource", deletion(&text(&later["Identifier"]))),
        "ConcurrentOperation",
        "",
    );
    cloud.release();
    assert_eq!(cloud.poll(&first)["OperationStatus"], "SUCCESS");
    let cancel =
        cloud.call("CancelResourceRequest", json!({ "RequestToken": first["RequestToken"] }));
    assert_refused(cancel, "Validation", "SUCCESS");
}

#[test]
fn a_cancelled_delete_leaves_the_resource() {
    let cloud = Cloud::new();
    cloud.create(SHELF, shelf("top")).unwrap();
    cloud.script(Operation::Delete, [Step::Hold]);
    let event = cloud.begin("DeleteResource", deletion("top")).unwrap();
    let cancel = || {
        cloud
            .begin("CancelResourceRequest", json!({ "RequestToken": event["RequestToken"] }))
            .unwrap()
    };
    assert_eq!(cancel()["OperationStatus"], "CANCEL_IN_PROGRESS");
    assert_eq!(cancel()["OperationStatus"], "CANCEL_COMPLETE");
    assert_eq!(cloud.identifier(SHELF), "top");

    let filter = json!({ "ResourceRequestStatusFilter": { "Operations": ["DELETE"] } });
    let listed = cloud.call("ListResourceRequests", filter).unwrap();
    assert_eq!(listed["ResourceRequestStatusSummaries"], json!([cloud.poll(&event)]));
}

#[test]
fn a_client_token_makes_a_retry_harmless() {
    let cloud = Cloud::new();
    let send = |token: &str, width: u64| {
        let mut input = creation(SHELF, &json!({ "Width": width }));
        input["ClientToken"] = token.into();
        cloud.begin("CreateResource", input)
    };
    cloud.script(Operation::Create, [Step::LoseReply]);
    assert_refused(send("a", 1), "ServiceInternalError", "");
    let retried = send("a", 1).unwrap();
    assert_eq!(retried["Identifier"], cloud.identifier(SHELF));
    assert_refused(send("a", 2), "ClientTokenConflict", &text(&retried["RequestToken"]));
    assert_refused(send("a_b", 1), "Validation", "ClientToken");
}

#[test]
fn handlers_fail_in_the_progress_event() {
    let cloud = Cloud::new();
    let failure = Failure::new("NotStabilized", "");
    cloud.script_for(
        SHELF,
        Operation::Create,
        [Step::Fail(failure.clone()), Step::FailAfterEffect(failure)],
    );
    let ending =
        |event: Value| json!([event["ErrorCode"], event["Identifier"], cloud.models(SHELF).len()]);
    assert_eq!(
        ending(cloud.create(SHELF, json!({ "Width": 1 })).unwrap()),
        json!(["NotStabilized", null, 0])
    );
    assert_eq!(
        ending(cloud.create(SHELF, shelf("top")).unwrap()),
        json!(["NotStabilized", "top", 1])
    );
    assert_eq!(
        ending(cloud.create(SHELF, shelf("top")).unwrap()),
        json!(["AlreadyExists", "top", 1])
    );
    let missing = cloud.begin("DeleteResource", deletion("low")).unwrap();
    assert_eq!(ending(cloud.poll(&missing)), json!(["NotFound", "low", 1]));
}

#[test]
fn a_hook_fails_a_request_unless_it_only_warns() {
    let cloud = Cloud::new();
    for (warns_only, status, mode) in [(false, "FAILED", "FAIL"), (true, "SUCCESS", "WARN")] {
        let hook =
            Hook { type_name: "Test::Shop::Guard".into(), message: "too wide".into(), warns_only };
        cloud.script(Operation::Create, [Step::Hook(hook)]);
        let token = &cloud.create(SHELF, shelf("top")).unwrap()["RequestToken"];
        let output =
            cloud.call("GetResourceRequestStatus", json!({ "RequestToken": token })).unwrap();
        assert_eq!(output["ProgressEvent"]["OperationStatus"], status);
        assert_eq!(output["HooksProgressEvent"][0]["FailureMode"], mode);
    }
}

#[test]
fn an_assumed_role_acts_in_its_account_until_it_expires() {
    let cloud = Cloud::new();
    let role =
        "Action=AssumeRole&RoleSessionName=s&RoleArn=arn%3Aaws%3Aiam%3A%3A210987654321%3Arole%2Fr";
    let (_, xml) = cloud.post("AKID", None, role);
    let key = xml.split_once("<AccessKeyId>").unwrap().1.split_once('<').unwrap().0;
    assert!(
        cloud
            .post(key, None, "Action=GetCallerIdentity")
            .1
            .contains("<Account>210987654321</Account>")
    );
    cloud.expire_sessions();
    assert!(
        cloud.post(key, Some("ListResourceRequests"), "{}").1.contains("ExpiredTokenException")
    );

    let calls = cloud.calls();
    assert_eq!(calls[0].text("RoleSessionName"), Some("s"));
    assert_eq!((calls[2].access_key(), calls[2].region()), (Some(key), Some("us-east-1")));
}
