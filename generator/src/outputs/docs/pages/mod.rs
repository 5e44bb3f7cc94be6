//! The pages of one type, and what they have in common.

mod data;
mod resource;

use super::descriptions::Descriptions;
use super::{Manual, Page};
use crate::model::Resource;
use crate::outputs::example::written::Written;

pub fn of(manual: &Manual, resource: &Resource, own_examples: Option<&Vec<Written>>) -> Vec<Page> {
    let descriptions = Descriptions::new(manual, resource);
    let mut pages =
        vec![resource::page(&descriptions, own_examples), data::singular(&descriptions)];
    if let Some(listing) = &resource.listing {
        pages.extend(data::listings(&descriptions, listing));
    }
    pages
}

/// As in resource names, only organisations other than AWS are named.
fn subcategory(resource: &Resource) -> String {
    let service = resource.type_name.rsplit_once("::").unwrap_or_default().0;
    service.strip_prefix("AWS::").unwrap_or(service).replace("::", " ")
}
