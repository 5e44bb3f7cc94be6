//! Overrides that no longer apply, or that the service will not follow.

use super::{Finding, Rule};
use crate::generate::defects::holds;
use crate::load::overrides::{Entry, Overrides, PropertyOverride};
use crate::model::origin::Layer;
use crate::model::{Place, Presence, Provider, Replace, Resource, Supplier};
use crate::{Project, Result};

/// Baseline files cover all of AWS, so only the project's own overrides should have a schema.
pub(super) fn of_absent_types(project: &Project, provider: &Provider) -> Vec<Finding> {
    let mut found = Vec::new();
    for (type_name, overrides) in &project.overrides.0 {
        let present = provider.resources.iter().map(|resource| &resource.type_name);
        if present.chain(provider.skipped.iter().map(|it| &it.type_name)).any(|it| it == type_name)
        {
            continue;
        }
        let of_resource = overrides.resources.iter().map(|entry| (&entry.origin, entry.baseline));
        let of_properties =
            overrides.properties.iter().map(|entry| (&entry.origin, entry.baseline));
        for (origin, _) in of_resource.chain(of_properties).filter(|(_, baseline)| !baseline) {
            let message = format!("the project has no schema for {type_name}");
            let remedy = "correct the type's name, or delete the override";
            found.push(Finding::new(Rule::StaleOverride, origin, message, remedy));
        }
    }
    found
}

pub(super) fn of_present_types(project: &Project, provider: &Provider) -> Result<Vec<Finding>> {
    let mut unaided = project.clone();
    unaided.overrides = Overrides::default();
    let unaided = unaided.infer()?;
    let mut found = Vec::new();
    for resource in &provider.resources {
        let entries = project.overrides.0.get(&resource.type_name).map(|all| &all.properties);
        let Some((entries, unaided)) = entries.zip(unaided.resource(&resource.type_name)) else {
            continue;
        };
        let places = unaided.places();
        // One that does not apply has a warning of its own.
        let applied = entries.iter().filter(|entry| {
            entry.origin.layer() == Layer::Project
                && resource.overrides_used.contains(&entry.origin)
        });
        for entry @ Entry { origin, value, .. } in applied {
            let target = format!("{} of {}", value.pointer, value.type_name);
            let Some(place) = places.iter().find(|it| it.pointer == value.pointer) else {
                continue;
            };
            let undoes_another = entries.iter().any(|other| {
                other.baseline && !entry.baseline && other.value.pointer == value.pointer
            });
            if let Some(refused) = refused_by_the_service(value, unaided, place) {
                let message =
                    format!("{target}: Cloud Control refuses {refused}, whatever the plan says");
                let remedy = "delete the override, and hold the type if its users need time";
                found.push(Finding::new(Rule::FutileOverride, origin, message, remedy));
            } else if holds(value, unaided, place) && !undoes_another {
                let message = format!("{target}: the schema settles this without the override");
                let remedy = "delete the override";
                found.push(Finding::new(Rule::StaleOverride, origin, message, remedy));
            }
        }
    }
    Ok(found)
}

/// What the override lets a plan do and the schema forbids. The place is as the schema alone has it.
fn refused_by_the_service(
    it: &PropertyOverride,
    resource: &Resource,
    place: &Place,
) -> Option<&'static str> {
    let is_presumed = (resource.identifier.iter())
        .any(|part| part.pointer == place.pointer && part.supplier == Supplier::Presumed);
    if place.replace == Replace::Always && it.replace.is_some_and(|it| it != Replace::Always) {
        Some("an update of it")
    } else if place.presence == Presence::Required
        && it.presence == Some(Presence::Optional)
        && it.default.is_none()
        && !is_presumed
    {
        Some("a create without it")
    } else {
        None
    }
}
