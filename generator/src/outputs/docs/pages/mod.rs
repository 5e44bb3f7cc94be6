//! The pages of one type, and what they have in common.

mod data;
mod resource;

use super::descriptions::Descriptions;
use super::{Manual, Page};
use crate::model::{Handler, Resource};
use crate::outputs::example::written::Written;
use crate::outputs::prose::code;

pub fn of(manual: &Manual, resource: &Resource, own_examples: Option<&Vec<Written>>) -> Vec<Page> {
    let descriptions = Descriptions::new(manual, resource);
    let mut pages = vec![
        resource::page(manual, &descriptions, own_examples),
        data::singular(manual, &descriptions),
    ];
    if let Some(listing) = &resource.listing {
        pages.extend(data::listings(manual, &descriptions, listing));
    }
    pages
}

/// What every page of a type starts with. No text of the schema's goes into the front matter.
struct Head<'a> {
    provider: &'a str,
    name: &'a str,
    kind: &'static str,
    verb: &'static str,
    resource: &'a Resource,
    subcategory: String,
}

impl<'a> Head<'a> {
    fn new(
        manual: &Manual<'a>,
        resource: &'a Resource,
        kind: &'static str,
        verb: &'static str,
    ) -> Self {
        // As in resource names, only organisations other than AWS are named.
        let service = resource.type_name.rsplit_once("::").unwrap_or_default().0;
        let subcategory = service.strip_prefix("AWS::").unwrap_or(service).replace("::", " ");
        Self {
            provider: &manual.provider.name,
            name: &resource.name,
            kind,
            verb,
            resource,
            subcategory,
        }
    }
}

/// The IAM actions of one operation.
struct Permissions {
    operation: &'static str,
    actions: Vec<String>,
}

impl Permissions {
    fn new(operation: &'static str, handler: &Handler) -> Self {
        Self { operation, actions: handler.permissions.iter().map(|action| code(action)).collect() }
    }
}
