//! Runs the commands of the walk-through as the README gives them.
#![cfg(unix)]

use std::fs;
use std::process::Command;

use ccforge_acceptance::{repository, terraform};

const PAGE: &str = "README.md";
const EXAMPLE: &str = "examples/walkthrough";

#[test]
fn the_walkthrough_applies_changes_imports_and_destroys() {
    let page = fs::read_to_string(repository().join(PAGE)).unwrap();
    let commands = page
        .split("```")
        .find_map(|block| block.strip_prefix("sh\n").filter(|block| block.contains(EXAMPLE)));
    let script = format!(
        "terraform() {{ command \"$PROGRAM\" \"$@\"; }}\n{}",
        commands.expect("the page has its commands")
    );

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join(EXAMPLE)).unwrap();
    fs::copy(
        repository().join(EXAMPLE).join("main.tf"),
        folder.path().join(EXAMPLE).join("main.tf"),
    )
    .unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["simulate", "--port", "0", "--", "sh", "-e", "-c", &script])
        .current_dir(folder.path())
        .env("PROGRAM", &terraform().program)
        .env("AWS_CONFIG_FILE", folder.path().join("none"))
        .envs([("CHECKPOINT_DISABLE", "1"), ("TF_CLI_ARGS", "-no-color")])
        .output()
        .unwrap();
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{stdout}\n{stderr}");

    let is_outcome = |line: &&str| {
        ["complete!", "successful!", "No changes."].iter().any(|word| line.contains(word))
    };
    let outcomes: Vec<_> = stdout.lines().filter(is_outcome).collect();
    let expected = [
        "Apply complete! Resources: 2 added, 0 changed, 0 destroyed.",
        "Apply complete! Resources: 0 added, 2 changed, 0 destroyed.",
        "Import successful!",
        "Import successful!",
        "Apply complete! Resources: 0 added, 2 changed, 0 destroyed.",
        "No changes. Your infrastructure matches the configuration.",
        "Destroy complete! Resources: 2 destroyed.",
    ];
    assert_eq!(outcomes, expected, "{stdout}");
}
