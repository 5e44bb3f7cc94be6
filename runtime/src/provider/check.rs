//! Everything that validation says of a configuration.

use ccforge_constraints::codes;

use super::{is_listed, walk};
use crate::diagnostic::Diagnostic;
use crate::engine::{self, Engine};
use crate::schema::{Listing, Place, Resource, Shape};
use crate::value::Value;

/// What a shape alone says of a value.
pub fn check(shape: &'static Shape, config: &Value) -> Vec<Diagnostic> {
    [engine::validate(shape, config), deprecated_attributes(shape, config)].concat()
}

/// What a type's schema and its facts say of a resource's own attributes.
pub fn resource(resource: &'static Resource, config: &Value) -> Vec<Diagnostic> {
    let is_lenient = allows_new_values(resource);
    let found = Engine::new(resource, &Default::default()).validate(config, is_lenient);
    [found, deprecated_attributes(resource.shape, config)].concat()
}

pub fn listing(
    resource: &'static Resource,
    listing: &Listing,
    arguments: &Value,
) -> Vec<Diagnostic> {
    let is_lenient = allows_new_values(resource);
    Engine::new(resource, &Default::default()).validate_listing(listing, arguments, is_lenient)
}

/// Terraform shows the schema's flag to editors, and leaves the warning to the provider.
pub fn deprecated_type(resource: &Resource) -> Option<Diagnostic> {
    let detail = format!("{} is deprecated. {}", resource.name, resource.deprecated?);
    Some(Diagnostic::warning("Deprecated type", detail).code(codes::configuration::DEPRECATED))
}

/// Validation comes before the provider block is read, so only the environment can say.
fn allows_new_values(resource: &Resource) -> bool {
    crate::env(Engine::NEW_VALUES).is_some_and(|names| is_listed(resource.name, &names))
}

fn deprecated_attributes(shape: &'static Shape, config: &Value) -> Vec<Diagnostic> {
    let settings = walk::settings(shape, &Place::NONE, config, |it| it.attribute.deprecated);
    let warning = |walk::Setting { path, attribute, .. }| {
        let detail = format!("`{path}` is deprecated. {}", attribute.description);
        Diagnostic::warning("Deprecated attribute", detail)
            .at(path)
            .code(codes::configuration::DEPRECATED)
    };
    settings.into_iter().map(warning).collect()
}
