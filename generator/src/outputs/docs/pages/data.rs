//! The pages of data sources and list resources.

use std::sync::LazyLock;

use askama::Template;

use super::{Head, Permissions};
use crate::model::own::Block;
use crate::model::{Listing, Shape};
use crate::outputs::docs::descriptions::Descriptions;
use crate::outputs::docs::identifier::Identifier;
use crate::outputs::docs::reference::{Subject, Writer};
use crate::outputs::docs::view::Reference;
use crate::outputs::docs::{Detail, Manual, Page, examples};
use crate::outputs::prose::code;

#[derive(Template)]
#[template(path = "docs/data_source.md")]
struct DataSourcePage<'a> {
    head: Head<'a>,
    identifier: Identifier,
    lookup: Option<&'a str>,
    has_write_only: bool,
    omission: Option<&'static str>,
    reference: Reference,
    permissions: Permissions,
}

pub fn singular<'a>(manual: &'a Manual, descriptions: &'a Descriptions<'a>) -> Page {
    let resource = descriptions.resource;
    let writer = Writer::new(manual, descriptions, resource.root_shape(), Subject::DataSource);
    let lookup = examples::lookup(resource);
    let page = Detail::fit(|detail| {
        let identifier = Identifier::of(resource);
        let mut reference = writer.reference(detail);
        let id = format!("The identifier of the resource to read: {}.", code(&identifier.pattern));
        writer.add_own(&mut reference.top, Block::Singular, &id);
        DataSourcePage {
            head: Head::new(manual, resource, "Data Source", "Reads"),
            identifier,
            lookup: lookup.as_deref(),
            has_write_only: writer.any(|attribute| attribute.write_only),
            omission: detail.omission(),
            reference,
            permissions: Permissions::new("Read", &resource.handlers.read),
        }
        .to_string()
    });
    (format!("docs/data-sources/{}.md", resource.stem), page)
}

/// The page of a plural data source or of a list resource.
#[derive(Template)]
#[template(path = "docs/listing.md")]
struct ListingPage<'a> {
    head: Head<'a>,
    is_query: bool,
    arguments: Vec<String>,
    variables: String,
    omission: Option<&'static str>,
    reference: Reference,
    permissions: Vec<Permissions>,
}

pub fn listings<'a>(
    manual: &'a Manual,
    descriptions: &'a Descriptions<'a>,
    listing: &Listing,
) -> [Page; 2] {
    let resource = descriptions.resource;
    static NONE: LazyLock<Shape> = LazyLock::new(Shape::default);
    let arguments = listing.arguments.as_ref().map_or(&*NONE, |name| resource.shape(name));
    let writer = Writer::new(manual, descriptions, arguments, Subject::ListArguments);
    let page = |head, is_query, detail: Detail| ListingPage {
        head,
        is_query,
        arguments: examples::arguments(arguments),
        variables: examples::variables(arguments),
        omission: detail.omission(),
        reference: writer.reference(detail),
        permissions: resource
            .handlers
            .list
            .iter()
            .map(|list| Permissions::new("List", list))
            .collect(),
    };
    let plural = Detail::fit(|detail| {
        let head = Head {
            name: &listing.plural_name,
            ..Head::new(manual, resource, "Data Source", "Lists")
        };
        let mut page = page(head, false, detail);
        let ids = format!(
            "The identifier of each resource found: {}.",
            code(&Identifier::of(resource).pattern)
        );
        writer.add_own(&mut page.reference.top, Block::Plural, &ids);
        page.to_string()
    });
    let query = Detail::fit(|detail| {
        let mut page = page(Head::new(manual, resource, "List Resource", "Finds"), true, detail);
        writer.add_own(&mut page.reference.top, Block::List, "");
        page.to_string()
    });
    let plural_stem = listing.plural_name.split_once('_').unwrap_or_default().1;
    [
        (format!("docs/data-sources/{plural_stem}.md"), plural),
        (format!("docs/list-resources/{}.md", resource.stem), query),
    ]
}
