use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Deserialize;

use super::*;
use crate::testing::project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    before: String,
    after: String,
    #[serde(default)]
    r#override: String,
}

/// Every fixture's two providers, by the id of its rule.
fn fixtures() -> Vec<(String, Provider, Provider)> {
    let fixtures: BTreeMap<String, Vec<Fixture>> =
        toml::from_str(include_str!("fixtures.toml")).unwrap();
    let infer = |fragment, keys| project(fragment, keys).infer().unwrap();
    let all = fixtures.iter().flat_map(|(id, all)| all.iter().map(move |fixture| (id, fixture)));
    all.map(|(id, it)| (id.clone(), infer(&it.before, ""), infer(&it.after, &it.r#override)))
        .collect()
}

#[test]
fn every_rule_matches_its_fixtures() {
    let fixtures = fixtures();
    for rule in Rule::ALL {
        assert!(fixtures.iter().any(|(id, ..)| id == rule.id()), "{} has no fixture", rule.id());
    }
    let mut text = String::new();
    for (id, old, new) in &fixtures {
        assert!(Report::new(String::new(), &new.resources, new).changes.is_empty(), "{id}");
        let report = Report::new(String::new(), &old.resources, new);
        assert!(report.changes.iter().any(|change| change.rule.id() == id), "{id} does not match");
        writeln!(text, "{id}").unwrap();
        for Change { rule, resource, attribute, json_path, before, after, members, .. } in
            report.changes
        {
            let place: Vec<_> = [resource].into_iter().chain(attribute).chain(json_path).collect();
            let [before, after] =
                [before, after].map(|text| text.unwrap_or("-".into()).replace('\n', " "));
            writeln!(text, "  {} {}: {before} => {after} {members:?}", rule.id(), place.join(" "))
                .unwrap();
        }
    }
    insta::assert_snapshot!(text);
}

/// The changes of every fixture, each made to `copies` resources.
fn combined(copies: usize) -> Report {
    let mut report = Report {
        format: 1,
        base: "0123456789abcdef".into(),
        changes: Vec::new(),
        identifiers_to_review: Vec::new(),
    };
    for (_, old, new) in fixtures() {
        let one = Report::new(String::new(), &old.resources, &new);
        report.identifiers_to_review.extend(one.identifiers_to_review);
        for (change, copy) in one.changes.iter().flat_map(|it| (0..copies).map(move |n| (it, n))) {
            let resource = format!("{}{copy}", change.resource);
            report.changes.push(Change { resource, ..change.clone() });
        }
    }
    report.changes.sort();
    report.changes.dedup();
    report
}

#[test]
fn markdown_leads_with_what_breaks() {
    insta::assert_snapshot!(markdown::render(&combined(1)));
}

#[test]
fn markdown_fits_a_comment_and_keeps_every_rule() {
    let text = markdown::render(&combined(200));
    assert!((30_000..65_536).contains(&text.len()), "{} bytes", text.len());
    assert!(text.contains("not shown"));
    for rule in Rule::ALL {
        assert!(text.contains(rule.id()), "{} is missing", rule.id());
    }
}
