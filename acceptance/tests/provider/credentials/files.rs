//! `~/.aws` as people save it.

use ccforge_acceptance::Operation;
use serde_json::json;

use super::{ASSUMED, ROLE, assert_signers, keys, serve, workspace};
use crate::provider_block::aliases;

#[test]
fn files_are_read_as_leniently_as_awscc_reads_them() {
    let mut tf = workspace();
    tf.write_file(
        ".aws/config",
        "\u{feff}[profile indented]\r\n  # the old key\r\n  aws_access_key_id = indented\r\n  \
         aws_secret_access_key = x\r\n[profile unused]\n  region = eu-west-1\nnonsense\n\
         [profile 'my team']\naws_access_key_id: \"quoted\" # new\naws_secret_access_key: x\n\
         retry_mode = legacy\n",
    );
    tf.write_file(".aws/credentials", &keys("your team", "spaced"));
    tf.set_env("AWS_CONFIG_FILE", "").set_env("AWS_MAX_ATTEMPTS", "0");
    assert_signers(
        &tf,
        &[
            (r#"profile = "indented""#, "indented"),
            (r#"profile = "my team""#, "quoted"),
            (r#"profile = "your team""#, "spaced"),
        ],
    );
}

#[test]
fn a_file_that_cannot_be_read_stops_only_a_run_that_needs_it() {
    let mut tf = workspace();
    tf.write_file(".aws/credentials/is-a-folder", "").write(aliases(&[""]));
    tf.try_plan().error("~/.aws/credentials cannot be read");
    tf.set_env("AWS_ACCESS_KEY_ID", "environment").set_env("AWS_SECRET_ACCESS_KEY", "secret");
    assert_signers(&tf, &[("", "environment")]);
}

#[test]
fn each_role_of_a_chain_is_assumed_with_its_own_settings() {
    let mut tf = workspace();
    let sts = tf.cloud.endpoint();
    let config = format!(
        "[profile top]\nrole_arn = {ROLE}-top\nsource_profile = base\nduration_seconds = 7200\n\
         external_id = outside\nuse_fips_endpoint = true\nservices = my own\n\
         [services my own]\nsts =\n  endpoint_url = {sts}\ncloudcontrol =\n  endpoint_url = {sts}\n\
         {}role_arn = {ROLE}-base\n",
        keys("profile base", "base")
    );
    tf.unset_env("AWS_ENDPOINT_URL").write_file(".aws/config", &config);
    assert_signers(&tf, &[(r#"profile = "top""#, ASSUMED)]);
    let calls = tf.cloud.calls_of(Operation::AssumeRole);
    assert_eq!(calls[0].access_key(), Some("base"));
    assert_eq!(calls[0].text("RoleArn"), Some(&*format!("{ROLE}-base")));
    let given = ["DurationSeconds", "ExternalId"].map(|name| calls[1].text(name));
    assert_eq!(given, [Some("7200"), Some("outside")]);
}

#[test]
fn both_forms_of_an_sso_profile_use_the_token_of_a_login() {
    let mut tf = workspace();
    let (cloud, start) = (tf.cloud.endpoint(), "https://example.test/start");
    let portal = serve(json!({ "roleCredentials": {
        "accessKeyId": "portal", "secretAccessKey": "x", "sessionToken": "s",
        "expiration": 32_000_000_000_000_u64,
    }}));
    let login = format!("sso_start_url = {start}\nsso_region = us-east-1");
    let role = "sso_account_id = 123456789012\nsso_role_name = ci";
    let config = format!(
        "[profile legacy]\n{login}\n{role}\n[profile modern]\nsso_session = team\n{role}\n\
         [sso-session team]\n{login}\n"
    );
    tf.unset_env("AWS_ENDPOINT_URL").write_file(".aws/config", &config);
    let endpoints = format!("{{ sso = {portal:?}, sts = {cloud:?}, cloudcontrolapi = {cloud:?} }}");
    let [legacy, modern] =
        ["legacy", "modern"].map(|name| format!("profile = {name:?}\nendpoints = {endpoints}"));
    tf.write(aliases(&[&modern])).try_plan().error("the profile `modern`");

    // The files are named by the SHA-1 of the start URL, and of the session's name.
    let token = json!({ "accessToken": "t", "expiresAt": "2999-01-01T00:00:00Z" }).to_string();
    for name in
        ["1997fabd2b1e0f948dd90c4e939020df4b7cbbbe", "d25187dc137f35c88bc80ec8c3ffbdb17b5eb873"]
    {
        tf.write_file(&format!(".aws/sso/cache/{name}.json"), &token);
    }
    assert_signers(&tf, &[(&legacy, "portal"), (&modern, "portal")]);
}

#[cfg(unix)]
#[test]
fn a_program_gives_keys_for_a_role_and_no_word_on_the_account() {
    let tf = workspace();
    let claimed = "222222222222";
    let output = format!(
        r#"{{"Version": 1, "AccessKeyId": "program", "SecretAccessKey": "x", "AccountId": "{claimed}"}}"#
    );
    let config = format!(
        "[profile role]\nrole_arn = {ROLE}\ncredential_process = cat keys.json\n\
         [profile claim]\naws_account_id = {claimed}\ncredential_process = cat keys.json\n\
         [profile mfa]\nrole_arn = {ROLE}\nsource_profile = claim\nmfa_serial = phone\n"
    );
    tf.write_file("keys.json", &output).write_file(".aws/config", &config);
    assert_signers(&tf, &[(r#"profile = "role""#, ASSUMED)]);
    assert_eq!(tf.cloud.calls_of(Operation::AssumeRole)[0].access_key(), Some("program"));

    let guarded = format!("profile = \"claim\"\nallowed_account_ids = [{claimed:?}]");
    let run = tf.write(aliases(&[&guarded, r#"profile = "mfa""#])).try_plan();
    run.error("AWS account not allowed").assert_mentions(&["123456789012"]);
    run.error("`mfa_serial`").assert_mentions(&["export-credentials"]);
}
