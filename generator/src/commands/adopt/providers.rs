//! Our provider's blocks and requirements, made from the classic provider's.

use std::collections::BTreeSet;

use ccforge_source::PROVIDER_BLOCK;
use hcl_edit::structure::{Block, Structure};
use serde_json::Value;

use super::modules::{File, Module};
use super::state::CLASSIC;
use super::syntax::{self, Mentions, inside, label, names, object, quoted, span};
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
    block.body.get_attribute("alias")?.value.as_str()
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
            settings.push(Setting {
                name: name.to_owned(),
                text,
                mentions: Mentions::of(structure),
            });
        }
    }
    Ok(settings)
}

/// The block of our provider to put beside a classic one, unless the module has it.
pub fn twin(
    module: &Module,
    file: &File,
    classic: &Block,
    provider: &Provider,
) -> Result<Option<String>, Error> {
    if find(module, &provider.name, alias(classic)).is_some() {
        return Ok(None);
    }
    let mut settings = settings(file, classic)?;
    let mut lines = Vec::new();
    if settings.iter().any(|it| it.name == "secret_key" && it.mentions.is_empty()) {
        settings.retain(|it| !KEYS.contains(&it.name.as_str()));
        lines.push(
            "# adopt: the keys are not copied here, so give them in the environment".to_owned(),
        );
    }
    lines.extend(settings.iter().map(|it| format!("{} = {}", it.name, it.text)));
    Ok(Some(format!("provider {:?} {}", provider.name, object(lines))))
}

/// A classic provider that is configured where nothing is rewritten would get no twin, or half of one.
pub fn check_visible(module: &Module, provider: &Provider) -> Result<(), Error> {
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
pub fn passed_on(file: &File, call: &Block, provider: &Provider) -> Option<String> {
    let argument = &call.body.get_attribute("providers")?.value;
    let entries: Vec<_> = (argument.as_object()?.iter())
        .map(|(key, value)| {
            let key = match key {
                hcl_edit::expr::ObjectKey::Ident(name) => name.as_str().to_owned(),
                hcl_edit::expr::ObjectKey::Expression(it) => names(it).join("."),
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

/// A top-level block's text with more lines at the end of what some braces in it hold.
fn extended(file: &File, block: &Block, within: std::ops::Range<usize>, lines: &str) -> String {
    let (whole, old) = (span(block), file.text[within.clone()].trim());
    let lines = if old.is_empty() { format!("\n{lines}") } else { format!("\n{old}\n{lines}") };
    syntax::apply(
        &file.text[whole.clone()],
        vec![(within.start - whole.start..within.end - whole.start, lines)],
    )
}

/// How a module comes to require our provider.
pub enum Requirement<'a> {
    Met,
    /// This `terraform` block gets a new text.
    Added(&'a File, &'a Block, String),
    /// The module needs this new block.
    New(String),
}

pub fn requirement<'a>(module: &'a Module, provider: &Provider) -> Result<Requirement<'a>, Error> {
    let Provider { name, source, .. } = provider;
    let mut entry = vec![format!("source = {}", quoted(source))];
    let check = |file: &File, found: Option<&str>| {
        let short =
            |source: &str| source.to_lowercase().rsplit('/').take(2).collect::<Vec<_>>().join("/");
        if found.is_some_and(|it| short(it) == short(source)) {
            return Ok(Requirement::Met);
        }
        let message = format!("`required_providers` does not give `{name}` the source {source}");
        Err(Error::new(
            &file.name,
            message,
            "add it there, or replace the provider of that name first",
        ))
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
            let members = required.body.get_attribute(provider)?.value.as_object()?;
            members
                .iter()
                .find(|(key, _)| syntax::key_name(key) == Some(wanted))
                .map(|(_, it)| it.expr())
        };
        if required.body.has_attribute(name) {
            return check(file, member(name, "source").and_then(|it| it.as_str()));
        }
        if let Some(aliases) = member(CLASSIC, "configuration_aliases").and_then(|it| it.as_array())
        {
            let aliases: Vec<_> =
                aliases.iter().filter_map(|it| ours(&names(it).join("."), provider)).collect();
            entry.push(format!("configuration_aliases = {}", syntax::list(&aliases)));
        }
        let lines = format!("{name} = {}\n", object(entry));
        return Ok(Requirement::Added(
            file,
            block,
            extended(file, block, inside(required, &file.text), &lines),
        ));
    }
    Ok(Requirement::New(format!(
        "terraform {{\nrequired_providers {{\n{name} = {}\n}}\n}}",
        object(entry)
    )))
}
