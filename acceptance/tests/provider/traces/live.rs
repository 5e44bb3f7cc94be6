//! `ccforge test --live`, with a simulator as the account.

use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ccforge_acceptance::{Ccforge, Failure, Operation, Step, wait_until};
use serde_json::json;

use super::{ccforge, row, starters};

const OURS: &str = "555566667777";
const VPC: &str = "AWS::EC2::VPC";
const LOGS: &str = "AWS::Logs::LogGroup";
const QUEUE: &str = "AWS::SQS::Queue";

/// An account that holds a resource of each type already.
fn account() -> Ccforge {
    let ccforge = ccforge(starters());
    let cloud = &ccforge.workspace.cloud;
    cloud.add_key("test", OURS);
    let here = cloud.at(ccforge_acceptance::Place::new(OURS, "us-east-1"));
    let tags = json!([{ "Key": "ccforge-test", "Value": "another" }]);
    here.insert(VPC, json!({ "CidrBlock": "10.0.0.0/16", "Tags": tags }));
    here.insert(QUEUE, json!({ "QueueName": "example-orders" }));
    ccforge
}

#[track_caller]
fn assert_as_found(ccforge: &Ccforge) {
    let cloud = &ccforge.workspace.cloud;
    assert_eq!(cloud.model(VPC)["Tags"][0]["Value"], "another");
    assert_eq!(cloud.model(QUEUE)["QueueName"], "example-orders");
    assert_eq!(cloud.models(LOGS).len(), 0);
}

#[test]
fn it_lists_tests_destroys_and_learns() {
    let ccforge = account();
    ccforge.workspace.cloud.behave(QUEUE, "/properties/DelaySeconds", "usual = 17");
    let run = ccforge.test(&["--live", "--account", OURS, "--yes", QUEUE]).assert_success();
    assert_eq!(run.stdout.matches("AWS::SQS::Queue (not named yet): free").count(), 2, "{run}");
    assert_eq!(row(&run.stdout, QUEUE), ["ok", "ok", "ok", "ok", "-", "-", "ok", "ok", "ok", "ok"]);
    assert!(run.stdout.contains("usual = 17") && run.stdout.contains("# Contradicted:"), "{run}");
    assert_as_found(&ccforge);

    let kept = std::fs::read_dir(ccforge.project().join(".ccforge-live")).unwrap();
    let texts = kept.map(|entry| std::fs::read(entry.unwrap().path()).expect("no folder is left"));
    let text = String::from_utf8_lossy(&texts.flatten().collect::<Vec<_>>()).into_owned();
    assert!(text.contains("\"create\"") && !text.contains(OURS), "{text}");
}

#[test]
fn nothing_is_created_without_the_right_account_a_class_and_consent() {
    let ccforge = account();
    let class =
        "[[resource]]\ntype = 'AWS::Logs::LogGroup'\nlive = 'account-wide'\nreason = 'a test'";
    ccforge.workspace.write_file("project/schemas/overrides/own.toml", class);
    let fixed = "resource \"awscc_s3_bucket\" \"it\" {\n  bucket_name = \"production\"\n}\n";
    ccforge.workspace.write_file("project/schemas/overrides/s3_bucket.tf", fixed);
    let cases: [(&[&str], &str); 7] = [
        (&["--account", OURS], "name the types"),
        (&[VPC], "--live needs --account"),
        (&["--account", "111122223333", "--yes", VPC], OURS),
        (&["--account", OURS, VPC], "answer yes"),
        (&["--account", OURS, "--yes", LOGS], "a setting of the whole account"),
        (&["--account", OURS, "--yes", "AWS::ApiGateway::DomainName"], "--allow-unclassed"),
        (
            &["--account", OURS, "--yes", "AWS::S3::Bucket"],
            "`production`, which may be somebody else's",
        ),
    ];
    for (arguments, expected) in cases {
        let run = ccforge.test(&[&["--live"], arguments].concat());
        assert!(run.code == Some(2) && run.stderr.contains(expected), "{run}");
    }
    assert_eq!(ccforge.workspace.cloud.calls_of(Operation::Create).len(), 0);
}

#[derive(Clone, Copy, Debug)]
enum Mishap {
    /// The request takes effect, and fails without naming its resource.
    Failure,
    Interrupt,
    Kill,
    /// As when the machine goes down.
    KillWithTerraform,
}

/// Lets a mishap strike at the test's write of that number, and then cleans.
fn leaves_nothing(type_name: &str, mishap: Mishap, write: usize) {
    let ccforge = account();
    let (has_struck, mut writes) = (Arc::new(AtomicBool::new(false)), 0);
    let (cloud, flag) = (&ccforge.workspace.cloud, Arc::clone(&has_struck));
    cloud.on_call(move |call| {
        let is_write =
            matches!(call.operation, Operation::Create | Operation::Update | Operation::Delete);
        writes += usize::from(is_write);
        if !is_write || writes != write {
            return None;
        }
        flag.store(true, Ordering::SeqCst);
        Some(match mishap {
            Mishap::Failure => Step::FailAfterEffect(Failure::new("AccessDenied", "No").unnamed()),
            _ => Step::Hold.and(Step::Delay(Duration::from_millis(300))),
        })
    });
    let mut command = ccforge.command(&["test", "--live", "--account", OURS, "--yes", type_name]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the write is sent", || {
        has_struck.load(Ordering::SeqCst) || child.try_wait().unwrap().is_some()
    });
    assert!(
        has_struck.load(Ordering::SeqCst),
        "the test of {type_name} ended before write {write}"
    );
    let id = child.id();
    let script = match mishap {
        Mishap::Failure => "true".to_owned(),
        Mishap::Interrupt => format!("kill -INT {id}"),
        Mishap::Kill => format!("kill -KILL {id}"),
        // Its only child is Terraform, which leads a group with the provider.
        Mishap::KillWithTerraform => format!("group=$(pgrep -P {id}) && kill -KILL {id} -$group"),
    };
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
    cloud.release();
    let status = child.wait().unwrap();
    println!("{type_name}, {mishap:?} at write {write}: {status}");
    if matches!(mishap, Mishap::Kill | Mishap::KillWithTerraform) {
        ccforge.test(&["--clean"]).assert_success();
    }
    assert_as_found(&ccforge);
}

#[test]
fn a_kill_during_a_create_leaves_nothing_after_a_clean() {
    leaves_nothing(VPC, Mishap::KillWithTerraform, 1);
}

#[test]
fn an_interrupt_leaves_nothing() {
    leaves_nothing(VPC, Mishap::Interrupt, 1);
}

#[test]
#[ignore = "takes minutes"]
fn no_mishap_at_any_write_leaves_anything() {
    for mishap in [Mishap::Failure, Mishap::Interrupt, Mishap::Kill, Mishap::KillWithTerraform] {
        // A create, an update, a deleted line and a delete. The queue's example makes two.
        (1..=4).for_each(|write| leaves_nothing(VPC, mishap, write));
        leaves_nothing(QUEUE, mishap, 2);
        leaves_nothing(LOGS, mishap, 1);
    }
}
