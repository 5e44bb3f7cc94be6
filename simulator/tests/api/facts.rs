//! The behaviours that override files state.

use ccforge_simulator::Facts;

use super::*;

const TILL: &str = "Test::Shop::Till";

/// A service with these behaviours, by property, and one till named `it`.
fn till(behaviours: &[(&str, &str)], mut model: Value) -> Cloud {
    let cloud = Cloud::new();
    for (path, keys) in behaviours {
        cloud.behave(TILL, &format!("/properties/{path}"), keys);
    }
    model["Name"] = "it".into();
    assert_eq!(cloud.create(TILL, model).unwrap()["OperationStatus"], "SUCCESS");
    cloud
}

impl Cloud {
    /// Sets or, with null, removes values of the till. The error is the handler's message.
    fn edit(&self, edits: Value) -> Result<Value, String> {
        let operations = edits.as_object().unwrap().iter().map(|(path, value)| match value {
            Value::Null => json!({ "op": "remove", "path": format!("/{path}") }),
            _ => json!({ "op": "add", "path": format!("/{path}"), "value": value }),
        });
        let event = self.patch(TILL, "it", operations.collect()).unwrap();
        if event["OperationStatus"] == "SUCCESS" {
            return Ok(self.get(TILL, "it").unwrap());
        }
        assert_eq!(event["ErrorCode"], "InvalidRequest");
        Err(text(&event["StatusMessage"]))
    }
}

#[test]
fn each_spelling_is_stored_in_the_services_form_and_then_stays() {
    let cases = [
        ("exact", json!(r#"{"a":1}"#), r#"{"a":1}"#),
        ("json", json!("{\"a, \\\"b\":[7.0,\n1e3]}"), r#"{"a, \"b": [7.0, 1e3]}"#),
        ("json-text", json!({ "a": 1 }), r#"{"a":1}"#),
        ("policy", json!(r#"{"Action": ["s3:*"]}"#), r#"{"Action":"s3:*"}"#),
        ("timestamp", json!("2026-01-01T02:00:00+02:00"), "2026-01-01T00:00:00.000Z"),
        ("timestamp", json!("1970-01-01T00:00:00+02:00"), "1970-01-01T00:00:00+02:00"),
        ("arn-or-id", json!("a"), "arn:aws:shop:us-east-1:123456789012:resource/a"),
        ("any-case", json!("Shop-Cache"), "shop-cache"),
        ("version-prefix", json!("8.0"), "8.0.39"),
        ("latest", json!("LATEST"), "1.4.0"),
        ("trailing-dot", json!("example.com"), "example.com."),
        ("trailing-slash", json!("images/"), "images"),
        ("ssh-key", json!("ssh-ed25519 AAAA me@home"), "ssh-ed25519 AAAA simulated\n"),
        ("rate", json!("rate(60 minutes)"), "rate(1 hour)"),
        ("rate", json!("rate(90 minutes)"), "rate(90 minutes)"),
    ];
    for (spelling, given, stored) in cases {
        let cloud =
            till(&[("Text", &format!("spelling = [{spelling:?}]"))], json!({ "Text": given }));
        assert_eq!(cloud.model(TILL)["Text"], stored, "{spelling}");
        assert_eq!(cloud.edit(json!({ "Speed": 1 })).unwrap()["Text"], stored, "{spelling}");
    }
}

#[test]
fn a_lower_cased_name_is_found_in_any_case_and_an_enum_keeps_its_own() {
    let cloud = Cloud::new();
    cloud.behave(TILL, "/properties/Name", r#"spelling = ["any-case"]"#);
    cloud.behave(TILL, "/properties/Mode", r#"spelling = ["any-case"]"#);
    let event = cloud.create(TILL, json!({ "Name": "Main", "Mode": "Fast" })).unwrap();
    assert_eq!(event["Identifier"], "main");
    let read = cloud.get(TILL, "MAIN").unwrap();
    assert_eq!([&read["Name"], &read["Mode"]], ["main", "Fast"]);
}

#[test]
fn usual_values_are_filled_in_and_lists_are_extended_and_sorted() {
    let cloud = till(
        &[
            ("Speed", "usual = 3"),
            ("Mode", r#"usual = "not in the enum""#),
            ("LaneMappings/*/Width", "usual = 2"),
            ("Lanes", "order = 'unordered'\nextended = true\nusual = ['b']"),
            ("Feed", "read_back = false"),
        ],
        json!({ "Lanes": ["a", "c"], "LaneMappings": [{}, { "Width": 1 }], "Feed": "news" }),
    );
    let mut read = cloud.get(TILL, "it").unwrap();
    read["FeedArn"].take();
    let mappings = json!([{ "Width": 2 }, { "Width": 1 }]);
    let expected = json!({
        "Name": "it", "Speed": 3, "Lanes": ["c", "b", "a"], "LaneMappings": mappings, "FeedArn": null,
    });
    assert_eq!(read, expected);
    assert_eq!(cloud.model(TILL)["Feed"], "news");
}

#[test]
fn a_removal_is_ignored_and_the_reset_value_works() {
    let cloud = till(&[("Speed", "reset = 1")], json!({ "Speed": 9, "Feed": "news" }));
    let read = cloud.edit(json!({ "Speed": null, "Feed": null })).unwrap();
    assert_eq!((&read["Speed"], read.get("Feed")), (&json!(9), None));
    assert_eq!(cloud.edit(json!({ "Speed": 1 })).unwrap()["Speed"], 1);
}

#[test]
fn what_is_kept_moves_with_its_element() {
    let lane = |id, width| json!({ "LaneId": id, "Width": width });
    let lanes = json!({ "LaneMappings": [lane("a", 1), lane("b", 2)] });
    let cloud = till(&[("LaneMappings/*/Width", "removal_ignored = true")], lanes);
    let moved = json!([{ "LaneId": "b" }, { "LaneId": "a" }, { "LaneId": "c" }]);
    let read = cloud.edit(json!({ "LaneMappings": moved })).unwrap();
    assert_eq!(read["LaneMappings"], json!([lane("b", 2), lane("a", 1), { "LaneId": "c" }]));
}

#[test]
fn a_value_that_acts_survives_when_left_out_and_is_noted_when_carried() {
    let code = |zip| json!({ "Zip": zip });
    let cloud = till(&[("Code", "resend = false")], json!({ "Code": code("old") }));
    cloud.change(TILL, "it", |model| model["Code"] = code("new"));
    cloud.edit(json!({ "Speed": 1 })).unwrap();
    cloud.edit(json!({ "Speed": 2, "Code": {} })).unwrap();
    assert_eq!((&cloud.model(TILL)["Code"], cloud.resent(TILL)), (&code("new"), vec![]));

    cloud.edit(json!({ "Code": code("old") })).unwrap();
    assert_eq!(cloud.model(TILL)["Code"], code("old"));
    assert_eq!(cloud.resent(TILL), [("/Code".to_owned(), code("old"))]);
}

#[test]
fn a_twin_is_filled_in_and_refused_once_stale() {
    let cloud = till(
        &[
            ("Lanes", "twin = '/properties/LaneMappings'"),
            ("Rules/*/WordBase64", "twin = '/properties/Rules/*/Word'\nmessage = 'They differ.'"),
        ],
        json!({ "Lanes": ["a"], "Rules": [{ "Word": "hi" }, { "WordBase64": "eW8=" }] }),
    );
    let read = cloud.edit(json!({ "Speed": 1 })).unwrap();
    assert_eq!(read["LaneMappings"], json!([{ "LaneId": "a" }]));
    assert_eq!([&read["Rules"][0]["WordBase64"], &read["Rules"][1]["Word"]], ["aGk=", "yo"]);

    assert!(cloud.edit(json!({ "Lanes": ["a", "b"] })).unwrap_err().contains("LaneMappings"));
    assert_eq!(cloud.edit(json!({ "Rules/1/Word": "hi" })).unwrap_err(), "They differ.");
    let read = cloud.edit(json!({ "Lanes": null, "LaneMappings/0/LaneId": "z" })).unwrap();
    assert_eq!(read["Lanes"], json!(["z"]));
}

#[test]
fn a_list_mirrors_an_object_unless_it_has_several_twins() {
    let twin = "twin = '/properties/Lanes'";
    let (lanes, front) = (json!(["a", "b"]), json!({ "Lanes": ["a", "b"] }));
    assert_eq!(till(&[("Front", twin)], json!({ "Lanes": lanes })).model(TILL)["Front"], front);

    let cloud = till(&[("Front", twin), ("LaneMappings", twin)], json!({ "Front": front }));
    let read = cloud.edit(json!({ "Speed": 1 })).unwrap();
    assert_eq!((&read["Lanes"], read.get("LaneMappings")), (&lanes, None));
    assert!(cloud.edit(json!({ "Front/Lanes": ["c"] })).is_err());
}

#[test]
fn a_derived_value_goes_stale_unless_the_caller_gave_it() {
    let behaviours = [("Speed", "usual = 3000\nderived_from = ['/properties/Mode']")];
    let cloud = till(&behaviours, json!({ "Mode": "Fast" }));
    assert_eq!(cloud.edit(json!({ "Feed": "news" })).unwrap()["Speed"], 3000);
    let refusal = cloud.edit(json!({ "Mode": "Slow" })).unwrap_err();
    assert_eq!(refusal, "The parameter speed is not supported for this mode.");
    assert_eq!(cloud.edit(json!({ "Mode": "Slow", "Speed": null })).unwrap().get("Speed"), None);

    let cloud = till(&behaviours, json!({ "Mode": "Fast", "Speed": 3000 }));
    assert_eq!(cloud.edit(json!({ "Mode": "Slow" })).unwrap()["Speed"], 3000);
}

#[test]
fn an_empty_value_from_a_read_fails_the_update_late() {
    let cloud = till(&[("Alarm/OnFailure", "empty_refused = true")], json!({}));
    assert!(cloud.edit(json!({ "Speed": 1 })).unwrap_err().contains("'alarm.onFailure'"));
    let read = cloud.edit(json!({ "Speed": 1, "Alarm/OnFailure": null })).unwrap();
    assert_eq!(read["Alarm"], json!({ "OnFailure": {} }));
}

#[test]
fn a_read_only_value_follows_its_source_and_nothing_else() {
    let cloud = till(&[("FeedArn", "follows = ['/properties/Feed']")], json!({}));
    let arn = |edits| cloud.edit(edits).unwrap()["FeedArn"].take();
    assert_eq!(arn(json!({ "Speed": 1 })), Value::Null);
    let first = arn(json!({ "Feed": "news" }));
    assert!(text(&first).starts_with("arn:"));
    assert_eq!(arn(json!({ "Speed": 2 })), first);
    assert_ne!(text(&arn(json!({ "Feed": "sport" }))), first);
    assert_eq!(arn(json!({ "Feed": null })), Value::Null);
}

#[test]
fn a_change_needs_the_value_that_goes_with_it() {
    let keys = "resend = false\ngoes_with = ['/properties/Mode']";
    let cloud = till(&[("Code", keys)], json!({ "Code": { "Zip": "a" }, "Mode": "Fast" }));
    cloud.edit(json!({ "Speed": 1 })).unwrap();
    let refusal = cloud.edit(json!({ "Mode": "Slow", "Code": {} })).unwrap_err();
    assert_eq!(refusal, "Code is required to update Mode");
    let read = cloud.edit(json!({ "Mode": "Slow", "Code": { "Zip": "a" } })).unwrap();
    assert_eq!(read["Mode"], "Slow");
}

#[test]
fn a_member_is_dropped_though_its_object_is_kept_and_no_read_has_what_is_for_the_delete() {
    let cloud = till(
        &[
            ("Code", "resend = false"),
            ("Code/Zip", "dropped_when_missing = true"),
            ("Feed", "delete_only = true"),
            ("Text", "keeps_data = 'when-set'"),
        ],
        json!({ "Code": { "Zip": "a" }, "Feed": "news", "Text": "last" }),
    );
    let read = cloud.get(TILL, "it").unwrap();
    assert_eq!([read.get("Feed"), read.get("Text")], [None, None]);
    cloud.edit(json!({ "Speed": 1 })).unwrap();
    assert_eq!(cloud.model(TILL)["Code"], json!({}));
}

#[test]
fn the_entries_of_a_place_add_up_and_a_bad_one_is_shown() {
    let entry = |key: &str, value: Value| json!({ "type": TILL, "pointer": "/properties/Lanes", key: value });
    let entries = [
        entry("twin", json!("/properties/Front")),
        entry("twin", json!("/properties/LaneMappings")),
        entry("resend", json!(false)),
        entry("usual", json!(["z"])),
    ];
    let facts = Facts::new(entries).unwrap();
    let essential = facts.essentials().of(TILL)[0].clone();
    assert_eq!((essential.usual, essential.resend), (None, Some(false)));

    let cloud = Cloud::with(Options { facts, ..Options::default() });
    cloud.insert(TILL, json!({ "Name": "a", "Front": { "Lanes": ["a"] } }));
    cloud.insert(TILL, json!({ "Name": "b", "LaneMappings": [{ "LaneId": "b" }] }));
    cloud.insert(TILL, json!({ "Name": "z" }));
    for (name, model) in cloud.models(TILL) {
        assert_eq!(model["Lanes"], json!([name]));
    }
    let error = format!("{:#}", Facts::new([entry("twin", json!("Mode"))]).unwrap_err());
    assert!(error.contains(TILL) && error.contains("`Mode`"), "{error}");
}
