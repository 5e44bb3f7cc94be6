//! Whether the constraints on a value, or on the members of an object, got narrower or wider.

use std::collections::BTreeSet;

use serde_json::Value;

use super::rule::{Difference, Rule};
use super::witness;
use crate::model::{self, Branch, Check, Shape, Type};

/// Compares two types of one kind, without their elements.
pub(super) fn checks(old_type: &Type, new_type: &Type) -> Vec<Difference> {
    let (old, new) = (Constraints::of(old_type), Constraints::of(new_type));
    let mut found = enums(&old.allowed, &new.allowed);
    let ends = [(&old.least, &new.least), (&old.most, &new.most)];
    for (old, new) in ends.into_iter().filter(|(old, new)| old != new) {
        let strictness = |limit: &Option<Limit>| limit.as_ref().map(|limit| limit.strictness);
        let narrowed = strictness(new) > strictness(old);
        let rule = if narrowed { Rule::LimitNarrowed } else { Rule::LimitWidened };
        let text =
            |limit: &Option<Limit>| limit.as_ref().map_or("no limit".into(), |l| l.text.clone());
        found.extend(rule.between(text(old), text(new)));
    }
    found.extend(
        joined(new.demands.difference(&old.demands))
            .map(|text| Rule::LimitNarrowed.with(None, Some(text))),
    );
    found.extend(
        joined(old.demands.difference(&new.demands))
            .map(|text| Rule::LimitWidened.with(Some(text), None)),
    );
    let lost = joined(old.patterns.difference(&new.patterns));
    let gained = joined(new.patterns.difference(&old.patterns));
    // That a pattern accepts all that another does cannot be shown, only that it does not.
    let is_changed = lost.is_some() && gained.is_some();
    let refused_value = is_changed.then(|| witness::refused(old_type, new_type)).flatten();
    let rule = match (&lost, &gained) {
        (None, None) => return found,
        (None, Some(_)) => Rule::PatternAdded,
        (Some(_), None) => Rule::PatternRemoved,
        (Some(_), Some(_)) if refused_value.is_some() => Rule::PatternNarrowed,
        (Some(_), Some(_)) => Rule::PatternChanged,
    };
    found.push(Difference { refused_value, ..rule.with(lost, gained) });
    found
}

#[derive(Default)]
struct Constraints {
    allowed: Option<BTreeSet<String>>,
    least: Option<Limit>,
    most: Option<Limit>,
    /// Constraints that a type either has or lacks.
    demands: BTreeSet<String>,
    patterns: BTreeSet<String>,
}

#[derive(PartialEq)]
struct Limit {
    /// Greater is stricter: the bound, negated for an upper one, and whether it is exclusive.
    strictness: (f64, bool),
    text: String,
}

impl Constraints {
    fn of(ty: &Type) -> Self {
        let mut this = Self::default();
        if matches!(ty, Type::Integer(_)) {
            this.demands.insert("whole numbers".into());
        }
        ty.checks().iter().for_each(|check| this.add(check));
        this
    }

    fn add(&mut self, check: &Check) {
        let text = describe(check);
        let (end, strictness) = match *check {
            Check::MinSize(0) => return,
            Check::MinSize(size) => (&mut self.least, (size as f64, false)),
            Check::Minimum(bound) => (&mut self.least, (bound, false)),
            Check::Above(bound) => (&mut self.least, (bound, true)),
            Check::MaxSize(size) => (&mut self.most, (-(size as f64), false)),
            Check::Maximum(bound) => (&mut self.most, (-bound, false)),
            Check::Below(bound) => (&mut self.most, (-bound, true)),
            Check::Enum(_) | Check::NumberEnum(_) => {
                self.allowed = Some(values(check));
                return;
            }
            Check::MultipleOf(_) | Check::Unique => {
                self.demands.insert(text);
                return;
            }
            Check::Pattern(_) | Check::KeyPattern(_) | Check::AnyOf(_) => {
                self.patterns.insert(text);
                return;
            }
        };
        if end.as_ref().is_none_or(|limit| strictness > limit.strictness) {
            *end = Some(Limit { strictness, text });
        }
    }
}

fn values(check: &Check) -> BTreeSet<String> {
    match check {
        Check::Enum(values) => {
            values.iter().map(|value| Value::from(&**value).to_string()).collect()
        }
        Check::NumberEnum(values) => values.iter().map(f64::to_string).collect(),
        _ => BTreeSet::new(),
    }
}

fn describe(check: &Check) -> String {
    match check {
        Check::Enum(_) | Check::NumberEnum(_) => joined(&values(check)).unwrap_or_default(),
        Check::Pattern(pattern) => pattern.clone(),
        Check::KeyPattern(pattern) => format!("keys {pattern}"),
        Check::MinSize(size) => format!("size >= {size}"),
        Check::MaxSize(size) => format!("size <= {size}"),
        Check::Minimum(bound) => format!(">= {bound}"),
        Check::Maximum(bound) => format!("<= {bound}"),
        Check::Above(bound) => format!("> {bound}"),
        Check::Below(bound) => format!("< {bound}"),
        Check::MultipleOf(factor) => format!("multiples of {factor}"),
        Check::Unique => "unique elements".into(),
        Check::AnyOf(groups) => {
            let group =
                |checks: &Vec<Check>| checks.iter().map(describe).collect::<Vec<_>>().join(" and ");
            groups.iter().map(group).collect::<Vec<_>>().join(" or ")
        }
    }
}

fn enums(old: &Option<BTreeSet<String>>, new: &Option<BTreeSet<String>>) -> Vec<Difference> {
    let any = || Some("any value".to_string());
    match (old, new) {
        (None, None) => Vec::new(),
        (None, Some(new)) => vec![Rule::EnumNarrowed.with(any(), joined(new))],
        (Some(old), None) => vec![Rule::EnumWidened.with(joined(old), any())],
        (Some(old), Some(new)) => {
            let lost =
                joined(old.difference(new)).map(|lost| Rule::EnumNarrowed.with(Some(lost), None));
            let gained =
                joined(new.difference(old)).map(|new| Rule::EnumWidened.with(None, Some(new)));
            lost.into_iter().chain(gained).collect()
        }
    }
}

/// The items with commas between them, unless there are none.
pub(super) fn joined<'a>(items: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let items: Vec<_> = items.into_iter().map(String::as_str).collect();
    (!items.is_empty()).then(|| items.join(", "))
}

/// Compares the rules on which members of an object are set.
pub(super) fn combinations(old: &Shape, new: &Shape) -> Option<Difference> {
    let text = |shape: &Shape| {
        let rules: BTreeSet<_> = shape.rules.iter().map(describe_rule).collect();
        (!rules.is_empty()).then(|| Vec::from_iter(rules).join("; "))
    };
    let narrowed = new.rules.iter().any(|rule| !already_held(old, rule));
    let rule = if narrowed { Rule::CombinationsNarrowed } else { Rule::CombinationsWidened };
    (text(old) != text(new)).then(|| rule.with(text(old), text(new)))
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
    let unruled = [ExactlyOne(vec![Branch::default()]), MaxMembers(old.attributes.len() as u64)];
    old.rules.iter().chain(&unruled).any(|was| match (was, rule) {
        (ExactlyOne(was), ExactlyOne(new)) => covers(new, was) && exclusive(new, was),
        (ExactlyOne(was) | AtLeastOne(was), AtLeastOne(new)) => covers(new, was),
        (Needs(was, had), Needs(new, needs)) if was == new => needs.iter().all(|n| had.contains(n)),
        (_, Needs(new, _)) => is_new(new),
        (MinMembers(was), MinMembers(new)) => was >= new,
        (MaxMembers(was), MaxMembers(new)) => was <= new,
        _ => false,
    })
}

fn describe_rule(rule: &model::Rule) -> String {
    let branch = |branch: &Branch| {
        let forbidden = branch.forbidden.iter().map(|name| format!("no {name}"));
        let values = branch
            .values
            .iter()
            .map(|(name, values)| format!("{name} in {}", Value::from(values.as_slice())));
        let parts: BTreeSet<_> =
            branch.required.iter().cloned().chain(forbidden).chain(values).collect();
        if parts.is_empty() { "anything".into() } else { Vec::from_iter(parts).join(" + ") }
    };
    let branches = |branches: &[Branch]| {
        joined(&branches.iter().map(branch).collect::<BTreeSet<_>>()).unwrap_or_default()
    };
    match rule {
        model::Rule::ExactlyOne(all) => format!("exactly one of {}", branches(all)),
        model::Rule::AtLeastOne(all) => format!("at least one of {}", branches(all)),
        model::Rule::Needs(name, others) => format!("{name} needs {}", others.join(" + ")),
        model::Rule::MinMembers(count) => format!("at least {count} set"),
        model::Rule::MaxMembers(count) => format!("at most {count} set"),
    }
}
