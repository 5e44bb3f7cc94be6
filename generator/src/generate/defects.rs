//! What `generate` warns of: defects of schemas that no override has mended. `lint` shows them too.

use rayon::prelude::*;
use serde_json::Value;

use crate::load::cfn;
use crate::load::overrides::PropertyOverride;
use crate::model::{
    DefaultValue, Place, Presence, Provider, Replace, Resource, Supplier, Type, Warning,
    WarningKind,
};
use crate::{Error, Project};

/// A line for each defect that does not stop generation, unless an override has mended it.
pub fn warnings(project: &Project, provider: &Provider) -> Vec<String> {
    let of = |resource: &Resource| {
        let dangling = unmended_pointers(project, resource).into_iter().map(|(it, _)| it);
        let others = resource.warnings.iter().filter(|it| it.kind != WarningKind::DanglingPointer);
        let own = dangling.chain(others);
        let own = own.map(|it| format!("{}, at {}: {}", resource.file, it.pointer, it.message));
        own.chain(resource.idle_overrides.iter().map(Error::to_string)).collect::<Vec<_>>()
    };
    provider.resources.par_iter().flat_map_iter(of).collect()
}

/// The pointers that lead nowhere and that no override restates, each with the one that would.
pub fn unmended_pointers<'a>(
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
        let is_true = |(place, it)| holds(it, resource, place);
        let is_mended = meant.zip(mend.as_ref()).is_some_and(is_true);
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

type Edit = fn(&mut PropertyOverride);

/// The schema's lists of pointers, each with the override that says the same.
const LISTS: [(&str, Edit); 5] = [
    ("readOnlyProperties", |it| it.presence = Some(Presence::ReadOnly)),
    ("writeOnlyProperties", |it| it.write_only = Some(true)),
    ("conditionalCreateOnlyProperties", |it| it.replace = Some(Replace::Sometimes)),
    ("createOnlyProperties", |it| it.replace = Some(Replace::Always)),
    ("deprecatedProperties", |it| it.deprecated = Some(true)),
];

/// An override that sets nothing yet.
pub fn override_of(resource: &Resource, pointer: &str, reason: &str) -> PropertyOverride {
    PropertyOverride {
        type_name: resource.type_name.clone(),
        pointer: pointer.into(),
        reason: reason.into(),
        ..PropertyOverride::default()
    }
}

/// Whether everything that the override says is already true of the place.
pub fn holds(it: &PropertyOverride, resource: &Resource, place: &Place) -> bool {
    fn unless_other<T: PartialEq>(stated: Option<T>, actual: T) -> bool {
        stated.is_none_or(|stated| stated == actual)
    }
    let attribute = place.attribute;
    let supplier = resource
        .identifier
        .iter()
        .find(|part| part.pointer == place.pointer)
        .map(|part| part.supplier);
    // No override outranks a schema that makes the part read-only or required.
    let identifier =
        it.identifier.is_none() || matches!(supplier, Some(Supplier::Service | Supplier::Caller));
    let has_default = attribute.default.is_some()
        || resource
            .warnings
            .iter()
            .any(|it| it.kind == WarningKind::UnfitDefault && it.pointer == place.pointer);
    let ordering = match attribute.ty {
        Type::List(_, order, _) => unless_other(it.ordering, order),
        Type::Set(..) => true,
        _ => it.ordering.is_none(),
    };
    identifier
        && ordering
        && it
            .default
            .clone()
            .is_none_or(|value| attribute.default == Some(DefaultValue::Sent(value)))
        && (it.no_default != Some(true) || !has_default)
        && unless_other(it.presence, place.presence)
        && unless_other(it.replace, place.replace)
        && unless_other(it.write_only, place.write_only)
        && unless_other(it.sensitive, attribute.sensitive)
        && unless_other(it.deprecated, attribute.deprecated)
        && it.changes_on_update != Some(true)
        && unless_other(it.name.as_deref(), &attribute.name)
        && unless_other(it.transform.as_deref(), attribute.transform.as_deref().unwrap_or_default())
        && it.value_type.is_none()
        && it.allowed.is_none()
        && it.minimum.or(it.maximum).is_none()
        && it.no_bounds.or(it.no_rules).is_none()
        && it.pattern.is_none()
        && it.note.is_none()
        && it.reference.is_none()
}
