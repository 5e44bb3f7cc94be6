use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use serde::Deserialize;

use super::*;
use crate::testing::project;
use crate::{OVERRIDES_DIR, Project};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    before: String,
    after: String,
    #[serde(default)]
    r#override: String,
    /// It must break nothing.
    #[serde(default)]
    harmless: bool,
    /// More files for each side, by path.
    #[serde(default)]
    files_before: BTreeMap<String, String>,
    #[serde(default)]
    files_after: BTreeMap<String, String>,
}

struct Version(Sources, Provider, Policy);

impl Version {
    fn new(sources: Sources) -> Option<Self> {
        let project = Project::from_sources(sources).ok()?;
        let provider = project.infer().ok()?;
        Some(Self(project.sources, provider, project.config.policy))
    }

    fn side(&self) -> Side<'_> {
        Side { sources: &self.0, provider: &self.1 }
    }

    fn since(&self, old: &Self) -> Report {
        Report::new("0123456789abcdef".into(), old.side(), self.side(), &self.2)
    }

    fn advice(&self, old: &Self) -> Report {
        let mut report = self.since(old);
        report.add_remedies([old.side(), self.side()], |_, overrides| {
            let sources = self.0.clone().with(&format!("{OVERRIDES_DIR}/tried.toml"), overrides);
            Some(Self::new(sources)?.since(old))
        });
        report
    }
}

/// Every fixture's two providers, by the id of its rule.
static FIXTURES: LazyLock<Vec<(String, Version, Version)>> = LazyLock::new(fixtures);

fn fixtures() -> Vec<(String, Version, Version)> {
    let fixtures: BTreeMap<String, Vec<Fixture>> =
        toml::from_str(include_str!("fixtures.toml")).unwrap();
    let infer = |fragment, keys, files: &BTreeMap<String, String>| {
        let mut sources = project(fragment, keys).sources;
        sources.0.extend(files.iter().map(|(path, text)| (path.clone(), text.clone().into())));
        Version::new(sources).expect(fragment)
    };
    let all = fixtures.iter().flat_map(|(id, all)| all.iter().map(move |fixture| (id, fixture)));
    all.map(|(id, it)| {
        let old = infer(&it.before, "", &it.files_before);
        let new = infer(&it.after, &it.r#override, &it.files_after);
        assert!(!it.harmless || !new.since(&old).reaches(Class::Breaking), "{}", it.after);
        (id.clone(), old, new)
    })
    .collect()
}

#[test]
fn every_rule_matches_its_fixtures() {
    let fixtures = &*FIXTURES;
    for rule in Rule::ALL {
        assert!(fixtures.iter().any(|(id, ..)| id == rule.id()), "{} has no fixture", rule.id());
    }
    let mut text = String::new();
    for (id, old, new) in fixtures {
        assert!(new.since(new).changes.is_empty(), "{id}");
        let report = new.advice(old);
        assert!(report.changes.iter().any(|change| change.rule.id() == id), "{id} does not match");
        writeln!(text, "{id}").unwrap();
        for Change { rule, resource, attribute, json_path, before, after, members, .. } in
            report.changes.clone()
        {
            let place: Vec<_> = [resource].into_iter().chain(attribute).chain(json_path).collect();
            let [before, after] =
                [before, after].map(|text| text.unwrap_or("-".into()).replace('\n', " "));
            writeln!(text, "  {} {}: {before} => {after} {members:?}", rule.id(), place.join(" "))
                .unwrap();
        }
        for definition in report.changes.iter().filter_map(|it| it.definition.as_ref()) {
            writeln!(text, "  in the definition {definition}").unwrap();
        }
        for entry in &report.entries {
            let overrides = entry.overrides.iter().flat_map(|text| text.lines());
            let facts = overrides.filter(|it| !it.starts_with("type") && !it.starts_with("reason"));
            let remedies: Vec<_> = facts.chain(entry.command.as_ref().map(|_| "hold")).collect();
            if !remedies.is_empty() {
                writeln!(text, "  averted by {}", remedies.join(" ")).unwrap();
            }
        }
    }
    insta::assert_snapshot!(text);
}

/// The changes of every fixture, each made to `copies` resources.
fn combined(copies: usize) -> Report {
    let mut report = Report {
        format: 1,
        base: "0123456789abcdef".into(),
        upgraded: false,
        changes: Vec::new(),
        entries: Vec::new(),
        identifiers_to_review: Vec::new(),
    };
    for (_, old, new) in &*FIXTURES {
        let one = new.since(old);
        report.identifiers_to_review.extend(one.identifiers_to_review);
        for (change, copy) in one.changes.iter().flat_map(|it| (0..copies).map(move |n| (it, n))) {
            let resource = format!("{}{copy}", change.resource);
            let type_name = format!("AWS::Test{copy}::Thing");
            report.changes.push(Change { resource, type_name, ..change.clone() });
        }
    }
    report.changes.sort();
    report.changes.dedup();
    report.entries = causes::entries(&report.changes);
    report
}

#[test]
fn markdown_leads_with_what_breaks() {
    insta::assert_snapshot!(markdown::render(&combined(1), &[]));
}

#[test]
fn markdown_fits_a_comment_and_keeps_every_rule() {
    let text = markdown::render(&combined(200), &[]);
    assert!((30_000..65_536).contains(&text.len()), "{} bytes", text.len());
    assert!(text.contains("not shown"));
    for rule in Rule::ALL {
        assert!(text.contains(rule.id()), "{} is missing", rule.id());
    }
}

#[test]
fn every_break_has_an_upgrade_step() {
    for rule in Rule::ALL.iter().filter(|rule| rule.default_class() == Class::Breaking) {
        assert!(rule.upgrade_step().is_some(), "{rule:?}");
    }
}

#[test]
fn the_changelog_words_every_rule_for_users() {
    let text = changelog::render(&combined(1), &[]);
    for notation in
        ["…", "→", "<=", "&lt;", "/properties/", "$lowercase", "(guessed)", "{a", "list("]
    {
        assert!(!text.contains(notation), "{notation} in {text}");
    }
    insta::assert_snapshot!(text);
}

#[test]
fn one_edited_definition_is_one_entry_with_its_places() {
    let version = |pattern: &str| {
        let label = serde_json::json!({ "$ref": "#/definitions/Label" });
        let part = serde_json::json!({ "$ref": "#/definitions/Part" });
        let schema = serde_json::json!({
            "definitions": {
                "Label": { "type": "string", "pattern": pattern },
                "Part": { "properties": { "A": label, "B": label, "C": label, "D": label } },
            },
            "properties": { "Left": part, "Right": { "type": "array", "items": part }, "Top": label },
        });
        Version::new(project(&schema.to_string(), "").sources).unwrap()
    };
    let report = version("^one$").advice(&version("^(one|two)$"));
    assert_eq!((report.changes.len(), report.entries.len()), (9, 1));
    let [markdown, changelog] = [markdown::render(&report, &[]), changelog::render(&report, &[])];
    insta::assert_snapshot!(format!("{markdown}\n---\n\n{changelog}"));
}
