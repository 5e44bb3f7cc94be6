//! From a schema update to a released provider, with nothing but ccforge's own commands.

mod remedies;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::LazyLock;

use ccforge::Project;
use ccforge::commands::cli::CommandLine;
use ccforge_acceptance::{august_bundle, february_bundle};
use clap::Parser;
use serde_json::Value;

const HELD: &str = "AWS::QuickSight::Template";

pub fn ccforge(root: &Path, arguments: &[&str]) {
    let command = CommandLine::parse_from([&["ccforge"], arguments].concat()).command;
    assert_eq!(command.run(root).unwrap(), ExitCode::SUCCESS, "{arguments:?}");
}

pub fn git(root: &Path, arguments: &str) {
    let mut git = Command::new("git");
    git.current_dir(root).env("GIT_CONFIG_GLOBAL", root.join("none"));
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    // Compressing is most of a commit's time, and a collection would outlive the folder.
    git.args(["-c", "core.compression=0", "-c", "gc.auto=0"]);
    assert!(git.args(arguments.split(' ')).output().unwrap().status.success());
}

pub fn commit(root: &Path) {
    git(root, "add --all");
    git(root, "commit --quiet --message=Test");
}

/// The report from February to August, in JSON and in markdown.
pub static REPORT: LazyLock<(Value, String)> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir(root.join("schemas")).unwrap();
    git(root, "init");
    ccforge(root, &["sync", "--from", february_bundle().to_str().unwrap()]);
    commit(root);
    ccforge(root, &["sync", "--prune", "--from", august_bundle().to_str().unwrap()]);
    let [json, markdown] = ["json", "markdown"].map(|format| {
        let file = root.join(format);
        ccforge(root, &["diff", "--format", format, "--output", file.to_str().unwrap()]);
        fs::read_to_string(file).unwrap()
    });
    (serde_json::from_str(&json).unwrap(), markdown)
});

/// Every path that a tree such as `{a, b}.{c, d.e}` stands for.
fn expand(tree: &str) -> Vec<String> {
    let Some((head, rest)) = tree.split_once('{') else { return vec![tree.into()] };
    let (mut choices, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, character) in rest.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth > 0 => depth -= 1,
            ',' | '}' if depth == 0 => {
                choices.push(rest[start..at].trim());
                start = at + 1;
                if character == '}' {
                    break;
                }
            }
            _ => {}
        }
    }
    choices.iter().flat_map(|choice| expand(&format!("{head}{choice}{}", &rest[start..]))).collect()
}

#[test]
fn the_breaks_of_six_months_take_at_most_sixty_entries_that_hide_nothing() {
    let (json, markdown) = &*REPORT;
    assert!(markdown.len() < 65_536);
    let breaking = markdown.split("\n## ").find(|part| part.starts_with("Breaking")).unwrap();
    let items: Vec<_> = breaking.split("\n- ").skip(1).collect();
    let entries = json["entries"].as_array().unwrap().iter();
    let entries: Vec<_> = entries.filter(|entry| entry["class"] == "breaking").collect();
    assert!(items.len() <= 60 && items.len() == entries.len(), "{} entries", items.len());

    let changes = json["changes"].as_array().unwrap();
    let is_breaking = |at: &usize| changes[*at]["class"] == "breaking";
    let mut unlisted: BTreeSet<_> = (0..changes.len()).filter(is_breaking).collect();
    println!("{} breaks in {} entries", unlisted.len(), entries.len());
    assert!(unlisted.len() > 463);
    for (entry, item) in entries.iter().zip(items) {
        let is_path =
            |span: &&str| span.chars().all(|c| c.is_alphanumeric() || "_.{}, ".contains(c));
        let spans = item.split('`').skip(1).step_by(2);
        let named: BTreeSet<_> = spans.filter(is_path).flat_map(expand).collect();
        for at in entry["changes"].as_array().unwrap() {
            let at = at.as_u64().unwrap() as usize;
            let change = &changes[at];
            let keys = change["json_path"].as_array().unwrap().iter().filter_map(Value::as_str);
            let path =
                Vec::from_iter(change["attribute"].as_str().into_iter().chain(keys)).join(".");
            assert!(named.contains(change["resource"].as_str().unwrap()), "{change}");
            assert!(path.is_empty() || named.contains(&path), "{change}");
            assert!(unlisted.remove(&at));
        }
        assert!(item.contains(entry["command"].as_str().unwrap()), "{item}");
        for line in entry["overrides"].as_str().unwrap_or_default().lines() {
            assert!(item.contains(line), "{item}");
        }
    }
    assert!(unlisted.is_empty());
    let role_with_a_path = |change: &Value| {
        change["resource"] == "awscc_mediaconnect_flow_source"
            && change["refused_value"] == "arn:aws:iam::123456789012:role/service-role/x"
    };
    assert!(changes.iter().any(role_with_a_path));
}

/// The names of the generated resources, from their files.
fn resources(root: &Path) -> BTreeSet<String> {
    let pages = fs::read_dir(root.join("docs/resources")).unwrap();
    let name = |page: &Path| format!("awscc_{}", page.file_stem().unwrap().display());
    pages.map(|page| name(&page.unwrap().path())).collect()
}

#[test]
fn february_and_august_are_released_with_one_type_held() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap();
    let held_files = || {
        let files = [
            "schemas/types/aws-quicksight-template.json",
            "generated/src/resources/quicksight_template.rs",
            "docs/resources/quicksight_template.md",
        ];
        BTreeMap::from(files.map(|path| (path, read(path))))
    };
    git(root, "init");
    ccforge(root, &["init"]);
    ccforge(root, &["sync", "--from", february_bundle().to_str().unwrap()]);
    // `release` generates too, and each run over all of AWS takes a debug build many seconds.
    commit(root);
    ccforge(root, &["release"]);
    commit(root);
    let (february, held) = (resources(root), held_files());

    ccforge(root, &["hold", HELD, "--reason", "it would break every template"]);
    ccforge(root, &["sync", "--from", august_bundle().to_str().unwrap()]);
    // AWS removed no resource in these months, so one goes by hand.
    fs::remove_file(root.join("schemas/types/aws-sqs-queue.json")).unwrap();
    ccforge(root, &["generate"]);
    commit(root);
    ccforge(root, &["release"]);

    assert!(held_files() == held);
    assert_eq!(Project::open(root).unwrap().config.provider.version, "0.2.0");
    assert!(read("generated/Cargo.toml").contains("version = \"0.2.0\""));
    let (august, changelog) = (resources(root), read("CHANGELOG.md"));
    let (second, first) = changelog.split_once("\n## 0.1.0 - ").unwrap();
    let named = |entry: &str, heading: &str| -> BTreeSet<String> {
        let list = entry.split_once(&format!("### {heading}\n")).expect(heading).1;
        let items = list.lines().take_while(|line| !line.starts_with('#'));
        items.filter_map(|line| Some(line.strip_prefix("- `")?.split_once('`')?.0.into())).collect()
    };
    assert_eq!(named(first, "New resources"), february);
    assert_eq!(named(second, "New resources"), &august - &february);
    assert_eq!(named(second, "Resources removed"), &february - &august);
    assert_eq!((&august - &february).len(), 171);
    assert_eq!(named(second, "Held resources"), ["awscc_quicksight_template".into()].into());
    assert_eq!(second.matches("`awscc_quicksight_template`").count(), 1);
    assert!(!second.contains('…'));
}
