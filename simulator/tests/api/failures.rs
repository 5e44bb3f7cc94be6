//! A service that fails badly.

use std::collections::BTreeSet;
use std::time::Duration;

use ccforge_simulator::{Exception, Failure, Lag, Listing, Operation, Quoting, Step};

use super::*;

const LONG: Duration = Duration::from_secs(3600);

fn top() -> Value {
    json!({ "Name": "top", "Width": 1 })
}

fn widen(cloud: &Cloud) -> Result<Value, Refusal> {
    cloud.update("top", json!([{ "op": "replace", "path": "/Width", "value": 2 }]))
}

#[test]
fn reads_lag_after_each_kind_of_write() {
    let cloud = Cloud::with(Options { lag: Lag::Reads(1), ..Options::default() });
    let width = || cloud.get(SHELF, "top").ok().and_then(|read| read["Width"].as_u64());
    cloud.create(SHELF, top()).unwrap();
    assert_eq!([width(), width()], [None, Some(1)]);
    widen(&cloud).unwrap();
    assert_eq!([width(), width()], [Some(1), Some(2)]);
    cloud.delete(SHELF, "top").unwrap();
    assert_eq!([width(), width()], [Some(2), None]);

    cloud.script(Operation::Get, [Step::Stale]);
    assert_eq!([width(), width()], [Some(2), None]);
    for (lag, seen) in [(Lag::Time(LONG), vec![Some(2)]), (Lag::Flicker(LONG), vec![None, Some(2)])]
    {
        cloud.lag(SHELF, lag);
        assert_eq!(Vec::from_iter((0..20).map(|_| width()).collect::<BTreeSet<_>>()), seen);
    }
}

#[test]
fn a_failure_may_name_nothing_or_another_resource() {
    let cloud = Cloud::new();
    let failure = || Failure::new("ServiceTimeout", "");
    let steps = [Step::Fail(failure().naming("low")), Step::FailAfterEffect(failure().unnamed())];
    cloud.script(Operation::Create, steps);
    assert_eq!(cloud.create(SHELF, top()).unwrap()["Identifier"], "low");
    let first = cloud.begin("CreateResource", creation(SHELF, &top())).unwrap();
    assert_eq!([first.get("Identifier"), cloud.poll(&first).get("Identifier")], [None, None]);
    assert_eq!(cloud.identifier(SHELF), "top");
}

#[test]
fn the_failure_rate_yields_every_kind_and_repeats_itself_for_a_seed() {
    let history = || {
        let cloud = Cloud::with(Options { failure_rate: 0.5, ..Options::default() });
        let ends = (0..60).map(|number| {
            let name = format!("s{number}");
            let event = cloud.create(SHELF, json!({ "Name": name, "Width": 1 })).unwrap();
            let is_made = cloud.models(SHELF).contains_key(&name);
            (event["OperationStatus"] == "FAILED", event["Identifier"] == name, is_made)
        });
        ends.collect::<Vec<_>>()
    };
    assert_eq!(history(), history());
    assert_eq!(BTreeSet::from_iter(history()).len(), 5);
}

#[test]
fn a_create_may_run_before_its_resource_exists() {
    let cloud = Cloud::new();
    let late = Step::FailAfterEffect(Failure::new("NotStabilized", ""));
    cloud.script(Operation::Create, [Step::HoldBeforeEffect.and(late)]);
    let event = cloud.create(SHELF, top()).unwrap();
    assert_eq!(event["OperationStatus"], "IN_PROGRESS");
    assert_eq!(cloud.delete(SHELF, "top").unwrap()["ErrorCode"], "NotFound");
    cloud.release();
    assert_eq!(cloud.poll(&event)["ErrorCode"], "NotStabilized");
    assert_eq!(cloud.identifier(SHELF), "top");
}

#[test]
fn replies_can_be_malformed_or_never_come() {
    let cloud = Cloud::new();
    cloud.script(Operation::Create, [Step::Raw(200, "{}".into()), Step::Omit("/ProgressEvent")]);
    for made in [0, 1] {
        assert_eq!(cloud.call("CreateResource", creation(SHELF, &top())), Ok(json!({})));
        assert_eq!(cloud.models(SHELF).len(), made);
    }
    let emptied = Step::Set("/ResourceDescription/Properties", "[]".into());
    cloud.script(Operation::Get, [emptied]);
    assert_eq!(cloud.get(SHELF, "top"), Ok(json!([])));

    cloud.script(Operation::Delete, [Step::HangUp]);
    let request = (cloud.agent.post(cloud.endpoint()))
        .header("Authorization", "Credential=AKID/20260101/us-east-1")
        .header("X-Amz-Target", "CloudApiService.DeleteResource");
    assert!(request.send(json!({ "TypeName": SHELF, "Identifier": "top" }).to_string()).is_err());
    assert!(cloud.models(SHELF).is_empty());
}

#[test]
fn errors_quote_the_model_in_each_encoding() {
    let cloud = Cloud::new();
    let model = json!({ "Secret": "é& b", "Width": 1 });
    let forms = [
        r#""Secret":"é& b""#,
        r#"\"é& b\""#,
        r"\u00e9\u0026 b",
        "%C3%A9%26%20b",
        "%C3%A9%26+b",
        "&#233;&amp; b",
        "eyJTZWNyZXQiOiLDqSYgYiIs",
    ];
    for (quoting, form) in Quoting::ALL.into_iter().zip(forms) {
        let refusal = Exception::new("InvalidRequestException", "Bad").quoting(quoting);
        let failure = Failure::new("InvalidRequest", "Bad").quoting(quoting);
        cloud.script(Operation::Create, [Step::Reject(refusal), Step::Fail(failure)]);
        assert_refused(cloud.create(SHELF, model.clone()), "InvalidRequest", form);
        assert!(text(&cloud.create(SHELF, model.clone()).unwrap()["StatusMessage"]).contains(form));
    }
}

#[test]
fn standing_steps_and_a_closure_decide_what_the_script_does_not() {
    let cloud = Cloud::new();
    let refusal = |name| Step::Reject(Exception::new(name, ""));
    cloud.on_call(move |call| (call.text("Identifier") == Some("top")).then(|| refusal("Chosen")));
    cloud.during(Duration::ZERO, SHELF, Operation::Get, refusal("Brief"));
    cloud.always(SHELF, Operation::Get, refusal("Always"));
    let met = |name| cloud.get(SHELF, name).unwrap_err().0;
    assert_eq!([met("top"), met("top"), met("top")], ["Brief", "Always", "Always"]);
    cloud.clear_script();
    assert_eq!([met("top"), met("low")], ["Chosen", "ResourceNotFoundException"]);
}

#[test]
fn a_hidden_resource_can_only_be_deleted() {
    let cloud = Cloud::new();
    cloud.hide(SHELF);
    cloud.create(SHELF, top()).unwrap();
    assert_refused(cloud.get(SHELF, "top"), "ResourceNotFound", "top");
    assert_refused(widen(&cloud), "ResourceNotFound", "top");
    assert_eq!(cloud.delete(SHELF, "top").unwrap()["OperationStatus"], "SUCCESS");
}

#[test]
fn an_identifier_that_starts_like_json_works_only_in_the_json_form() {
    let cloud = Cloud::new();
    cloud.json_identifiers(SLOT);
    let identifier = text(&cloud.create(SLOT, json!({ "Number": 1 })).unwrap()["Identifier"]);
    assert_refused(cloud.get(SLOT, &identifier), "Validation", "is not valid for identifier");
    let shelf = identifier.strip_suffix("|1").unwrap();
    for shelf in [shelf.into(), serde_json::from_str::<Value>(shelf).unwrap()] {
        let form = json!({ "Shelf": shelf, "Number": "1" }).to_string();
        assert_eq!(cloud.get(SLOT, &form).unwrap()["Number"], 1);
    }
}

#[test]
fn a_new_resource_cannot_be_used_at_once() {
    let failure = Failure::new("InvalidRequest", "The role cannot be assumed");
    for (delay, status) in [(LONG, "FAILED"), (Duration::ZERO, "SUCCESS")] {
        let cloud = Cloud::new();
        cloud.slow_to_appear(SHELF, delay, failure.clone());
        cloud.create(SHELF, top()).unwrap();
        let end = |shelf: &Value| cloud.create(SLOT, json!({ "Shelf": shelf })).unwrap();
        assert_eq!(end(&cloud.model(SHELF)["Arn"])["OperationStatus"], status);
        assert_eq!(end(&"topmost".into())["OperationStatus"], "SUCCESS");
    }
}

#[test]
fn a_listing_may_say_more_or_never_end() {
    let cloud = Cloud::new();
    cloud.insert(SHELF, top());
    let page = |listing, token: &str| {
        cloud.list_as(SHELF, listing);
        cloud.call("ListResources", json!({ "TypeName": SHELF, "NextToken": token })).unwrap()
    };
    let listed = |listing| {
        let properties = text(&page(listing, "full:")["ResourceDescriptions"][0]["Properties"]);
        serde_json::from_str::<serde_json::Value>(&properties).unwrap()
    };
    assert_eq!(listed(Listing::With(vec!["Width".into()])), top());
    assert_eq!(listed(Listing::Whole), cloud.reported(SHELF, "top"));
    let next = |listing, token: &str| text(&page(listing, token)["NextToken"]);
    let token = next(Listing::EndlessEmpty, "full:");
    assert_ne!(next(Listing::EndlessEmpty, &token), token);
    assert_eq!(next(Listing::SameToken, "a"), next(Listing::SameToken, "b"));
}
