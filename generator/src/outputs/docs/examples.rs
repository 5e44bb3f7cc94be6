//! The examples for data sources and list resources.

use crate::model::{Attribute, Check, Presence, Resource, Rule, Shape, Type};

/// A code fence that nothing in `code` can close.
pub fn fence(code: &str) -> String {
    "`".repeat(crate::outputs::prose::longest_backtick_run(code).max(2) + 1)
}

/// The assignments that a list handler needs, each from a variable.
pub fn arguments(shape: &Shape) -> Vec<String> {
    aligned(needed(shape).map(|it| (it.name.clone(), format!("var.{}", variable(it)))).collect())
}

/// The blocks that declare those variables, each after a blank line.
pub fn variables(shape: &Shape) -> String {
    let block = |argument: &Attribute| {
        let ty = if argument.ty.nested_shape().is_some() {
            "any".into()
        } else {
            argument.ty.terraform()
        };
        format!("\n\nvariable \"{}\" {{\n  type = {ty}\n}}", variable(argument))
    };
    needed(shape).map(block).collect()
}

/// A singular data source that finds its resource by attributes, if the type can be listed.
pub fn lookup(resource: &Resource) -> Option<String> {
    let arguments = resource.listing.as_ref()?.arguments.as_ref().map(|name| resource.shape(name));
    let needed: Vec<_> = arguments.into_iter().flat_map(needed).collect();
    let mut entries: Vec<_> =
        needed.iter().map(|it| (it.name.clone(), format!("var.{}", variable(it)))).collect();
    entries.extend(criterion(resource, &needed));
    if entries.is_empty() {
        entries.push(("id".into(), "\"example\"".into()));
    }
    Some(format!(
        "data \"{}\" \"found\" {{\n  {} = {{\n    {}\n  }}\n}}{}",
        resource.name,
        resource.own.criteria.as_ref()?,
        aligned(entries).join("\n    "),
        arguments.map(variables).unwrap_or_default(),
    ))
}

/// An entry by which people would look for the resource: a name, or else a tag.
fn criterion(resource: &Resource, taken: &[&Attribute]) -> Option<(String, String)> {
    let reported = resource.root_shape().attributes.iter().filter(|attribute| {
        !attribute.write_only && !taken.iter().any(|other| other.name == attribute.name)
    });
    let is_name = |attribute: &&Attribute| {
        let noun = attribute.property.strip_suffix("Name");
        matches!(&attribute.ty, Type::String(checks) if !checks.iter().any(|it| matches!(it, Check::Enum(_))))
            && noun.is_some_and(|noun| resource.type_name.ends_with(noun))
    };
    let is_tags = |attribute: &&Attribute| {
        resource.tags.as_ref().is_some_and(|tags| tags.path == [attribute.property.as_str()])
            && attribute.name == "tags"
            && attribute.ty.element().is_some()
    };
    let name = reported.clone().find(is_name).map(|attribute| attribute.name.clone());
    let key = name.or_else(|| reported.clone().find(is_tags).map(|_| "\"tags.Name\"".into()))?;
    Some((key, "\"example\"".into()))
}

fn needed(shape: &Shape) -> impl Iterator<Item = &Attribute> {
    let is_first_choice = |name: &String| {
        let choices = shape.rules.iter().map(Rule::branches).filter_map(<[_]>::first);
        choices.into_iter().any(|branch| branch.required.contains(name))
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

fn aligned(entries: Vec<(String, String)>) -> Vec<String> {
    let width = entries.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    entries.iter().map(|(name, value)| format!("{name:width$} = {value}")).collect()
}
