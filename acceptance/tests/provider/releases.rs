//! What earlier releases generated and stored, under today's generator and runtime.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use ccforge::Project;
use ccforge::commands::cli::CommandLine;
use ccforge_acceptance::{
    Action, Operation, Place, Provider, Step, Workspace, repository, target_dir,
};
use clap::Parser;
use serde_json::{Value, json};

const LOG_GROUP: &str = "AWS::Logs::LogGroup";

struct Release {
    name: &'static str,
    /// The provider of the release's project, after today's `generate`.
    regenerated: LazyLock<&'static Provider>,
}

static FIRST: Release =
    Release { name: "dddc436", regenerated: LazyLock::new(|| FIRST.regenerate()) };
static SECOND: Release =
    Release { name: "26a6323", regenerated: LazyLock::new(|| SECOND.regenerate()) };

impl Release {
    fn file(&self, name: &str) -> PathBuf {
        repository().join("acceptance/releases").join(self.name).join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.text(name)).unwrap()
    }

    fn unpack_into(&self, folder: &Path) {
        let zip = File::open(self.file("project.zip")).unwrap();
        zip::ZipArchive::new(zip).unwrap().extract(folder).unwrap();
    }

    fn project(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        self.unpack_into(folder.path());
        folder
    }

    fn regenerate(&self) -> &'static Provider {
        let project = target_dir().join("acceptance").join(format!("{}-project", self.name));
        if project.exists() {
            fs::remove_dir_all(&project).unwrap();
        }
        self.unpack_into(&project);
        ccforge(&project, &["generate"]);
        ccforge(&project, &["generate", "--check"]);
        Provider::build(&format!("release-{}", self.name), &project)
    }

    /// A workspace with a stored configuration, its state, and the models that the service had.
    fn restore(&self, provider: &'static Provider, name: &str) -> Workspace {
        let (state, cloud) = match name {
            "main" => ("state.json".into(), "cloud.json".into()),
            _ => (format!("{name}.json"), format!("{name}-cloud.json")),
        };
        let tf = Workspace::new(provider);
        for (type_name, model) in self.json(&cloud).as_object().unwrap() {
            let region = model["Arn"].as_str().and_then(|arn| arn.split(':').nth(3));
            let place =
                region.filter(|it| !it.is_empty()).map_or_else(Place::default, Place::region);
            tf.cloud.at(place).insert(type_name, model.clone());
        }
        tf.write(self.text(&format!("{name}.tf"))).write_state(&self.json(&state));
        tf
    }

    fn without_lines(&self, name: &str, word: &str) -> String {
        let text = self.text(name);
        text.lines().filter(|line| !line.contains(word)).collect::<Vec<_>>().join("\n")
    }
}

#[track_caller]
fn ccforge(project: &Path, arguments: &[&str]) {
    let command = CommandLine::parse_from([&["ccforge"], arguments].concat()).command;
    assert_eq!(command.run(project).unwrap(), ExitCode::SUCCESS, "{arguments:?}");
}

fn read(project: &Path, path: &str) -> String {
    fs::read_to_string(project.join(path)).unwrap()
}

#[test]
fn state_opens_whole_and_plans_nothing() {
    let committed = Provider::committed();
    for (release, provider) in
        [(&FIRST, *FIRST.regenerated), (&FIRST, committed), (&SECOND, committed)]
    {
        let tf = release.restore(provider, "main");
        tf.plan_with(&["-refresh=false"]).assert_actions(&[]);
        tf.assert_empty_plan();

        // Only private state says that the description was configured.
        tf.write(release.without_lines("main.tf", "description"));
        tf.assert_plan("awscc_iam_role.worker", Action::Update).apply();
        assert!(tf.patched_paths().contains(&"/Description".to_owned()));
    }
}

#[test]
fn state_remembers_that_the_configuration_chose_the_region() {
    let tf = SECOND.restore(Provider::committed(), "main");
    tf.write(SECOND.without_lines("main.tf", "eu-west-1"));
    tf.assert_plan("awscc_logs_log_group.far", Action::Replace);
}

#[test]
fn secrets_are_sent_only_when_their_stored_versions_change() {
    let tf = SECOND.restore(*SECOND.regenerated, "secrets");
    tf.plan_with(&["-refresh=false"]).assert_actions(&[]);
    tf.assert_empty_plan();

    let rotated = SECOND.text("secrets.tf").replace("not-in-state-y", "rotated");
    tf.update("awscc_acme_vault_safe.main", rotated.replace("version = 2", "version = 3"));
    let members = json!([
        { "User": "x", "Password": "not-in-state-x" },
        { "User": "y", "Password": "rotated" },
    ]);
    assert_eq!(tf.cloud.model("Acme::Vault::Safe")["Members"], members);
    assert!(!tf.patched_paths().contains(&"/Password".to_owned()));
}

#[test]
fn an_unfinished_create_is_followed_up() {
    for release in [&FIRST, &SECOND] {
        let tf = Workspace::new(Provider::committed());
        // A simulator's first request always gets the token that the stored state holds.
        tf.cloud.script(Operation::Create, [Step::Hold]);
        assert!(!tf.write(release.text("unfinished.tf")).try_apply().succeeded());
        tf.write_state(&release.json("unfinished.json"));
        tf.refresh().warning("Still being created");

        tf.cloud.release();
        tf.refresh().assert_no_warnings();
        tf.run(&["untaint", "awscc_logs_log_group.slow"]).assert_success();
        tf.assert_empty_plan();
        assert!(tf.attributes("awscc_logs_log_group.slow")["arn"].is_string());
    }
}

#[test]
fn a_resource_that_no_read_had_found_is_not_forgotten() {
    let address = "awscc_logs_log_group.late";
    let tf = SECOND.restore(Provider::committed(), "unread");
    tf.assert_empty_plan();
    tf.refresh();
    assert!(tf.attributes(address)["arn"].is_string());

    let tf = SECOND.restore(Provider::committed(), "unread");
    tf.cloud.hide(LOG_GROUP);
    tf.refresh();
    assert_eq!(tf.attributes(address)["id"], "late");
}

#[test]
fn a_move_that_was_not_read_is_finished_by_the_next_read() {
    let tf = SECOND.restore(Provider::committed(), "moved");
    tf.run(&["plan", "-json", "-refresh=false"]).error("has not been read");
    tf.converge(SECOND.text("moved.tf"));
    assert_eq!(tf.attributes("awscc_logs_log_group.app")["retention_in_days"], 7);
    for operation in [Operation::Create, Operation::Update, Operation::Delete] {
        assert!(tf.cloud.calls_of(operation).is_empty());
    }
}

#[test]
fn projects_keep_their_names_and_locks() {
    for release in [&FIRST, &SECOND] {
        let (old, new) = (release.project(), &release.regenerated.project);
        for resource in Project::open(new).unwrap().infer().unwrap().resources {
            let path = format!("generated/src/resources/{}.rs", resource.stem);
            let source = read(old.path(), &path);
            let lines = source.lines().map(str::trim);
            let names = lines.filter_map(|it| it.strip_prefix("name: \"")?.strip_suffix("\","));
            let attributes = resource.shapes.values().flat_map(|shape| &shape.attributes);
            let kept = attributes.map(|it| it.name.as_str()).chain([resource.name.as_str()]);
            assert_eq!(kept.collect::<BTreeSet<_>>(), names.collect(), "{}", release.name);
        }
        let pins = |project| read(project, "schemas/ccforge.lock").parse::<toml::Table>().unwrap();
        assert_eq!(pins(new)["types"], pins(old.path())["types"]);
    }
}

#[test]
fn copied_overrides_decide_as_they_did() {
    let decisions = |project: &Path, stem: &str| {
        let source = read(project, &format!("generated/src/resources/{stem}.rs"));
        let shapes = source.split("\n\n").filter(|item| item.contains(": Shape = Shape {"));
        let decisions = shapes.flat_map(str::lines).map(str::trim).filter(|line| {
            ["name:", "default:", "replace:", "..Attribute"].iter().any(|it| line.starts_with(it))
        });
        decisions.map(String::from).collect::<Vec<_>>()
    };
    let (old, new) = (FIRST.project(), &FIRST.regenerated.project);
    for stem in ["ec2_vpc", "iam_role", "logs_log_group", "neptune_db_cluster", "sqs_queue"] {
        assert!(decisions(old.path(), stem).len() > 10);
        assert_eq!(decisions(new, stem), decisions(old.path(), stem), "{stem}");
    }
}

#[test]
fn a_hold_and_a_changelog_outlive_a_sync_and_the_hold_can_be_undone() {
    let (folder, queue) = (SECOND.project(), "schemas/types/aws-sqs-queue.json");
    let project = folder.path();
    let files = || [queue, "schemas/holds.toml", "CHANGELOG.md"].map(|path| read(project, path));
    let before = files();
    let newer = project.join("newer.json");
    fs::copy(project.join("schemas/waiting/aws-sqs-queue.json"), &newer).unwrap();
    ccforge(project, &["sync", "--from", newer.to_str().unwrap()]);
    ccforge(project, &["generate"]);
    assert_eq!(files(), before);

    ccforge(project, &["hold", "--undo", "AWS::SQS::Queue"]);
    assert_eq!(read(project, queue), read(project, "newer.json"));
}
