//! The pages of a provider, and the views that their templates print.

use askama::Template;

use super::identifier::Identifier;
use super::reference::{Item, Members, Paragraph, Reference, Subject, Writer};
use super::{Detail, Site, examples};
use crate::model::{
    Handler, Listing, Presence, Provider, Replace, ReplacementStrategy, Resource, Shape, Type,
};
use crate::outputs::example;
use crate::outputs::prose::{Block, Prose, code, link};

/// A path under `generated/`, and the page's text.
type Page = (String, String);

#[derive(Template)]
#[template(path = "docs/index.md")]
struct IndexPage<'a> {
    provider: &'a Provider,
}

pub fn index(provider: &Provider) -> Page {
    ("docs/index.md".into(), IndexPage { provider }.to_string())
}

/// The pages for one CloudFormation type.
pub fn of(site: &Site, resource: &Resource, own_example: Option<&String>) -> Vec<Page> {
    let mut pages =
        vec![resource_page(site, resource, own_example), data_source_page(site, resource)];
    if let Some(listing) = &resource.listing {
        pages.extend(listing_pages(site, resource, listing));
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
        site: &Site<'a>,
        resource: &'a Resource,
        kind: &'static str,
        verb: &'static str,
    ) -> Self {
        // As in resource names, only organisations other than AWS are named.
        let service = resource.type_name.rsplit_once("::").unwrap_or_default().0;
        let subcategory = service.strip_prefix("AWS::").unwrap_or(service).replace("::", " ");
        Self {
            provider: &site.provider.name,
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

#[derive(Template)]
#[template(path = "docs/resource.md")]
struct ResourcePage<'a> {
    head: Head<'a>,
    description: Vec<Paragraph>,
    callouts: Vec<String>,
    documentation: Option<String>,
    example: &'a str,
    fence: String,
    identifier: Identifier,
    legend: Vec<&'static str>,
    omission: Option<&'static str>,
    reference: Reference,
    timeouts: Members,
    permissions: Vec<Permissions>,
}

fn resource_page(site: &Site, resource: &Resource, own_example: Option<&String>) -> Page {
    let writer = Writer::new(site, resource, resource.root_shape(), Subject::Resource);
    let example = own_example.cloned().unwrap_or_else(|| example::minimal(resource));
    let handlers = &resource.handlers;
    let operations = [
        ("Create", Some(&handlers.create)),
        ("Read", Some(&handlers.read)),
        ("Update", handlers.update.as_ref()),
        ("Delete", Some(&handlers.delete)),
    ];
    let page = Detail::fit(|detail| {
        let description = if detail < Detail::NoDescriptions { &resource.description } else { "" };
        let mut reference = writer.reference(detail);
        add_provider_attributes(&mut reference.top, resource);
        let permissions = operations
            .iter()
            .filter_map(|(name, handler)| Some(Permissions::new(name, (*handler)?)));
        ResourcePage {
            head: Head::new(site, resource, "Resource", "Manages"),
            description: writer.prose(description).blocks.iter().map(Paragraph::from).collect(),
            callouts: callouts(resource),
            documentation: resource
                .documentation_url
                .as_ref()
                .map(|url| link("the type's own documentation", url)),
            example: example.trim_end(),
            fence: examples::fence(&example),
            identifier: Identifier::of(resource),
            legend: legend(&writer),
            omission: detail.omission(),
            reference,
            timeouts: timeouts(resource),
            permissions: permissions.collect(),
        }
        .to_string()
    });
    (format!("docs/resources/{}.md", resource.stem), page)
}

fn add_provider_attributes(members: &mut Members, resource: &Resource) {
    members.add(
        Presence::ReadOnly,
        Item::new("id", "String", "The resource's [identifier](#identifier)."),
    );
    let limits = "How long each operation may take. See [Timeouts](#nestedblock--timeouts).";
    members.add(Presence::Optional, Item::new(&resource.timeouts_name, "Block", limits));
    if let Some(tags) = &resource.tags {
        let description = "The resource's tags together with the provider's `default_tags`.";
        members.add(Presence::ReadOnly, Item::new(&tags.all_name, "Map of String", description));
    }
}

fn callouts(resource: &Resource) -> Vec<String> {
    let note = Prose::parse(resource.note.as_deref().unwrap_or_default());
    let mut callouts: Vec<_> = note.blocks.iter().map(Block::markdown).collect();
    if !resource.updatable() {
        callouts.push("The service cannot update this resource, so any change replaces it.".into());
    }
    if resource.replacement_strategy == ReplacementStrategy::DeleteThenCreate {
        callouts.push("The old resource must be gone before its replacement is created, so do not use `create_before_destroy`.".into());
    }
    callouts
}

/// Explains the marks that a page uses and that do not explain themselves.
fn legend(writer: &Writer) -> Vec<&'static str> {
    let mut legend = Vec::new();
    if writer.any(|attribute| attribute.replace == Replace::Sometimes) {
        legend.push("Where an attribute *may force replacement*, the service decides: the plan shows an update with a warning, and if the service refuses it, apply with `-replace`.");
    }
    if writer.any(|attribute| attribute.write_only) {
        legend.push("The service never returns a *write-only* attribute, so state keeps the value that you set and drift in it goes unseen.");
    }
    if writer.any(|attribute| matches!(attribute.ty.leaf(), Type::Json(..))) {
        legend.push("Write a *JSON* attribute with `jsonencode`, as in `jsonencode({})`. Inside it, use the names given for JSON, not Terraform's, and encode nothing a second time.");
    }
    legend
}

fn timeouts(resource: &Resource) -> Members {
    let handlers = &resource.handlers;
    let operations = [
        ("create", Some(&handlers.create)),
        ("delete", Some(&handlers.delete)),
        ("update", handlers.update.as_ref()),
    ];
    let items = operations.into_iter().map(|(name, handler)| {
        let sentence = match handler.map(|handler| handler.timeout_minutes) {
            Some(minutes) if minutes % 60 == 0 => format!("Defaults to `\"{}h\"`.", minutes / 60),
            Some(minutes) => format!("Defaults to `\"{minutes}m\"`."),
            None => "Has no effect, because this resource is never updated.".into(),
        };
        Item::new(name, "String", sentence)
    });
    Members { optional: items.collect(), ..Members::default() }
}

#[derive(Template)]
#[template(path = "docs/data_source.md")]
struct DataSourcePage<'a> {
    head: Head<'a>,
    identifier: Identifier,
    has_write_only: bool,
    omission: Option<&'static str>,
    reference: Reference,
    permissions: Permissions,
}

fn data_source_page(site: &Site, resource: &Resource) -> Page {
    let writer = Writer::new(site, resource, resource.root_shape(), Subject::DataSource);
    let page = Detail::fit(|detail| {
        let identifier = Identifier::of(resource);
        let mut reference = writer.reference(detail);
        let id = format!("The identifier of the resource to read: {}.", code(&identifier.pattern));
        reference.top.add(Presence::Required, Item::new("id", "String", id));
        DataSourcePage {
            head: Head::new(site, resource, "Data Source", "Reads"),
            identifier,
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
    omission: Option<&'static str>,
    reference: Reference,
    permissions: Vec<Permissions>,
}

fn listing_pages(site: &Site, resource: &Resource, listing: &Listing) -> [Page; 2] {
    let none = Shape::default();
    let arguments = listing.arguments.as_ref().map_or(&none, |name| resource.shape(name));
    let writer = Writer::new(site, resource, arguments, Subject::ListArguments);
    let page = |head, is_query, detail: Detail| ListingPage {
        head,
        is_query,
        arguments: examples::arguments(arguments),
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
            ..Head::new(site, resource, "Data Source", "Lists")
        };
        let mut page = page(head, false, detail);
        let ids = format!(
            "The identifier of each resource found: {}.",
            code(&Identifier::of(resource).pattern)
        );
        page.reference.top.add(Presence::ReadOnly, Item::new("ids", "Set of String", ids));
        page.reference
            .top
            .add(Presence::ReadOnly, Item::new("id", "String", "The region that was listed."));
        page.to_string()
    });
    let query = Detail::fit(|detail| {
        page(Head::new(site, resource, "List Resource", "Finds"), true, detail).to_string()
    });
    let plural_stem = listing.plural_name.split_once('_').unwrap_or_default().1;
    [
        (format!("docs/data-sources/{plural_stem}.md"), plural),
        (format!("docs/list-resources/{}.md", resource.stem), query),
    ]
}
