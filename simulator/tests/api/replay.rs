//! Traces and seeds.

use ccforge_simulator::Trace;

use super::*;

fn replaying(events: Value) -> Cloud {
    let line = |event: &Value| {
        let mut line = json!({
            "format": 1, "type": SHELF, "region": "us-east-1", "identifier": "top",
            "outcome": if event.get("code").is_some() { "failure" } else { "success" },
        });
        line.as_object_mut().unwrap().extend(event.as_object().unwrap().clone());
        format!("{line}\r\n")
    };
    let text: String = events.as_array().unwrap().iter().map(line).collect();
    let cloud = Cloud::new();
    cloud.replay(&Trace::parse("trace.jsonl", &text).unwrap()).unwrap();
    cloud
}

fn widen(width: u8) -> Value {
    json!([{ "op": "replace", "path": "/Width", "value": width }])
}

#[test]
fn a_create_gets_its_identifier_and_its_reads_with_the_callers_secrets() {
    let (policy, ours) = ("arn:aws:iam::100000000001:root", "arn:aws:iam::555566667777:root");
    let cloud = replaying(json!([
        { "call": "read", "code": "ResourceNotFoundException" },
        { "call": "create", "model": { "Width": 1, "Code": "<secret-1>", "Policy": policy } },
        { "call": "read", "code": "ResourceNotFoundException" },
        { "call": "read", "properties": { "Name": "top", "Code": "<secret-1>", "Policy": policy } },
    ]));
    assert_eq!((cloud.models(SHELF).len(), cloud.missed_creates()), (0, vec![2]));
    let event = cloud.create(SHELF, json!({ "Width": 1, "Code": "1234", "Policy": ours })).unwrap();
    assert_eq!(event["Identifier"], "top");
    assert_refused(cloud.get(SHELF, "top"), "ResourceNotFound", "");
    for _ in 0..2 {
        let read = cloud.get(SHELF, "top").unwrap();
        assert_eq!(read, json!({ "Name": "top", "Code": "1234", "Policy": ours }));
    }
    assert!(cloud.missed_creates().is_empty());
}

#[test]
fn a_refusal_lasts_unless_the_trace_got_past_it_and_another_patch_goes_to_the_handler() {
    let refused = |width| json!({ "call": "update", "patch": widen(width), "code": "Busy", "message": "No", "stage": "handler" });
    let cloud = replaying(json!([
        { "call": "read", "properties": { "Name": "top", "Width": 1 } },
        refused(2),
        refused(3),
        { "call": "update", "patch": widen(3) },
        { "call": "read", "properties": { "Name": "top", "Width": 30 } },
    ]));
    let code = |width| cloud.update("top", widen(width)).unwrap()["ErrorCode"].take();
    assert_eq!([code(2), code(2), code(3)], ["Busy"; 3]);
    assert_eq!(code(3), Value::Null);
    assert_eq!(cloud.get(SHELF, "top").unwrap()["Width"], 30);
    assert_eq!(code(4), Value::Null);
    assert_eq!(cloud.get(SHELF, "top").unwrap(), json!({ "Name": "top", "Width": 4 }));
}

#[test]
fn a_seed_is_read_as_it_is_in_the_region_of_its_arn() {
    let properties = json!({ "Name": "top", "Arn": "arn:aws:shop:eu-west-1:111122223333:top" });
    let description = json!({ "Identifier": "top", "Properties": properties.to_string() });
    let output = json!({ "TypeName": SHELF, "ResourceDescription": description });
    let cloud = Cloud::new();
    cloud.replay(&Trace::of_reads("top.json", &format!("{output:#}\n")).unwrap()).unwrap();
    assert_eq!(cloud.call_as("AKID", "eu-west-1").get(SHELF, "top").unwrap(), properties);
    assert!(Trace::of_reads("top.json", "{}").unwrap_err().to_string().contains("get-resource"));
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    for (text, expected) in [
        ("\n{\"format\":1,", "t:2: this is no call"),
        (r#"{"format":2}"#, "t:1: this trace has format 2"),
        (r#"{"type":"A::B::C"}"#, "t:1: this line has no `format`"),
        (" \n", "t: it holds no call"),
    ] {
        let error = Trace::parse("t", text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
