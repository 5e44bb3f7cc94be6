use serde_json::json;

use crate::{Sandbox, schema};

#[test]
fn lint_fails_only_when_asked_and_names_overrides_without_a_schema() {
    let sandbox = Sandbox::new();
    sandbox.write("project/schemas/types/thing.json", schema("My::Own::Thing").to_string());
    let absent = "[[resource]]\ntype = 'My::Own::Thang'\nglobal = true\nreason = 'a test'";
    sandbox.write("project/schemas/overrides/baseline.toml", format!("baseline = true\n{absent}"));
    sandbox.run("lint --deny");
    sandbox.write("project/schemas/overrides/ours.toml", absent);
    assert!(
        sandbox.run("lint").contains("ours.toml:1: the project has no schema for My::Own::Thang")
    );
    sandbox.exits(1, "lint --deny");
    sandbox.run("lint --deny --rule invalid-default");
    sandbox.run("lint --deny awscc_my_own_thing");
}

#[test]
fn lint_shows_all_that_generate_warns_of() {
    let sandbox = Sandbox::new();
    let mut thing = schema("AWS::Test::Thing");
    thing["createOnlyProperty"] = json!(["/properties/Size"]);
    thing["writeOnlyProperties"] = json!(["/properties/Gone"]);
    thing["properties"]["Size"]["default"] = json!("large");
    thing["properties"]["Tags"] = json!({ "type": "boolean" });
    thing["tagging"] = json!({ "taggable": true });
    sandbox.write("project/schemas/types/thing.json", thing.to_string());
    let entry = "type = 'AWS::Test::Thing'\npointer = '/properties/Absent'\nreason = 'a test'";
    sandbox.write(
        "project/schemas/overrides/ours.toml",
        format!("baseline = true\n[[property]]\n{entry}\nsensitive = true"),
    );

    let (generate, lint) = (sandbox.run("generate --verbose"), sandbox.run("lint"));
    let warnings: Vec<_> = generate.lines().filter(|it| it.starts_with("warning: ")).collect();
    assert_eq!(warnings.len(), 4, "{generate}");
    // Only `lint` shows AWS's slips, which a project cannot mend.
    assert!(lint.contains("createOnlyProperties") && lint.ends_with("5 in all\n"), "{lint}");
    for warning in warnings {
        assert!(lint.contains(warning.rsplit(": ").next().unwrap()), "{warning}\n{lint}");
    }
}

#[test]
fn lint_says_which_copies_of_our_overrides_are_safe_to_delete() {
    let sandbox = Sandbox::new();
    let mut vpc = schema("AWS::EC2::VPC");
    vpc["properties"]["EnableDnsSupport"] = json!({ "type": "boolean" });
    sandbox.write("project/schemas/types/vpc.json", vpc.to_string());
    let defaults = include_str!("../../../schemas/overrides/defaults.toml");
    let global = include_str!("../../../schemas/overrides/global.toml");
    sandbox.write("project/schemas/overrides/defaults.toml", defaults);
    sandbox.write("project/schemas/overrides/global.toml", global);
    let lint = || sandbox.exits(1, "lint --rule copied-overrides --deny");
    let safe = "global.toml: these copies hide ccforge's own, and are safe to delete";
    assert!(lint().contains(&format!("defaults.toml, schemas/overrides/{safe}")), "{}", lint());
    assert!(lint().contains("help: delete them\n"), "{}", lint());

    let edit = "[[property]]\ntype = 'AWS::EC2::VPC'\npointer = '/properties/Size'\ndefault = 1";
    let addition = "[[resource]]\ntype = 'My::Own::Thing'\nglobal = true";
    let ours = "\nreason = 'ours'";
    sandbox.write("project/schemas/overrides/defaults.toml", [defaults, edit, ours].concat());
    sandbox.write("project/schemas/overrides/global.toml", [global, addition, ours].concat());
    let found = lint();
    assert!(found.contains(&format!("copied-overrides: schemas/overrides/{safe}")), "{found}");
    assert!(found.contains("ccforge lacks 1 of their entries"), "{found}");
    assert!(found.contains("makes 0 breaking and 1 behavioural changes"), "{found}");
}

#[test]
fn since_shows_only_what_is_new_though_lines_have_moved() {
    let sandbox = Sandbox::new();
    let mut thing = schema("My::Own::Thing");
    thing["properties"]["Size"]["default"] = json!("large");
    thing["createOnlyProperties"] = json!(["/properties/Size"]);
    sandbox.write("project/schemas/types/thing.json", thing.to_string());
    let futile = "[[property]]\ntype = 'My::Own::Thing'\npointer = '/properties/Size'\n\
                  replace = 'never'\nreason = 'a test'";
    sandbox.write("project/schemas/overrides/ours.toml", futile);
    sandbox.commit();
    assert!(sandbox.run("lint").ends_with("2 in all\n"));
    sandbox.write("project/schemas/overrides/ours.toml", format!("# Ours.\n{futile}"));
    sandbox.run("lint --since HEAD --deny");

    thing["properties"]["Count"] = json!({ "type": "integer", "default": "many" });
    sandbox.write("project/schemas/types/thing.json", thing.to_string());
    let found = sandbox.exits(1, "lint --since HEAD --deny");
    assert!(found.contains("/properties/Count") && found.ends_with("1 in all\n"), "{found}");
}
