//! The pages of data sources and list resources.

use askama::Template;

use crate::model::own::Block;
use crate::model::{Listing, Resource};
use crate::outputs::docs::descriptions::Descriptions;
use crate::outputs::docs::reference::Writer;
use crate::outputs::docs::view::Reference;
use crate::outputs::docs::{Detail, Page, examples, identifier};
use crate::outputs::example::hcl::{Argument, braced};

#[derive(Template)]
#[template(path = "docs/data_source.md")]
struct DataSourcePage<'a> {
    provider: &'a str,
    resource: &'a Resource,
    id: String,
    lookup: Option<String>,
    has_write_only: bool,
    reference: Reference,
}

pub fn singular<'a>(descriptions: &'a Descriptions<'a>) -> Page {
    let Descriptions { manual, resource, .. } = *descriptions;
    let writer = Writer::new(descriptions, Block::Singular);
    let page = Detail::fit(|detail| DataSourcePage {
        provider: &manual.provider.name,
        resource,
        id: identifier::pattern(resource),
        lookup: examples::lookup(resource),
        has_write_only: writer.any(|attribute| attribute.write_only),
        reference: writer.reference(detail),
    });
    (format!("docs/data-sources/{}.md", resource.stem), page)
}

/// The page of a plural data source or of a list resource.
#[derive(Template)]
#[template(path = "docs/listing.md")]
struct ListingPage<'a> {
    provider: &'a str,
    resource: &'a Resource,
    listing: &'a Listing,
    is_query: bool,
    arguments: Vec<Argument>,
    variables: String,
    reference: Reference,
}

pub fn listings<'a>(descriptions: &'a Descriptions<'a>, listing: &Listing) -> [Page; 2] {
    let Descriptions { manual, resource, .. } = *descriptions;
    let page = |block| {
        let writer = Writer::new(descriptions, block);
        Detail::fit(|detail| ListingPage {
            provider: &manual.provider.name,
            resource,
            listing,
            is_query: block == Block::List,
            arguments: examples::arguments(resource),
            variables: examples::variables(resource),
            reference: writer.reference(detail),
        })
    };
    let plural_stem = listing.plural_name.split_once('_').unwrap_or_default().1;
    [
        (format!("docs/data-sources/{plural_stem}.md"), page(Block::Plural)),
        (format!("docs/list-resources/{}.md", resource.stem), page(Block::List)),
    ]
}
