//! Showing the new texts, and putting them in place.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use similar::TextDiff;
use tempfile::NamedTempFile;

use super::modules::{File, Module};
use super::rewrite::Texts;
use crate::commands::git;
use crate::{Error, Errors};

/// Git is the only way back, so it must have the files as they are now.
pub fn check_committed(modules: &[Module]) -> Result<()> {
    let mut errors = Errors::default();
    for Module { folder, .. } in modules {
        if !folder.ancestors().any(|it| it.join(".git").exists()) {
            continue;
        }
        let status = ["status", "--porcelain", "--untracked-files=no", "--", "."];
        let changed = git::text(folder, &status).with_context(|| {
            format!("git cannot tell whether {} has uncommitted changes", folder.display())
        })?;
        for (_, name) in changed.lines().filter_map(|line| line.trim().split_once(' ')) {
            let remedy = "commit or stash them, or use --dry-run";
            errors.push(Error::new(name.trim(), "it has uncommitted changes", remedy));
        }
    }
    Ok(errors.or(())?)
}

pub fn diff(texts: &Texts) -> String {
    let of = |(file, text): &(&File, String)| {
        let diff = TextDiff::from_lines(&file.text, text);
        diff.unified_diff()
            .header(&format!("a/{}", file.name), &format!("b/{}", file.name))
            .to_string()
    };
    texts.iter().map(of).collect()
}

/// Writes all of the files or none.
pub fn write(texts: &Texts) -> Result<()> {
    let mut staged = Vec::new();
    for (file, text) in texts {
        let stage = || -> Result<_> {
            // A link stays a link.
            let path = file.path.canonicalize()?;
            let old = fs::read(&path)?;
            let is_unchanged = crate::support::text::decode(&file.name, &old)? == file.text;
            anyhow::ensure!(is_unchanged, "it was edited while this ran");
            let mark = if file.has_byte_order_mark { "\u{feff}" } else { "" };
            Ok((beside(&path, format!("{mark}{text}").as_bytes())?, beside(&path, &old)?, path))
        };
        staged.push(stage().with_context(|| format!("cannot write {}", file.name))?);
    }
    let mut done: Vec<(NamedTempFile, std::path::PathBuf)> = Vec::new();
    for (new, old, path) in staged {
        if let Err(error) = new.persist(&path) {
            for (old, path) in done {
                old.persist(path)?;
            }
            return Err(error).with_context(|| format!("cannot write {}", path.display()));
        }
        done.push((old, path));
    }
    Ok(())
}

fn beside(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(fs::metadata(path)?.permissions())?;
    Ok(file)
}
