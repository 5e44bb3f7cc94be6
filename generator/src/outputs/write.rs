//! Compares an [`Output`] with `generated/`, and brings the folder up to date.
//!
//! Everything is first written to a staging folder, so a run that fails or is killed before the
//! last few renames leaves `generated/` as it was. The next run clears the staging folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::Context;
use rayon::prelude::*;

use crate::Output;
use crate::support::output::NOTICE;

const GENERATED: &str = "generated";
const STAGING: &str = ".ccforge-staging";

/// The list of the files that we generated, and so may delete.
const INVENTORY: &str = ".ccforge-files";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Stale,
    Missing,
    Orphaned,
}

/// What it takes to bring `generated/` up to date.
pub struct Plan {
    root: PathBuf,
    output: Output,
    /// By path under `generated/`.
    pub changes: BTreeMap<String, Change>,
    pub unchanged: usize,
}

impl Plan {
    /// Files whose paths do not start with `scope` are left as they are.
    pub fn new(root: &Path, mut output: Output, scope: &str) -> anyhow::Result<Self> {
        let dir = root.join(GENERATED);
        let inventory = read(&dir.join(INVENTORY))?.unwrap_or_default();
        let inventory = String::from_utf8_lossy(&inventory);
        let (ours, others): (BTreeSet<_>, _) =
            inventory.lines().skip(1).partition(|path| path.starts_with(scope));

        // Only a file that is found by looking is deleted, so no inventory can point elsewhere.
        let mut changes = BTreeMap::new();
        let paths = || output.0.keys().map(String::as_str);
        let tops: BTreeSet<_> =
            paths().chain(ours.iter().copied()).filter_map(top_folder).collect();
        let our_folders: BTreeSet<_> =
            paths().filter_map(|path| Path::new(path).parent()).collect();
        for top in tops.into_iter().filter(|top| top.chars().all(|c| c.is_ascii_lowercase())) {
            for path in files_below(&dir, top).context(format!("cannot list {GENERATED}/{top}"))? {
                let beside_ours =
                    Path::new(&path).parent().is_some_and(|p| our_folders.contains(p));
                let generated =
                    || ours.contains(&*path) || (beside_ours && has_notice(&dir.join(&path)));
                if !output.0.contains_key(&path) && generated() {
                    changes.insert(path, Change::Orphaned);
                }
            }
        }

        let listed: BTreeSet<_> = paths().chain(others).collect();
        let lines: String = listed.into_iter().flat_map(|path| [path, "\n"]).collect();
        output.insert(INVENTORY, format!("# {NOTICE} Only these files are ever deleted.\n{lines}"));
        let compare = |(path, bytes): (&String, &Vec<u8>)| {
            Ok(match read(&dir.join(path))? {
                None => Some((path.clone(), Change::Missing)),
                Some(old) => (old != *bytes).then(|| (path.clone(), Change::Stale)),
            })
        };
        let differing: anyhow::Result<Vec<_>> = output.0.par_iter().map(compare).collect();
        let differing = differing?;
        let unchanged = differing.iter().filter(|change| change.is_none()).count();
        changes.extend(differing.into_iter().flatten());
        Ok(Self { root: root.into(), output, changes, unchanged })
    }

    /// Makes the changes, and with them replaces one more file, given by its path in the project.
    pub fn apply(&self, extra: Option<(&str, &str)>) -> anyhow::Result<()> {
        let staging = self.root.join(STAGING);
        clear(&staging)?;
        let result = self.stage_and_commit(&staging, extra);
        result.and(clear(&staging))
    }

    fn stage_and_commit(&self, staging: &Path, extra: Option<(&str, &str)>) -> anyhow::Result<()> {
        let (dir, staged) = (self.root.join(GENERATED), staging.join(GENERATED));
        let written = self.output.0.par_iter().filter(|(path, _)| self.changes.contains_key(*path));
        written
            .try_for_each(|(path, bytes)| create(&staged.join(path), |at| fs::write(at, bytes)))?;
        if let Some((path, text)) = extra {
            create(&staging.join(path), |at| fs::write(at, text))?;
        }
        let tops: BTreeSet<_> = self.changes.keys().filter_map(|path| top_folder(path)).collect();
        let whole: Vec<_> =
            tops.into_iter().filter(|top| self.complete(&staged, top).is_ok()).collect();

        if let Some((path, _)) = extra {
            create(&self.root.join(path), |at| fs::rename(staging.join(path), at))?;
        }
        if self.changes.is_empty() || (!dir.exists() && fs::rename(&staged, &dir).is_ok()) {
            return Ok(());
        }
        let swapped: Vec<_> = whole
            .into_iter()
            .filter(|top| swap(&staged.join(top), &dir.join(top)).is_ok())
            .collect();
        // Where folders cannot be swapped, each file is. The inventory goes last, after the orphans.
        for (path, &change) in self.changes.iter().rev() {
            let target = dir.join(path);
            if top_folder(path).is_some_and(|top| swapped.contains(&top)) {
                continue;
            } else if change == Change::Orphaned {
                fs::remove_file(&target).context(format!("cannot remove {}", target.display()))?;
            } else {
                create(&target, |at| fs::rename(staged.join(path), at))?;
            }
        }
        Ok(())
    }

    /// Links the files that stay into a staged folder, so that it can take the old one's place.
    fn complete(&self, staged: &Path, top: &str) -> anyhow::Result<()> {
        let dir = self.root.join(GENERATED);
        anyhow::ensure!(!dir.join(top).is_symlink(), "a link must stay a link");
        fs::create_dir_all(staged.join(top))?;
        let kept = files_below(&dir, top)?.into_iter().filter(|p| !self.changes.contains_key(p));
        kept.into_iter()
            .try_for_each(|p| create(&staged.join(&p), |at| fs::hard_link(dir.join(&p), at)))
    }
}

/// Makes runs on one project take turns, where the system can lock a folder.
pub fn take_turn(root: &Path) -> Option<File> {
    File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

fn top_folder(path: &str) -> Option<&str> {
    path.split_once('/').map(|(top, _)| top).filter(|top| !top.is_empty())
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

/// The paths, from `dir`, of everything but folders below `folder`. Links are not followed.
fn files_below(dir: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    if dir.join(folder).is_dir() {
        for entry in fs::read_dir(dir.join(folder))? {
            let entry = entry?;
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                files.extend(files_below(dir, &path)?);
            } else {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// Creates a file by any means, and its folder if that is missing.
fn create(path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> anyhow::Result<()> {
    make(path)
        .or_else(|_| path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| make(path)))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn clear(staging: &Path) -> anyhow::Result<()> {
    match fs::remove_dir_all(staging) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", staging.display())),
    }
}

/// Puts `new` in the place of `old` in one step.
fn swap(new: &Path, old: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    if old.exists() {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        return Ok(renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE)?);
    }
    fs::rename(new, old)
}
