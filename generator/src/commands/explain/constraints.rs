//! Checks and rules in short form.

use crate::model::{Branch, Check, Rule};

pub fn checks_text(checks: &[Check]) -> String {
    let text = |check: &Check| match check {
        Check::Enum(values) => format!("one of {values:?}"),
        Check::NumberEnum(values) => format!("one of {values:?}"),
        Check::Pattern(pattern) => format!("matches /{pattern}/"),
        Check::KeyPattern(pattern) => format!("keys match /{pattern}/"),
        Check::MinSize(size) => format!("length >= {size}"),
        Check::MaxSize(size) => format!("length <= {size}"),
        Check::Minimum(limit) => format!(">= {limit}"),
        Check::Maximum(limit) => format!("<= {limit}"),
        Check::Above(limit) => format!("> {limit}"),
        Check::Below(limit) => format!("< {limit}"),
        Check::MultipleOf(step) => format!("a multiple of {step}"),
        Check::Unique => "no duplicates".into(),
        Check::AnyOf(groups) => {
            Vec::from_iter(groups.iter().map(|it| format!("({})", checks_text(it)))).join(" or ")
        }
    };
    checks.iter().map(text).collect::<Vec<_>>().join(", ")
}

pub fn rule_text(rule: &Rule) -> String {
    let branch = |branch: &Branch| {
        let forbidden = branch.forbidden.iter().map(|name| format!("no {name}"));
        let values = (branch.values.iter())
            .map(|(name, values)| format!("{name} in {}", serde_json::Value::from(values.clone())));
        let terms: Vec<_> =
            branch.required.iter().cloned().chain(forbidden).chain(values).collect();
        format!("({})", terms.join(", "))
    };
    let branches = |branches: &[Branch]| branches.iter().map(branch).collect::<Vec<_>>().join(" ");
    match rule {
        Rule::ExactlyOne(all) => format!("exactly one of {}", branches(all)),
        Rule::AtLeastOne(all) => format!("at least one of {}", branches(all)),
        Rule::Needs(member, needed) => format!("{member} needs {}", needed.join(", ")),
        Rule::MinMembers(count) => format!("at least {count} members set"),
        Rule::MaxMembers(count) => format!("at most {count} members set"),
    }
}
