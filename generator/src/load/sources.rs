//! The files under `schemas/`, read from a folder or held in memory.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::cfn;
use crate::{Error, Errors, Result};

pub const TYPES_DIR: &str = "schemas/types";
pub const OVERRIDES_DIR: &str = "schemas/overrides";

/// Files by their path in the project, with forward slashes: `schemas/types/aws-s3-bucket.json`.
#[derive(Clone, Debug, Default)]
pub struct Sources(pub BTreeMap<String, Vec<u8>>);

impl Sources {
    /// Reads everything under `root/schemas/`, apart from hidden files.
    pub fn read(root: &Path) -> Result<Self> {
        if !root.join("schemas").is_dir() {
            let message = "this is not a ccforge project: it has no schemas/ folder";
            let remedy = "run `ccforge init` to start one, or name its folder with `-C DIR`";
            let root = std::path::absolute(root).unwrap_or_else(|_| root.into());
            return Err(Error::new(root.display(), message, remedy).into());
        }
        let mut sources = Self::default();
        let mut errors = Errors::default();
        let is_shown = |entry: &DirEntry| !entry.file_name().to_string_lossy().starts_with('.');
        let in_project = |path: &Path| {
            let parts = path.strip_prefix(root).unwrap_or(path).iter();
            parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        let unreadable = |path: &Path, error: &dyn Display| {
            Error::new(in_project(path), error, "make it readable, or remove it")
        };
        let walk = WalkDir::new(root.join("schemas")).follow_links(true);
        let entries: Vec<_> = walk.into_iter().filter_entry(is_shown).collect();
        let read = |entry: std::result::Result<DirEntry, walkdir::Error>| {
            let file = entry.map_err(|error| unreadable(error.path().unwrap_or(root), &error))?;
            if !file.file_type().is_file() {
                return Ok(None);
            }
            let bytes = read_up_to_limit(file.path()).map_err(|it| unreadable(file.path(), &it))?;
            Ok::<_, Error>(Some((in_project(file.path()), bytes)))
        };
        for file in entries.into_par_iter().map(read).collect::<Vec<_>>() {
            sources.0.extend(errors.keep(file).flatten());
        }
        errors.or(sources)
    }

    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(path.into(), bytes.into());
        self
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.0.get(path).map(Vec::as_slice)
    }

    /// The files in a folder of the project and in the folders below it, in order.
    pub fn under<'a>(&'a self, dir: &'a str) -> impl Iterator<Item = (&'a str, &'a [u8])> {
        self.0
            .iter()
            .filter(move |(path, _)| path.strip_prefix(dir).is_some_and(|p| p.starts_with('/')))
            .map(|(path, bytes)| (path.as_str(), bytes.as_slice()))
    }
}

/// One byte over the limit is enough for the parser to refuse the file.
fn read_up_to_limit(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let limit = file.metadata()?.len().min(cfn::MAX_FILE_BYTES as u64 + 1);
    let mut bytes = Vec::with_capacity(limit as usize);
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether a file's name ends in a dot and this, in any letter case.
pub fn has_extension(path: &str, extension: &str) -> bool {
    Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
