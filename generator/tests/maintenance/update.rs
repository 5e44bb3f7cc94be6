use serde_json::{Value, json};

use crate::{Sandbox, schema};

const HOLDS: &str = "project/schemas/holds.toml";
const KEPT: &str = "project/schemas/overrides/kept-by-update.toml";
const SETTINGS: &str = "project/schemas/ccforge.toml";

/// Puts a type into the source.
fn offer(sandbox: &Sandbox, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut thing = schema(&format!("My::Own::{name}"));
    edit(&mut thing);
    sandbox.write(&format!("source/{name}.json"), thing.to_string());
}

fn require_size(thing: &mut Value) {
    thing["required"] = json!(["Size"]);
}

fn drop_size(thing: &mut Value) {
    thing["properties"].as_object_mut().unwrap().remove("Size");
}

/// Released as 1.0.0, with the types `Queue`, `Shelf` and `Till`.
fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(SETTINGS, "runtime.version = '0.1'\n");
    for name in ["Queue", "Shelf", "Till"] {
        offer(&sandbox, name, |_| {});
    }
    sandbox.git("init");
    sandbox.run("update --from source");
    sandbox.run("release --version 1.0.0");
    sandbox.commit();
    sandbox
}

fn set_policy(sandbox: &Sandbox, policy: &str) {
    sandbox.write(SETTINGS, sandbox.text(SETTINGS) + policy);
}

/// Updates and releases, and gives the report and the changelog's entry.
#[track_caller]
fn week(sandbox: &Sandbox, version: &str) -> (String, String) {
    let report = sandbox.run("update --from source");
    sandbox.run("generate --check");
    let printed = sandbox.run("release");
    assert!(printed.starts_with(&format!("{version} follows")), "{printed}\n{report}");
    sandbox.commit();
    (report, sandbox.run("release --notes https://example.com"))
}

fn section<'a>(report: &'a str, title: &str) -> &'a str {
    let found = report.split("\n## ").find(|part| part.starts_with(title));
    // The summary of the sync, from standard error, follows the report.
    let section = found.unwrap_or_default().split("schemas/types: ").next().unwrap();
    section.split("<details>").next().unwrap()
}

#[test]
fn a_break_is_kept_or_held_and_each_ends_when_the_break_goes_away() {
    let sandbox = released();
    offer(&sandbox, "Queue", require_size);
    offer(&sandbox, "Shelf", drop_size);
    offer(&sandbox, "Till", |it| it["handlers"] = json!({}));
    let (report, entry) = week(&sandbox, "1.1.0");
    insta::assert_snapshot!(
        [section(&report, "Newly held"), &entry, &sandbox.text(HOLDS), &sandbox.text(KEPT)]
            .join("\n---\n")
    );
    assert!(sandbox.path("project/generated/src/resources/my_own_till.rs").exists());

    let before = sandbox.files("project");
    let again = sandbox.run("update --from source");
    assert!(section(&again, "Still held").contains("My::Own::Queue"), "{again}");
    assert!(sandbox.files("project") == before);

    for name in ["Queue", "Shelf", "Till"] {
        offer(&sandbox, name, |it| it["properties"]["Colour"] = json!({ "type": "string" }));
    }
    let (report, entry) = week(&sandbox, "1.2.0");
    assert!(section(&report, "No longer held (2)").contains("My::Own::Till"), "{report}");
    assert!(
        entry.contains("Withdrawn attributes that are back") && !entry.contains("Held"),
        "{entry}"
    );
    assert_eq!(entry.matches("`colour`").count(), 3, "{entry}");
    assert!(
        sandbox
            .names("project/schemas")
            .iter()
            .all(|it| it.starts_with("types/") || it.starts_with("ccforge."))
    );
}

#[test]
fn a_major_release_takes_in_all_that_waits_with_a_step_for_each_break() {
    let sandbox = released();
    sandbox.run("hold My::Own::Till --reason *ours*");
    offer(&sandbox, "Queue", require_size);
    offer(&sandbox, "Shelf", drop_size);
    offer(&sandbox, "Till", |it| it["handlers"] = json!({}));
    let (_, entry) = week(&sandbox, "1.1.0");
    assert!(entry.contains(r"(`My::Own::Till`): \*ours\*"), "{entry}");

    let before = sandbox.files("project");
    assert!(
        sandbox.run("release --major --dry-run").starts_with("2.0.0 follows 1.1.0: 3 breaking")
    );
    assert!(sandbox.refuses("release --major --version 1.2.0").contains("no major release"));
    assert!(sandbox.files("project") == before);
    sandbox.run("release --major");
    sandbox.run("generate --check");
    assert!(!sandbox.path(HOLDS).exists() && !sandbox.path(KEPT).exists());
    let entry = sandbox.run("release --notes https://example.com");
    assert_eq!(entry.matches("To upgrade, ").count(), 3, "{entry}");
}

#[test]
fn a_kept_attribute_outlasts_other_changes_and_cannot_come_back_as_another_type() {
    let sandbox = released();
    offer(&sandbox, "Shelf", drop_size);
    week(&sandbox, "1.1.0");
    let kept = sandbox.text(KEPT);
    offer(&sandbox, "Shelf", |it| {
        drop_size(it);
        it["properties"]["Colour"] = json!({ "type": "string" });
    });
    week(&sandbox, "1.2.0");
    offer(&sandbox, "Shelf", |it| it["properties"]["Size"] = json!({ "type": "string" }));
    let report = sandbox.run("update --from source");
    assert!(section(&report, "Newly held").contains("attribute-retyped"), "{report}");
    assert_eq!(sandbox.text(KEPT), kept);
    sandbox.run("diff --fail-on breaking");
}

#[test]
fn the_policy_gives_each_rule_its_class_and_accepts_one_break() {
    let sandbox = released();
    offer(&sandbox, "Queue", require_size);
    offer(&sandbox, "Shelf", |it| {
        require_size(it);
        it["handlers"]["delete"]["permissions"] = json!(["own:held"]);
    });
    offer(&sandbox, "Till", |it| {
        for operation in ["create", "read", "update", "delete"] {
            it["handlers"][operation]["permissions"] = json!([format!("own:{operation}")]);
        }
    });
    let (report, entry) = week(&sandbox, "1.1.0");
    for operation in ["create", "read", "update", "delete"] {
        let unfolded = report.split("<details>").next().unwrap();
        let action = format!("`own:{operation}`");
        assert!(unfolded.contains(&action) && entry.contains(&action), "{report}\n{entry}");
    }
    assert!(entry.contains("needs these IAM actions: `own:held` to delete."), "{entry}");

    let accept = "[[policy.accept]]\ntype = 'My::Own::Queue'\nrule = 'now-required'\n";
    set_policy(&sandbox, &format!("{accept}attribute = 'size'\nreason = 'It always was.'\n"));
    set_policy(&sandbox, "[policy.classes]\ndefault-changed = 'breaking'\n");
    offer(&sandbox, "Till", |it| it["properties"]["Size"]["default"] = json!(1));
    let (report, entry) = week(&sandbox, "1.2.0");
    assert!(
        section(&report, "Newly held").contains("`My::Own::Till` (`default-changed`)"),
        "{report}"
    );
    assert!(section(&report, "Still held").contains("My::Own::Shelf"), "{report}");
    let accepted = "`awscc_my_own_queue`: `size` (was optional). It always was.";
    assert!(entry.starts_with("### Accepted breaks") && entry.contains(accepted), "{entry}");
    assert!(sandbox.run("release --version 1.2.1").contains("no break of My::Own::Queue"));
}

#[test]
fn a_slip_in_the_policy_is_refused_with_its_place() {
    let sandbox = Sandbox::new();
    let accept = "[[policy.accept]]\ntype = 'My::Own::Queue'\nrule = 'now-required'\n";
    let slips = [
        ("[policy.classes]\nnow-requierd = 'additive'", "`now-required`"),
        ("[policy.classes]\nnow-required = 'minor'", "`docs-only`"),
        (accept, "reason"),
        (&format!("{accept}reason = ' '"), "the reason is empty"),
    ];
    for (policy, error) in slips {
        sandbox.write(SETTINGS, policy);
        let printed = sandbox.refuses("generate");
        assert!(printed.contains("ccforge.toml, at line") && printed.contains(error), "{printed}");
    }
}

#[test]
fn what_leaves_the_source_or_cannot_be_used_is_reported_and_stops_nothing_else() {
    let sandbox = released();
    std::fs::remove_file(sandbox.path("source/Till.json")).unwrap();
    let dangle =
        |it: &mut Value| it["properties"]["Size"] = json!({ "$ref": "#/definitions/Gone" });
    offer(&sandbox, "Queue", dangle);
    offer(&sandbox, "Broken", dangle);
    offer(&sandbox, "Sound", |_| {});
    let (report, entry) = week(&sandbox, "1.1.0");
    assert!(section(&report, "No longer in the source (1)").contains("My::Own::Till"), "{report}");
    assert!(
        section(&report, "New types that are left out (1)").contains("My::Own::Broken"),
        "{report}"
    );
    assert!(section(&report, "Newly held").contains("cannot be used"), "{report}");
    assert!(entry.contains("awscc_my_own_sound") && !entry.contains("removed"), "{entry}");

    sandbox.run("release --major");
    assert!(sandbox.text(HOLDS).contains("My::Own::Queue"));
    // A source with one type says nothing of the others.
    let report = sandbox.run("update --from source/Sound.json");
    assert!(!report.contains("No longer in the source"), "{report}");
}

#[test]
fn a_break_is_held_after_a_sync_and_without_git() {
    let synced = released();
    offer(&synced, "Queue", require_size);
    synced.run("sync --from source");
    synced.run("update --from source --output report.md");
    assert!(section(&synced.text("report.md"), "Newly held").contains("My::Own::Queue"));
    synced.run("diff --fail-on docs-only");

    let plain = Sandbox::new();
    plain.write(SETTINGS, "runtime.version = '0.1'\n");
    plain.write("project/schemas/types/ours.json", schema("My::Own::Queue").to_string());
    offer(&plain, "Queue", require_size);
    assert!(section(&plain.run("update --from source"), "Newly held").contains("My::Own::Queue"));
    assert!(plain.refuses("update --from nowhere").contains("nowhere"));
}

#[test]
fn a_hold_of_an_earlier_release_is_a_persons_and_never_ends_by_itself() {
    let sandbox = released();
    let holds = "# Written by `ccforge hold`.\nformat = 1\n\n[types.\"My::Own::Queue\"]\nreason = \"waits\"\n";
    sandbox.write(HOLDS, holds);
    offer(&sandbox, "Queue", |it| it["properties"]["Colour"] = json!({ "type": "string" }));
    let report = sandbox.run("update --from source");
    assert!(section(&report, "Still held").contains("`My::Own::Queue`: waits"), "{report}");
    assert_eq!(sandbox.text(HOLDS), holds);
}

#[test]
fn a_type_is_held_if_its_schema_would_leave_an_override_leading_nowhere() {
    let sandbox = released();
    let entry = "type = 'My::Own::Queue'\npointer = '/properties/Colour'\nnote = 'Ours.'\nreason = 'a test'";
    offer(&sandbox, "Queue", |it| it["properties"]["Colour"] = json!({ "type": "string" }));
    sandbox.run("update --from source");
    sandbox.commit();
    sandbox.write("project/schemas/overrides/ours.toml", format!("[[property]]\n{entry}"));
    let accept = "[[policy.accept]]\ntype = 'My::Own::Queue'\nrule = 'attribute-removed'\n";
    set_policy(&sandbox, &format!("{accept}reason = 'Nobody sets it.'\n"));
    offer(&sandbox, "Queue", |_| {});
    let report = sandbox.run("update --from source");
    assert!(section(&report, "Newly held").contains("ours.toml"), "{report}");
}
