//! Our overrides, held against the August bundle and against the evidence that they credit.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use ccforge::model::{Provider, WarningKind};
use ccforge::{OVERRIDES_DIR, Project, Sources};
use ccforge_acceptance::{august_bundle, repository, shared};
use serde_json::{Value, json};

use crate::crowd::evidence::Recording;
use crate::inference::{infer, table};

/// Every type, with our overrides as a project's own. A baseline entry that does not fit is passed
/// over in silence, and a project's own is reported.
static STRICT: LazyLock<Provider> = LazyLock::new(|| {
    let (ours, _) = infer(&august_bundle());
    let mut sources =
        ours.sources.clone().with(ccforge::load::config::FILE, "overrides.built_in = false");
    for (path, bytes) in ours.sources.under(OVERRIDES_DIR) {
        let text = str::from_utf8(bytes).unwrap();
        sources = sources.with(path, text.replace("baseline = true", "baseline = false"));
    }
    let project = Project::from_sources(sources).unwrap_or_else(|errors| panic!("{errors}"));
    project.infer().unwrap_or_else(|errors| panic!("{errors}"))
});

/// Every entry of one kind in our files, once for each type and pointer that it lists, and with the
/// file's basis and source where it has none.
fn entries(kind: &str) -> Vec<Value> {
    let each = |value: &Value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()]);
    let mut entries = Vec::new();
    for (_, bytes) in Sources::read(repository()).unwrap().under(OVERRIDES_DIR) {
        let file: Value = toml::from_slice(bytes).unwrap();
        for listed in file[kind].as_array().into_iter().flatten() {
            let mut entry = listed.clone();
            for key in ["basis", "source"] {
                entry[key] = listed.get(key).unwrap_or(&file[key]).clone();
            }
            for type_name in each(&listed["type"]) {
                for pointer in each(&listed["pointer"]) {
                    (entry["type"], entry["pointer"]) = (type_name.clone(), pointer);
                    entries.push(entry.clone());
                }
            }
        }
    }
    entries
}

#[test]
fn no_override_dangles_or_misfits() {
    let mut faults = Vec::new();
    for resource in &STRICT.resources {
        faults.extend(resource.idle_overrides.iter().map(|idle| format!("{idle:?}")));
        let dangling =
            resource.warnings.iter().filter(|it| it.kind == WarningKind::DanglingOverride);
        faults.extend(dangling.map(|it| format!("{}: {}", resource.type_name, it.message)));
    }
    assert_eq!(faults, [""; 0]);
    for entry in entries("behaviour").iter().chain(&entries("moved")) {
        assert!(STRICT.resource(entry["type"].as_str().unwrap()).is_some(), "{entry}");
    }
    let moves = STRICT.resources.iter().flat_map(|it| &it.moves);
    assert!(moves.map(|it| &it.from).collect::<BTreeSet<_>>().len() >= 150);
}

#[test]
fn every_fact_says_how_it_is_known() {
    for entry in ["behaviour", "property", "resource", "moved"].into_iter().flat_map(entries) {
        match entry["basis"].as_str() {
            Some("observed" | "documented") => assert!(entry["source"].is_string(), "{entry}"),
            basis => assert_eq!(basis, Some("model-labelled"), "{entry}"),
        }
    }
}

#[test]
fn every_type_that_cfn_lint_calls_stateful_is() {
    let listed = fs::read_to_string(shared().join("evidence/stateful.txt")).unwrap();
    let ours: Vec<_> = listed.lines().filter_map(|name| STRICT.resource(name)).collect();
    assert!(ours.len() >= 20);
    ours.iter().for_each(|resource| assert!(resource.stateful, "{}", resource.type_name));
}

#[test]
fn a_place_is_reported_only_if_the_recordings_that_declare_it_read_it_back() {
    let recordings = Recording::all();
    let reported = entries("behaviour").into_iter().filter(|entry| entry["reported"] == true);
    let reported: Vec<_> = reported.collect();
    assert!(reported.len() > 900);
    for entry in reported {
        let steps: Vec<_> = entry["pointer"].as_str().unwrap().split('/').skip(2).collect();
        let own = recordings.iter().filter(|it| entry["type"] == it.type_name);
        let declaring: Vec<_> = own.filter(|it| has_value(&it.declared, &steps)).collect();
        assert!(!declaring.is_empty() || entry["basis"] != "observed", "{entry}");
        // A read that lacks the object around the place says nothing of the place.
        let parent = &steps[..steps.len() - 1];
        for Recording { name, read, .. } in declaring {
            assert!(has_value(read, &steps) || !has_value(read, parent), "{name}: {entry}");
        }
    }
}

fn has_value(value: &Value, steps: &[&str]) -> bool {
    match (steps.split_first(), value) {
        (Some((&"*", rest)), Value::Array(items)) => items.iter().any(|it| has_value(it, rest)),
        (Some((step, rest)), _) => has_value(&value[step], rest),
        (None, Value::Object(members)) => members.values().any(|it| has_value(it, &[])),
        (None, _) => ![json!(null), json!(""), json!([])].contains(value),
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
