//! Thirteen real weekly updates, taken with nothing but `update` and `release`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use ccforge::Project;
use ccforge_acceptance::{Provider, Recipe, Workspace, shared};
use serde_json::Value;

use crate::evolution;
use crate::release::{ccforge, commit, git};

/// Their weeks would break a configuration.
const HELD: [&str; 7] = [
    "AWS::AppStream::StackFleetAssociation",
    "AWS::CloudWatch::LogAlarm",
    "AWS::Connect::DataTable",
    "AWS::EMRContainers::VirtualCluster",
    "AWS::ImageBuilder::ImageRecipe",
    "AWS::NeptuneGraph::GraphSnapshot",
    "AWS::S3Express::DirectoryBucket",
];

/// The first three gain a pattern or a limit that refuses nothing. The next two lose an attribute,
/// and one of them gets it back. With the rest, every week has something new.
const TAKEN: [&str; 17] = [
    "AWS::Cassandra::Keyspace",
    "AWS::RDS::DBClusterParameterGroup",
    "AWS::SageMaker::ProcessingJob",
    "AWS::BedrockAgentCore::Gateway",
    "AWS::Lambda::Function",
    "AWS::BCMDataExports::Export",
    "AWS::BedrockAgentCore::ResourcePolicy",
    "AWS::CloudWatch::Dashboard",
    "AWS::Cognito::UserPoolDomain",
    "AWS::Config::RemediationConfiguration",
    "AWS::DMS::Certificate",
    "AWS::ResilienceHubV2::System",
    "AWS::SSM::OpsItem",
    "AWS::SSO::Application",
    "AWS::ServiceCatalog::AcceptedPortfolioShare",
    "AWS::Transfer::WebApp",
    "AWS::VerifiedPermissions::PolicyStoreAlias",
];

fn entries(folder: &Path) -> BTreeSet<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The provider that the project generates now.
fn build(name: &str, root: &Path) -> &'static Provider {
    let lock = fs::read(root.join("schemas/ccforge.lock")).unwrap();
    Recipe::new(name).folder(root.join("schemas")).file("schemas/ccforge.lock", lock).build()
}

fn version(root: &Path) -> String {
    Project::open(root).unwrap().config.provider.version
}

/// Takes the types above, or with `CCFORGE_EVERY_TYPE` all.
#[test]
fn thirteen_weeks_are_minor_releases_that_break_nobody_and_a_major_takes_in_the_rest() {
    let every_type = env::var_os("CCFORGE_EVERY_TYPE").is_some();
    let folder = tempfile::tempdir().unwrap();
    let [weeks, source, root] = ["weeks", "source", "project"].map(|it| folder.path().join(it));
    [&weeks, &source, &root].into_iter().for_each(|it| fs::create_dir(it).unwrap());
    let mut tar = Command::new("tar");
    tar.arg("-xf").arg(shared().join("corpus/weekly.tar.xz")).current_dir(&weeks);
    assert!(tar.status().unwrap().success());

    // Each folder after the first has only the files that changed.
    let update = |week: &Path| {
        for file in entries(week) {
            let name = file.file_stem().unwrap().to_str().unwrap().replace('_', "::");
            if every_type || HELD.contains(&&*name) || TAKEN.contains(&&*name) {
                fs::copy(&file, source.join(file.file_name().unwrap())).unwrap();
            }
        }
        let report = folder.path().join("report.md");
        let [source, report] = [&source, &report].map(|it| it.to_str().unwrap());
        ccforge(&root, &["update", "--from", source, "--output", report]);
    };
    let mut weeks = entries(&weeks).into_iter();
    git(&root, "init");
    ccforge(&root, &["init"]);
    update(&weeks.next().unwrap());
    ccforge(&root, &["release", "--version", "1.83.0"]);
    commit(&root);
    let first = build("weekly-first", &root);
    for (minor, week) in (84..).zip(weeks) {
        update(&week);
        ccforge(&root, &["release"]);
        assert_eq!(version(&root), format!("1.{minor}.0"));
        commit(&root);
    }
    assert_eq!(version(&root), "1.96.0");
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    assert!(!read("CHANGELOG.md").contains("### Breaking"));
    let report = folder.path().join("report");
    let scratch = report.to_str().unwrap();
    ccforge(&root, &["diff", "--base=HEAD~13", "--fail-on=breaking", "--output", scratch]);

    let holds: toml::Table = read("schemas/holds.toml").parse().unwrap();
    let held: Vec<_> = holds["types"].as_table().unwrap().keys().map(String::as_str).collect();
    println!("{} types are held: {held:?}", held.len());
    assert!(held.len() <= 40 && HELD.iter().all(|it| held.contains(it)));
    assert!(!TAKEN.iter().any(|it| held.contains(it)));
    let kept = read("schemas/overrides/kept-by-update.toml");
    assert!(kept.contains("PrivateEndpoint") && !kept.contains("AWS::Lambda::Function"), "{kept}");

    plans_nothing(first, build("weekly-last", &root));

    ccforge(&root, &["release", "--major"]);
    assert_eq!(version(&root), "2.0.0");
    assert!(!root.join("schemas/holds.toml").exists());
    ccforge(&root, &["diff", "--format=json", "--output", scratch]);
    every_break_has_a_step(
        &read("CHANGELOG.md"),
        &serde_json::from_slice(&fs::read(report).unwrap()).unwrap(),
    );
}

fn plans_nothing(first: &'static Provider, last: &'static Provider) {
    let provider = Project::open(&first.project).unwrap().infer().unwrap();
    // Terraform writes the whole state after each resource, so batches must not be too large.
    for batch in Vec::from_iter(&provider.resources).chunks(220) {
        let mut tf = Workspace::new(first);
        evolution::create(&tf, batch);
        tf.switch_provider(last);
        tf.validate().assert_success();
        let planned = tf.plan_with(&["-parallelism=40"]).actions();
        assert!(planned.is_empty(), "{planned:?}");
    }
}

fn every_break_has_a_step(changelog: &str, report: &Value) {
    let breaks =
        changelog.split("\n### ").nth(1).unwrap().strip_prefix("Breaking changes").unwrap();
    assert!(breaks.split("\n#### ").skip(1).all(|part| part.contains("\n\nTo upgrade, ")));
    let changes = report["changes"].as_array().unwrap().iter();
    let changes: Vec<_> = changes.filter(|change| change["class"] == "breaking").collect();
    assert!(changes.len() > HELD.len());
    for change in changes {
        let [resource, attribute] = ["resource", "attribute"]
            .map(|key| change[key].as_str().map(|it| format!("`{it}`")).unwrap_or_default());
        let is_named = |line: &str| line.contains(&resource) && line.contains(&attribute);
        assert!(breaks.lines().any(is_named), "{change}");
    }
}
