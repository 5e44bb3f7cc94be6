//! The examples for data sources and list resources.

use std::sync::LazyLock;

use crate::model::{Attribute, Presence, Resource, Shape, Type};
use crate::outputs::example::hcl::{Argument, braced};
use crate::outputs::example::references::is_enumerated;
use crate::outputs::prose::fence;

/// An example in a code fence that nothing in it can close.
pub fn fenced(example: &str) -> String {
    let fence = fence(example, 3);
    format!("{fence}terraform\n{}\n{fence}", example.trim_end())
}

/// The shape that a type's list handler takes, which is empty where it takes nothing.
pub fn list_arguments(resource: &Resource) -> &Shape {
    static NONE: LazyLock<Shape> = LazyLock::new(Shape::default);
    let name = resource.listing.as_ref().and_then(|listing| listing.arguments.as_ref());
    name.map_or(&NONE, |name| resource.shape(name))
}

/// The arguments that a list handler needs, each from a variable.
pub fn arguments(resource: &Resource) -> Vec<Argument> {
    needed(resource).map(|it| (it.name.clone(), format!("var.{}", variable(it)))).collect()
}

/// The blocks that declare those variables, each after a blank line.
pub fn variables(resource: &Resource) -> String {
    let block = |argument: &Attribute| {
        let ty =
            argument.ty.nested_shape().map_or_else(|| argument.ty.terraform(), |_| "any".into());
        format!("\n\nvariable \"{}\" {{\n  type = {ty}\n}}", variable(argument))
    };
    needed(resource).map(block).collect()
}

/// A singular data source that finds its resource by attributes, if the type can be listed.
pub fn lookup(resource: &Resource) -> Option<String> {
    let criteria = resource.listing.as_ref().and(resource.own.criteria.as_ref())?;
    let mut entries = arguments(resource);
    match criterion(resource, &entries) {
        Some(key) => entries.push((key.into(), "\"example\"".into())),
        None if entries.is_empty() => entries.push(("id".into(), "\"example\"".into())),
        None => {}
    }
    let body = braced(&[(criteria, braced(&entries))]);
    Some(format!("data \"{}\" \"found\" {body}{}", resource.name, variables(resource)))
}

/// A key by which people would look for the resource: a name, or else a tag.
fn criterion<'a>(resource: &'a Resource, taken: &[Argument]) -> Option<&'a str> {
    let reported = resource.root_shape().attributes.iter().filter(|attribute| {
        !attribute.write_only && !taken.iter().any(|(name, _)| *name == attribute.name)
    });
    let is_name = |attribute: &&Attribute| {
        let noun = attribute.property.strip_suffix("Name");
        matches!(attribute.ty, Type::String(_))
            && !is_enumerated(&attribute.ty)
            && noun.is_some_and(|noun| resource.type_name.ends_with(noun))
    };
    let is_tags = |attribute: &&Attribute| {
        resource.tags.as_ref().is_some_and(|tags| tags.path == [attribute.property.as_str()])
            && attribute.name == "tags"
            && attribute.ty.element().is_some()
    };
    let name = reported.clone().find(is_name).map(|attribute| attribute.name.as_str());
    name.or_else(|| reported.clone().find(is_tags).map(|_| "\"tags.Name\""))
}

fn needed(resource: &Resource) -> impl Iterator<Item = &Attribute> {
    let shape = list_arguments(resource);
    let is_first_choice = |name: &String| {
        let mut choices = shape.rules.iter().filter_map(|rule| rule.branches().first());
        choices.any(|branch| branch.required.contains(name))
    };
    (shape.attributes.iter())
        .filter(move |it| it.presence == Presence::Required || is_first_choice(&it.name))
}

/// Terraform keeps these names from variables.
fn variable(argument: &Attribute) -> String {
    match argument.name.as_str() {
        name @ ("locals" | "providers" | "source" | "version") => format!("wanted_{name}"),
        name => name.into(),
    }
}
