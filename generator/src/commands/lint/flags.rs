//! Identifiers and property lists that are doubtful, lead nowhere or contradict each other.

use super::{Finding, Rule};
use crate::Project;
use crate::generate::defects::{override_of, unmended_pointers};
use crate::load::overrides::{IdentifierSource, PropertyOverride};
use crate::model::{IdentifierPart, Place, Presence, Replace, Resource, Supplier, Warning};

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
        let subject = format!("{}.{}", resource.name, part.path.join("."));
        let remedy = "create one without it; if that works, paste this, and else write \"caller\"";
        let reason = "the service generates it when it is left out";
        let blank = override_of(resource, &part.pointer, reason);
        let mend = PropertyOverride { identifier: Some(IdentifierSource::Generated), ..blank };
        Some(Finding::new(rule, subject, message, remedy).mended_by([mend]))
    };
    resource.identifier.iter().filter_map(finding).collect()
}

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
        let message = format!("{}: {}", warning.pointer, messages.join("; "));
        Finding::new(Rule::DanglingPointer, &resource.name, message, remedy).mended_by(mend.clone())
    };
    unmended.chunk_by(|(a, _), (b, _)| a.pointer == b.pointer).map(finding).collect()
}

/// Cloud Control validates the whole model on update. Such a property is not in what it reads,
/// and may not be in the patch.
pub(super) fn blocked_update(resource: &Resource, places: &[Place]) -> Option<Finding> {
    let top = places.iter().filter(|place| !place.path.contains('.'));
    let blocking = resource.blocked_by();
    let in_place =
        top.filter(|it| it.presence != Presence::ReadOnly && it.replace != Replace::Always);
    let reason =
        "the service refuses every update, for want of a value that it neither reports nor accepts";
    let replace = |place: &Place| PropertyOverride {
        replace: Some(Replace::Always),
        ..override_of(resource, &place.pointer, reason)
    };
    let overrides: Vec<_> = in_place.map(replace).collect();
    if !resource.updatable() || blocking.is_empty() || overrides.is_empty() {
        return None;
    }
    let subject = format!("{}.{}", resource.name, blocking.join(", "));
    let message =
        "it is required, write-only and create-only, so Cloud Control may refuse every update";
    let remedy =
        "try an update; if it is refused, paste these, so that changes replace the resource";
    Some(Finding::new(Rule::BlockedUpdate, subject, message, remedy).mended_by(overrides))
}
