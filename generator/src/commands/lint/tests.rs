use std::collections::BTreeMap;

use serde::Deserialize;

use super::*;
use crate::testing::project;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fixture {
    schema: String,
    #[serde(default)]
    r#override: String,
}

fn lint(project: &Project) -> Vec<Finding> {
    findings(&Inferred::new(project.clone()).unwrap()).unwrap()
}

#[test]
fn every_rule_flags_its_fixtures_and_the_output_mends_them() {
    let fixtures: BTreeMap<String, Vec<Fixture>> =
        toml::from_str(include_str!("fixtures.toml")).unwrap();
    for rule in Rule::value_variants().iter().filter(|rule| rule.is_defect()) {
        assert!(fixtures.contains_key(&rule.id()), "{rule:?} has no fixture");
    }
    let mut all = Vec::new();
    for (id, fixtures) in &fixtures {
        for fixture in fixtures {
            let project = project(&fixture.schema, &fixture.r#override);
            let found = lint(&project);
            let ids: Vec<_> = found.iter().map(|finding| finding.rule.id()).collect();
            assert_eq!(
                ids,
                Vec::from_iter((id != "clean").then(|| id.clone())),
                "{}",
                fixture.schema
            );
            if !["stale-override", "futile-override", "slip", "unknown-tag-form"]
                .contains(&id.as_str())
            {
                let sources =
                    project.sources.with("schemas/overrides/pasted.toml", render(&found).unwrap());
                let left = lint(&Project::from_sources(sources).unwrap());
                assert!(left.is_empty(), "{}", render(&left).unwrap());
            }
            all.extend(found);
        }
    }
    insta::assert_snapshot!(render(&all).unwrap());
}
