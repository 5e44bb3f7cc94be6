//! What dddc436 generated and stored, under today's generator and runtime.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use ccforge::commands::cli::CommandLine;
use ccforge_acceptance::{Action, Operation, Provider, Step, Workspace, repository, target_dir};
use clap::Parser;
use serde_json::Value;

fn fixture(name: &str) -> PathBuf {
    repository().join("acceptance/releases/dddc436").join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

fn json(name: &str) -> Value {
    serde_json::from_str(&text(name)).unwrap()
}

fn unpack(name: &str) -> PathBuf {
    let folder = target_dir().join("acceptance").join(format!("{name}-project"));
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    let mut zip = zip::ZipArchive::new(File::open(fixture("project.zip")).unwrap()).unwrap();
    zip.extract(&folder).unwrap();
    folder
}

#[track_caller]
fn ccforge(project: &Path, arguments: &[&str]) {
    let command = CommandLine::parse_from([&["ccforge"], arguments].concat()).command;
    assert_eq!(command.run(project).unwrap(), ExitCode::SUCCESS, "{arguments:?}");
}

/// The release's project after today's `generate`.
static REGENERATED: LazyLock<&Provider> = LazyLock::new(|| {
    let project = unpack("dddc436-regenerated");
    ccforge(&project, &["generate"]);
    ccforge(&project, &["generate", "--check"]);
    Provider::build("dddc436-regenerated", &project)
});

#[test]
fn state_opens_whole_and_plans_nothing() {
    for provider in [*REGENERATED, Provider::committed()] {
        let tf = Workspace::new(provider);
        for (type_name, model) in json("cloud.json").as_object().unwrap() {
            tf.cloud.insert(type_name, model.clone());
        }
        let configuration = text("main.tf");
        tf.write(&configuration).write_state(&json("state.json"));
        tf.plan_with(&["-refresh=false"]).assert_actions(&[]);
        tf.assert_empty_plan();

        // Only private state says that the description was configured.
        let kept = configuration.lines().filter(|line| !line.contains("description"));
        tf.write(kept.collect::<Vec<_>>().join("\n"));
        tf.assert_plan("awscc_iam_role.worker", Action::Update).apply();
        assert!(tf.patched_paths().contains(&"/Description".to_owned()));
    }
}

#[test]
fn an_unfinished_create_is_followed_up() {
    for provider in [*REGENERATED, Provider::committed()] {
        let tf = Workspace::new(provider);
        // A simulator's first request always gets the token that the stored state holds.
        tf.cloud.script(Operation::Create, [Step::Hold]);
        assert!(!tf.write(text("unfinished.tf")).try_apply().succeeded());
        tf.write_state(&json("unfinished.json"));
        tf.refresh().warning("Still being created");

        tf.cloud.release();
        tf.refresh().assert_no_warnings();
        tf.run(&["untaint", "awscc_logs_log_group.slow"]).assert_success();
        tf.assert_empty_plan();
        assert!(tf.attributes("awscc_logs_log_group.slow")["arn"].is_string());
    }
}

#[test]
fn copied_overrides_decide_as_they_did_and_the_lock_keeps_its_entries() {
    let (old, new) = (&unpack("dddc436"), &REGENERATED.project);
    let read = |project: &Path, path: &str| fs::read_to_string(project.join(path)).unwrap();
    let attributes = |project: &Path, stem: &str| {
        let source = read(project, &format!("generated/src/resources/{stem}.rs"));
        let shapes = source.split("\n\n").filter(|item| item.contains(": Shape = Shape {"));
        let decisions = shapes.flat_map(str::lines).map(str::trim).filter(|line| {
            ["name:", "default:", "replace:", "..Attribute"]
                .iter()
                .any(|start| line.starts_with(start))
        });
        decisions.map(String::from).collect::<Vec<_>>()
    };
    for stem in ["ec2_vpc", "iam_role", "logs_log_group", "neptune_db_cluster", "sqs_queue"] {
        assert!(attributes(old, stem).len() > 10);
        assert_eq!(attributes(new, stem), attributes(old, stem), "{stem}");
    }
    let pins = |project| read(project, "schemas/ccforge.lock").parse::<toml::Table>().unwrap();
    assert_eq!(pins(new)["types"], pins(old)["types"]);
}
