//! From a user's failure to a regression test that passes.

use std::fs;

use ccforge_acceptance::{Failure, Recipe, terraform};
use serde_json::json;

use super::{ccforge, row};

const TYPE: &str = "Test::Shop::Alarm";
const LEARNED: &str = "schemas/overrides/learned.toml";
const REFUSAL: &str = "Index 0 out of bounds, since `targets` has no element";
const PASSWORD: &str = "correct-horse-battery";

fn recipe(name: &str) -> Recipe {
    let text = json!({ "type": "string" });
    Recipe::new(name).schema(&json!({
        "typeName": TYPE,
        "properties": {
            "Id": text, "Password": text, "Volume": { "type": "integer" },
            "Targets": { "type": "array", "items": text },
        },
        "primaryIdentifier": ["/properties/Id"],
        "readOnlyProperties": ["/properties/Id"],
        "writeOnlyProperties": ["/properties/Password"],
        "handlers": { "create": {}, "read": {}, "update": {}, "delete": {} },
    }))
}

fn alarm(volume: u8) -> String {
    format!(
        "resource \"awscc_test_shop_alarm\" \"it\" {{\n  volume = {volume}\n  password = \"{PASSWORD}\"\n}}\n"
    )
}

#[test]
fn a_failing_apply_is_replayed_and_learned_from_until_its_replay_passes() {
    let mut before = ccforge(recipe("unlearned").build());
    let (file, tf) = (before.project().join("tests/report.jsonl"), &mut before.workspace);
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    tf.cloud.on_read(TYPE, |model| model["Targets"] = json!([]));
    tf.cloud.on_write(TYPE, |model, _| match model.get("Targets") {
        Some(_) => Err(Failure::new("NotUpdatable", REFUSAL)),
        None => Ok(()),
    });
    tf.set_env("CCFORGE_RECORD", &file).write(alarm(1)).apply();
    tf.write(alarm(2)).try_apply().error(REFUSAL);
    tf.unset_env("CCFORGE_RECORD").forget_state();
    let trace = fs::read_to_string(&file).unwrap();
    assert!(!trace.contains(PASSWORD), "{trace}");

    // The user's own module fails again, with no account.
    tf.write(alarm(1)).write_file("second", &alarm(2));
    let apply = format!("{} apply -auto-approve -json", terraform().program.display());
    let script = format!("{apply} && cp second main.tf && {apply}");
    let replay =
        ["simulate", "--port", "0", "--replay", file.to_str().unwrap(), "--", "sh", "-c", &script];
    before.run(&replay).error(REFUSAL);

    let run = before.test(&["--sample", "0"]);
    assert_eq!(run.code, Some(1), "{run}");
    assert_eq!(row(&run.stdout, "report.jsonl")[..4], ["ok", "ok", "FAIL", "-"]);
    assert!(run.stdout.contains(REFUSAL), "{run}");

    before.run(&["learn", "--write", file.to_str().unwrap()]).assert_success();
    let learned = fs::read_to_string(before.project().join(LEARNED)).unwrap();
    assert!(learned.contains("empty_refused = true"), "{learned}");
    assert_eq!(learned.matches("[[").count(), 1, "{learned}");

    let after = ccforge(recipe("learned").file(LEARNED, learned).build());
    after.workspace.write_file("project/tests/report.jsonl", &trace);
    let run = after.test(&["--sample", "0"]).assert_success();
    assert_eq!(row(&run.stdout, "report.jsonl")[..4], ["ok"; 4]);
}
