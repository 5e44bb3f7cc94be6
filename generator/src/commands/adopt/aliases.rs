//! How the provider is configured in the scratch folder.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, json};

use super::modules::Module;
use super::providers::{find, settings};
use super::state::{CLASSIC, Instance};
use super::syntax::{literal, object, quoted};
use crate::Error;
use crate::model::Provider;

/// Our provider's configurations in the scratch folder: one for each of the classic provider's.
pub struct Aliases {
    by_address: BTreeMap<String, String>,
    /// Their blocks, with the variables and locals that they need.
    pub setup: String,
}

impl Aliases {
    pub fn new(root: &Module, instances: &[&Instance], provider: &Provider) -> Result<Self, Error> {
        let Provider { name, source, .. } = provider;
        let mut setup = format!(
            "terraform {{\nrequired_providers {{\n{name} = {{ source = {source:?} }}\n}}\n}}\n"
        );
        let (mut by_address, mut needed) = (BTreeMap::new(), BTreeSet::new());
        let addresses: BTreeSet<_> = instances.iter().map(|it| it.provider.as_str()).collect();
        for (number, address) in addresses.into_iter().enumerate() {
            let users: Vec<_> =
                instances.iter().copied().filter(|it| it.provider == address).collect();
            let mut arguments = from_state(&users);
            let alias = address.rsplit_once("].").map(|(_, alias)| alias);
            let mut configured = Vec::new();
            if address.starts_with("provider[") {
                let own = find(root, name, alias);
                if own.is_some() {
                    arguments.remove("default_tags");
                }
                if let Some((file, block)) = own.or(find(root, CLASSIC, alias)) {
                    configured = settings(file, block)?;
                }
            }
            for setting in configured {
                if arguments.contains_key(&setting.name) || setting.name == "forbidden_account_ids"
                {
                    continue;
                }
                let reached = root.closure(setting.mentions);
                let is_foreign = |it: &&String| {
                    let is_value = it.starts_with("var.") || it.starts_with("local.");
                    let is_builtin = it.starts_with("path.") || it.starts_with("terraform.");
                    is_builtin || is_value != root.definitions.contains_key(*it)
                };
                if let Some(foreign) = reached.iter().find(is_foreign) {
                    eprintln!(
                        "warning: the provider's `{}` depends on {foreign}, so the resources are read without it",
                        setting.name
                    );
                    continue;
                }
                needed.extend(reached);
                arguments.insert(setting.name, setting.text);
            }
            arguments.insert("alias".into(), format!("\"p{number}\""));
            let lines = arguments.iter().map(|(name, text)| format!("{name} = {text}"));
            setup += &format!("provider {name:?} {}\n", object(lines));
            by_address.insert(address.to_owned(), format!("{name}.p{number}"));
        }
        for definition in needed.iter().filter_map(|it| root.definitions.get(it)) {
            setup += &format!("{}\n", definition.text);
        }
        Ok(Self { by_address, setup })
    }

    /// The reference to the configuration that reads an instance.
    pub fn of(&self, instance: &Instance) -> &str {
        &self.by_address[&instance.provider]
    }
}

/// The settings that the state shows, which need no variable. The accounts guard against reading
/// namesakes with other credentials.
fn from_state(instances: &[&Instance]) -> BTreeMap<String, String> {
    let mut settings = BTreeMap::new();
    if let Some(region) = instances.iter().find_map(|it| it.region()) {
        settings.insert("region".into(), quoted(region));
    }
    let accounts: BTreeSet<_> = instances.iter().filter_map(|it| it.account()).collect();
    if !accounts.is_empty() {
        settings.insert("allowed_account_ids".into(), literal(&json!(accounts)));
    }
    let mut tags = Map::new();
    for Instance { attributes, .. } in instances {
        let all = attributes["tags_all"].as_object().into_iter().flatten();
        let defaults = all.filter(|(key, _)| attributes["tags"].get(key).is_none());
        tags.extend(defaults.map(|(key, value)| (key.clone(), value.clone())));
    }
    if !tags.is_empty() {
        settings.insert("default_tags".into(), literal(&json!({ "tags": tags })));
    }
    settings
}
