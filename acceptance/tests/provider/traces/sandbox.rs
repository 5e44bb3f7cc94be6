//! What a command finds under `ccforge simulate`.

use ccforge_acceptance::terraform;
use serde_json::json;

use super::{ccforge, starters};

#[test]
fn no_setting_of_a_real_account_reaches_a_command_or_a_shell() {
    let mut ccforge = ccforge(starters());
    let real = [
        "AWS_PROFILE",
        "AWS_ROLE_ARN",
        "AWS_SESSION_TOKEN",
        "AWS_ENDPOINT_URL_S3",
        "AWS_CONFIG_FILE",
    ];
    for name in real {
        ccforge.workspace.set_env(name, "of-a-real-account");
    }
    let exports = real.map(|name| format!("{name}=of-a-real-account")).join(" ");
    let script = format!(
        "env; export {exports}; . project/target/simulate/env.sh; env; test ! -s \"$AWS_SHARED_CREDENTIALS_FILE\""
    );
    let run =
        ccforge.run(&["simulate", "--port", "0", "--", "sh", "-e", "-c", &script]).assert_success();
    assert!(!run.stdout.contains("of-a-real-account"), "{}", run.stdout);
    let values =
        |name| Vec::from_iter(run.stdout.lines().filter_map(|line| line.strip_prefix(name)));
    assert_eq!(values("AWS_SHARED_CREDENTIALS_FILE=").len(), 2);
    assert_eq!(values("AWS_ENDPOINT_URL="), values("CCFORGE_SIMULATOR="));
    assert_ne!(values("AWS_ENDPOINT_URL=")[0], ccforge.workspace.cloud.endpoint());
}

#[test]
fn it_starts_with_a_twin_taken_away_and_says_that_the_code_is_stale() {
    let ccforge = ccforge(starters());
    let fact = "[[behaviour]]\ntype = 'AWS::WAFv2::WebACL'\ntwin = ''\nreason = 'a test'\n\
                pointer = '/properties/Rules/*/Statement/ByteMatchStatement/SearchString'";
    ccforge.workspace.write_file("project/schemas/overrides/own.toml", fact);
    let run = ccforge.run(&["simulate", "--port", "0", "--", "true"]).assert_success();
    assert!(run.stderr.contains("stale") && run.stderr.contains("wafv2_web_acl.rs"), "{run}");
}

#[test]
fn a_seed_can_be_imported() {
    let ccforge = ccforge(starters());
    let properties = json!({
        "LogGroupName": "app", "RetentionInDays": 7, "Arn": "arn:aws:logs:eu-west-1:111122223333:log-group:app:*",
    });
    let description = json!({ "Identifier": "app", "Properties": properties.to_string() });
    let output = json!({ "TypeName": "AWS::Logs::LogGroup", "ResourceDescription": description });
    let tf = &ccforge.workspace;
    tf.write_file("seed.json", &format!("\u{feff}{output:#}\r\n"));
    tf.write(r#"resource "awscc_logs_log_group" "it" {}"#);
    let program = terraform().program.to_str().unwrap();
    let import = [program, "import", "awscc_logs_log_group.it", "app"];
    ccforge
        .run(&[&["simulate", "--port", "0", "--seed", "seed.json", "--"][..], &import].concat())
        .assert_success();
    let attributes = tf.attributes("awscc_logs_log_group.it");
    assert_eq!(
        (&attributes["retention_in_days"], &attributes["region"]),
        (&json!(7), &json!("eu-west-1"))
    );
}
