//! The attributes that the provider adds: those of the top level, and two for each secret.
//!
//! # Attributes that the provider adds
//!
//! Where a property has the usual name, `timeouts` becomes `operation_timeouts`, `tags_all` becomes
//! `all_tags`, `region` becomes `aws_region`, `match` becomes `match_attributes`, and
//! `managed_attributes` becomes `terraform_managed_attributes`.
//!
//! A sensitive, write-only string `x`, or a list or map of them, gains `x_wo` and `x_wo_version`,
//! which keep it out of state. Terraform allows no such argument below a set, a collection of
//! collections or a JSON string.

use crate::load::lock::{self, Lock};
use crate::model::own::Own;
use crate::model::{Presence, Resource, Secret, Shape, Type};
use crate::support::names::Taken;

/// Each gives way to a property of the same name, unless it was released first.
pub fn own(resource: &Resource, lock: &Lock, keeps_region: bool) -> Own<String> {
    let mut taken = names_in(resource.root_shape());
    let [timeouts, tags_all] = lock::released_names(lock.types.get(&resource.type_name));
    let [region, criteria] = lock.argument_names(resource);
    let managed = Own::BASE.managed_attributes;
    Own {
        timeouts: taken.claim_or(timeouts, lock::SPARE_TIMEOUTS),
        all_tags: resource.tags.as_ref().map(|_| taken.claim_or(tags_all, lock::SPARE_TAGS_ALL)),
        managed_attributes: taken.claim_or(managed, "terraform_managed_attributes"),
        region: if resource.global && !keeps_region { None } else { Some(region) },
        criteria: resource.listing.as_ref().map(|_| criteria),
    }
}

/// Every write-only and sensitive text, or list or map of texts, except below a set or a
/// collection of collections, where Terraform allows no such argument.
pub fn secrets(resource: &Resource) -> Vec<Secret> {
    let mut found = Vec::new();
    let has_any = |shape: &Shape| shape.attributes.iter().any(|attribute| attribute.sensitive);
    if resource.shapes.values().any(has_any) {
        collect(resource, resource.root_shape(), &Way::default(), &mut found);
    }
    found
}

#[derive(Clone, Default)]
struct Way {
    path: Vec<String>,
    place: Vec<String>,
    is_write_only: bool,
}

fn collect(resource: &Resource, shape: &Shape, above: &Way, found: &mut Vec<Secret>) {
    let mut taken = names_in(shape);
    for attribute in shape.attributes.iter().filter(|it| it.presence != Presence::ReadOnly) {
        let mut way = above.clone();
        way.path.push(attribute.name.clone());
        way.place.push(attribute.property.clone());
        way.is_write_only |= attribute.write_only;
        let (value, is_collection) = match &attribute.ty {
            Type::List(element, ..) | Type::Map(element, _) => (&**element, true),
            other => (other, false),
        };
        match value {
            Type::Object(nested) => {
                if is_collection {
                    way.place.push("*".into());
                }
                collect(resource, resource.shape(nested), &way, found);
            }
            Type::String(_) if way.is_write_only && attribute.sensitive => {
                let value_name = taken.claim_or_number(&format!("{}_wo", attribute.name));
                let version_name = taken.claim_or_number(&format!("{value_name}_version"));
                found.push(Secret { path: way.path, place: way.place, value_name, version_name });
            }
            _ => {}
        }
    }
}

fn names_in(shape: &Shape) -> Taken {
    Taken::of(shape.attributes.iter().map(|attribute| &attribute.name))
}
