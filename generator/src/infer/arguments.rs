//! The secrets that get an argument which stays out of state.

use crate::model::supplement::Secret;
use crate::model::{Presence, Resource, Shape, Type};
use crate::support::names::Taken;

/// Every write-only, sensitive string, except below a set or a collection of collections, where
/// Terraform allows no such argument.
pub fn secrets(resource: &Resource) -> Vec<Secret> {
    let mut found = Vec::new();
    let has_any = |shape: &Shape| shape.attributes.iter().any(|attribute| attribute.sensitive);
    if resource.shapes.values().any(has_any) {
        collect(resource, resource.root_shape(), &[], false, &mut found);
    }
    found
}

fn collect(
    resource: &Resource,
    shape: &Shape,
    above: &[&str],
    is_write_only: bool,
    found: &mut Vec<Secret>,
) {
    let mut taken = Taken::default();
    shape.attributes.iter().for_each(|attribute| _ = taken.claim(&attribute.name));
    for attribute in shape.attributes.iter().filter(|it| it.presence != Presence::ReadOnly) {
        let is_write_only = is_write_only || attribute.write_only;
        let path = [above, &[&attribute.name]].concat();
        if let Some(nested) = attribute.ty.nested_shape() {
            if !matches!(attribute.ty, Type::Set(..))
                && attribute.ty.element().and_then(Type::element).is_none()
            {
                collect(resource, resource.shape(nested), &path, is_write_only, found);
            }
        } else if is_write_only && attribute.sensitive && matches!(attribute.ty, Type::String(_)) {
            let value_name = taken.claim_or_number(&format!("{}_wo", attribute.name));
            let version_name = taken.claim_or_number(&format!("{value_name}_version"));
            let path = path.into_iter().map(String::from).collect();
            found.push(Secret { path, value_name, version_name });
        }
    }
}
