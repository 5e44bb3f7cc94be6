//! Each worked plan in the manual is what Terraform prints.

use std::fs;

use ccforge_acceptance::{Provider, Workspace, repository};
use serde_json::json;

/// The drift that a section describes in words: its heading, a type, a property and its new value.
const DRIFTS: [(&str, &str, &str, u32); 3] = [
    ("Someone changes a configured value", "AWS::Logs::LogGroup", "RetentionInDays", 30),
    ("Someone changes a value that has a reset", "AWS::IAM::Role", "MaxSessionDuration", 43200),
    ("You write a line that matches AWS", "AWS::Logs::LogGroup", "RetentionInDays", 30),
];

fn blocks<'a>(section: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = section.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix(language)).collect()
}

/// The lines that show a change, without their alignment.
fn changes(plan: &str) -> Vec<String> {
    let lines = plan.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    let from_resource = lines.skip_while(|line| !line.contains(" resource \""));
    from_resource.filter(|line| line.starts_with(['+', '-', '~'])).collect()
}

#[test]
fn each_worked_plan_is_a_real_one() {
    let page = fs::read_to_string(repository().join("docs/using/plans.md")).unwrap();
    let mut sections: Vec<_> = page.split("\n#").collect();
    sections.retain(|section| !blocks(section, "text").is_empty());
    assert_eq!(sections.len(), 6);
    let mut wrong = Vec::new();
    for section in sections {
        let heading = section.lines().next().unwrap().trim_start_matches(['#', ' ']);
        let configurations = blocks(section, "hcl");
        let tf = Workspace::with_facts(Provider::committed());
        tf.write(configurations[0]).apply();
        if let Some((_, type_name, property, value)) = DRIFTS.iter().find(|it| it.0 == heading) {
            tf.drift(type_name, |model| model[property] = json!(value));
        }
        let real = tf.write(configurations.last().unwrap()).plan().text();
        if changes(&real).is_empty() || changes(&real) != changes(blocks(section, "text")[0]) {
            wrong.push(format!("{heading}:\n{real}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
