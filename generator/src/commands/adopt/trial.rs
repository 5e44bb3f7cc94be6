//! Plans the drafted blocks in the scratch folder, to learn what their first apply will do.
//!
//! The plan needs neither the user's variables nor the classic provider: each block has the values
//! that its expressions have in the state, and the classic instances are booked to our provider.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use super::draft::Draft;
use super::rewrite::Texts;
use super::scratch::{self, Configurations, Scratch};
use super::subject::{Reason, Refusals, Subject};
use super::syntax::{literal, object, quoted};
use crate::model::Provider;

/// The attributes that the apply changes, by the address of the instance.
pub type Updates = BTreeMap<String, Vec<String>>;

/// Gives the updates, or the subjects that must stay. `texts` are the rewritten files.
pub fn run(
    drafts: &[Draft],
    texts: &Texts,
    scratch: &Scratch,
    provider: &Provider,
) -> Result<Result<Updates, Refusals>> {
    let plan = match scratch.plan(&stage(drafts, scratch, provider)?)? {
        Ok(plan) => plan,
        Err(errors) => return Ok(Err(scratch::refusals("a plan of its new block fails", errors))),
    };
    let changes = plan["resource_changes"].as_array().into_iter().flatten();
    let changes: BTreeMap<_, _> =
        changes.map(|it| (it["name"].as_str().unwrap_or_default(), &it["change"])).collect();
    let (mut updates, mut refusals) = (Updates::new(), Refusals::new());
    for Draft { subject, .. } in drafts {
        let (number, address) = (subject.declared.number, subject.address());
        let mut unknown = BTreeSet::new();
        for (index, instance) in subject.declared.instances.iter().enumerate() {
            let change = changes.get(&*scratch::name(number, index)).unwrap_or(&&Value::Null);
            match judge(change, subject) {
                Err(reason) => _ = refusals.insert(number, reason),
                Ok(names) if names.is_empty() => {}
                Ok(names) => {
                    let marks = change["after_unknown"].as_object().into_iter().flatten();
                    unknown.extend(marks.filter(|(_, it)| **it == true).map(|(name, _)| name));
                    updates.insert(instance.module.clone() + &instance.address(&address), names);
                }
            }
        }
        // The trial has no references, so it cannot see an update spread to what depends on it.
        for name in unknown {
            let reads = |text: &str| text.contains(&address) && text.contains(&format!(".{name}"));
            if texts.iter().any(|(_, text)| reads(text)) {
                let reason = format!(
                    "its first apply would update it and change its `{name}`, which the module reads"
                );
                refusals.insert(number, reason);
            }
        }
    }
    Ok(if refusals.is_empty() { Ok(updates) } else { Err(refusals) })
}

/// Writes the state, and gives the blocks to plan with it.
fn stage(drafts: &[Draft], scratch: &Scratch, provider: &Provider) -> Result<Configurations> {
    let (mut configurations, mut resources) = (Configurations::new(), Vec::new());
    for Draft { subject, values, ignore_changes, .. } in drafts {
        let (number, classic) = (subject.declared.number, subject.declared.type_name());
        for (index, instance) in subject.declared.instances.iter().enumerate() {
            let (name, alias) = (scratch::name(number, index), scratch.aliases.of(instance));
            let mut arguments: BTreeMap<_, _> =
                values.iter().map(|(name, it)| (&**name, literal(&it[index]))).collect();
            arguments.extend(subject.region(instance).map(|(name, region)| (name, quoted(region))));
            arguments.insert("provider", alias.to_owned());
            let lines = arguments.iter().map(|(name, text)| format!("{name} = {text}"));
            let lifecycle =
                ignore_changes.iter().map(|it| format!("lifecycle {{\nignore_changes = {it}\n}}"));
            let ours = &subject.resource.name;
            let text = configurations.entry(number).or_default();
            *text += &format!("resource {ours:?} {name:?} {}\n", object(lines.chain(lifecycle)));
            if subject.is_imported {
                let id = quoted(&subject.import_id(index));
                *text += &format!("import {{\nto = {ours}.{name}\nid = {id}\n}}\n");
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
    Ok(configurations)
}

/// The attributes that a planned update changes. It may add values and change tags, and no more.
fn judge(change: &Value, subject: &Subject) -> Result<Vec<String>, Reason> {
    if change["actions"] == json!(["no-op"]) {
        return Ok(Vec::new());
    }
    if change["actions"] != json!(["update"]) {
        let paths = change["replace_paths"].as_array().into_iter().flatten();
        let causes = paths.filter_map(|it| it[0].as_str()).collect::<Vec<_>>().join("`, `");
        return Err(format!("its new block would replace it, because of `{causes}`"));
    }
    let (own, mut names) = (&subject.resource.own, Vec::new());
    for (name, after) in change["after"].as_object().into_iter().flatten() {
        let (before, unknown) = (&change["before"][name], &change["after_unknown"][name]);
        // The provider only notes there what is configured, and sends nothing for that.
        if *name == own.managed_attributes || before == after || *unknown == true {
            continue;
        }
        let is_about_tags = subject.tags_holder().is_some_and(|it| it.name == *name)
            || own.all_tags.as_ref() == Some(name);
        if !is_about_tags && loses(before, after, unknown) {
            return Err(format!(
                "its new block would change `{name}`. If that is drift, apply first"
            ));
        }
        names.push(name.clone());
    }
    Ok(names)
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
