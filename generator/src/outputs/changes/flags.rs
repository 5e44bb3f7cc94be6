//! Compares the flags of an attribute that both versions have.

use super::Change;
use crate::load::policy::Rule;
use crate::model::{Attribute, DefaultValue, Order, Place, Presence, Replace};
use crate::outputs::prose::code;

/// Flags that pass from parent to member are reported once, at the highest place that changed.
pub(super) fn inherited(
    [old, new]: [&Place; 2],
    parents: Option<[&Place; 2]>,
    settable: bool,
) -> Vec<Change> {
    let mut found = Vec::new();
    let with_parent = |flag: fn(&Place) -> &'static str| {
        parents.is_some_and(|parents| parents.map(flag) == [old, new].map(flag))
    };
    if parents.is_none_or(|parents| parents.iter().all(|p| p.presence != Presence::ReadOnly)) {
        let rule = match new.presence {
            Presence::Required => Rule::NowRequired,
            Presence::Optional => Rule::NowOptional,
            Presence::ReadOnly => Rule::NowReadOnly,
        };
        let summary = format!("was {}", presence(old));
        found.extend(rule.between(presence(old), presence(new)).map(|it| it.saying(summary)));
    }
    if settable && !with_parent(replace) {
        let (rule, summary) = match new.replace {
            Replace::Always => (Rule::ForcesReplacement, ""),
            Replace::Sometimes => {
                (Rule::ReplacementChanged, "the service may ask for a replacement")
            }
            Replace::Never => (Rule::ReplacementChanged, "now changed in place"),
        };
        found.extend(rule.between(replace(old), replace(new)).map(|it| it.saying(summary)));
    }
    if !with_parent(visibility) {
        let summary = if new.write_only { "drift now goes unseen" } else { "drift is now seen" };
        let changed = Rule::WriteOnlyChanged.between(visibility(old), visibility(new));
        found.extend(changed.map(|it| it.saying(summary)));
    }
    let is_exposed = |[old, new]: [&Place; 2]| {
        old.write_only && !new.write_only && new.replace == Replace::Always
    };
    if is_exposed([old, new]) && !parents.is_some_and(is_exposed) {
        found.push(Rule::CreateOnlyReadBack.found());
    }
    found
}

pub(super) fn own(old: &Attribute, new: &Attribute) -> Vec<Change> {
    let between = |rule: Rule, text: fn(&Attribute) -> String| rule.between(text(old), text(new));
    let mut found = Vec::new();
    if old.sensitive != new.sensitive {
        let rule = if new.sensitive { Rule::NowSensitive } else { Rule::NoLongerSensitive };
        found.push(rule.found());
    }
    found.extend(default(old.default.as_ref(), new.default.as_ref()));
    let transform = |it: &Attribute| it.transform.clone().unwrap_or("as written".into());
    let summary = match (&old.transform, &new.transform) {
        (None, _) => "another spelling from the service is now no change",
        (_, None) => "now compared as written",
        _ => "other spellings count as the same value",
    };
    found.extend(between(Rule::EquivalenceChanged, transform).map(|it| it.saying(summary)));
    found.extend(between(Rule::PropertyRenamed, |it| it.property.clone()).map(Change::in_code));
    let standing = |it: &Attribute| if it.deprecated { "deprecated" } else { "current" }.to_owned();
    let summary = if new.deprecated { "" } else { "no longer deprecated" };
    found.extend(between(Rule::DeprecationChanged, standing).map(|it| it.saying(summary)));

    let prose = |it: &Attribute| (it.description.clone(), it.note.clone(), it.references.clone());
    if prose(old) != prose(new) || old.examples != new.examples || old.format != new.format {
        found.push(Rule::DocsChanged.found());
    }
    found
}

fn default(old: Option<&DefaultValue>, new: Option<&DefaultValue>) -> Option<Change> {
    let [(before, was), (after, now)] = [old, new].map(|default| {
        let value = default.map(|it| it.value().to_string()).unwrap_or_default();
        match default {
            None => ("none".into(), "none".into()),
            Some(DefaultValue::Shown(_)) => (value.clone(), code(&value)),
            Some(DefaultValue::Sent(_)) => {
                (format!("{value} (sent)"), code(&value) + " from the provider")
            }
        }
    });
    Some(Rule::DefaultChanged.between(before, after)?.saying(format!("was {was}, now {now}")))
}

pub(super) fn order(old: Order, new: Order) -> Option<Change> {
    let text = |order| match order {
        Order::Ordered => "ordered",
        Order::Unordered => "unordered",
        Order::AttributeList => "a list of settings, to which the service adds its own",
    };
    Rule::OrderingChanged.between(text(old), text(new))
}

fn presence(place: &Place) -> &'static str {
    match place.presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::ReadOnly => "read-only",
    }
}

fn replace(place: &Place) -> &'static str {
    match place.replace {
        Replace::Never => "never",
        Replace::Sometimes => "sometimes",
        Replace::Always => "always",
    }
}

fn visibility(place: &Place) -> &'static str {
    if place.write_only { "write-only" } else { "reported" }
}
