//! Changes to a project's files, of which all are made or none.
//!
//! Everything is first written to a staging folder, and then renamed into place. If a rename fails,
//! those before it are undone. A run that is killed leaves the staging folder for the next to clear.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

const STAGING: &str = ".ccforge-staging";

#[derive(Default)]
pub struct Edits<'a> {
    /// The new contents by path in the project. `None` removes the file.
    files: BTreeMap<String, Option<&'a [u8]>>,
    /// Folders that change in one step where the system allows it, so that a kill leaves each whole.
    pub(super) whole: BTreeSet<String>,
}

impl<'a> Edits<'a> {
    pub fn write(&mut self, path: &str, bytes: &'a [u8]) {
        self.files.insert(path.into(), Some(bytes));
    }

    /// Removes a file, unless it is also written.
    pub fn remove(&mut self, path: &str) {
        self.files.entry(path.into()).or_default();
    }

    pub fn apply(&self, root: &Path) -> Result<()> {
        self.apply_from(root, root)
    }

    /// The same with the staging folder in `near`, which may be a link to another file system.
    pub fn apply_from(&self, root: &Path, near: &Path) -> Result<()> {
        let staging = near.join(STAGING);
        clear(&staging)?;
        let folders: BTreeSet<_> = self.files.keys().map(|path| parent(path)).collect();
        folders.into_iter().try_for_each(|folder| check_writable(&root.join(folder)))?;

        let (staged, retired) = (staging.join("new"), staging.join("old"));
        let mut run = Run { root, staged, retired, done: Vec::new() };
        let result = self.stage(&run.staged).and_then(|()| self.commit(&mut run));
        if let Err(error) = &result {
            run.undo().with_context(|| {
                format!("{error:#}, and what was replaced is still in {}", staging.display())
            })?;
        }
        if result.is_ok() {
            self.remove_emptied_folders(root);
        }
        result.and(clear(&staging))
    }

    /// Those at the project's top stay, and so does the one that a sync is staged in.
    fn remove_emptied_folders(&self, root: &Path) {
        let removed = self.files.iter().filter(|(_, bytes)| bytes.is_none());
        let folders = removed.flat_map(|(path, _)| Path::new(path).ancestors().skip(1));
        let folders: BTreeSet<_> = folders.filter(|it| it.components().count() > 1).collect();
        for folder in folders.into_iter().rev().filter(|it| *it != Path::new(crate::TYPES_DIR)) {
            // It fails for each that holds anything.
            let _ = fs::remove_dir(root.join(folder));
        }
    }

    fn stage(&self, staged: &Path) -> Result<()> {
        self.files.par_iter().try_for_each(|(path, bytes)| {
            let write = |bytes| create(&staged.join(path), |at| fs::write(at, bytes));
            bytes.map_or(Ok(()), write).with_context(|| format!("cannot write {path}"))
        })
    }

    fn commit(&self, run: &mut Run) -> Result<()> {
        let ready: Vec<_> = self.whole.iter().filter(|it| self.complete(run, it).is_ok()).collect();
        let swapped: Vec<_> = ready.into_iter().filter(|it| run.swap(it).is_ok()).collect();
        let is_left = |path: &str| !swapped.iter().any(|it| Path::new(path).starts_with(it));
        let left = || self.files.iter().filter(|(path, _)| is_left(path));
        // Removals come first: where case is ignored, an old name may be the same as a new one.
        for (path, _) in left().filter(|(_, bytes)| bytes.is_none()) {
            run.retire(path).with_context(|| format!("cannot remove {path}"))?;
        }
        for (path, _) in left().filter(|(_, bytes)| bytes.is_some()) {
            (run.swap(path).or_else(|_| run.retire(path).and_then(|()| run.swap(path))))
                .with_context(|| format!("cannot write {path}"))?;
        }
        Ok(())
    }

    /// Links the files that stay into a staged folder, so that it can take the old one's place.
    fn complete(&self, Run { root, staged, .. }: &Run, folder: &str) -> Result<()> {
        ensure!(!root.join(folder).is_symlink(), "a link must stay a link");
        let files = files_below(root, folder)?;
        // The old folder is deleted afterwards, and a part that someone has locked must stay so.
        let folders: BTreeSet<_> = files.iter().map(|path| parent(path)).collect();
        folders.into_iter().try_for_each(|folder| check_writable(&root.join(folder)))?;
        fs::create_dir_all(staged.join(folder))?;
        for path in files.iter().filter(|path| !self.files.contains_key(*path)) {
            create(&staged.join(path), |at| fs::hard_link(root.join(path), at))?;
        }
        Ok(())
    }
}

struct Run<'a> {
    root: &'a Path,
    staged: PathBuf,
    retired: PathBuf,
    done: Vec<Action>,
}

enum Action {
    Exchanged(PathBuf, PathBuf),
    Moved { from: PathBuf, to: PathBuf },
    MadeFolder(PathBuf),
}

impl Run<'_> {
    /// Puts what is staged for `path` in its place in one step.
    fn swap(&mut self, path: &str) -> io::Result<()> {
        let (from, to) = (self.staged.join(path), self.root.join(path));
        if to.symlink_metadata().is_ok() {
            if to.is_dir() != from.is_dir() {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            exchange(&from, &to)?;
            self.done.push(Action::Exchanged(from, to));
            return Ok(());
        }
        let missing = to.ancestors().skip(1).take_while(|folder| !folder.exists());
        for folder in missing.collect::<Vec<_>>().into_iter().rev() {
            fs::create_dir(folder)?;
            self.done.push(Action::MadeFolder(folder.into()));
        }
        fs::rename(&from, &to)?;
        self.done.push(Action::Moved { from, to });
        Ok(())
    }

    /// Moves a file, if it is there, to the staging folder.
    fn retire(&mut self, path: &str) -> io::Result<()> {
        let (from, to) = (self.root.join(path), self.retired.join(path));
        match from.symlink_metadata() {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(_) => create(&to, |at| fs::rename(&from, at))?,
            Err(_) => return Ok(()),
        }
        self.done.push(Action::Moved { from, to });
        Ok(())
    }

    fn undo(self) -> io::Result<()> {
        self.done.into_iter().rev().try_for_each(|step| match step {
            Action::Exchanged(one, other) => exchange(&one, &other),
            Action::Moved { from, to } => fs::rename(to, from),
            Action::MadeFolder(folder) => fs::remove_dir(folder),
        })
    }
}

fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// Tries the folder, or the one that it would be made in. Permissions alone do not tell.
fn check_writable(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
    let tried = tempfile::tempfile_in(nearest).map(drop).map_err(|error| error.kind());
    tried.map_err(|kind| {
        let message = format!("this folder cannot be written: {kind}");
        crate::Error::new(nearest.display(), message, "make it writable; no file has changed")
            .into()
    })
}

/// The paths, from `root`, of everything but folders below `folder`. Links are not followed.
pub(super) fn files_below(root: &Path, folder: &str) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    if root.join(folder).is_dir() {
        for entry in fs::read_dir(root.join(folder))? {
            let entry = entry?;
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.file_type()?.is_dir() {
                files.extend(files_below(root, &path)?);
            } else {
                files.push(path);
            }
        }
    }
    Ok(files)
}

/// Creates a file by any means, and its folder if that is missing.
fn create(path: &Path, make: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
    make(path)
        .or_else(|_| path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| make(path)))
}

fn clear(staging: &Path) -> Result<()> {
    match fs::remove_dir_all(staging) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.with_context(|| format!("cannot remove {}", staging.display())),
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rename_that_fails_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        let before = ["a/kept", "a/stale", "b/orphan", "b/stale", "z/in-the-way/file"];
        for path in before {
            create(&root.join(path), |at| fs::write(at, "old")).unwrap();
        }
        let mut edits = Edits { whole: ["a".into()].into(), ..Edits::default() };
        edits.remove("b/orphan");
        for path in ["a/stale", "b/stale", "c/d/new", "z/in-the-way"] {
            edits.write(path, b"new");
        }
        assert_eq!(edits.apply(root).unwrap_err().to_string(), "cannot write z/in-the-way");

        let mut after = files_below(root, ".").unwrap();
        after.sort();
        assert_eq!(after, before.map(|path| format!("./{path}")));
        assert!(before.iter().all(|path| fs::read(root.join(path)).unwrap() == b"old"));
        assert_eq!(fs::read_dir(root).unwrap().count(), 3, "no new folder stays");
    }
}
