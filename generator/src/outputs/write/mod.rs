//! Compares an [`Output`] with the project's generated files, and brings them up to date.
//!
//! # What generate writes
//!
//! `generate` reports every error at once, and writes nothing if there is one. It leaves unchanged
//! files untouched. It deletes only files that it generated, which it knows from
//! `generated/.ccforge-files` and from the notice at their top, so your own files can live there.
//!
//! New files are first written to `.ccforge-staging/`. Each changed folder is then swapped in with
//! one system call, so a run that is killed leaves no folder half written. Where the system cannot
//! swap folders, as on Windows, the files are renamed one by one. The next run clears up.

mod edits;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use rayon::prelude::*;

pub use self::edits::Edits;
use self::edits::files_below;
use crate::load::config::DocsFolder;
use crate::support::output::NOTICE;
use crate::{Error, Errors, Output};

/// The list of the files that we generated, and so may delete, by their paths from its folder.
const INVENTORY: &str = "generated/.ccforge-files";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Stale,
    Missing,
    Orphaned,
}

/// What it takes to bring the generated files up to date. Paths are from the project's root.
pub struct Plan {
    files: BTreeMap<String, Vec<u8>>,
    pub changes: BTreeMap<String, Change>,
    pub unchanged: usize,
}

impl Plan {
    /// Files whose paths in an [`Output`] do not start with `scope` are left as they are.
    pub fn new(root: &Path, output: Output, docs: DocsFolder, scope: &str) -> anyhow::Result<Self> {
        let inventory = read(&root.join(INVENTORY))?.unwrap_or_default();
        let inventory = String::from_utf8_lossy(&inventory);
        let in_scope = |entry: &&str| entry.trim_start_matches("../").starts_with(scope);
        let (ours, others): (Vec<_>, _) = inventory.lines().skip(1).partition(in_scope);
        let ours: BTreeSet<_> = ours.into_iter().map(from_root).collect();

        let mut listed: BTreeSet<_> = others.into_iter().map(String::from).collect();
        let mut files = BTreeMap::new();
        for (path, bytes) in output.0 {
            let moves_out = docs == DocsFolder::Root && path.starts_with("docs/");
            let entry = if moves_out { format!("../{path}") } else { path };
            files.insert(from_root(&entry), bytes);
            listed.insert(entry);
        }
        let mut changes = orphans(root, &files, &ours)?;

        let lines: String = listed.iter().flat_map(|entry| [entry, "\n"]).collect();
        let inventory = format!("# {NOTICE} Only these files are ever deleted.\n{lines}");
        files.insert(INVENTORY.into(), inventory.into());
        let compare = |(path, bytes): (&String, &Vec<u8>)| {
            Ok(match read(&root.join(path))? {
                None => Some((path.clone(), Change::Missing)),
                Some(old) => (old != *bytes).then(|| (path.clone(), Change::Stale)),
            })
        };
        let differing = files.par_iter().map(compare).collect::<anyhow::Result<Vec<_>>>()?;
        let unchanged = differing.iter().filter(|change| change.is_none()).count();
        changes.extend(differing.into_iter().flatten());

        // Outside `generated/`, a file of the same name may be someone's own.
        let mut errors = Errors::default();
        for (path, _) in changes.iter().filter(|(_, change)| **change == Change::Stale) {
            if path.starts_with("docs/") && !ours.contains(path) && !has_notice(&root.join(path)) {
                let remedy = "move it away, or set `docs = \"generated\"` in schemas/ccforge.toml";
                errors.push(Error::new(path, "a generated page would overwrite it", remedy));
            }
        }
        Ok(errors.or(Self { files, changes, unchanged })?)
    }

    pub fn edits(&self) -> Edits<'_> {
        let mut edits = Edits::default();
        for path in self.changes.keys() {
            match self.files.get(path) {
                Some(bytes) => edits.write(path, bytes),
                None => edits.remove(path),
            }
            edits.whole.extend(top_folder(path).map(String::from));
        }
        edits
    }
}

/// Makes runs on one project take turns, where the system can lock a folder.
pub fn take_turn(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// Only a file that is found by looking is deleted, so no inventory can point elsewhere.
fn orphans(
    root: &Path,
    files: &BTreeMap<String, Vec<u8>>,
    ours: &BTreeSet<String>,
) -> anyhow::Result<BTreeMap<String, Change>> {
    let tops: BTreeSet<_> = files.keys().chain(ours).filter_map(|path| top_folder(path)).collect();
    let our_folders: BTreeSet<_> = files.keys().map(|path| Path::new(path).parent()).collect();
    let mut orphans = BTreeMap::new();
    for top in tops {
        for path in files_below(root, top).with_context(|| format!("cannot list {top}"))? {
            let beside_ours = our_folders.contains(&Path::new(&path).parent());
            let generated =
                || ours.contains(&path) || (beside_ours && has_notice(&root.join(&path)));
            if !files.contains_key(&path) && generated() {
                orphans.insert(path, Change::Orphaned);
            }
        }
    }
    // No folder is listed for a file beside the manifest, so its notice must vouch for it.
    let is_loose = |path: &&String| Path::new(path).parent() == Some(Path::new("generated"));
    for path in ours.iter().filter(is_loose) {
        if !files.contains_key(path) && has_notice(&root.join(path)) {
            orphans.insert(path.clone(), Change::Orphaned);
        }
    }
    Ok(orphans)
}

/// The path in the project of an entry of the inventory.
fn from_root(entry: &str) -> String {
    entry.strip_prefix("../").map_or_else(|| format!("generated/{entry}"), String::from)
}

/// The folder that we write to which holds a file: `docs`, or one in `generated/`.
fn top_folder(path: &str) -> Option<&str> {
    let Some(rest) = path.strip_prefix("generated/") else {
        return path.starts_with("docs/").then_some("docs");
    };
    let (name, below) = rest.split_once('/')?;
    let is_ours = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase());
    is_ours.then(|| &path[..path.len() - below.len() - 1])
}

fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn has_notice(path: &Path) -> bool {
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut head));
    read.is_ok() && String::from_utf8_lossy(&head).contains(NOTICE)
}
