//! Renders the provider's crate. Rust goes through askama, then syn, then prettyplease.

mod code;
mod facts;
mod shape;

use std::path::Path;

use askama::Template;
use rayon::prelude::*;

use self::code::{Code, Prose, Static, Str};
use self::shape::ShapeItem;
use crate::load::config::RuntimeSource;
use crate::model::{Handler, Provider, Resource};
use crate::{Error, Errors, Output, Result};

#[derive(Template)]
#[template(path = "rust/Cargo.toml.txt")]
struct Manifest<'a> {
    provider: &'a Provider,
    runtime: toml::Value,
}

#[derive(Template)]
#[template(path = "rust/main.rs.txt")]
struct Main<'a> {
    provider: &'a Provider,
}

#[derive(Template)]
#[template(path = "rust/resources.rs.txt")]
struct Index<'a> {
    modules: &'a [String],
}

#[derive(Template)]
#[template(path = "rust/resource.rs.txt", whitespace = "minimize")]
struct Module<'a> {
    resource: &'a Resource,
    /// For create, update and delete, unless all are the default.
    timeouts: Option<[u32; 3]>,
}

/// The crate's manifest and sources.
pub fn render(provider: &Provider, runtime: &RuntimeSource) -> Result<Output> {
    let modules: Vec<_> = provider.resources.iter().map(module_name).collect();
    let manifest = Manifest { provider, runtime: dependency(runtime) };
    let mut files: Vec<_> = (provider.resources.par_iter().zip(&modules))
        .map(|(resource, name)| (format!("src/resources/{name}.rs"), module(resource)))
        .collect();
    files.push(("src/main.rs".into(), format(&Main { provider })));
    files.push(("src/resources/mod.rs".into(), format(&Index { modules: &modules })));
    files.push(("Cargo.toml".into(), manifest.render().map_err(anyhow::Error::from)));

    let mut errors = Errors::default();
    let mut output = Output::default();
    for (path, text) in files {
        let bug = |error| Error::new(format!("generated/{path}"), error, "report this as a bug");
        if let Some(text) = errors.keep(text.map_err(bug)) {
            output.insert(path, text);
        }
    }
    if *runtime == RuntimeSource::Bundled {
        output.append(crate::support::bundled::runtime());
    }
    errors.or(output)
}

fn module(resource: &Resource) -> anyhow::Result<String> {
    let mut text = format(&Module::of(resource))?;
    let others = resource.shapes.values().filter(|shape| shape.name != resource.root);
    for shape in std::iter::once(resource.root_shape()).chain(others) {
        text.push('\n');
        ShapeItem { shape }.render_into(&mut text)?;
        text.push('\n');
    }
    if facts::exist(resource) {
        text.push('\n');
        facts::write(resource, &mut text)?;
    }
    Ok(text)
}

impl<'a> Module<'a> {
    fn of(resource: &'a Resource) -> Self {
        let handlers = &resource.handlers;
        let usual = Handler::DEFAULT_TIMEOUT_MINUTES;
        let timeouts = [Some(&handlers.create), handlers.update.as_ref(), Some(&handlers.delete)]
            .map(|handler| handler.map_or(usual, |handler| handler.timeout_minutes));
        Self { resource, timeouts: Some(timeouts).filter(|all| *all != [usual; 3]) }
    }
}

fn module_name(resource: &Resource) -> String {
    let is_identifier = resource.stem.starts_with(|c: char| c.is_ascii_lowercase());
    if is_identifier { resource.stem.clone() } else { format!("_{}", resource.stem) }
}

fn dependency(runtime: &RuntimeSource) -> toml::Value {
    let keys = match runtime {
        RuntimeSource::Bundled => vec![("path", "runtime".into())],
        RuntimeSource::Path(path) if Path::new(path).has_root() => vec![("path", path.clone())],
        RuntimeSource::Path(path) => vec![("path", format!("../{path}"))],
        RuntimeSource::Version(version) => vec![("version", version.clone())],
        RuntimeSource::Git(url) => match url.split_once('#') {
            Some((url, revision)) => vec![("git", url.into()), ("rev", revision.into())],
            None => vec![("git", url.clone())],
        },
    };
    toml::Value::Table(keys.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}

/// Parses and prints a template's Rust, then puts back the blank lines between kinds of items.
fn format(template: &impl Template) -> anyhow::Result<String> {
    let printed = prettyplease::unparse(&syn::parse_file(&template.render()?)?);
    let mut text = String::with_capacity(printed.len() + 256);
    let mut previous = "";
    for line in printed.lines() {
        let starts_item = line.starts_with(|c: char| c.is_ascii_lowercase() || c == '#');
        let both_are = |kind| previous.starts_with(kind) && line.starts_with(kind);
        let continues = previous.starts_with('#') || both_are("mod ") || both_are("use ");
        if starts_item && !continues {
            text.push('\n');
        }
        text.extend([line, "\n"]);
        previous = line;
    }
    Ok(text)
}
