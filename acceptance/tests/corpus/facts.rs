//! Our overrides, held against the August bundle and against the table that they credit.

use std::collections::{BTreeMap, BTreeSet};

use ccforge::{OVERRIDES_DIR, Project, Sources};
use ccforge_acceptance::{august_bundle, repository};
use serde_json::{Value, json};

use crate::inference::{infer, table};

/// Every entry of one kind in our files, with the file's basis and source where it has none.
fn entries(kind: &str) -> Vec<Value> {
    let mut entries = Vec::new();
    for (_, bytes) in Sources::read(repository()).unwrap().under(OVERRIDES_DIR) {
        let file: Value = toml::from_slice(bytes).unwrap();
        for mut entry in file[kind].as_array().cloned().unwrap_or_default() {
            for key in ["basis", "source"] {
                entry[key] = entry.get(key).unwrap_or(&file[key]).clone();
            }
            entries.push(entry);
        }
    }
    entries
}

#[test]
fn no_behaviour_or_move_dangles_or_misfits() {
    // A baseline entry that does not fit is passed over, and a project's own is reported.
    let (ours, _) = infer(&august_bundle());
    let mut sources =
        ours.sources.clone().with(ccforge::load::config::FILE, "overrides.built_in = false");
    for (path, bytes) in ours.sources.under(OVERRIDES_DIR) {
        let text = str::from_utf8(bytes).unwrap();
        if text.contains("[[behaviour]]") || text.contains("[[moved]]") {
            sources = sources.with(path, text.replace("baseline = true", "baseline = false"));
        }
    }
    let project = Project::from_sources(sources).unwrap_or_else(|errors| panic!("{errors}"));
    let provider = project.infer().unwrap_or_else(|errors| panic!("{errors}"));

    let warnings = provider
        .resources
        .iter()
        .flat_map(|it| it.idle_overrides.iter().map(|each| (&it.type_name, each)));
    assert_eq!(warnings.collect::<Vec<_>>(), []);
    for entry in entries("behaviour").iter().chain(&entries("moved")) {
        assert!(provider.resource(entry["type"].as_str().unwrap()).is_some(), "{entry}");
    }
    let moves = provider.resources.iter().flat_map(|it| &it.moves);
    let sources: BTreeSet<_> = moves.map(|it| &it.from).collect();
    assert_eq!(sources.len(), entries("moved").len(), "a classic type is listed twice");
    assert!(sources.len() >= 150);
}

#[test]
fn every_fact_says_how_it_is_known() {
    for entry in entries("behaviour").iter().chain(&entries("moved")) {
        match entry["basis"].as_str() {
            Some("observed" | "documented") => assert!(entry["source"].is_string(), "{entry}"),
            basis => assert_eq!(basis, Some("model-labelled"), "{entry}"),
        }
    }
}

#[test]
fn the_facts_that_credit_the_observed_table_are_exactly_its_rows() {
    let text = |mut fact: Value| {
        fact.sort_all_objects();
        fact.to_string()
    };
    let mut expected = BTreeSet::new();
    for row in table("recordings/observed.tsv") {
        let given = row.get("value").and_then(|text| serde_json::from_str::<Value>(text).ok());
        let (key, value) = match (&*row["fact"], given) {
            ("filled-in", Some(value)) => ("usual", value),
            ("removal-ignored", Some(value)) => ("reset", value),
            ("removal-ignored", None) => ("removal_ignored", json!(true)),
            ("element-key", Some(name)) => ("key", json!([name])),
            ("not-read-back", _) => ("read_back", json!(false)),
            ("empty-refused", _) => ("empty_refused", json!(true)),
            ("resend-redeploys", _) => ("resend", json!(false)),
            (order @ ("ordered" | "unordered"), _) => ("order", json!(order)),
            (spelling, _) => ("spelling", json!(spelling)),
        };
        expected.insert(text(json!([row["type"], row["pointer"], key, value])));
    }
    let mut stated = BTreeSet::new();
    for entry in entries("behaviour") {
        if entry["source"] != "go-to-k/cdk-real-drift" {
            continue;
        }
        let mut facts: BTreeMap<String, Value> = serde_json::from_value(entry.clone()).unwrap();
        facts.retain(|key, _| !["type", "pointer", "basis", "source", "reason"].contains(&&**key));
        for (key, value) in facts {
            let spellings = value.as_array().filter(|_| key == "spelling").cloned();
            for value in spellings.unwrap_or(vec![value]) {
                stated.insert(text(json!([entry["type"], entry["pointer"], key, value])));
            }
        }
    }
    assert_eq!(expected.len(), 847);
    assert_eq!(expected.symmetric_difference(&stated).collect::<Vec<_>>(), [""; 0]);
}
