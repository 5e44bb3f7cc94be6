//! The trace that CCFORGE_RECORD writes.

use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use ccforge_acceptance::{ACCOUNT, Failure, Operation, Quoting, Step, Workspace};
use serde_json::Value;

use super::{WORKER, worker, workspace};

const OURS: &str = "555555555555";
const THEIRS: &str = "777777777777";

fn lines(tf: &Workspace) -> Vec<Value> {
    let text = fs::read_to_string(tf.path().join("trace.jsonl")).unwrap();
    for planted in ["Qzxv", "Jqkw", OURS, THEIRS, "key-7f3a"] {
        assert!(!text.contains(planted), "{planted} is in {text}");
    }
    ccforge_simulator::Trace::parse("trace.jsonl", &text).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_trace_has_each_call_and_no_secret_or_account() {
    let mut tf = workspace();
    tf.cloud.add_key("key-7f3a", OURS);
    let configuration = |size: u8| {
        let body =
            format!("size = {size}\npassword = \"Qzxv{size} é&Jqkw\"\nnote = \"{THEIRS}-logs\"");
        worker(&body).replace(r#""a""#, r#""a|b""#)
    };
    let refusal = Failure::new("InvalidRequest", format!("Bad in {OURS}:"));
    tf.cloud.always(WORKER, Operation::Update, Step::Fail(refusal.quoting(Quoting::Percent)));
    tf.set_env("AWS_ACCESS_KEY_ID", "key-7f3a").set_env("CCFORGE_RECORD", "trace.jsonl");
    tf.set_env("TF_LOG_PROVIDER", "DEBUG").write_file("trace.jsonl", "");
    tf.write(configuration(1)).apply();
    let run = tf.write(configuration(2)).try_apply();
    assert!(!run.error("Bad in").mentions("CCFORGE_RECORD"));
    assert!(run.stderr.contains(" /Size"), "{run}");
    tf.destroy();

    let lines = lines(&tf);
    let of = |call: &str, outcome: &str| {
        let found = lines.iter().find(|it| it["call"] == call && it["outcome"] == outcome);
        found.unwrap_or_else(|| panic!("no {call} ended in {outcome}: {lines:?}"))
    };
    let (create, update) = (of("create", "success"), of("update", "failure"));
    assert!(lines.iter().all(|it| it["type"] == WORKER && it["identifier"] == "blue|a|b"));
    assert_eq!(of("read", "failure")["code"], "ResourceNotFoundException");
    assert_eq!(of("delete", "success")["region"], "us-east-1");
    assert_eq!([&update["stage"], &update["code"]], ["handler", "InvalidRequest"]);

    let patch = update["patch"].as_array().unwrap();
    let password =
        patch.iter().find(|it| it["path"] == "/Password").unwrap()["value"].as_str().unwrap();
    assert!(password.starts_with("<secret-") && create["model"]["Password"] != password);
    let message = update["message"].as_str().unwrap();
    assert!(message.contains(password) && message.contains(ACCOUNT), "{message}");
    // Another process wrote this, and came to the same placeholder.
    let last_read = lines.iter().rfind(|it| it["properties"].is_object()).unwrap();
    assert_eq!(last_read["properties"]["Note"], create["model"]["Note"]);
    assert!(last_read["properties"]["Arn"].as_str().unwrap().contains(ACCOUNT));

    #[cfg(unix)]
    for name in ["trace.jsonl", "trace.jsonl.key"] {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(fs::metadata(tf.path().join(name)).unwrap().permissions().mode() & 0o77, 0);
    }
}

#[test]
fn an_account_is_masked_inside_base64() {
    let mut tf = workspace();
    tf.set_env("CCFORGE_RECORD", "trace.jsonl");
    tf.write(worker(&format!(r#"note = base64encode("login {THEIRS}.example")"#))).apply();
    let lines = lines(&tf);
    let create = lines.iter().find(|it| it["call"] == "create").unwrap();
    let note = BASE64_STANDARD.decode(create["model"]["Note"].as_str().unwrap()).unwrap();
    let note = String::from_utf8(note).unwrap();
    assert!(note.starts_with("login 9") && note.ends_with(".example"), "{note}");
}

#[test]
fn a_copy_of_a_secret_that_is_base64_is_masked_whole() {
    let mut tf = workspace();
    tf.set_env("CCFORGE_RECORD", "trace.jsonl");
    let secret = BASE64_STANDARD.encode(format!("Qzxv for {THEIRS}"));
    tf.write(worker(&format!("password = {secret:?}\nnote = {secret:?}"))).apply();
    let lines = lines(&tf);
    let model = &lines.iter().find(|it| it["call"] == "create").unwrap()["model"];
    assert!(model["Note"].as_str().unwrap().starts_with("<secret-"), "{model}");
}

#[test]
fn errors_say_how_to_record_and_a_trace_that_cannot_be_written_stops_the_run() {
    let mut tf = workspace();
    tf.cloud
        .script(Operation::Create, [Step::FailAfterEffect(Failure::new("NotStabilized", "No"))]);
    tf.write(worker("")).try_apply().error("NotStabilized").assert_mentions(&["CCFORGE_RECORD="]);
    tf.set_env("CCFORGE_RECORD", "absent/trace.jsonl").try_plan().error("absent/trace.jsonl");
}
