//! The examples on a page: a maintainer's own, and those for data sources.

use std::collections::HashMap;
use std::path::Path;

use hcl_edit::parser::parse_body;

use crate::model::{Presence, Provider, Resource, Rule, Shape};
use crate::support::text;
use crate::{Error, Errors, OVERRIDES_DIR, Result, Sources};

/// The `.tf` files beside the overrides, by the resource that they are named after.
///
/// Like an override, one for a type that the provider lacks is simply unused.
pub fn own<'a>(provider: &'a Provider, sources: &Sources) -> Result<HashMap<&'a str, String>> {
    let mut errors = Errors::default();
    let mut examples = HashMap::new();
    for (file, bytes) in sources.under(OVERRIDES_DIR).filter(|(file, _)| file.ends_with(".tf")) {
        let name = Path::new(file).file_stem().unwrap_or_default();
        let is_named = |resource: &&Resource| *name == *resource.name || *name == *resource.stem;
        if let Some(resource) = provider.resources.iter().find(is_named)
            && let Some(example) = errors.keep(read(file, bytes, resource))
            && examples.insert(resource.name.as_str(), example).is_some()
        {
            let message = format!("this is a second example for {}", resource.name);
            errors.push(Error::new(file, message, "remove one of the two"));
        }
    }
    errors.or(examples)
}

fn read(file: &str, bytes: &[u8], resource: &Resource) -> std::result::Result<String, Error> {
    let example = text::decode(file, bytes)?.replace("\r\n", "\n");
    let body = parse_body(&example).map_err(|error| {
        let place =
            format!("line {} column {}", error.location().line(), error.location().column());
        Error::new(file, error.message(), "mend the Terraform syntax").at(place)
    })?;
    let mut types = body.get_blocks("resource").filter_map(|block| block.labels.first());
    if !types.any(|label| label.as_str() == resource.name) {
        let message = format!("this example declares no {} resource", resource.name);
        return Err(Error::new(
            file,
            message,
            "add one, or name the file after the resource that it shows",
        ));
    }
    Ok(example.trim().into())
}

/// A code fence that nothing in `code` can close.
pub fn fence(code: &str) -> String {
    "`".repeat(crate::outputs::prose::longest_backtick_run(code).max(2) + 1)
}

/// The assignments that a list handler needs, each from a variable of the same name.
pub fn arguments(shape: &Shape) -> Vec<String> {
    let is_first_choice = |name: &String| {
        shape.rules.iter().any(|rule| match rule {
            Rule::ExactlyOne(branches) | Rule::AtLeastOne(branches) => {
                branches.first().is_some_and(|branch| branch.required.contains(name))
            }
            _ => false,
        })
    };
    let needed = (shape.attributes.iter())
        .filter(|argument| {
            argument.presence == Presence::Required || is_first_choice(&argument.name)
        })
        .map(|argument| &argument.name);
    let width = needed.clone().map(String::len).max().unwrap_or_default();
    needed.map(|name| format!("{name:width$} = var.{name}")).collect()
}
