//! The page of a resource.

use askama::Template;

use super::{Head, Permissions};
use crate::model::own;
use crate::model::{Presence, Replace, ReplacementStrategy, Resource, Type};
use crate::outputs::docs::behaviour::{self, Row};
use crate::outputs::docs::descriptions::Descriptions;
use crate::outputs::docs::identifier::Identifier;
use crate::outputs::docs::reference::{Subject, Writer};
use crate::outputs::docs::view::{Item, Members, Paragraph, Reference};
use crate::outputs::docs::writes::Writes;
use crate::outputs::docs::{Detail, Manual, Page, series, with_linked_basis};
use crate::outputs::example::written::{self, Written};
use crate::outputs::prose::{Block, Prose, code, escape, link};

#[derive(Template)]
#[template(path = "docs/resource.md")]
struct ResourcePage<'a> {
    head: Head<'a>,
    description: Vec<Paragraph>,
    callouts: Vec<String>,
    documentation: Option<String>,
    examples: &'a [Written],
    identifier: Identifier,
    legend: Vec<&'static str>,
    omission: Option<&'static str>,
    reference: Reference,
    behaviours: Vec<Row>,
    writes: Vec<String>,
    moves: Vec<&'a str>,
    timeouts: Members,
    permissions: Vec<Permissions>,
}

pub fn page<'a>(
    manual: &'a Manual,
    descriptions: &'a Descriptions<'a>,
    own_examples: Option<&Vec<Written>>,
) -> Page {
    let resource = descriptions.resource;
    let writer = Writer::new(manual, descriptions, resource.root_shape(), Subject::Resource);
    let examples = own_examples.cloned().unwrap_or_else(|| our_examples(manual, resource));
    let writes = match writer.any(|attribute| attribute.write_only) {
        true => Writes::of(resource),
        false => Writes::default(),
    };
    let handlers = &resource.handlers;
    let operations = [
        ("Create", Some(&handlers.create)),
        ("Read", Some(&handlers.read)),
        ("Update", handlers.update.as_ref()),
        ("Delete", Some(&handlers.delete)),
    ];
    let page = Detail::fit(|detail| {
        let is_described = detail < Detail::NoDescriptions;
        let mut reference = writer.reference(detail);
        let id = "The resource's [identifier](#identifier).";
        writer.add_own(&mut reference.top, own::Block::Resource, id);
        let by_classic_type = resource.moves.chunk_by(|a, b| a.from == b.from);
        let permissions = operations
            .iter()
            .filter_map(|(name, handler)| Some(Permissions::new(name, (*handler)?)));
        ResourcePage {
            head: Head::new(manual, resource, "Resource", "Manages"),
            description: if is_described { descriptions.of_resource() } else { Vec::new() },
            callouts: writes.refusal().into_iter().chain(callouts(resource)).collect(),
            documentation: resource
                .documentation_url
                .as_ref()
                .map(|url| link("the type's own documentation", url)),
            examples: &examples,
            identifier: Identifier::of(resource),
            legend: legend(&writer),
            omission: detail.omission(),
            reference,
            behaviours: match detail < Detail::NoConstraints {
                true => behaviour::rows(resource, &resource.facts),
                false => Vec::new(),
            },
            writes: writes.paragraphs(),
            moves: by_classic_type.map(|same| same[0].from.as_str()).collect(),
            timeouts: timeouts(resource),
            permissions: permissions.collect(),
        }
        .to_string()
    });
    (format!("docs/resources/{}.md", resource.stem), page)
}

/// Our written examples, or else a synthesised one.
fn our_examples<'a>(manual: &Manual<'a>, resource: &'a Resource) -> Vec<Written> {
    let mut examples = written::of(manual.provider, &manual.inspector, resource);
    if examples.is_empty() {
        let text = manual.examples.wired(resource).text.trim_end().into();
        examples.push(Written { title: None, introduction: Vec::new(), text });
    }
    examples
}

fn callouts(resource: &Resource) -> Vec<String> {
    let note = Prose::parse(resource.note.as_deref().unwrap_or_default());
    let mut callouts: Vec<_> =
        note.blocks.iter().map(Block::markdown).map(with_linked_basis).collect();
    if !resource.updatable() {
        callouts.push("The service cannot update this resource, so any change replaces it.".into());
    }
    if resource.replacement_strategy == ReplacementStrategy::DeleteThenCreate {
        callouts.push("The old resource must be gone before its replacement is created, so do not use `create_before_destroy`.".into());
    }
    if resource.stateful {
        callouts.push("This resource holds data, which goes when it is destroyed or replaced. Set `prevent_destroy` in its `lifecycle` block to refuse such plans.".into());
    }
    callouts.extend(activation(resource));
    let notes = callouts.into_iter().map(|callout| format!("-> {callout}"));
    let deprecation =
        resource.deprecated.iter().map(|it| format!("~> **Deprecated.** {}", escape(it)));
    deprecation.chain(notes).collect()
}

/// A type that is not AWS's own exists only where an account has turned it on.
fn activation(resource: &Resource) -> Option<String> {
    let name = &resource.type_name;
    if name.starts_with("AWS::") {
        return None;
    }
    let mut text = format!(
        "This type is not built into AWS. Activate it once in each account and region, with {}, or register your own with `cfn submit`.",
        code(&format!(
            "aws cloudformation activate-type --type RESOURCE --type-name {name} --publisher-id ID --execution-role-arn ARN"
        ))
    );
    if !resource.type_configuration.is_empty() {
        text += &format!(
            " Then give it {} with {}.",
            series(resource.type_configuration.iter().map(|it| code(it)), "and"),
            code(&format!(
                "aws cloudformation set-type-configuration --type RESOURCE --type-name {name} --configuration-alias default --configuration file://configuration.json"
            ))
        );
    }
    Some(text)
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
    if writer.any(|attribute| {
        attribute.presence != Presence::ReadOnly && attribute.ty.nested_shape().is_some()
    }) {
        legend.push("Terraform would drop a misspelt member of a nested attribute in silence, so [the provider refuses one](../guides/unknown-members.md) wherever it can trace the value.");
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
