//! Our provider's blocks and requirements, made from the classic provider's.

use std::collections::BTreeSet;
use std::ops::Range;

use ccforge_source::PROVIDER_BLOCK;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::structure::{Block, Structure};
use serde_json::Value;

use super::modules::{File, Module, Splice};
use super::state::CLASSIC;
use super::syntax::{
    self, Mentions, argument, inside, key_name, label, names, object, quoted, span,
};
use crate::Error;
use crate::model::Provider;

/// The settings that mean the same to both providers.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "access_key", "alias", "allowed_account_ids", "assume_role", "assume_role_with_web_identity",
    "default_tags", "endpoints", "forbidden_account_ids", "http_proxy", "https_proxy",
    "ignore_tags", "insecure", "max_retries", "no_proxy", "profile", "region", "secret_key",
    "shared_config_files", "shared_credentials_files", "skip_metadata_api_check", "token",
];

/// A key is no use without its secret.
const KEYS: [&str; 3] = ["access_key", "secret_key", "token"];

const WRITE_IT_YOURSELF: &str = "write the new provider's block beside it, and run this again";

/// One argument of our provider's block.
pub struct Setting {
    pub name: String,
    pub text: String,
    pub mentions: BTreeSet<String>,
}

fn alias(block: &Block) -> Option<&str> {
    argument(block, "alias")?.as_str()
}

pub fn find<'a>(
    module: &'a Module,
    provider: &str,
    name: Option<&str>,
) -> Option<(&'a File, &'a Block)> {
    module.blocks("provider").find(|(_, it)| label(it, 0) == provider && alias(it) == name)
}

/// Reads a block of either provider.
pub fn settings(file: &File, block: &Block) -> Result<Vec<Setting>, Error> {
    let mut settings: Vec<Setting> = Vec::new();
    for structure in &block.body {
        let (name, text) = match structure {
            Structure::Attribute(it) => (it.key.as_str(), file.text[span(&it.value)].to_owned()),
            Structure::Block(nested) => {
                let is_dynamic = nested.has_ident("dynamic");
                let name = if is_dynamic { label(nested, 0) } else { nested.ident.as_str() };
                let ours = PROVIDER_BLOCK.iter().find(|(it, ..)| *it == name);
                let Some((.., members)) = ours.filter(|_| SETTINGS.contains(&name)) else {
                    continue;
                };
                if is_dynamic || settings.iter().any(|it| it.name == name) {
                    let message = format!("the provider's `{name}` is dynamic or repeated");
                    return Err(Error::new(&file.name, message, WRITE_IT_YOURSELF));
                }
                let lines = nested.body.attributes().filter_map(|it| {
                    let key = it.key.as_str();
                    let name = if key == "cloudcontrol" { "cloudcontrolapi" } else { key };
                    let line = format!("{name} = {}", &file.text[span(&it.value)]);
                    members.contains(&name).then_some(line)
                });
                (name, object(lines))
            }
        };
        if text != "{}" && SETTINGS.contains(&name) {
            let mentions = Mentions::of(structure);
            settings.push(Setting { name: name.to_owned(), text, mentions });
        }
    }
    Ok(settings)
}

/// The requirement of our provider, and a block of it beside each classic one that has none.
pub fn additions<'a>(module: &'a Module, provider: &Provider) -> Result<Vec<Splice<'a>>, Error> {
    check_visible(module, provider)?;
    let mut splices = Vec::from_iter(requirement(module, provider)?);
    for (file, block) in module.blocks("provider") {
        let has_twin = find(module, &provider.name, alias(block)).is_some();
        if label(block, 0) == CLASSIC && !file.is_override() && !has_twin {
            splices.push(file.after(block, twin(file, block, provider)?));
        }
    }
    Ok(splices)
}

fn twin(file: &File, classic: &Block, provider: &Provider) -> Result<String, Error> {
    let mut settings = settings(file, classic)?;
    let mut lines = Vec::new();
    if settings.iter().any(|it| it.name == "secret_key" && it.mentions.is_empty()) {
        settings.retain(|it| !KEYS.contains(&it.name.as_str()));
        lines.push("# adopt: the keys are not copied here, so give them in the environment".into());
    }
    lines.extend(settings.iter().map(|it| format!("{} = {}", it.name, it.text)));
    Ok(format!("provider {:?} {}", provider.name, object(lines)))
}

/// A classic provider that is configured where nothing is rewritten would get no twin, or half of one.
fn check_visible(module: &Module, provider: &Provider) -> Result<(), Error> {
    let configures = |file: &File, name: &str| {
        let json: Value = serde_json::from_str(&file.text).unwrap_or_default();
        !json["provider"][name].is_null()
            || file.body.get_blocks("provider").any(|it| label(it, 0) == name)
    };
    let is_hidden = |it: &&File| (it.is_json() || it.is_override()) && configures(it, CLASSIC);
    match module.files.iter().find(is_hidden) {
        Some(file) if !module.files.iter().any(|it| configures(it, &provider.name)) => {
            let message = "it configures the classic provider, and is not rewritten";
            Err(Error::new(&file.name, message, WRITE_IT_YOURSELF))
        }
        _ => Ok(()),
    }
}

/// A `module` block that passes our provider wherever it passes the classic one, if that changes it.
pub fn passed_on<'a>(file: &'a File, call: &Block, provider: &Provider) -> Option<Splice<'a>> {
    let argument = argument(call, "providers")?;
    let entries: Vec<_> = (argument.as_object()?.iter())
        .map(|(key, value)| {
            let key = match key {
                ObjectKey::Ident(name) => name.as_str().to_owned(),
                ObjectKey::Expression(it) => names(it).join("."),
            };
            (key, &file.text[span(value.expr())])
        })
        .collect();
    let mut added = String::new();
    for (key, value) in &entries {
        if let (Some(key), Some(value)) = (ours(key, provider), ours(value, provider))
            && entries.iter().all(|(other, _)| *other != key)
        {
            added += &format!("{key} = {value}\n");
        }
    }
    if added.is_empty() {
        return None;
    }
    let range = span(argument);
    Some(extended(file, call, range.start + 1..range.end - 1, &added))
}

/// The reference to our provider for one to the classic provider, such as `aws.west`.
pub fn ours(reference: &str, provider: &Provider) -> Option<String> {
    let rest = reference.strip_prefix(CLASSIC)?;
    if rest.is_empty() || rest.starts_with('.') {
        Some(format!("{}{rest}", provider.name))
    } else {
        None
    }
}

/// A top-level block with more lines at the end of what some braces in it hold.
fn extended<'a>(file: &'a File, block: &Block, within: Range<usize>, lines: &str) -> Splice<'a> {
    let old = file.text[within.clone()].trim();
    let lines = if old.is_empty() { format!("\n{lines}") } else { format!("\n{old}\n{lines}") };
    file.replacing(block, syntax::replaced(&file.text, block, within, &lines))
}

/// What makes a module require our provider, unless it does.
fn requirement<'a>(module: &'a Module, provider: &Provider) -> Result<Option<Splice<'a>>, Error> {
    let Provider { name, source, .. } = provider;
    let mut entry = vec![format!("source = {}", quoted(source))];
    let check = |file: &File, found: Option<&str>| {
        let short =
            |source: &str| source.to_lowercase().rsplit('/').take(2).collect::<Vec<_>>().join("/");
        if found.is_some_and(|it| short(it) == short(source)) {
            return Ok(None);
        }
        let message = format!("`required_providers` does not give `{name}` the source {source}");
        let remedy = "add it there, or replace the provider of that name first";
        Err(Error::new(&file.name, message, remedy))
    };
    for file in module.files.iter().filter(|it| it.is_json() && !it.is_override()) {
        let body: Value = serde_json::from_str(&file.text).unwrap_or_default();
        let first = |value: &Value| value.get(0).unwrap_or(value).clone();
        let required = first(&first(&body["terraform"])["required_providers"]);
        if !required.is_null() {
            return check(file, required[name]["source"].as_str());
        }
    }
    for (file, block) in module.blocks("terraform").filter(|(file, _)| !file.is_override()) {
        let Some(required) = block.body.get_blocks("required_providers").next() else { continue };
        let member = |provider: &str, wanted: &str| {
            let mut members = argument(required, provider)?.as_object()?.iter();
            members.find(|(key, _)| key_name(key) == Some(wanted)).map(|(_, it)| it.expr())
        };
        if required.body.has_attribute(name) {
            return check(file, member(name, "source").and_then(|it| it.as_str()));
        }
        if let Some(Expression::Array(aliases)) = member(CLASSIC, "configuration_aliases") {
            let aliases: Vec<_> =
                aliases.iter().filter_map(|it| ours(&names(it).join("."), provider)).collect();
            entry.push(format!("configuration_aliases = {}", syntax::list(&aliases)));
        }
        let lines = format!("{name} = {}\n", object(entry));
        return Ok(Some(extended(file, block, inside(required, &file.text), &lines)));
    }
    let text = format!("terraform {{\nrequired_providers {{\n{name} = {}\n}}\n}}", object(entry));
    let mut files = module.blocks("terraform").map(|(file, _)| file).chain(&module.files);
    let beside = files.find(|it| !it.is_json() && !it.is_override());
    Ok(beside.map(|file| Splice { file, range: 0..0, text }))
}
