//! Scores the rules of inference against the facts that were observed on AWS.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use ccforge::load::config;
use ccforge::model::behaviour::{Kind, pointer};
use ccforge::model::{Order, Provider, Type};
use ccforge::{OVERRIDES_DIR, Project};
use ccforge_acceptance::{august_bundle, target_dir};

use crate::inference;

/// A fact of `observed.tsv`, a type and a pointer.
type Fact = (String, String, String);

/// The facts that rules can give, and the percentage of the observed ones that they must.
const LEAST_RECALL: [(&str, usize); 10] = [
    ("any-case", 90),
    ("element-key", 80),
    ("latest", 100),
    ("rate", 100),
    ("resend-redeploys", 100),
    ("ssh-key", 100),
    ("trailing-dot", 100),
    ("trailing-slash", 100),
    ("unordered", 90),
    ("version-prefix", 100),
];

#[test]
fn the_rules_find_most_observed_facts_and_contradict_none() {
    let (guessed, provider) = inferred();
    let rows = inference::table("recordings/observed.tsv");
    let fact = |row: &BTreeMap<String, String>| {
        (row["fact"].clone(), row["type"].clone(), row["pointer"].clone())
    };
    let observed: BTreeSet<Fact> = rows.iter().map(fact).collect();
    let watched: BTreeSet<_> = observed.iter().map(|(_, type_name, _)| type_name).collect();

    let mut short = Vec::new();
    println!("fact\tobserved\tfound\tinferred\tin observed types\tconfirmed");
    for (name, least) in LEAST_RECALL {
        let seen: Vec<_> = observed.iter().filter(|fact| fact.0 == name).collect();
        let is_missed =
            |fact: &&&Fact| !guessed.contains(**fact) && !needs_no_rule(&provider, fact);
        let missed: Vec<_> = seen.iter().filter(is_missed).copied().collect();
        let all: Vec<_> = guessed.iter().filter(|fact| fact.0 == name).collect();
        let near = all.iter().filter(|fact| watched.contains(&fact.1)).count();
        let confirmed = all.iter().filter(|fact| observed.contains(**fact)).count();
        let found = seen.len() - missed.len();
        println!("{name}\t{}\t{found}\t{}\t{near}\t{confirmed}", seen.len(), all.len());
        if seen.is_empty() || found * 100 < seen.len() * least {
            short.push((name, missed));
        }
    }
    assert!(short.is_empty(), "too many are missed: {short:#?}");

    for (_, type_name, pointer) in observed.iter().filter(|fact| fact.0 == "ordered") {
        let opposite = ("unordered".to_owned(), type_name.clone(), pointer.clone());
        assert!(!guessed.contains(&opposite), "{opposite:?} is wrong");
    }
}

/// What the rules give without any override. It also lists every entry with its reason in
/// `target/acceptance/inferred.tsv`, for review.
fn inferred() -> (BTreeSet<Fact>, Provider) {
    let mut sources = inference::infer(&august_bundle()).0.sources;
    sources.0.retain(|path, _| !path.starts_with(OVERRIDES_DIR));
    let project = Project::from_sources(sources.with(config::FILE, "overrides.built_in = false"));
    let project = project.unwrap();
    let provider = project.infer().unwrap();
    let (mut guessed, mut listing) = (BTreeSet::new(), String::new());
    for ccforge::model::Resource { type_name, facts, .. } in &provider.resources {
        for entry in facts {
            let (at, kind) = (pointer(&entry.path), &entry.kind);
            listing += &format!("{type_name}\t{at}\t{kind}\t{}\t{}\n", entry.basis, entry.reason);
            guessed.insert((as_observed(kind), type_name.clone(), at));
        }
    }
    fs::create_dir_all(target_dir().join("acceptance")).unwrap();
    fs::write(target_dir().join("acceptance/inferred.tsv"), listing).unwrap();
    (guessed, provider)
}

fn as_observed(kind: &Kind) -> String {
    match kind {
        Kind::Spelling(spelling) => spelling.to_string(),
        Kind::Key(_) => "element-key".into(),
        Kind::Resend(false) => "resend-redeploys".into(),
        other => other.to_string(),
    }
}

/// The schema itself calls the list unordered, or no read shows the value.
fn needs_no_rule(provider: &Provider, (fact, type_name, pointer): &Fact) -> bool {
    let places = provider.resource(type_name).map(|resource| resource.places()).unwrap_or_default();
    places.iter().filter(|place| place.pointer == *pointer).any(|place| match &**fact {
        "unordered" => {
            matches!(place.attribute.ty, Type::Set(..) | Type::List(_, Order::Unordered, _))
        }
        "resend-redeploys" => false,
        _ => place.write_only,
    })
}
