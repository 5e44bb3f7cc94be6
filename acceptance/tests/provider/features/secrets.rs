//! Secrets that stay out of state.

use std::fs::{self, File};
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use ccforge_acceptance::{Action, Exception, Failure, Operation, Quoting, Step, Workspace};
use serde_json::{Value, json};

use super::{LOCK, SAFE, provider};

const IT: &str = "awscc_test_vault_safe.it";
/// Every secret in these tests starts so.
const HUSH: &str = "hush-hush";

/// `local.s` is ephemeral, so only the provider could put it in a plan or a state.
fn workspace() -> Workspace {
    let mut tf = Workspace::new(provider());
    tf.set_env("TF_VAR_secret", HUSH).write_file(
        "secret.tf",
        "variable \"secret\" {\ntype = string\nephemeral = true\n}\nlocals { s = var.secret }",
    );
    tf
}

fn safe(body: &str) -> String {
    format!("resource \"awscc_test_vault_safe\" \"it\" {{\nname = \"a\"\n{body}\n}}\n")
}

/// A state file, and its private state through both layers of base64.
fn opened(state: &Value) -> String {
    let decode = |text: &Value| BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap();
    let private = decode(&state["resources"][0]["instances"][0]["private"]);
    let private: Value = serde_json::from_slice(&private).unwrap();
    let parts = private.as_object().unwrap().values().flat_map(decode).collect();
    state.to_string() + &String::from_utf8(parts).unwrap()
}

#[test]
fn secrets_reach_the_service_and_nothing_else() {
    let mut tf = workspace();
    tf.set_env("TF_LOG", "trace").write(safe(
        r#"
        password_wo         = "${local.s}-top"
        password_wo_version = 1
        seed_token_wo       = "${local.s}-seed"
        admin               = { user = "root", password_wo = "${local.s}-admin", password_wo_version = 2 }
        members             = [for user in ["x", "y"] : { user = user, password_wo = "${local.s}-${user}" }]
        services            = { web = { user = "w", password_wo = "${local.s}-web" } }
        "#,
    ));
    let plan = tf.plan();
    let mut kept = plan.stderr.clone() + &plan.json().to_string();
    let mut archive = zip::ZipArchive::new(File::open(plan.file()).unwrap()).unwrap();
    for index in 0..archive.len() {
        let mut bytes = Vec::new();
        archive.by_index(index).unwrap().read_to_end(&mut bytes).unwrap();
        kept += &String::from_utf8_lossy(&bytes);
    }
    kept += &plan.apply().stderr;
    let login = |user, suffix| json!({ "User": user, "Password": format!("{HUSH}-{suffix}") });
    assert_eq!(
        tf.cloud.calls_of(Operation::Create)[0].desired_state(),
        json!({
            "Name": "a",
            "Password": "hush-hush-top",
            "SeedToken": "hush-hush-seed",
            "Admin": login("root", "admin"),
            "Members": [login("x", "x"), login("y", "y")],
            "Services": { "web": login("w", "web") },
        })
    );
    kept += &opened(&tf.state());

    // Some services report what their schemas call write-only.
    tf.cloud.on_read(SAFE, |model| model["Password"] = json!("hush-hush-top"));
    kept += &tf.assert_empty_plan().apply().stderr;
    kept += &opened(&tf.state());
    assert!(kept.contains("GetResource") && !kept.contains(HUSH));
    let state = tf.attributes(IT);
    assert_eq!(state["admin"]["password_wo_version"], 2);
    assert_eq!([&state["password_wo_version"], &state["seed_token_wo_version"]], [1, 0]);
}

#[test]
fn a_secret_is_sent_when_its_version_changes_and_only_then() {
    let mut tf = workspace();
    let config = |size: u8, top: u8, admin: u8| {
        safe(&format!(
            "size = {size}\npassword_wo = local.s\npassword_wo_version = {top}\n\
             admin = {{ user = \"root\", password_wo = local.s, password_wo_version = {admin} }}"
        ))
    };
    tf.write(config(1, 1, 1)).apply();
    tf.set_env("TF_VAR_secret", "hush-hush-2").assert_empty_plan();
    tf.update(IT, config(2, 1, 1)).assert_no_warnings();
    assert_eq!(tf.patched_paths(), ["/Size"]);

    tf.update(IT, config(2, 2, 1));
    assert_eq!(tf.patched_paths(), ["/Password"]);
    assert_eq!(tf.cloud.model(SAFE)["Password"], "hush-hush-2");
    tf.write(config(2, 2, 2)).apply();
    assert_eq!(tf.patched_paths(), ["/Admin/Password"]);
    assert!(!opened(&tf.state()).contains(HUSH));

    tf.update(IT, safe("size = 2\nadmin = { user = \"root\" }"));
    assert_eq!(tf.attributes(IT)["password_wo_version"], Value::Null);
}

#[test]
fn a_create_only_secret_replaces_with_its_version_but_not_on_leaving_the_state() {
    let tf = workspace();
    tf.write(safe(&format!("seed_token = {HUSH:?}"))).apply();
    tf.update(IT, safe("seed_token_wo = local.s\nseed_token_wo_version = 1"));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    assert!(!opened(&tf.state()).contains(HUSH));

    let later = "resource \"terraform_data\" \"later\" { input = 2 }";
    tf.write(safe("seed_token_wo = local.s\nseed_token_wo_version = 2"));
    tf.assert_plan(IT, Action::Replace);
    let unknown =
        "seed_token_wo = \"${local.s}-2\"\nseed_token_wo_version = terraform_data.later.output";
    tf.converge(safe(unknown) + later);
    assert_eq!(tf.cloud.calls_of(Operation::Create)[1].desired_state()["SeedToken"], "hush-hush-2");
}

#[test]
fn a_required_secret_goes_with_every_update_and_to_its_own_element() {
    let tf = workspace();
    let config = |size: u8, users: &str| {
        let member =
            r#"{ user = user, password_wo = "${local.s}-${user}", password_wo_version = 1 }"#;
        safe(&format!("size = {size}\nmembers = [for user in {users} : {member}]"))
            + &format!(
                "resource \"awscc_test_vault_lock\" \"it\" {{\nname = \"l\"\nsize = {size}\npassword_wo = local.s\n}}"
            )
    };
    let passwords = || {
        let members = tf.cloud.model(SAFE)["Members"].as_array().unwrap().clone();
        let is_own =
            |it: &&Value| it["Password"] == format!("{HUSH}-{}", it["User"].as_str().unwrap());
        members.iter().filter(is_own).count()
    };
    tf.write(config(1, r#"["x", "y"]"#)).apply();
    tf.write(config(1, r#"["y", "x"]"#)).assert_empty_plan();

    let plan = tf.write(config(2, r#"["y", "x"]"#)).plan();
    plan.warning("carries `password_wo`");
    plan.warning("carries `members[0].password_wo`");
    plan.apply();
    assert_eq!(tf.cloud.model(LOCK), json!({ "Name": "l", "Size": 2, "Password": HUSH }));
    assert_eq!(passwords(), 2);

    tf.converge(config(2, r#"["w", "y", "x"]"#));
    assert_eq!(passwords(), 3);
}

#[test]
fn an_import_takes_secrets_on_trust_until_their_versions_change() {
    let tf = workspace();
    tf.cloud.insert(SAFE, json!({ "Name": "a" }));
    let config = |version: u8| {
        safe(&format!(
            "password_wo = local.s\npassword_wo_version = {version}\nseed_token_wo = local.s"
        ))
    };
    tf.write(config(1)).import(IT, "a");
    tf.update(IT, config(1));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());

    // An update that fails may have had its effect, and the state must hold no secret either way.
    let failure = Failure::new("InvalidRequest", "Not now");
    tf.cloud.script(Operation::Update, [Step::Fail(failure)]);
    tf.write(config(2)).try_apply().error("Not now");
    assert!(!opened(&tf.state()).contains(HUSH));
    tf.update(IT, config(2));
    assert_eq!(tf.patched_paths(), ["/Password"]);
}

#[test]
fn an_error_does_not_repeat_a_secret() {
    let tf = workspace();
    let refusal = Exception::new("InvalidRequestException", "Bad model").quoting(Quoting::Plain);
    tf.cloud.script(Operation::Create, [Step::Reject(refusal)]);
    let run = tf.write(safe("password_wo = local.s")).try_apply();
    run.error("Bad model").assert_mentions(&["Password"]);
    assert!(!run.stdout.contains(HUSH), "{run}");
}

#[test]
fn validation_takes_either_form_and_not_both() {
    let tf = workspace();
    fs::remove_file(tf.path().join("secret.tf")).unwrap();
    tf.write(
        r#"
        resource "awscc_test_vault_lock" "neither" { name = "a" }
        resource "awscc_test_vault_lock" "both" {
          name        = "a"
          password    = "x"
          password_wo = "y"
        }
        resource "awscc_test_vault_safe" "short" {
          name        = "a"
          password_wo = "tiny"
          codes_wo    = ["long", "no"]
          admin       = { user = "root", password_wo_version = 1 }
        }
        "#,
    );
    let run = tf.validate();
    run.error("password is required. Set it, or `password_wo`.");
    run.error("Set `password` or `password_wo`, not both.");
    run.error("codes_wo[1] must have at least 4");
    let short = run.error("at least 8");
    assert!(short.detail.starts_with("password_wo ") && !short.mentions("tiny"), "{short}");
    assert_eq!(run.errors.len(), 4, "{run}");
}

#[test]
fn lists_and_maps_of_secrets_stay_out_of_state_too() {
    let tf = workspace();
    let config = |size: u8, version: u8| {
        safe(&format!(
            "size = {size}\ncodes_wo = [local.s, \"{version}{version}00\"]\ncodes_wo_version = {version}\n\
             headers_wo = {{ (local.s) = local.s, n = \"{version}\" }}\nheaders_wo_version = {version}"
        ))
    };
    tf.converge(config(1, 1));
    tf.write(config(2, 1)).apply();
    assert_eq!(tf.patched_paths(), ["/Size"]);
    tf.converge(config(2, 2));
    let model = tf.cloud.model(SAFE);
    assert_eq!(model["Codes"], json!([HUSH, "2200"]));
    assert_eq!(model["Headers"], json!({ HUSH: HUSH, "n": "2" }));
    assert!(!opened(&tf.state()).contains(HUSH));
}

#[test]
fn a_block_that_is_sent_again_has_its_secret() {
    let tf = workspace();
    let config = |size: u8| {
        safe(&format!("size = {size}\ngate = {{ user = \"g\", password_wo = local.s }}"))
    };
    tf.write(config(1)).apply();
    let plan = tf.write(config(2)).plan();
    assert_eq!(plan.warning("carries `gate.password_wo`").code(), Some("secret-resent"));
    plan.apply();
    assert_eq!(tf.cloud.model(SAFE)["Gate"], json!({ "User": "g", "Password": HUSH }));
}

#[test]
fn a_version_may_stand_beside_a_null_value() {
    let tf = workspace();
    let config = |plain: &str, value: &str, version: u8| {
        safe(&format!(
            "password = {plain}\npassword_wo = {value}\npassword_wo_version = {version}\n\
             seed_token_wo = null\nseed_token_wo_version = {version}"
        ))
    };
    tf.converge(config("\"in-the-state\"", "null", 1));
    assert_eq!(tf.cloud.model(SAFE), json!({ "Name": "a", "Password": "in-the-state" }));
    tf.write(config("null", "local.s", 2)).assert_plan(IT, Action::Update).apply();
    assert_eq!(tf.cloud.model(SAFE)["Password"], HUSH);

    tf.cloud.take_calls();
    tf.write(config("null", "null", 2)).assert_empty_plan();
    tf.update(IT, config("null", "null", 3));
    assert!(tf.cloud.calls_of(Operation::Update).is_empty());
    tf.write(config("null", "null", 4)).plan().warning("`password_wo` is null, so nothing is sent");
}

#[test]
fn a_module_with_mocks_passes_its_tests_and_keeps_its_secrets() {
    let tf = workspace();
    tf.write_file("main.tftest.hcl", "mock_provider \"awscc\" {}\nrun \"apply\" {}\n");
    tf.write(safe("")).run(&["test", "-json"]).assert_success();

    tf.write(safe(r#"admin = { user = "root", "password_${"wo"}" = "unseen" }"#));
    tf.try_plan().error("The secret would enter the plan");
    tf.write(safe(r#"admin = { user = "root", password_wo = local.s }"#)).apply();
    assert!(!opened(&tf.state()).contains(HUSH));
}
