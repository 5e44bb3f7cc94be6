//! The table of behaviours, in a user's words.

use std::collections::HashMap;

use serde_json::Value;

use super::{BASES, code_series, constraints, series};
use crate::model::behaviour::{Basis, Behaviour, KeepsData, Kind, Path, Spelling};
use crate::model::{Resource, Type};
use crate::outputs::prose::{code, escape, link};

/// The attributes of which one thing is known in one way. Each cell is fit for a table.
pub struct Row {
    pub attributes: Vec<String>,
    pub statement: String,
    pub basis: String,
}

pub fn rows(resource: &Resource) -> Vec<Row> {
    let (mut rows, mut index) = (Vec::new(), HashMap::new());
    for behaviour in resource.facts.iter().filter(|it| is_news(it)) {
        let (name, ty) = locate(resource, &behaviour.path);
        let cells = (in_cell(statement(resource, ty, &behaviour.kind)), basis(behaviour));
        let row = *index.entry(cells).or_insert_with_key(|(statement, basis)| {
            let (statement, basis) = (String::clone(statement), String::clone(basis));
            rows.push(Row { attributes: Vec::new(), statement, basis });
            rows.len() - 1
        });
        let name = if name.is_empty() { "The resource".into() } else { in_cell(code(&name)) };
        rows[row].attributes.push(name);
    }
    rows
}

/// One fact, as sentences in markdown.
pub fn fact_in_words(resource: &Resource, fact: &Behaviour) -> String {
    statement(resource, locate(resource, &fact.path).1, &fact.kind)
}

/// Nearly every type has some entries that tell a user nothing.
fn is_news(behaviour: &Behaviour) -> bool {
    match behaviour.kind {
        Kind::Key(_) | Kind::HoldsTags(_) | Kind::Spelling(Spelling::ArnOrId) => {
            behaviour.origin.is_some()
        }
        // The first is what a user expects, and the second has a callout.
        Kind::Reported | Kind::BlocksUpdates => false,
        _ => true,
    }
}

/// A bar ends a cell, even inside code.
fn in_cell(markdown: String) -> String {
    if markdown.contains('|') { markdown.replace('|', "\\|") } else { markdown }
}

/// A path as a configuration spells it, and the type there. Inside JSON, the keys stay.
fn locate<'a>(resource: &'a Resource, path: &Path) -> (String, &'a Type) {
    let (mut shape, mut ty) = (Some(resource.root_shape()), &Type::Any);
    let mut names = Vec::new();
    for property in path {
        if property == "*" {
            ty = ty.element().unwrap_or(&Type::Any);
            continue;
        }
        let attribute = shape.and_then(|shape| shape.property(property));
        names.push(attribute.map_or(property, |attribute| &attribute.name).as_str());
        ty = attribute.map_or(&Type::Any, |attribute| &attribute.ty);
        shape = ty.nested_shape().map(|name| resource.shape(name));
    }
    (names.join("."), ty)
}

fn statement(resource: &Resource, ty: &Type, kind: &Kind) -> String {
    let value = |value: &Value| code(&constraints::literal(resource, ty, value));
    let named = |paths: &[Path], conjunction| {
        code_series(paths.iter().map(|path| locate(resource, path).0), conjunction)
    };
    match kind {
        Kind::Spelling(spelling) => respelling(*spelling).into(),
        Kind::Ordered => "The order matters, so another order is a change.".into(),
        Kind::Unordered => "May come back in another order, which is not a change.".into(),
        Kind::Key(keys) => {
            let shape = ty.nested_shape().map(|name| resource.shape(name));
            let name = |key| shape.and_then(|it| it.property(key)).map_or(key, |it| &it.name);
            let keys = keys.iter().map(|key| code(name(key.as_str())));
            format!("Its items are told apart by {}.", series(keys, "and"))
        }
        Kind::Extended => "The service adds entries of its own, which are not a change.".into(),
        Kind::HoldsTags(_) => "Holds tags. Those that AWS adds under `aws:` are not a change.".into(),
        Kind::NotReadBack => "Reads leave it out, so drift in it goes unseen.".into(),
        Kind::Usual(usual) => format!("Usually {} if you leave it out.", value(usual)),
        Kind::Reset(Some(reset)) => {
            format!("The service ignores its removal, so deleting the line sends {}.", value(reset))
        }
        Kind::Reset(None) => {
            "The service ignores its removal, and keeps the old value. Set the value that you want."
                .into()
        }
        Kind::Twin(twin) => format!(
            "Says the same as {}. Set one of the two, and the service fills in the other.",
            named(std::slice::from_ref(twin), "and")
        ),
        Kind::DerivedFrom(paths) => format!(
            "If you leave it out, the service fills it in anew when {} changes.",
            named(paths, "or")
        ),
        Kind::Resend(true) => "Goes out with every update, changed or not.".into(),
        Kind::Resend(false) => "Stays out of an update that does not change it.".into(),
        Kind::Withdrawn => "The service no longer has it, so it is never sent.".into(),
        Kind::EmptyRefused => {
            "The service refuses the empty value that it reports, so updates leave that out.".into()
        }
        Kind::Reported => "Reads hold it whenever it is set.".into(),
        Kind::BlocksUpdates => "Cloud Control refuses an update both with it and without it.".into(),
        Kind::ManagedElsewhere => {
            "The service or another resource may change it, which is no drift unless you set it.".into()
        }
        Kind::GoesWith(paths) => format!("Goes out again when {} changes.", named(paths, "or")),
        Kind::DroppedWhenMissing => {
            "Reads never show it, and the service drops it when an update lacks it.".into()
        }
        Kind::DeleteOnly(KeepsData::Never) => {
            "Has no effect. Only a delete would use it, and Cloud Control's delete carries nothing but the identifier.".into()
        }
        Kind::DeleteOnly(keeps) => {
            let asking = match keeps {
                KeepsData::When(values) => series(values.iter().map(value), "or"),
                _ => "Setting it".into(),
            };
            format!("{asking} asks a delete to keep data, but Cloud Control's delete carries nothing but the identifier. The provider therefore refuses to delete or replace the resource while it is so.")
        }
        Kind::Advice(advice) => {
            format!("The service takes {}. Anything else draws a warning.", advice.wording(code))
        }
        Kind::FollowsEveryUpdate => "Any update can change it, so it is unknown in such a plan.".into(),
        Kind::Follows(paths) if paths.is_empty() => "No update changes it.".into(),
        Kind::Follows(paths) => {
            format!("Changes with {}, and is unknown in such a plan.", named(paths, "or"))
        }
    }
}

fn respelling(spelling: Spelling) -> &'static str {
    match spelling {
        Spelling::Exact => "Stored exactly as written, so any other text is a change.",
        Spelling::Json => "The JSON may come back with other spacing or key order.",
        Spelling::Policy => {
            "The policy may come back in another form, such as a string for a list of one."
        }
        Spelling::Timestamp => "The time may come back in another format or zone.",
        Spelling::ArnOrId => "An id or name may come back as the ARN, or the reverse.",
        Spelling::AnyCase => "May come back in another letter case.",
        Spelling::VersionPrefix => {
            "A version such as `8.0` may come back as `8.0.39`, or the reverse."
        }
        Spelling::Latest => "`LATEST` comes back as the version that it stands for.",
        Spelling::TrailingDot => "May come back with or without a final dot.",
        Spelling::TrailingSlash => "May come back with or without a final slash.",
        Spelling::SshKey => "The key may come back with another comment or line end.",
        Spelling::Rate => "`rate(60 minutes)` may come back as `rate(1 hour)`.",
        Spelling::JsonText => "The object comes back as JSON text.",
    }
}

fn basis(behaviour: &Behaviour) -> String {
    let basis = match behaviour.basis {
        Basis::Schema => "Schema".into(),
        Basis::Guessed => "Guessed".into(),
        Basis::Observed => "Observed".into(),
        Basis::Documented => "Documented".into(),
        Basis::ModelLabelled => format!("[Model-labelled]({BASES})"),
        Basis::Stated => format!("Maintainer: {}", escape(&behaviour.reason)),
    };
    match &behaviour.source {
        Some(source) => format!("{basis} ({})", link(source, source)),
        None => basis,
    }
}
