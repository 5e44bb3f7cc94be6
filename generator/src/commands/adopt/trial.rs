//! Plans the drafted blocks in the scratch folder, to learn what their first apply will do.
//!
//! The plan needs neither the user's variables nor the classic provider: each block has the values
//! that its expressions have in the state, and the classic instances are booked to our provider.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use super::aliases::Aliases;
use super::draft::Draft;
use super::scratch::{self, Scratch};
use super::subject::{Reason, Subject};
use super::syntax::{literal, object, quoted};
use crate::model::Provider;

#[derive(Default)]
pub struct Trial {
    /// The subjects that must stay.
    pub refusals: BTreeMap<usize, Reason>,
    /// The attributes that the apply changes, by the address of the instance.
    pub updates: BTreeMap<String, Vec<String>>,
    /// The attributes that are known only after those updates, each with the number of its subject.
    pub unknown: BTreeSet<(usize, String)>,
}

pub fn run(
    drafts: &[(&Subject, Draft)],
    scratch: &Scratch,
    aliases: &Aliases,
    provider: &Provider,
) -> Result<Trial> {
    let (mut configurations, mut resources) = (BTreeMap::<usize, String>::new(), Vec::new());
    for (subject, draft) in drafts {
        let (number, classic) = (subject.declared.number, subject.declared.type_name());
        for (index, instance) in subject.declared.instances.iter().enumerate() {
            let (name, alias) = (scratch::name(number, index), aliases.of(instance));
            let mut arguments: BTreeMap<_, _> =
                draft.values.iter().map(|(name, it)| (&**name, literal(&it[index]))).collect();
            arguments.extend(subject.region(instance).map(|(name, region)| (name, quoted(region))));
            arguments.insert("provider", alias.to_owned());
            let lifecycle = draft
                .ignore_changes
                .iter()
                .map(|it| format!("lifecycle {{\nignore_changes = {it}\n}}"));
            let body = object(
                arguments.iter().map(|(name, text)| format!("{name} = {text}")).chain(lifecycle),
            );
            let ours = &subject.resource.name;
            let text = configurations.entry(number).or_default();
            *text += &format!("resource {ours:?} {name:?} {body}\n");
            if subject.is_imported {
                *text += &format!(
                    "import {{\nto = {ours}.{name}\nid = {}\n}}\n",
                    quoted(&subject.import_id(index))
                );
                continue;
            }
            *text += &format!("moved {{\nfrom = {classic}.{name}\nto = {ours}.{name}\n}}\n");
            resources.push(json!({
                "mode": "managed",
                "type": classic,
                "name": name,
                "provider": format!("provider[{:?}]{}", provider.source, &alias[provider.name.len()..]),
                "instances": [{ "schema_version": instance.schema_version, "attributes": instance.attributes }],
            }));
        }
    }
    let state = json!({ "version": 4, "serial": 1, "lineage": "trial", "resources": resources });
    fs::write(scratch.path("terraform.tfstate"), state.to_string())?;

    let mut trial = Trial::default();
    let plan = match scratch.plan(&configurations)? {
        Ok(plan) => plan,
        Err(failures) => {
            let reason = |text: String| {
                format!("a plan of its new block fails. {}", text.trim_end_matches('.'))
            };
            trial.refusals =
                failures.into_iter().map(|(number, text)| (number, reason(text))).collect();
            return Ok(trial);
        }
    };
    let changes = plan["resource_changes"].as_array().into_iter().flatten();
    let changes: BTreeMap<_, _> =
        changes.map(|it| (it["name"].as_str().unwrap_or_default(), &it["change"])).collect();
    for (subject, _) in drafts {
        for (index, instance) in subject.declared.instances.iter().enumerate() {
            let change = changes
                .get(&*scratch::name(subject.declared.number, index))
                .unwrap_or(&&Value::Null);
            match judge(change, subject) {
                Err(reason) => _ = trial.refusals.insert(subject.declared.number, reason),
                Ok(None) => {}
                Ok(Some(names)) => {
                    for (name, unknown) in change["after_unknown"].as_object().into_iter().flatten()
                    {
                        if *unknown == true {
                            trial.unknown.insert((subject.declared.number, name.clone()));
                        }
                    }
                    trial.updates.insert(
                        format!("{}{}", instance.module, instance.address(&subject.address())),
                        names,
                    );
                }
            }
        }
    }
    Ok(trial)
}

/// The attributes that a planned update changes. It may add values and change tags, and no more.
fn judge(change: &Value, subject: &Subject) -> Result<Option<Vec<String>>, Reason> {
    if change["actions"] == json!(["no-op"]) {
        return Ok(None);
    }
    let (before, after) = (&change["before"], &change["after"]);
    // The provider only notes there what is configured, and sends nothing for that.
    let is_changed = |name: &&String| {
        **name != subject.resource.own.managed_attributes
            && before[*name] != after[*name]
            && change["after_unknown"][*name] != true
    };
    let names: Vec<_> = after
        .as_object()
        .into_iter()
        .flat_map(|it| it.keys())
        .filter(is_changed)
        .cloned()
        .collect();
    if change["actions"] != json!(["update"]) {
        let paths = change["replace_paths"].as_array().into_iter().flatten();
        let causes: Vec<_> = paths.filter_map(|it| it[0].as_str()).collect();
        return Err(format!(
            "its new block would replace it, because of `{}`",
            causes.join("`, `")
        ));
    }
    let resource = subject.resource;
    let is_about_tags = |name: &str| {
        let holder =
            resource.tags.as_ref().and_then(|it| resource.root_shape().property(it.path.first()?));
        holder.is_some_and(|it| it.name == name) || resource.own.all_tags.as_deref() == Some(name)
    };
    let is_harmful = |name: &&String| {
        !is_about_tags(name)
            && loses(&before[*name], &after[*name], &change["after_unknown"][*name])
    };
    match names.iter().find(is_harmful) {
        Some(name) => {
            Err(format!("its new block would change `{name}`. If that is drift, apply first"))
        }
        None if names.is_empty() => Ok(None),
        None => Ok(Some(names)),
    }
}

fn loses(before: &Value, after: &Value, unknown: &Value) -> bool {
    match (before, after) {
        _ if before.is_null() || *unknown == true => false,
        (Value::Object(members), Value::Object(_)) => {
            members.iter().any(|(name, it)| loses(it, &after[name], &unknown[name]))
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let is_kept = |it: &Value| {
                new.iter().enumerate().any(|(index, new)| !loses(it, new, &unknown[index]))
            };
            !old.iter().all(is_kept)
        }
        _ => before != after,
    }
}
