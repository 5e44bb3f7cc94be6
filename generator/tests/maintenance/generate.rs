//! `generate`, `docs` and `explain`.

use std::fs;
use std::time::SystemTime;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{Sandbox, schema};

const KEPT: &str = "project/generated/src/resources/test_kept.rs";

/// A generated project with three types.
fn generated() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("project/schemas/ccforge.toml", "runtime.version = \"0.1\"");
    for name in ["Changed", "Kept", "Removed"] {
        put(&sandbox, name, &schema(&format!("AWS::Test::{name}")));
    }
    sandbox.run("generate");
    sandbox
}

fn put(sandbox: &Sandbox, name: &str, schema: &Value) {
    sandbox.write(&format!("project/schemas/types/{name}.json"), schema.to_string());
}

/// Changes one type, removes one and adds one.
fn edit(sandbox: &Sandbox) {
    let mut changed = schema("AWS::Test::Changed");
    changed["properties"]["Colour"] = json!({ "type": "string" });
    put(sandbox, "Changed", &changed);
    put(sandbox, "Added", &schema("AWS::Test::Added"));
    fs::remove_file(sandbox.path("project/schemas/types/Removed.json")).unwrap();
}

#[test]
fn check_lists_every_difference_and_writes_nothing() {
    let sandbox = generated();
    assert!(sandbox.run("generate --check").contains("up to date"));
    edit(&sandbox);
    let before = sandbox.files("");
    assert_snapshot!(sandbox.exits(1, "generate --check"));
    assert!(sandbox.files("") == before);
    sandbox.run("generate");
    sandbox.run("generate --check");
}

#[test]
fn only_what_changed_is_written_and_only_our_files_are_removed() {
    let sandbox = generated();
    let modified = || fs::metadata(sandbox.path(KEPT)).unwrap().modified().unwrap();
    let file = fs::File::options().write(true).open(sandbox.path(KEPT)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let theirs = ["Cargo.lock", "docs/guides/start.md", "src/resources/notes.rs", "target/cache"];
    for path in theirs {
        sandbox.write(&format!("project/generated/{path}"), "mine");
    }
    sandbox.write("project/outside", "mine");
    let inventory = fs::read_to_string(sandbox.path("project/generated/.ccforge-files")).unwrap();
    sandbox
        .write("project/generated/.ccforge-files", inventory + "../outside\nsrc/../../outside\n");
    edit(&sandbox);
    sandbox.run("generate");

    assert_eq!(modified(), SystemTime::UNIX_EPOCH);
    let files = sandbox.files("project/generated");
    assert!(theirs.iter().all(|&path| files[path] == b"mine"));
    assert!(sandbox.path("project/outside").exists());
    assert!(!files.keys().any(|path| path.contains("test_removed")), "{:?}", files.keys());
    assert!(!sandbox.path("project/.ccforge-staging").exists());
}

#[test]
fn orphans_are_known_by_their_notice_when_the_inventory_is_lost() {
    let sandbox = generated();
    fs::remove_file(sandbox.path("project/generated/.ccforge-files")).unwrap();
    edit(&sandbox);
    sandbox.run("generate");
    let names = sandbox.names("project/generated");
    assert!(!names.iter().any(|path| path.contains("test_removed")), "{names:?}");
}

#[test]
fn a_failed_run_changes_nothing() {
    let sandbox = generated();
    edit(&sandbox);
    sandbox.write("project/schemas/types/broken.json", "{");
    assert!(sandbox.refuses("generate").contains("schemas/types/broken.json, at line 1 column 1"));
    sandbox.refuses("docs");
}

#[test]
fn what_a_killed_run_staged_is_discarded() {
    let sandbox = generated();
    sandbox.write("project/.ccforge-staging/generated/src/half-written.rs", "pub sta");
    edit(&sandbox);
    sandbox.run("generate");
    assert!(!sandbox.names("project").iter().any(|path| path.contains("half-written")));
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_updated_file_by_file() {
    let sandbox = generated();
    fs::rename(sandbox.path("project/generated/docs"), sandbox.path("site")).unwrap();
    std::os::unix::fs::symlink(sandbox.path("site"), sandbox.path("project/generated/docs"))
        .unwrap();
    edit(&sandbox);
    sandbox.run("generate");
    assert_eq!(
        sandbox.names("site/resources"),
        ["test_added.md", "test_changed.md", "test_kept.md"]
    );
}

#[test]
fn docs_writes_only_the_docs() {
    let sandbox = generated();
    edit(&sandbox);
    sandbox.run("docs");
    let report = sandbox.exits(1, "generate --check");
    assert!(!report.contains("generated/docs/"), "{report}");
    assert!(report.contains("orphaned  generated/src/resources/test_removed.rs"), "{report}");
    assert!(report.contains("stale     schemas/ccforge.lock"), "{report}");
}

#[test]
fn skipped_types_are_counted_and_named_on_request() {
    let sandbox = generated();
    sandbox.write(
        "project/schemas/ccforge.toml",
        "runtime.version = \"0.1\"\ntypes.exclude = [\"*::Removed\"]",
    );
    let mut unreadable = schema("AWS::Test::Changed");
    unreadable["handlers"].as_object_mut().unwrap().remove("read");
    put(&sandbox, "Changed", &unreadable);
    assert_snapshot!(sandbox.run("generate --verbose"));
    assert!(sandbox.refuses("explain awscc_test_changed").contains("it has no read handler"));
}

#[test]
fn explain_gives_each_flag_with_its_reason() {
    let sandbox = Sandbox::new();
    let mut thing = schema("AWS::Test::Thing");
    thing["primaryIdentifier"] = json!(["/properties/Size"]);
    thing["createOnlyProperties"] = json!(["/properties/Users"]);
    thing["properties"]["Users"] = json!({ "type": "array", "maxItems": 2, "items": { "properties": {
        "Password": { "type": "string", "minLength": 8 },
        "Role": { "enum": ["reader", "writer"], "default": "reader" },
    }}});
    put(&sandbox, "Thing", &thing);
    let whole = sandbox.run("explain AWS::Test::Thing");
    assert_snapshot!(format!("{whole}\n---\n\n{}", sandbox.run("explain awscc_test_thing users")));
    assert_eq!(sandbox.run("explain awscc_test_thing"), whole);
    let role = sandbox.run("explain test_thing users.role");
    assert_eq!(sandbox.run("explain test_thing Users.Role"), role);
    assert_eq!(sandbox.run("explain test_thing /properties/Users/*/Role"), role);
    assert!(sandbox.refuses("explain awscc_test_thnig").contains("did you mean awscc_test_thing?"));
    assert!(sandbox.refuses("explain test_thing users.rol").contains("did you mean users.role?"));
}

#[test]
fn docs_move_to_the_root_and_leave_what_is_there() {
    let sandbox = generated();
    sandbox.write("project/schemas/ccforge.toml", "runtime.version = '0.1'\ndocs = 'root'");
    sandbox.write("project/docs/index.md", "mine");
    assert!(
        sandbox.refuses("generate").contains("docs/index.md: a generated page would overwrite")
    );

    fs::rename(sandbox.path("project/docs/index.md"), sandbox.path("project/docs/mine.md"))
        .unwrap();
    sandbox.run("docs");
    assert!(!sandbox.path("project/generated/docs").exists());
    edit(&sandbox);
    assert!(
        sandbox.exits(1, "generate --check").contains("orphaned  docs/resources/test_removed.md")
    );
    sandbox.run("generate");
    assert_eq!(
        sandbox.names("project/docs/resources"),
        ["test_added.md", "test_changed.md", "test_kept.md"]
    );
    assert_eq!(sandbox.text("project/docs/mine.md"), "mine");
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_written_leaves_the_others_as_they_were() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    const NOBODY: u32 = 65534;
    let sandbox = generated();
    edit(&sandbox);
    // Root may write anywhere, so it hands the project, and a copy of ccforge, to another user.
    let is_root = fs::metadata(sandbox.path("")).unwrap().uid() == 0;
    let mut program = env!("CARGO_BIN_EXE_ccforge").into();
    if is_root {
        let mut copy = Command::new("cp");
        assert!(copy.arg(&program).arg(sandbox.path("ccforge")).status().unwrap().success());
        program = sandbox.path("ccforge");
        let mut chown = Command::new("chown");
        assert!(
            chown
                .args(["-R", &NOBODY.to_string()])
                .arg(sandbox.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    let generate = |status| {
        let mut command = Command::new(&program);
        if is_root {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.arg("generate").current_dir(sandbox.path("project"));
        crate::printed(status, command.output().unwrap())
    };
    let set_mode = |folder: &str, mode| {
        let folder = sandbox.path("project").join(folder);
        fs::set_permissions(folder, fs::Permissions::from_mode(mode)).unwrap();
    };
    let before = sandbox.files("project");
    for folder in ["generated/src/resources", "generated/docs/resources", "generated", "schemas"] {
        set_mode(folder, 0o555);
        let error = generate(2);
        set_mode(folder, 0o755);
        assert!(error.contains(&format!("{folder}: this folder cannot be written")), "{error}");
        assert!(sandbox.files("project") == before, "{folder}");
        assert!(!sandbox.path("project/.ccforge-staging").exists(), "{folder}");
    }
    generate(0);
}
