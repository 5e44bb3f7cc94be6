//! The page of a resource.

use askama::Template;

use crate::model::{Presence, Replace, ReplacementStrategy, Resource, Type, own};
use crate::outputs::docs::behaviour::{self, Row};
use crate::outputs::docs::descriptions::Descriptions;
use crate::outputs::docs::identifier::Identifier;
use crate::outputs::docs::reference::Writer;
use crate::outputs::docs::view::{Item, Members, Reference};
use crate::outputs::docs::{Detail, Manual, Page, code_series, with_linked_basis, writes};
use crate::outputs::example::written::{self, Written};
use crate::outputs::prose::{Prose, code, escape};

#[derive(Template)]
#[template(path = "docs/resource.md")]
struct ResourcePage<'a> {
    provider: &'a str,
    resource: &'a Resource,
    description: Vec<String>,
    callouts: Vec<String>,
    examples: &'a [Written],
    identifier: Identifier,
    legend: Vec<&'static str>,
    reference: Reference,
    behaviours: Vec<Row>,
    writes: Vec<String>,
    moves: Vec<&'a str>,
    timeouts: Members,
}

pub fn page<'a>(descriptions: &'a Descriptions<'a>, own_examples: Option<&Vec<Written>>) -> Page {
    let Descriptions { manual, resource, .. } = *descriptions;
    let writer = Writer::new(descriptions, own::Block::Resource);
    let examples = own_examples.cloned().unwrap_or_else(|| our_examples(manual, resource));
    let has_write_only = writer.any(|attribute| attribute.write_only);
    let by_classic_type = resource.moves.chunk_by(|a, b| a.from == b.from);
    let page = Detail::fit(|detail| ResourcePage {
        provider: &manual.provider.name,
        resource,
        description: match detail < Detail::NoDescriptions {
            true => descriptions.of_resource(),
            false => Vec::new(),
        },
        callouts: callouts(resource),
        examples: &examples,
        identifier: Identifier::of(resource),
        legend: legend(&writer),
        reference: writer.reference(detail),
        behaviours: if detail < Detail::NoConstraints { behaviour::rows(resource) } else { vec![] },
        writes: if has_write_only { writes::paragraphs(resource) } else { Vec::new() },
        moves: by_classic_type.clone().map(|same| same[0].from.as_str()).collect(),
        timeouts: timeouts(resource),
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
        note.blocks.iter().map(|it| with_linked_basis(it.markdown())).collect();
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
    writes::refusal(resource).into_iter().chain(deprecation).chain(notes).collect()
}

/// A type that is not AWS's own exists only where an account has turned it on.
fn activation(resource: &Resource) -> Option<String> {
    let name = &resource.type_name;
    if name.starts_with("AWS::") {
        return None;
    }
    let activate = code(&format!(
        "aws cloudformation activate-type --type RESOURCE --type-name {name} --publisher-id ID --execution-role-arn ARN"
    ));
    let mut text = format!(
        "This type is not built into AWS. Activate it once in each account and region, with {activate}, or register your own with `cfn submit`."
    );
    if !resource.type_configuration.is_empty() {
        let settings = code_series(&resource.type_configuration, "and");
        let configure = code(&format!(
            "aws cloudformation set-type-configuration --type RESOURCE --type-name {name} --configuration-alias default --configuration file://configuration.json"
        ));
        text += &format!(" Then give it {settings} with {configure}.");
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
