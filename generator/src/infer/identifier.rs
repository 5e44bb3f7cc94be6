//! Who supplies each part of the primary identifier. The first of five rules that matches decides.
//!
//! # Primary identifiers
//!
//! An identifier that nothing generates is Required, even where the schema's `required` omits it.
//! The first rule that matches decides each part.
//!
//! | Rule | The part is | Attribute |
//! |---|---|---|
//! | 1 | Read-only | Computed |
//! | 2 | Required by the schema, with no default | Required |
//! | 3 | Labelled by an override | Required for `caller`. Otherwise optional, with a caution in the docs for `unverified`. |
//! | 4 | Given a default, one alternative among several, or described with a promise of a generated or default value | Optional |
//! | 5 | Anything else | Required |
//!
//! Most of AWS's schemas are silent about generated names, so the built-in overrides label them,
//! most of them model-labelled. Rule 5 meets new types, where demanding a name breaks nobody and can
//! be relaxed later. A part that the caller can set always forces replacement. A nested part that is
//! Required makes its parents Required too.

use super::defaults;
use super::marks::{Mark, Remarks, Ruling};
use crate::Error;
use crate::load::cfn::{Schema, strings};
use crate::load::overrides::IdentifierSource;
use crate::model::{IdentifierPart, IdentifierRule, Presence, Replace, Supplier, WarningKind};
use crate::resolve::{Declaration, Graph};
use crate::support::pointer;

/// Decides each part and marks its properties. Until shapes exist, paths hold property names.
pub fn decide(
    schema: &Schema,
    graph: &Graph,
    root: &mut Mark,
    report: &mut Remarks,
) -> Vec<IdentifierPart> {
    let pointers: Vec<_> = strings(&schema.json["primaryIdentifier"]).collect();
    if pointers.is_empty() {
        let remedy = "list the properties that identify a resource, such as [\"/properties/Arn\"]";
        let error = Error::new(&schema.file, "the schema has no primary identifier", remedy);
        report.errors.push(error.at("/primaryIdentifier"));
    }
    let mut parts = Vec::new();
    for &pointer in &pointers {
        let path = pointer::properties(pointer).unwrap_or_default();
        let Some(steps) = graph.follow(&path) else {
            let message = "`primaryIdentifier` names a property that the schema does not declare";
            report.warn(WarningKind::DanglingPointer, pointer, message);
            continue;
        };
        let (supplier, rule, reason) = first_rule(graph, &steps, root, &path);
        let part = IdentifierPart {
            name: String::new(),
            path,
            pointer: pointer.into(),
            supplier,
            rule,
            reason,
        };
        mark_part(root, &part);
        parts.push(part);
    }
    // With a part missing, the others would be matched with the wrong pieces of a compound id.
    if parts.len() < pointers.len() { Vec::new() } else { parts }
}

fn first_rule(
    graph: &Graph,
    steps: &[Declaration],
    root: &mut Mark,
    path: &[String],
) -> (Supplier, IdentifierRule, String) {
    if (1..=path.len()).any(|length| root.at(&path[..length]).is_read_only()) {
        let reason = "it is read-only, so the service assigns it";
        return (Supplier::Service, IdentifierRule::ReadOnly, reason.into());
    }
    let mark = root.at(path);
    let step = steps[steps.len() - 1];
    let notes = &graph.node(step.node).notes;
    let has_default = match &mark.default {
        Some(ruling) => ruling.value.is_some(),
        None => matches!(defaults::of_schema(graph, step), Ok(Some(_))),
    };
    if let Some(Ruling { value, reason, overridden: true }) = &mark.presence {
        let supplier =
            if *value == Presence::Required { Supplier::Caller } else { Supplier::Either };
        return (supplier, IdentifierRule::Override, reason.to_string());
    }
    if !has_default && steps.iter().all(|step| step.owner.object.required.contains(step.property)) {
        return (Supplier::Caller, IdentifierRule::Required, "the schema requires it".into());
    }
    if let Some(Ruling { value, reason, .. }) = &mark.identifier {
        let supplier = match value {
            IdentifierSource::Caller => Supplier::Caller,
            IdentifierSource::Generated | IdentifierSource::Defaulted => Supplier::Either,
            IdentifierSource::Unverified => Supplier::Unverified,
        };
        return (supplier, IdentifierRule::Override, reason.to_string());
    }
    let omissible = if has_default {
        "it has a default"
    } else if steps.iter().any(is_one_alternative) {
        "it is one alternative among several"
    } else if promises_a_value(notes.description) {
        "its description promises a generated or default value"
    } else {
        let reason = "it is part of the primary identifier, and nothing says that the service \
                      generates it";
        return (Supplier::Presumed, IdentifierRule::NothingGenerates, reason.into());
    };
    (Supplier::Either, IdentifierRule::Omissible, omissible.into())
}

fn mark_part(root: &mut Mark, part: &IdentifierPart) {
    if matches!(part.supplier, Supplier::Caller | Supplier::Presumed) {
        for length in 1..=part.path.len() {
            let reason = match length == part.path.len() {
                true => part.reason.clone(),
                false => "it holds a part of the primary identifier that is required".into(),
            };
            let presence = &mut root.at(&part.path[..length]).presence;
            presence.get_or_insert(Ruling::new(Presence::Required, reason));
        }
    }
    let mark = root.at(&part.path);
    let reason = "it is part of the primary identifier, which is shown in `id`";
    mark.sensitive.get_or_insert(Ruling::new(false, reason));
    let settled = |ruling: &Ruling<Replace>| ruling.overridden || ruling.value == Replace::Always;
    if part.supplier != Supplier::Service && !mark.replace.as_ref().is_some_and(settled) {
        let reason = "it is part of the primary identifier, so another value is another resource";
        mark.replace = Some(Ruling::new(Replace::Always, reason));
    }
}

/// Some branches require the property and some do not.
fn is_one_alternative(step: &Declaration) -> bool {
    step.owner.object.rules.iter().any(|rule| {
        let branches = rule.branches();
        let requiring = branches.iter().filter(|b| b.required.iter().any(|r| r == step.property));
        (1..branches.len()).contains(&requiring.count())
    })
}

fn promises_a_value(description: &str) -> bool {
    const IF_LEFT_OUT: &[&str] = &[
        "not specif",
        "not provid",
        "not suppl",
        "not set",
        "not given",
        "omit",
        "unspecified",
        "if no ",
        "when no ",
        "if none",
        "left blank",
        "left empty",
        "left out",
        "leave it",
        "leave this",
        "if absent",
        "unless you",
        "by default",
    ];
    const THEN: &[&str] =
        &["generat", "default", "assign", "random", "is used", " uses ", "chooses"];
    const OUTRIGHT: &[&str] = &[
        "defaults to",
        "default:",
        "default is ",
        "default value is ",
        "is automatically generated",
        "be automatically generated",
        "is generated automatically",
        "be generated automatically",
        "is auto-generated",
        "be auto-generated",
        "generates one",
        "generate one",
    ];
    const DENIALS: &[&str] = &[
        "not generat",
        "not be generat",
        "not auto",
        "not be auto",
        "never",
        "no default",
        "not default",
        "fail",
        "error",
        "reject",
        "cannot",
        "can not",
        "must not",
        "default: none",
    ];
    let text = description.to_lowercase().replace('\u{2019}', "'");
    let text = text.replace("can't", "cannot").replace("n't", " not");
    text.split(['.', '\n']).any(|sentence| {
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
        ((has(IF_LEFT_OUT) && has(THEN)) || has(OUTRIGHT)) && !has(DENIALS)
    })
}
