use serde_json::{Value, json};

use super::*;
use crate::Sources;

const TYPE: &str = "Test::Shop::Till";

fn project(overrides: &str) -> Project {
    let text = json!({ "type": "string" });
    let texts = json!({ "type": "array", "items": text });
    let schema = json!({
        "typeName": TYPE,
        "properties": {
            "Label": text, "Text": text, "Feed": text, "FeedStamp": text, "Secret": text,
            "Speed": { "type": "integer" },
            "Lit": { "type": "boolean", "default": true },
            "Lanes": texts,
            "Alarm": {
                "type": "object",
                "properties": { "Targets": texts, "Note": text, "State": text },
            },
        },
        "primaryIdentifier": ["/properties/Label"],
        "readOnlyProperties": ["/properties/FeedStamp", "/properties/Alarm/State"],
        "writeOnlyProperties": ["/properties/Secret"],
        "handlers": { "create": {}, "read": {}, "update": {}, "delete": {} },
    });
    let sources = Sources::default()
        .with("schemas/types/till.json", schema.to_string())
        .with("schemas/overrides/own.toml", format!("format = 1\n{overrides}"));
    Project::from_sources(sources).unwrap()
}

fn lesson(overrides: &str, calls: &[Value]) -> Lesson {
    let line = |call: &Value| {
        let outcome = if call.get("code").is_some() { "failure" } else { "success" };
        let mut line = json!({
            "format": 1, "type": TYPE, "region": "eu-west-1", "identifier": "main", "outcome": outcome,
        });
        line.as_object_mut().unwrap().extend(call.as_object().unwrap().clone());
        format!("{line}\n")
    };
    let trace = Trace::parse("t", &calls.iter().map(line).collect::<String>()).unwrap();
    let file = Path::new("calls/111122223333.jsonl");
    study(&project(overrides).infer().unwrap(), &[(file, trace)], false)
}

fn learned(calls: &[Value]) -> Vec<String> {
    stated(&lesson("", calls))
}

fn stated(lesson: &Lesson) -> Vec<String> {
    let short = |it: &lesson::Proposal| {
        format!("{} {} = {}", it.pointer.trim_start_matches("/properties/"), it.key, it.value)
    };
    lesson.proposals.iter().map(short).collect()
}

fn labelled(mut model: Value) -> Value {
    model["Label"] = "main".into();
    model
}

fn create(model: Value) -> Value {
    json!({ "call": "create", "model": labelled(model) })
}

fn read(properties: Value) -> Value {
    json!({ "call": "read", "properties": labelled(properties) })
}

/// Null removes.
fn update(edits: Value) -> Value {
    let patch = edits.as_object().unwrap().iter().map(|(path, value)| match value {
        Value::Null => json!({ "op": "remove", "path": format!("/{path}") }),
        _ => json!({ "op": "add", "path": format!("/{path}"), "value": value }),
    });
    json!({ "call": "update", "patch": Value::from_iter(patch) })
}

fn refused(mut call: Value, message: &str) -> Value {
    (call["code"], call["message"]) = ("InvalidRequest".into(), message.into());
    call
}

#[test]
fn an_echo_teaches_nothing() {
    let model =
        json!({ "Speed": 3, "Lanes": ["b", "a", "b"], "Secret": "<secret-1>", "Alarm": {} });
    let echo = json!({ "Speed": "3", "Lanes": ["b", "a", "b"], "Lit": true, "Text": "" });
    let later = json!({ "Lanes": ["b", "a", "b"], "Lit": true, "Text": "" });
    let calls = [create(model), read(echo), update(json!({ "Speed": null })), read(later)];
    let lesson = lesson("", &calls);
    assert_eq!(
        file::printed(&lesson).unwrap(),
        "# The calls show no fact that the project lacks.\n"
    );
}

#[test]
fn each_spelling_is_told_from_the_others_and_from_a_change() {
    let cases = [
        ("Shop", "shop", Some("any-case")),
        ("a.org", "a.org.", Some("trailing-dot")),
        ("img/", "img", Some("trailing-slash")),
        ("8.0", "8.0.39", Some("version-prefix")),
        ("LATEST", "1.4.0", Some("latest")),
        ("k1", "arn:aws:kms:eu-west-1:1:key/k1", Some("arn-or-id")),
        ("2026-01-01T02:00:00+02:00", "2026-01-01T00:00:00.000Z", Some("timestamp")),
        ("rate(60 minutes)", "rate(1 hour)", Some("rate")),
        ("ssh-rsa AAAA me", "ssh-rsa AAAA it\n", Some("ssh-key")),
        (r#"{"a":1}"#, r#"{ "a": 1 }"#, Some("json")),
        (
            r#"{"Statement":[{"Action":["a"]}]}"#,
            r#"{"Statement":[{"Action":"a"}]}"#,
            Some("policy"),
        ),
        ("8.0", "8.01", None),
        ("k1", "arn:aws:kms:eu-west-1:1:key/ok1", None),
        (r#"{"a":[1,2]}"#, r#"{"a":[2,1]}"#, None),
    ];
    for (sent, stored, spelling) in cases {
        let lesson =
            lesson("", &[create(json!({ "Text": sent })), read(json!({ "Text": stored }))]);
        let expected = spelling.map(|name| format!("Text spelling = [\"{name}\"]"));
        assert_eq!(stated(&lesson), Vec::from_iter(expected), "{sent}");
        assert_eq!(lesson.notes.len(), usize::from(spelling.is_none()), "{sent}");
    }
}

#[test]
fn a_usual_value_is_no_id_no_copy_and_nobodys_later_change() {
    let filled = |text: &str| {
        learned(&[create(json!({ "Feed": "news" })), read(json!({ "Feed": "news", "Text": text }))])
    };
    assert_eq!(filled("gp3"), [r#"Text usual = "gp3""#]);
    assert_eq!(filled("0.0.0.0/0"), [r#"Text usual = "0.0.0.0/0""#]);
    let own = [
        "123456789012",
        "arn:aws:s3:::logs",
        "sg-0a1b2c3d",
        "main-logs",
        "news",
        "eu-west-1b",
        "10.0.0.7",
        "sun:05:00-sun:06:00",
        "<secret-1>",
    ];
    own.iter().for_each(|text| assert_eq!(filled(text), [""; 0], "{text}"));

    let speed = |speed| read(json!({ "Speed": speed }));
    assert_eq!(learned(&[create(json!({})), read(json!({})), speed(9)]), [""; 0]);
    assert_eq!(learned(&[create(json!({})), speed(1), create(json!({})), speed(2)]), [""; 0]);
}

#[test]
fn a_usual_value_has_no_read_only_member() {
    let filled = |alarm| learned(&[create(json!({})), read(json!({ "Alarm": alarm }))]);
    assert_eq!(filled(json!({ "Note": "n", "State": "on" })), [r#"Alarm usual = {"Note":"n"}"#]);
    assert_eq!(filled(json!({ "State": "on" })), [""; 0]);
}

#[test]
fn a_derived_value_is_usual_only_once_it_was_seen_twice() {
    let derived = format!(
        "[[behaviour]]\ntype = '{TYPE}'\npointer = '/properties/Speed'\n\
         derived_from = ['/properties/Feed']\nreason = 'r'"
    );
    let calls = |feed| [create(json!({ "Feed": feed })), read(json!({ "Feed": feed, "Speed": 4 }))];
    let once = lesson(&derived, &calls("a"));
    assert!(once.proposals.is_empty() && once.notes[0].contains("depends on other values"));
    assert_eq!(stated(&lesson(&derived, &[calls("a"), calls("b")].concat())), ["Speed usual = 4"]);
}

#[test]
fn lists_show_their_order_and_additions_and_reads_what_they_lack() {
    let lanes = |sent: Value, stored: Value| {
        learned(&[create(json!({ "Lanes": sent })), read(json!({ "Lanes": stored }))])
    };
    assert_eq!(lanes(json!(["a", "b"]), json!(["b", "a"])), [r#"Lanes order = "unordered""#]);
    assert_eq!(lanes(json!(["a", "b"]), json!(["z", "a", "b"])), ["Lanes extended = true"]);
    assert_eq!(lanes(json!([]), json!(["z"])), [""; 0]);
    assert_eq!(lanes(json!(["a"]), Value::Null), ["Lanes read_back = false"]);
    assert_eq!(learned(&[create(json!({ "Speed": 0, "Lit": true })), read(json!({}))]), [""; 0]);
}

#[test]
fn a_removal_counts_as_ignored_only_once_reads_have_caught_up() {
    let model = json!({ "Text": "old" });
    let start =
        [create(model.clone()), read(model.clone()), update(json!({ "Text": null })), read(model)];
    assert_eq!(learned(&start), ["Text removal_ignored = true"]);
    assert_eq!(learned(&[&start[..], &[read(json!({}))]].concat()), [""; 0]);
    let cleared = [update(json!({ "Text": "" })), read(json!({}))];
    assert_eq!(learned(&[&start[..], &cleared].concat()), [r#"Text reset = """#]);
}

#[test]
fn an_empty_value_is_refused_if_the_error_or_the_retry_points_at_it() {
    let stored = json!({ "Alarm": { "Targets": [], "Note": "" } });
    let after = |message, retry: Option<Value>| {
        let calls = [
            create(json!({})),
            read(stored.clone()),
            refused(update(json!({ "Speed": 1 })), message),
        ];
        learned(&Vec::from_iter(calls.into_iter().chain(retry)))
    };
    let fact = ["Alarm/Targets empty_refused = true"];
    assert_eq!(after("Value at 'alarm.targets' must not be empty", None), fact);
    assert_eq!(after("No", Some(update(json!({ "Speed": 1, "Alarm/Targets": null })))), fact);
    assert_eq!(after("No", Some(update(json!({ "Speed": 1, "Alarm": null })))), [""; 0]);
    assert_eq!(after("Targets are busy", Some(update(json!({ "Speed": 1 })))), [""; 0]);
}

#[test]
fn a_read_only_value_follows_only_what_another_update_singles_out() {
    let state =
        |feed, speed, stamp| read(json!({ "Feed": feed, "Speed": speed, "FeedStamp": stamp }));
    let mut calls =
        vec![state("a", 1, "x"), update(json!({ "Feed": "b", "Speed": 2 })), state("b", 2, "y")];
    assert_eq!(learned(&calls), ["FeedStamp changes_on_update = true"]);
    calls.extend([update(json!({ "Speed": 3 })), state("b", 3, "y")]);
    assert_eq!(learned(&calls), [r#"FeedStamp follows = ["/properties/Feed"]"#]);
}

#[test]
fn an_identifier_that_a_create_lacks_is_generated() {
    let calls = [json!({ "call": "create", "model": {} }), read(json!({}))];
    assert_eq!(learned(&calls), [r#"Label identifier = "generated""#]);
}

#[test]
fn a_contradicted_fact_is_named_and_what_is_saved_is_not_proposed_again() {
    let ours = format!(
        "baseline = true\n[[behaviour]]\ntype = '{TYPE}'\npointer = '/properties/Feed'\nread_back = false\nreason = 'so'"
    );
    let calls = [create(json!({ "Feed": "News" })), read(json!({ "Feed": "news", "Speed": 5 }))];
    let first = lesson(&ours, &calls);
    let printed = file::printed(&first).unwrap();
    let named = "Feed is \"not read back\" (stated, schemas/overrides/own.toml:3), but it was sent";
    assert!(printed.contains(named) && printed.contains("(ACCOUNT.jsonl:1)"), "{printed}");
    assert_eq!(
        stated(&first),
        [r#"Feed spelling = ["any-case"]"#, "Feed read_back = true", "Speed usual = 5"]
    );

    let saved = file::merged(None, &first).unwrap();
    assert_eq!(file::merged(Some(&saved), &first).unwrap().matches("[[behaviour]]").count(), 3);
    assert_eq!(stated(&lesson(&saved.replace("format = 1", ""), &calls)), [""; 0]);
}
