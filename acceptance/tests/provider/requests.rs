//! The request state machine, beyond the reported scenarios: retries, timeouts, errors and logs.

mod claims;
mod recording;
mod sandbox;
mod waits;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ccforge_acceptance::{
    Action, Exception, Failure, Hook, Operation, Options, Provider, Step, Workspace, wait_until,
};
use serde_json::{Value, json};

const WORKER: &str = "Test::Fleet::Worker";
const ADDRESS: &str = "awscc_test_fleet_worker.it";

fn worker(body: &str) -> String {
    format!(
        "resource \"awscc_test_fleet_worker\" \"it\" {{\ncluster = \"blue\"\nname = \"a\"\n{body}\n}}\n"
    )
}

fn workspace() -> Workspace {
    Workspace::new(Provider::fixtures())
}

fn reject(name: &str, message: &str) -> Step {
    Step::Reject(Exception::new(name, message))
}

#[test]
fn five_hundred_resources_survive_a_fifth_of_the_calls_failing() {
    let options = Options { fault_rate: 0.2, seed: 1, ..Options::default() };
    let tf = Workspace::with_options(Provider::committed(), options);
    // The service names a VPC, so a repeated create would leave a second one.
    tf.write("resource \"awscc_ec2_vpc\" \"it\" {\ncount = 500\ncidr_block = \"10.0.0.0/16\"\n}");
    tf.run(&["apply", "-json", "-auto-approve", "-parallelism=50"]).assert_success();

    let in_service: BTreeSet<_> = tf.cloud.models("AWS::EC2::VPC").into_keys().collect();
    let id =
        |instance: serde_json::Value| instance["attributes"]["id"].as_str().unwrap().to_owned();
    assert_eq!(in_service.len(), 500);
    assert_eq!(tf.instances().into_values().map(id).collect::<BTreeSet<_>>(), in_service);
    let calls = tf.cloud.calls();
    assert!(calls.iter().filter(|call| call.error.is_some()).count() * 6 > calls.len());
}

#[test]
fn passing_troubles_are_ridden_out_at_every_step() {
    let tf = workspace();
    let conflict = "ClientToken is associated with an existing operation with RequestToken \
                    5e71a7ed-0000-4000-8000-000000000001";
    tf.cloud.script(
        Operation::Create,
        [Step::LoseReply, reject("ClientTokenConflictException", conflict)],
    );
    tf.cloud.script(Operation::Status, [Step::Reject(Exception::internal())]);
    tf.cloud.script(Operation::Get, vec![reject("ResourceNotFoundException", "Not yet"); 4]);
    tf.write(worker("size = 1")).apply();
    let creates = tf.cloud.calls_of(Operation::Create);
    assert_eq!(creates[0].text("ClientToken"), creates[1].text("ClientToken"));
    assert!(tf.attributes(ADDRESS)["arn"].is_string());

    let troubles = || {
        let failure = Failure::new("ServiceInternalError", "Oops");
        [reject("ConcurrentOperationException", "Busy"), Step::Fail(failure)]
    };
    tf.cloud.script(Operation::Update, troubles());
    tf.write(worker("size = 2")).apply();
    assert_eq!(tf.cloud.model(WORKER)["Size"], 2);
    tf.cloud.script(Operation::Delete, troubles());
    tf.destroy();
    assert!(tf.cloud.models(WORKER).is_empty());
}

#[test]
fn polls_keep_to_retry_after() {
    let retry_after = Duration::from_millis(600);
    let options = Options { latency: Duration::from_secs(2), retry_after, ..Options::default() };
    let tf = Workspace::with_options(Provider::fixtures(), options);
    tf.write(worker("")).apply();
    let polls = tf.cloud.calls_of(Operation::Status);
    let early = retry_after - Duration::from_millis(50);
    assert!(polls.len() > 1 && polls.windows(2).all(|two| two[1].time - two[0].time > early));
}

#[test]
fn a_create_that_outlasts_its_timeout_is_followed_up() {
    let tf = workspace();
    tf.write(worker(r#"timeouts { create = "soon" }"#)).validate().error("not a duration");

    tf.cloud.script(Operation::Create, [Step::Hold]);
    let run = tf.write(worker(r#"timeouts { create = "1s" }"#)).try_apply();
    run.error("within 1s").assert_mentions(&["Request token", "`create` in the `timeouts` block"]);
    // The service does not report the resource yet, which must not drop it from the state.
    tf.refresh().warning("Still being created");

    tf.cloud.release();
    tf.refresh().assert_no_warnings();
    tf.run(&["untaint", ADDRESS]).assert_success();
    tf.cloud.take_calls();
    tf.converge(worker(r#"timeouts { update = "1h30m" }"#));
    assert!(tf.attributes(ADDRESS)["arn"].is_string());
    assert!(
        tf.cloud
            .calls()
            .iter()
            .all(|call| !matches!(call.operation, Operation::Create | Operation::Update))
    );
}

#[cfg(unix)]
#[test]
fn an_interrupted_create_is_ours_only_if_it_turns_out_so() {
    let tf = workspace();
    // Another's, too new for the reads before the creates to see.
    tf.cloud.insert(WORKER, json!({ "Cluster": "blue", "Name": "a" }));
    tf.cloud.always(WORKER, Operation::Get, Step::Reject(Exception::not_found()));
    tf.cloud.script(Operation::Create, [Step::Hold, Step::Hold]);
    tf.write(worker("") + &worker("").replace(r#""it""#, r#""new""#).replace(r#""a""#, r#""b""#));
    let apply = tf.spawn(&["apply", "-json", "-auto-approve"]);
    wait_until("both creates run", || tf.cloud.calls_of(Operation::Create).len() == 2);
    apply.interrupt();
    apply.wait().error("Interrupted");
    assert_eq!(tf.attributes(ADDRESS)["id"], json!(null));

    // Without a refresh, it is the delete that has to ask how each create ended.
    tf.cloud.clear_script();
    tf.cloud.release();
    tf.run(&["destroy", "-json", "-auto-approve", "-refresh=false"]).assert_success();
    assert!(tf.instances().is_empty());
    assert_eq!(tf.cloud.identifier(WORKER), "blue|a");
}

#[test]
fn keys_that_are_rotated_in_their_file_are_picked_up() {
    let mut tf = workspace();
    tf.unset_env("AWS_ACCESS_KEY_ID").unset_env("AWS_SECRET_ACCESS_KEY");
    let rotate = |key: &str| {
        let profile = format!("[default]\naws_access_key_id = {key}\naws_secret_access_key = x\n");
        tf.write_file(".aws/credentials", &profile);
    };
    rotate("old");
    tf.cloud.script(Operation::Create, [Step::Hold]);
    let apply = tf.write(worker("")).spawn(&["apply", "-json", "-auto-approve"]);
    let polls = || tf.cloud.calls_of(Operation::Status);
    wait_until("the create is polled", || !polls().is_empty());
    rotate("new");
    tf.cloud.script(Operation::Status, [reject("ExpiredTokenException", "Expired")]);
    wait_until("the new key signs", || polls().iter().any(|poll| poll.access_key() == Some("new")));
    tf.cloud.release();
    apply.wait().assert_success();
}

#[test]
fn an_update_outlasts_a_refused_guard_and_a_stale_read() {
    let tf = workspace();
    let sized =
        |size| worker(&format!("size = {size}\nslots = [{{ key = \"a\", load = \"{size}\" }}]"));
    tf.write(sized(1)).apply();

    let is_stale = Arc::new(AtomicBool::new(false));
    let written = Arc::clone(&is_stale);
    tf.cloud.on_write(WORKER, move |_, _| {
        written.store(true, Ordering::SeqCst);
        Ok(())
    });
    tf.cloud.on_read(WORKER, move |model| {
        if is_stale.swap(false, Ordering::SeqCst) {
            model["Size"] = json!(1);
        }
    });
    tf.cloud.script(Operation::Update, [reject("ValidationException", "A test failed")]);
    tf.converge(sized(2)).assert_no_warnings();
    let updates = tf.cloud.calls_of(Operation::Update);
    let is_guarded = |call: &ccforge_acceptance::Call| {
        call.patch().as_array().unwrap().iter().any(|step| step["op"] == "test")
    };
    assert_eq!(updates.iter().map(is_guarded).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn a_failed_create_keeps_what_it_made_and_nothing_else() {
    let tf = workspace();
    let failure = |code| Failure::new(code, "No");
    let hook = Hook {
        type_name: "Corp::Guard::Size".into(),
        message: "Too big".into(),
        warns_only: false,
    };
    tf.cloud.script(Operation::Create, [Step::Hook(hook)]);
    tf.write(worker("")).try_apply().error("Corp::Guard::Size").assert_mentions(&["Too big"]);
    assert!(tf.instances().is_empty());

    // Sending it again, as its code invites, would meet the first one.
    tf.cloud.script(Operation::Create, [Step::FailAfterEffect(failure("Throttling"))]);
    tf.try_apply().error("tainted");
    assert_eq!(tf.instances()[ADDRESS]["status"], "tainted");
    tf.cloud.script(Operation::Create, [Step::Cancel]);
    tf.try_apply().error("Cancelled");
    assert_eq!(tf.attributes(ADDRESS)["id"], "blue|a");

    // Another workspace wants the same name, cannot read it, and fails for a reason that hides the
    // clash.
    let other = tf.sibling();
    tf.cloud.script(Operation::Get, [reject("AccessDeniedException", "No")]);
    tf.cloud.script(Operation::Create, [Step::Fail(failure("AccessDenied"))]);
    other.write(worker("")).try_apply().error("AccessDenied");
    assert!(other.instances().is_empty());
}

#[test]
fn a_resource_deleted_elsewhere_is_planned_again() {
    let tf = workspace();
    tf.write(worker("")).apply();
    tf.cloud.remove(WORKER, "blue|a");
    tf.plan().assert_actions(&[(ADDRESS, Action::Create)]);
    tf.run(&["destroy", "-json", "-auto-approve", "-refresh=false"]).assert_success();
    assert!(tf.instances().is_empty());
}

#[test]
fn an_identifier_part_may_hold_the_separator() {
    let tf = workspace();
    let named = |size| worker(size).replace(r#""a""#, r#""a|b""#);
    tf.write(named("size = 1")).apply();
    tf.converge(named("size = 2"));
    assert_eq!(tf.cloud.model(WORKER)["Size"], 2);
    let sent = tf.cloud.calls_of(Operation::Update)[0].text("Identifier").map(serde_json::from_str);
    assert_eq!(sent.and_then(Result::ok), Some(json!({ "Cluster": "blue", "Name": "a|b" })));
}

#[test]
fn a_failed_update_keeps_the_state_and_says_what_to_do() {
    let tf = workspace();
    let seal = |note| {
        format!(
            "resource \"awscc_test_fleet_seal\" \"it\" {{\nname = \"a\"\nwax = \"red\"\nnote = {note:?}\n}}\n"
        )
    };
    tf.write(worker("size = 1") + &seal("old")).apply();
    let before = tf.instances();

    let message = "Model validation failed (#/Size: 2 is too many)";
    tf.cloud.script_for(
        WORKER,
        Operation::Update,
        [Step::Fail(Failure::new("InvalidRequest", message))],
    );
    let run = tf.write(worker("size = 2") + &seal("new")).try_apply();
    let refused = run.error(message);
    refused.assert_mentions(&[WORKER, "InvalidRequest", "Request token: 5e71a7ed"]);
    assert_eq!(refused.attribute.as_deref(), Some("size"));
    run.error("Every update needs `wax`").assert_mentions(&["-replace=awscc_test_fleet_seal"]);
    for (address, instance) in tf.instances() {
        assert_eq!(instance["attributes"], before[&address]["attributes"]);
        // What was sent is noted, in case it had its effect.
        let mut private = private_entries(&instance);
        private["ccforge"].as_object_mut().unwrap().remove("attempted");
        assert_eq!(private, private_entries(&before[&address]));
    }
}

/// An instance's private state, through both layers of base64.
fn private_entries(instance: &Value) -> Value {
    let decode = |text: &Value| -> Value {
        serde_json::from_slice(&BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap()).unwrap()
    };
    let entries = decode(&instance["private"]);
    entries.as_object().unwrap().iter().map(|(key, text)| (key.clone(), decode(text))).collect()
}

#[test]
fn logs_and_errors_hold_no_secret() {
    let mut tf = workspace();
    tf.set_env("TF_LOG", "TRACE").set_env("AWS_SECRET_ACCESS_KEY", "key-7f3a");
    tf.set_env("AWS_SESSION_TOKEN", "token-7f3a").write(worker(r#"password = "pass\"word-7f3a""#));
    let echo = Failure::new("InvalidRequest", r#"{"Password":"pass\"word-7f3a"} is too weak"#);
    tf.cloud.script(Operation::Create, [Step::Fail(echo)]);
    let refused = tf.try_apply();
    assert!(refused.error("is too weak").detail.contains(r#"{"Password":"(hidden)"}"#));
    for log in [refused.stderr, tf.apply().stderr] {
        assert!(log.contains("Test::Fleet::Worker: request 5e71a7ed"), "{log}");
        assert_eq!(log.lines().find(|line| line.contains("-7f3a")), None);
    }
}
