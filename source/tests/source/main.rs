//! Each configuration here has its slips in the members whose names start with `bad`.

mod files;
mod providers;
mod reads;
mod slips;

use std::fs;

use ccforge_source::{Form, Kind, Report, Schema, Tool};
use tempfile::TempDir;

/// A provider with the types `awscc_box` and `awscc_alarm`, in the namespace `acme`.
struct Boxes;

#[derive(Clone, Copy)]
enum Place {
    Box,
    Alarm,
    Rule,
    Rules,
    Named,
    Expiry,
    Trigger,
    Timeouts,
    Plain,
}

impl Schema for Boxes {
    type Place = Place;

    fn name(&self) -> &str {
        "awscc"
    }

    fn is_in_namespace(&self, namespace: &str) -> bool {
        namespace == "acme"
    }

    fn block(&self, _: Kind, type_name: &str) -> Option<Place> {
        match type_name {
            "awscc_box" => Some(Place::Box),
            "awscc_alarm" => Some(Place::Alarm),
            _ => None,
        }
    }

    fn form(&self, place: Place, _: &[&str]) -> Form<'_, Place> {
        match place {
            Place::Box => Form::Object(vec![
                ("labels", Place::Plain),
                ("named", Place::Named),
                ("rule", Place::Rule),
                ("rules", Place::Rules),
                ("timeouts", Place::Timeouts),
            ]),
            Place::Alarm => Form::Object(vec![("trigger", Place::Trigger)]),
            Place::Rule => Form::Object(vec![
                ("expiry", Place::Expiry),
                ("id", Place::Plain),
                ("prefix", Place::Plain),
                ("status", Place::Plain),
            ]),
            Place::Rules => Form::List(Place::Rule),
            Place::Named => Form::Map(Place::Rule),
            Place::Expiry => Form::Object(vec![("days", Place::Plain)]),
            Place::Trigger => Form::Object(vec![("id", Place::Plain), ("threshold", Place::Plain)]),
            Place::Timeouts => Form::Block(vec![("create", Place::Plain)]),
            Place::Plain => Form::Plain,
        }
    }
}

type Files<'a> = &'a [(&'a str, &'a str)];

fn folder(files: Files) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn check(files: Files, tool: Tool) -> Report {
    ccforge_source::check(folder(files).path(), tool, &Boxes)
}

fn members(report: &Report) -> Vec<&str> {
    report.slips.iter().map(|slip| slip.member.as_str()).collect()
}

#[track_caller]
fn assert_finds_the_bad(files: Files) {
    let mut expected = Vec::new();
    for (name, text) in files {
        for (index, line) in text.lines().enumerate() {
            let words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
            let bad = words.filter(|word| word.starts_with("bad"));
            expected.extend(bad.map(|word| format!("{name}:{} {word}", index + 1)));
        }
    }
    let folder = folder(files);
    let report = ccforge_source::check(folder.path(), Tool::TerraformQuery, &Boxes);
    let root = folder.path().display().to_string();
    let found = report.slips.iter().map(|slip| format!("{} {}", slip.line, slip.member));
    let mut found: Vec<_> = found.map(|it| it[root.len() + 1..].replace('\\', "/")).collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
    let is_expected = |warning: &String| warning.contains("hashicorp/awscc");
    assert!(report.problems.is_empty() && report.warnings.iter().all(is_expected), "{report:#?}");
    assert!(!report.checked.is_empty());
}

#[track_caller]
fn assert_finds_the_bad_in(main: &str) {
    assert_finds_the_bad(&[("main.tf", main)]);
}
