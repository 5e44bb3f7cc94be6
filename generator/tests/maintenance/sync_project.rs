//! `sync` from a `cfn init` project, and `sync --update`.

use serde_json::{Value, json};

use crate::{Sandbox, schema};

/// A project as `cfn init` lays it out, whose schema has this property.
fn cfn_project(limits: Value) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut queue = schema("Acme::Shop::Queue");
    queue["properties"]["Limits"] = limits;
    queue["definitions"] = json!({ "Limits": { "type": "string" } });
    let common = json!({ "definitions": {
        "Limits": { "properties": {
            "Most": { "$ref": "#/definitions/Count" },
            "Label": { "$ref": "../acme-shop-queue.json#/definitions/Limits" },
            "Next": { "$ref": "#/definitions/Limits" },
            "default": { "$ref": "flag.json" },
        }},
        "Count": { "type": "integer", "maximum": 9 },
        "Unused": { "$ref": "absent.json" },
    }});
    sandbox.write(
        "cfn/.rpdk-config",
        r#"{"artifact_type": "RESOURCE", "typeName": "Acme::Shop::Queue"}"#,
    );
    sandbox.write("cfn/acme-shop-queue.json", queue.to_string());
    sandbox.write("cfn/parts/common.json", common.to_string());
    sandbox.write("cfn/parts/flag.json", r#"{"type": "boolean"}"#);
    sandbox.write("outside.json", r#"{"type": "boolean"}"#);
    sandbox
}

#[test]
fn references_between_a_folders_files_resolve() {
    let sandbox = cfn_project(json!({ "$ref": "./parts/common.json#/definitions/Limits" }));
    sandbox.write("cfn/template.yml", "Resources:\n  Function: {}\n");
    sandbox.write("cfn/example_inputs/inputs_1_create.json", "{}");
    assert!(sandbox.run("sync --from cfn").contains("1 added"));
    let stored = sandbox.text("project/schemas/types/acme-shop-queue.json");
    let stored: Value = serde_json::from_str(&stored).unwrap();
    let to = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    assert_eq!(stored["properties"]["Limits"], to("Limits2"));
    let members = json!({ "Most": to("Count"), "Label": to("Limits"), "Next": to("Limits2"), "default": to("Flag") });
    let definitions = json!({
        "Count": { "type": "integer", "maximum": 9 },
        "Flag": { "type": "boolean" },
        "Limits": { "type": "string" },
        "Limits2": { "properties": members },
    });
    assert_eq!(stored["definitions"], definitions);
    assert!(sandbox.run("explain Acme::Shop::Queue limits.most").contains('9'));

    // In any other folder, every file that nothing refers to must be a schema.
    std::fs::remove_file(sandbox.path("cfn/.rpdk-config")).unwrap();
    let errors = sandbox.refuses("sync --from cfn");
    assert_eq!(errors.matches("error: ").count(), 2, "{errors}");
    assert!(!errors.contains("parts/"), "{errors}");
}

#[test]
fn no_reference_leads_out_of_the_folder() {
    let refusal = |reference: &str| {
        let sandbox = cfn_project(json!({ "$ref": reference }));
        #[cfg(unix)]
        std::os::unix::fs::symlink(sandbox.path("outside.json"), sandbox.path("cfn/link.json"))
            .unwrap();
        sandbox.refuses("sync --from cfn")
    };
    let outside = refusal("../outside.json");
    let expected = "cfn/acme-shop-queue.json, at /properties/Limits/$ref: \
                    the `$ref` \"../outside.json\" leads outside cfn";
    assert!(outside.contains(expected), "{outside}");
    assert!(refusal("parts/../../outside.json").contains("leads outside"));
    assert!(refusal("/absent/outside.json").contains("leads outside"));
    #[cfg(unix)]
    assert!(refusal("link.json").contains("leads outside"));
    assert!(refusal("parts/absent.json").contains("leads to no file"));
    assert!(refusal("parts/common.json#/definitions/Absent").contains("leads nowhere"));
}

#[test]
fn an_update_adds_types_only_where_they_do_not_outnumber_the_projects() {
    let sandbox = Sandbox::new();
    for name in ["A", "B", "C", "D"] {
        let mut thing = schema(&format!("My::Own::{name}"));
        sandbox.write(&format!("earlier/{name}.json"), thing.to_string());
        thing["description"] = json!("Newer.");
        sandbox.write(&format!("bundle/{name}.json"), thing.to_string());
    }
    assert!(sandbox.run("sync --update --from earlier/A.json").contains("1 added"));
    let few = sandbox.run("sync --update --from bundle");
    assert!(few.contains("0 added, 1 updated") && few.contains("3 new in the source"), "{few}");

    sandbox.run("sync --from earlier/B.json");
    sandbox.write("project/schemas/ccforge.toml", "types.exclude = ['*::D']");
    assert!(sandbox.run("sync --update --from bundle").contains("1 added, 1 updated, 1 unchanged"));
}
