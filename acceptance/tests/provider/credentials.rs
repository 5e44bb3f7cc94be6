//! Where credentials come from. The order is awscc's.

mod files;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use ccforge_acceptance::{Operation, Provider, Workspace};
use serde_json::{Value, json};

use crate::provider_block::aliases;

const ROLE: &str = "arn:aws:iam::123456789012:role/ci";
/// How the access keys that the simulator's STS issues start.
const ASSUMED: &str = "ASIASIMULATED";

/// Has no keys in its environment, but a container's endpoint for a search to fall through to.
fn workspace() -> Workspace {
    let mut tf = Workspace::new(Provider::committed());
    let container = serve(json!({
        "AccessKeyId": "container",
        "SecretAccessKey": "secret",
        "Token": "session",
        "Expiration": "2999-01-01T00:00:00Z",
    }));
    tf.unset_env("AWS_ACCESS_KEY_ID")
        .unset_env("AWS_SECRET_ACCESS_KEY")
        .set_env("AWS_CONTAINER_CREDENTIALS_FULL_URI", &container)
        // A call that ignored the simulator's endpoint would end there, and not at AWS.
        .set_env("HTTPS_PROXY", &container)
        .write_file("token", "web-token");
    tf
}

/// The address of a server that gives this answer to every request.
fn serve(body: Value) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let mut head = BufReader::new(&client).lines().map_while(Result::ok);
            head.find(String::is_empty);
            write!(client, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}").ok();
        }
    });
    url
}

fn keys(section: &str, key: &str) -> String {
    format!("[{section}]\naws_access_key_id = {key}\naws_secret_access_key = secret\n")
}

/// Plans with these provider blocks, and checks how the key that each signed its call with starts.
#[track_caller]
fn assert_signers(tf: &Workspace, cases: &[(&str, &str)]) {
    let mark = |index| format!("case{index}/1");
    let blocks: Vec<_> = (cases.iter().enumerate())
        .map(|(index, (block, _))| {
            let agent = format!(r#"{{ product_name = "case{index}", product_version = "1" }}"#);
            format!("{block}\nuser_agent = [{agent}]")
        })
        .collect();
    let earlier = tf.cloud.calls_of(Operation::List).len();
    tf.write(aliases(&blocks.iter().map(String::as_str).collect::<Vec<_>>())).plan();
    let calls = &tf.cloud.calls_of(Operation::List)[earlier..];
    for (index, (block, expected)) in cases.iter().enumerate() {
        let call = calls.iter().find(|call| call.user_agent().contains(&mark(index))).unwrap();
        let key = call.access_key().unwrap();
        assert!(key.starts_with(expected), "`{block}` signed with {key}, not {expected}");
    }
}

#[test]
fn web_identity_comes_after_keys_and_before_a_profile_that_the_block_does_not_name() {
    let mut tf = workspace();
    tf.set_env("AWS_WEB_IDENTITY_TOKEN_FILE", "token").set_env("AWS_ROLE_ARN", ROLE);
    tf.write_file(".aws/credentials", &(keys("default", "default") + &keys("a", "named")));
    let block = format!("assume_role_with_web_identity = {{ role_arn = {ROLE:?} }}");
    let with_keys = format!("{block}\naccess_key = \"static\"\nsecret_key = \"secret\"");
    let with_profile = format!("{block}\nprofile = \"a\"");
    assert_signers(
        &tf,
        &[
            ("", ASSUMED),
            (r#"profile = "a""#, "named"),
            (&with_keys, "static"),
            (&with_profile, ASSUMED),
        ],
    );
    assert_eq!(tf.cloud.calls_of(Operation::AssumeRoleWithWebIdentity).len(), 2);

    assert_signers(tf.set_env("AWS_PROFILE", "a"), &[("", ASSUMED)]);
    tf.unset_env("AWS_ROLE_ARN").try_plan().error("Cannot load").assert_mentions(&["AWS_ROLE_ARN"]);
    tf.set_env("AWS_ACCESS_KEY_ID", "environment").set_env("AWS_SECRET_ACCESS_KEY", "secret");
    assert_signers(&tf, &[("", "environment"), (&block, ASSUMED)]);
}

#[test]
fn the_older_variables_count_where_the_newer_are_not_set() {
    let mut tf = workspace();
    let profiles = [keys("default", "default"), keys("a", "older"), keys("b", "newer")];
    let role = format!("[profile role]\nrole_arn = {ROLE}\ncredential_source = Environment\n");
    tf.write_file(".aws/credentials", &profiles.concat()).write_file(".aws/config", &role);
    assert_signers(tf.set_env("AWS_DEFAULT_PROFILE", "a"), &[("", "older")]);
    assert_signers(tf.set_env("AWS_PROFILE", "b"), &[("", "newer")]);

    tf.set_env("AWS_ACCESS_KEY", "short").set_env("AWS_SECRET_KEY", "secret");
    assert_signers(&tf, &[("", "short"), (r#"profile = "role""#, ASSUMED)]);
    assert_eq!(tf.cloud.calls_of(Operation::AssumeRole)[0].access_key(), Some("short"));
    assert_signers(tf.set_env("AWS_ACCESS_KEY_ID", "long"), &[("", "long")]);
}

#[test]
fn a_profile_that_is_absent_or_broken_does_not_fall_through() {
    let mut tf = workspace();
    let broken = format!("[profile broken]\nrole_arn = {ROLE}\nsource_profile = gone\n");
    tf.write_file(".aws/config", &(keys("default", "default") + &broken));
    let run = tf.set_env("AWS_PROFILE", "broken").write(aliases(&[""])).try_plan();
    run.error("Cannot load AWS credentials").assert_mentions(&["source profile gone"]);

    tf.set_env("AWS_PROFILE", "typo").try_plan().error("`typo`").assert_mentions(&["AWS_PROFILE"]);
    tf.set_env("AWS_ACCESS_KEY_ID", "environment").set_env("AWS_SECRET_ACCESS_KEY", "secret");
    tf.try_plan().error("No such AWS profile");
    assert!(tf.cloud.calls().is_empty());
}

#[test]
fn each_kind_of_profile_gives_its_credentials() {
    let mut tf = workspace();
    tf.set_env("AWS_ACCESS_KEY_ID", "environment").set_env("AWS_SECRET_ACCESS_KEY", "secret");
    let config = [
        "[profile bare]\nregion = eu-west-1\n",
        "[profile login]\nlogin_session = arn:aws:iam::123456789012:user/me\n",
        &keys("profile both", "keys"),
        "credential_process = absent-program\n",
    ];
    let token = json!({
        "accessToken": {
            "accessKeyId": "login",
            "secretAccessKey": "secret",
            "sessionToken": "session",
            "accountId": "123456789012",
            "expiresAt": "2999-01-01T00:00:00Z",
        },
        "tokenType": "aws_sigv4",
        "refreshToken": "unused",
        "idToken": "unused",
        "clientId": "unused",
        "dpopKey": "unused",
    });
    // `aws login` names the file after the SHA-256 of the session.
    let hash = "286187707741fc2ccb93cf9e56dbd0ee0a16208feed5fbc8ae1baa86d44c283f";
    tf.write_file(".aws/config", &config.concat())
        .write_file(&format!(".aws/login/cache/{hash}.json"), &token.to_string());
    assert_signers(
        &tf,
        &[
            (r#"profile = "bare""#, "container"),
            (r#"profile = "login""#, "login"),
            (r#"profile = "both""#, "keys"),
        ],
    );
}

#[test]
fn variables_in_paths_are_expanded() {
    let mut tf = workspace();
    tf.set_env("TEAM", "core").set_env("TILDE", "~");
    tf.write_file("core-config", &keys("default", "config"))
        .write_file("core-keys", &keys("default", "keys"));
    let web_identity = format!(
        r#"assume_role_with_web_identity = {{ role_arn = {ROLE:?}, web_identity_token_file = "$HOME/token" }}"#
    );
    assert_signers(
        &tf,
        &[
            (r#"shared_config_files = ["$HOME/$TEAM-config"]"#, "config"),
            (r#"shared_credentials_files = ["$TILDE/$${TEAM}$UNSET-keys"]"#, "keys"),
            (&web_identity, ASSUMED),
        ],
    );
}
