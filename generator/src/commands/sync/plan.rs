//! What a source changes in `schemas/types/`.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Incoming;
use crate::commands::holds::{self, Holds};
use crate::commands::stored::{self, file_name};
use crate::load::config::{self, Config};
use crate::{Error, Errors, Result, Sources, TYPES_DIR};

#[derive(Clone, Copy)]
pub(super) struct Policy {
    pub prune: bool,
    /// New types are added only to an empty project, or where they do not outnumber its own.
    pub update: bool,
}

#[derive(Default)]
pub(super) struct Plan<'a> {
    /// The new contents by path in the project. `None` removes the file.
    pub files: BTreeMap<String, Option<&'a [u8]>>,
    added: usize,
    updated: usize,
    unchanged: usize,
    removed: Vec<String>,
    /// Types that the project has and the source lacks.
    kept: usize,
    /// Types that the source has and the project does not take.
    passed_over: usize,
}

impl<'a> Plan<'a> {
    pub fn new(
        sources: &'a Sources,
        incoming: &'a BTreeMap<String, Incoming>,
        policy: Policy,
    ) -> Result<Self> {
        let holds = Holds::of(sources)?;
        // What does not parse is not ours to remove, though a synced type may take its name.
        let types = stored::types(sources);
        let present: BTreeSet<_> = types.iter().map(|(_, name)| file_name(name)).collect();
        let mut taken = wanted(sources, incoming, &present, policy)?;
        let mut plan = Self { passed_over: incoming.len() - taken.len(), ..Self::default() };

        let is_held = |type_name: &str| holds.find(type_name).is_some();
        for (path, type_name) in types.iter().filter(|(_, name)| is_held(name)) {
            let Some(Incoming { bytes, .. }) = taken.remove(&*file_name(type_name)) else {
                continue;
            };
            let waiting = holds::waiting_path(type_name);
            if sources.get(path) == Some(bytes) {
                plan.remove(&waiting);
            } else if sources.get(&waiting) != Some(bytes) {
                plan.files.insert(waiting, Some(bytes));
            }
        }
        let mut errors = Errors::default();
        for (path, type_name) in types {
            let (name, present_name) = (file_name(&type_name), &path[TYPES_DIR.len() + 1..]);
            if taken.contains_key(&*name) {
                if present_name != name {
                    plan.remove(path);
                }
            } else if policy.prune && !is_held(&type_name) {
                plan.remove(path);
                plan.removed.push(type_name);
            } else if let Some(other) = taken.get(&*present_name.to_ascii_lowercase()) {
                let message =
                    format!("it holds {type_name}, but {} needs its name", other.type_name);
                errors.push(Error::new(path, message, format!("rename it to {name}")));
            } else {
                plan.kept += usize::from(!is_held(&type_name));
            }
        }
        for (name, Incoming { bytes, .. }) in taken {
            let path = format!("{TYPES_DIR}/{name}");
            if sources.get(&path) == Some(bytes) {
                plan.unchanged += 1;
            } else {
                *if present.contains(name) { &mut plan.updated } else { &mut plan.added } += 1;
                plan.files.insert(path, Some(bytes));
            }
        }
        errors.or(plan)
    }

    /// Removes a file, unless it is also written.
    fn remove(&mut self, path: &str) {
        self.files.entry(path.into()).or_default();
    }

    pub fn summary(&self) -> String {
        let Self { added, updated, unchanged, removed, kept, passed_over, .. } = self;
        let mut lines: Vec<_> = removed.iter().map(|name| format!("removed {name}")).collect();
        lines.push(format!(
            "{TYPES_DIR}: {added} added, {updated} updated, {unchanged} unchanged, {} removed",
            removed.len()
        ));
        if *kept > 0 {
            lines.push(format!("{kept} not in the source and kept; `--prune` removes them"));
        }
        if *passed_over > 0 {
            lines.push(format!(
                "{passed_over} new in the source and not added; without `--update` they are"
            ));
        }
        lines.join("\n") + "\n"
    }
}

/// The source's schemas that the project takes, by file name.
fn wanted<'a>(
    sources: &Sources,
    incoming: &'a BTreeMap<String, Incoming>,
    present: &BTreeSet<String>,
    policy: Policy,
) -> Result<BTreeMap<&'a str, &'a Incoming>> {
    let mut wanted: BTreeMap<_, _> =
        incoming.iter().map(|(name, it)| (name.as_str(), it)).collect();
    if policy.update {
        let config = Config::parse(sources.get(config::FILE).unwrap_or_default())?;
        let includes = config.types.filter()?;
        let included = wanted.iter().filter(|(_, schema)| includes(&schema.type_name));
        let lacked = included.filter(|(name, _)| !present.contains(**name)).count();
        let follows_source = present.is_empty() || lacked <= present.len();
        wanted.retain(|name, schema| {
            present.contains(*name) || (follows_source && includes(&schema.type_name))
        });
    }
    Ok(wanted)
}
