use serde_json::json;

use crate::{Sandbox, schema};

const HELD: &str = "project/schemas/types/my-own-held.json";

/// A project with two types, and in `later/` a source in which both require more.
fn before_an_update() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in ["Held", "Free"] {
        let mut thing = schema(&format!("My::Own::{name}"));
        sandbox.write(&format!("earlier/{name}.json"), thing.to_string());
        thing["required"] = json!(["Size"]);
        thing["properties"]["Colour"] = json!({ "type": "string" });
        sandbox.write(&format!("later/{name}.json"), thing.to_string());
    }
    sandbox.run("sync --from earlier");
    sandbox
}

#[test]
fn a_held_type_outlasts_syncs_and_prunes_until_it_is_let_go() {
    let sandbox = before_an_update();
    let before = sandbox.text(HELD);
    assert_eq!(sandbox.run("hold"), "No type is held.\n");
    assert!(sandbox.run("hold awscc_my_own_held --reason waits").contains("no newer schema"));

    let behind = "My::Own::Held: waits; it is behind schemas/waiting/my-own-held.json by \
                  1 breaking, 1 additive changes";
    let synced = sandbox.run("sync --from later");
    assert!(synced.contains("1 updated") && synced.contains(behind), "{synced}");
    assert!(sandbox.run("lint --deny").contains(behind));
    sandbox.exits(1, "lint --deny --rule held-type");
    sandbox.run("sync --from later/Free.json --prune");
    assert_eq!(sandbox.text(HELD), before);

    assert!(sandbox.run("hold --undo my::own::held").contains("Run `ccforge generate`"));
    assert_eq!(
        sandbox.names("project/schemas"),
        ["types/my-own-free.json", "types/my-own-held.json"]
    );
    assert!(sandbox.run("sync --from later").contains("0 updated, 2 unchanged"));
}

#[test]
fn the_command_in_the_report_averts_a_break_after_the_sync() {
    let sandbox = before_an_update();
    let before = sandbox.text(HELD);
    sandbox.commit();
    sandbox.run("sync --from later/Free.json --prune");
    sandbox.run("generate");
    let report = sandbox.exits(1, "diff --fail-on breaking");
    let commands: Vec<_> = report.split('`').filter_map(|it| it.strip_prefix("ccforge ")).collect();
    assert_eq!(commands.len(), 2, "{report}");
    commands.iter().for_each(|command| drop(sandbox.run(command)));
    assert!(sandbox.run("diff").contains("Nothing has changed"));
    assert_eq!(sandbox.text(HELD), before);

    sandbox.run("hold --undo My::Own::Free");
    assert!(sandbox.text("project/schemas/types/my-own-free.json").contains("Colour"));
}

#[test]
fn a_mistake_holds_nothing() {
    let sandbox = before_an_update();
    sandbox.commit();
    let refusals = [
        (
            "hold My::Own::Held My::Own::Hold --reason x",
            "My::Own::Hold: the project has no such type",
        ),
        ("hold My::Own::Held", "--reason"),
        ("hold --undo My::Own::Held", "it is not held"),
        ("hold My::Own::Held --reason x --at nowhere", "git cannot read this revision"),
        ("hold My::Own::New --reason x --at HEAD", "that revision has no such type"),
    ];
    for (command, error) in refusals {
        assert!(sandbox.refuses(command).contains(error), "{command}");
    }
    sandbox.write("project/schemas/holds.toml", "types.'../../outside'.reason = 'x'");
    assert!(sandbox.refuses("sync --from later").contains("holds.toml, at types"));
}
