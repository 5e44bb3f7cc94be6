//! Whether the rules on which members of an object go together got narrower or wider.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Change;
use super::difference::joined;
use crate::load::policy::Rule;
use crate::model::{self, Branch, Shape};
use crate::outputs::prose;

pub(super) fn compare(old: &Shape, new: &Shape) -> Option<Change> {
    let [before, after] = [old, new].map(|shape| {
        let rules: BTreeSet<_> = shape.rules.iter().map(describe_rule).collect();
        (!rules.is_empty()).then(|| Vec::from_iter(rules).join("; "))
    });
    if before == after {
        return None;
    }
    let narrowed = new.rules.iter().any(|rule| !already_held(old, rule));
    let rule = if narrowed { Rule::CombinationsNarrowed } else { Rule::CombinationsWidened };
    let summary = match &after {
        Some(rules) => format!("the rules are now: {}", prose::escape(rules)),
        None => "there is no longer a rule".into(),
    };
    Some(rule.with(before, after).saying(summary))
}

/// Whether every object that the old shape accepted passes the rule. In doubt, it does not.
fn already_held(old: &Shape, rule: &model::Rule) -> bool {
    use model::Rule::{AtLeastOne, ExactlyOne, MaxMembers, MinMembers, Needs};
    let is_new = |name: &String| old.attribute(name).is_none();
    let was_required = |name: &String| {
        old.attribute(name).is_some_and(|member| member.presence == model::Presence::Required)
    };
    let admits = |new: &Branch, was: &Branch| {
        new.required.iter().all(|name| was.required.contains(name) || was_required(name))
            && new.forbidden.iter().all(|name| is_new(name) || was.forbidden.contains(name))
            && new.values.iter().all(|(name, allowed)| {
                let within = |(other, values): &(String, Vec<Value>)| {
                    other == name && values.iter().all(|value| allowed.contains(value))
                };
                is_new(name) || was.values.iter().any(within)
            })
    };
    let covers = |new: &[Branch], was: &[Branch]| {
        was.iter().all(|was| new.iter().any(|new| admits(new, was)))
    };
    // A further alternative that an old object can match as well would make it match two.
    let exclusive = |new: &[Branch], was: &[Branch]| {
        new.iter().filter(|branch| !branch.required.iter().any(is_new)).count() <= was.len()
    };
    let required = old.attributes.iter().filter(|member| was_required(&member.name)).count();
    let unruled = [
        ExactlyOne(vec![Branch::default()]),
        MinMembers(required as u64),
        MaxMembers(old.attributes.len() as u64),
    ];
    old.rules.iter().chain(&unruled).any(|was| match (was, rule) {
        (ExactlyOne(was), ExactlyOne(new)) => covers(new, was) && exclusive(new, was),
        (ExactlyOne(was) | AtLeastOne(was), AtLeastOne(new)) => covers(new, was),
        (Needs(was, had), Needs(new, needs)) if was == new => needs.iter().all(|n| had.contains(n)),
        (_, Needs(new, needs)) => is_new(new) || needs.iter().all(was_required),
        (MinMembers(was), MinMembers(new)) => was >= new,
        (MaxMembers(was), MaxMembers(new)) => was <= new,
        _ => false,
    })
}

fn describe_rule(rule: &model::Rule) -> String {
    let branch = |branch: &Branch| {
        let forbidden = branch.forbidden.iter().map(|name| format!("no {name}"));
        let values = branch.values.iter().map(|(name, values)| {
            let values = Vec::from_iter(values.iter().map(Value::to_string));
            format!("{name} set to {}", values.join(" or "))
        });
        let parts: BTreeSet<_> =
            branch.required.iter().cloned().chain(forbidden).chain(values).collect();
        if parts.is_empty() { "anything".into() } else { Vec::from_iter(parts).join(" with ") }
    };
    let branches = |branches: &[Branch]| {
        joined(branches.iter().map(branch).collect::<BTreeSet<_>>()).unwrap_or_default()
    };
    match rule {
        model::Rule::ExactlyOne(all) => format!("exactly one of {}", branches(all)),
        model::Rule::AtLeastOne(all) => format!("at least one of {}", branches(all)),
        model::Rule::Needs(name, others) => format!("{name} needs {}", others.join(" and ")),
        model::Rule::MinMembers(count) => format!("at least {count} set"),
        model::Rule::MaxMembers(count) => format!("at most {count} set"),
    }
}
