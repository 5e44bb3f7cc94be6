//! What a source changes in `schemas/types/`.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Incoming;
use crate::commands::holds::{self, Holds};
use crate::commands::stored::{self, file_name};
use crate::load::config::{self, Config};
use crate::{Error, Errors, Result, Sources, TYPES_DIR};

#[derive(clap::Args, Clone, Copy)]
pub struct Policy {
    /// Also remove the schemas of types that the source does not have
    #[arg(long)]
    pub prune: bool,
    /// Add new types only if the project is empty or they do not outnumber its own, for a sync that runs unattended
    #[arg(long)]
    pub update: bool,
}

pub struct Synced {
    /// The project after the sync.
    pub sources: Sources,
    /// The names of the source's types.
    pub offered: BTreeSet<String>,
    pub summary: String,
}

pub(super) fn apply(
    sources: &Sources,
    incoming: &BTreeMap<String, Incoming>,
    policy: Policy,
) -> Result<Synced> {
    let holds = Holds::of(sources)?;
    // What does not parse is not ours to remove, though a synced type may take its name.
    let types = stored::types(sources);
    let present: BTreeSet<_> = types.iter().map(|(_, name)| file_name(name)).collect();
    let mut taken = wanted(sources, incoming, &present, policy)?;
    let mut tally = Tally { passed_over: incoming.len() - taken.len(), ..Tally::default() };
    let mut after = sources.clone();

    let is_held = |type_name: &str| holds.find(type_name).is_some();
    for (path, type_name) in types.iter().filter(|(_, name)| is_held(name)) {
        let Some(Incoming { bytes, .. }) = taken.remove(&*file_name(type_name)) else { continue };
        if sources.get(path) == Some(bytes) {
            after.0.remove(&holds::waiting_path(type_name));
        } else {
            after.0.insert(holds::waiting_path(type_name), bytes.clone());
        }
    }
    let mut errors = Errors::default();
    for (path, type_name) in types {
        let (name, present_name) = (file_name(&type_name), &path[TYPES_DIR.len() + 1..]);
        if taken.contains_key(&*name) {
            // It comes back below, under its usual name.
            after.0.remove(path);
        } else if policy.prune && !is_held(&type_name) {
            after.0.remove(path);
            tally.removed.push(type_name);
        } else if let Some(other) = taken.get(&*present_name.to_ascii_lowercase()) {
            let message = format!("it holds {type_name}, but {} needs its name", other.type_name);
            errors.push(Error::new(path, message, format!("rename it to {name}")));
        } else {
            tally.kept += usize::from(!is_held(&type_name));
        }
    }
    for (name, Incoming { bytes, .. }) in taken {
        let path = format!("{TYPES_DIR}/{name}");
        if sources.get(&path) == Some(bytes) {
            tally.unchanged += 1;
        } else {
            *if present.contains(name) { &mut tally.updated } else { &mut tally.added } += 1;
        }
        after.0.insert(path, bytes.clone());
    }
    let offered = incoming.values().map(|schema| schema.type_name.clone()).collect();
    errors.or(Synced { sources: after, offered, summary: tally.summary() })
}

#[derive(Default)]
struct Tally {
    added: usize,
    updated: usize,
    unchanged: usize,
    removed: Vec<String>,
    /// Types that the project has and the source lacks.
    kept: usize,
    /// Types that the source has and the project does not take.
    passed_over: usize,
}

impl Tally {
    fn summary(self) -> String {
        let Self { added, updated, unchanged, removed, kept, passed_over } = self;
        let mut text: String = removed.iter().map(|name| format!("removed {name}\n")).collect();
        text += &format!(
            "{TYPES_DIR}: {added} added, {updated} updated, {unchanged} unchanged, {} removed\n",
            removed.len()
        );
        if kept > 0 {
            text += &format!("{kept} not in the source and kept; `--prune` removes them\n");
        }
        if passed_over > 0 {
            text += &format!(
                "{passed_over} new in the source and not added; without `--update` they are\n"
            );
        }
        text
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
