//! Identifiers and property lists that are doubtful, lead nowhere or contradict each other.

use serde_json::Value;

use super::{Finding, Rule, override_of};
use crate::Project;
use crate::load::cfn;
use crate::load::overrides::{IdentifierSource, PropertyOverride};
use crate::model::{
    IdentifierPart, Place, Presence, Replace, Resource, Supplier, Warning, WarningKind,
};

pub(super) fn identifiers(resource: &Resource) -> Vec<Finding> {
    let finding = |part: &IdentifierPart| {
        let (rule, message) = match part.supplier {
            Supplier::Presumed => (
                Rule::PresumedIdentifier,
                "it is required only because nothing says that the service generates it",
            ),
            Supplier::Unverified => (
                Rule::UnverifiedIdentifier,
                "it is optional, but nothing shows that the service copes without it",
            ),
            Supplier::Service | Supplier::Caller | Supplier::Either => return None,
        };
        Some(Finding {
            rule,
            subject: format!("{}.{}", resource.name, part.path.join(".")),
            message: message.into(),
            remedy: "create one without it; if that works, paste this, and else write \"caller\""
                .into(),
            overrides: vec![PropertyOverride {
                identifier: Some(IdentifierSource::Generated),
                ..override_of(
                    resource,
                    &part.pointer,
                    "the service generates it when it is left out",
                )
            }],
        })
    };
    resource.identifier.iter().filter_map(finding).collect()
}

type Edit = fn(&mut PropertyOverride);

/// The schema's lists of pointers, each with the override that says the same.
const LISTS: [(&str, Edit); 5] = [
    ("readOnlyProperties", |it| it.presence = Some(Presence::ReadOnly)),
    ("writeOnlyProperties", |it| it.write_only = Some(true)),
    ("conditionalCreateOnlyProperties", |it| it.replace = Some(Replace::Sometimes)),
    ("createOnlyProperties", |it| it.replace = Some(Replace::Always)),
    ("deprecatedProperties", |it| it.deprecated = Some(true)),
];

pub(super) fn dangling_pointers(project: &Project, resource: &Resource) -> Vec<Finding> {
    let unmended = unmended_pointers(project, resource);
    let finding = |alike: &[(&Warning, Option<PropertyOverride>)]| {
        let (warning, mend) = &alike[0];
        let messages: Vec<_> = alike.iter().map(|(warning, _)| warning.message.as_str()).collect();
        let remedy = match mend {
            None => {
                "no attribute has that name, so no override is needed; tell the schema's publisher"
            }
            Some(_) => "if it means this property, paste this",
        };
        Finding {
            rule: Rule::DanglingPointer,
            subject: resource.name.clone(),
            message: format!("{}: {}", warning.pointer, messages.join("; ")),
            remedy: remedy.into(),
            overrides: Vec::from_iter(mend.clone()),
        }
    };
    unmended.chunk_by(|(a, _), (b, _)| a.pointer == b.pointer).map(finding).collect()
}

/// The pointers that lead nowhere and that no override restates, each with the one that would.
pub(super) fn unmended_pointers<'a>(
    project: &Project,
    resource: &'a Resource,
) -> Vec<(&'a Warning, Option<PropertyOverride>)> {
    let dangling: Vec<_> =
        resource.warnings.iter().filter(|it| it.kind == WarningKind::DanglingPointer).collect();
    if dangling.is_empty() {
        return Vec::new();
    }
    let bytes = project.sources.get(&resource.file).unwrap_or_default();
    let schema = cfn::parse_json(&resource.file, bytes).unwrap_or_default();
    let places = resource.places();
    let unmended = |warning: &'a Warning| {
        let meant = meant_by(&warning.pointer, &places);
        let mend = meant.and_then(|place| restate(&schema, resource, &warning.pointer, place));
        let holds = |(place, it)| super::stale::holds(it, resource, place);
        let is_mended = meant.zip(mend.as_ref()).is_some_and(holds);
        (!is_mended).then_some((warning, mend))
    };
    dangling.into_iter().filter_map(unmended).collect()
}

/// The attribute with the pointer's last name that shares the most other names with it.
fn meant_by<'p, 'a>(pointer: &str, places: &'p [Place<'a>]) -> Option<&'p Place<'a>> {
    let names: Vec<_> = pointer.split('/').collect();
    let last = names.iter().rfind(|name| !matches!(**name, "" | "*"))?;
    let namesakes =
        places.iter().filter(|place| place.attribute.property.eq_ignore_ascii_case(last));
    // Where the pointer is right up to its last name, the property is there or nowhere.
    let parent = pointer.rsplit_once('/')?.0.trim_end_matches("/*");
    let parent = places.iter().any(|place| place.pointer == parent).then(|| format!("{parent}/"));
    let near = namesakes.filter(|place| place.pointer.starts_with(parent.as_deref().unwrap_or("")));
    near.min_by_key(|place| {
        let (shared, other): (Vec<_>, Vec<_>) =
            place.pointer.split('/').partition(|name| names.contains(name));
        (std::cmp::Reverse(shared.len()), other.len())
    })
}

/// What the schema says of `pointer`, as an override of `place`.
fn restate(
    schema: &Value,
    resource: &Resource,
    pointer: &str,
    place: &Place,
) -> Option<PropertyOverride> {
    let blank =
        override_of(resource, &place.pointer, &format!("the schema misspells it as {pointer}"));
    let mut restated = blank.clone();
    for (list, set) in LISTS {
        if schema[list].as_array().is_some_and(|pointers| pointers.contains(&pointer.into())) {
            set(&mut restated);
        }
    }
    restated.transform = schema["propertyTransform"][pointer].as_str().map(Into::into);
    (restated != blank).then_some(restated)
}

/// Cloud Control validates the whole model on update. Such a property is not in what it reads,
/// and may not be in the patch.
pub(super) fn blocked_update(resource: &Resource, places: &[Place]) -> Option<Finding> {
    let top = || places.iter().filter(|place| !place.path.contains('.'));
    let blocking = resource.blocked_by();
    let in_place = top()
        .filter(|place| place.presence != Presence::ReadOnly && place.replace != Replace::Always);
    let reason =
        "the service refuses every update, for want of a value that it neither reports nor accepts";
    let replace = |place: &Place| PropertyOverride {
        replace: Some(Replace::Always),
        ..override_of(resource, &place.pointer, reason)
    };
    let overrides: Vec<_> = in_place.map(replace).collect();
    (resource.updatable() && !blocking.is_empty() && !overrides.is_empty()).then(|| Finding {
        rule: Rule::BlockedUpdate,
        subject: format!("{}.{}", resource.name, blocking.join(", ")),
        message:
            "it is required, write-only and create-only, so Cloud Control may refuse every update"
                .into(),
        remedy:
            "try an update; if it is refused, paste these, so that changes replace the resource"
                .into(),
        overrides,
    })
}
