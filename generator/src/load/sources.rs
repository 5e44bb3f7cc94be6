//! The files under `schemas/`, read from a folder or held in memory.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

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
        sources.read_path(&root.join("schemas"), "schemas", &mut errors);
        errors.or(sources)
    }

    fn read_path(&mut self, full_path: &Path, path: &str, errors: &mut Errors) {
        let mut read = || -> io::Result<()> {
            let metadata = full_path.metadata()?;
            if metadata.is_file() {
                // One byte over the limit is enough for the parser to refuse the file.
                let limit = metadata.len().min(cfn::MAX_FILE_BYTES as u64 + 1);
                let mut bytes = Vec::with_capacity(limit as usize);
                File::open(full_path)?.take(limit).read_to_end(&mut bytes)?;
                self.0.insert(path.into(), bytes);
            } else if metadata.is_dir() {
                for entry in fs::read_dir(full_path)? {
                    let entry = entry?;
                    let name = entry.file_name().to_string_lossy().into_owned();
                    if !name.starts_with('.') {
                        self.read_path(&entry.path(), &format!("{path}/{name}"), errors);
                    }
                }
            }
            Ok(())
        };
        if let Err(error) = read() {
            errors.push(Error::new(path, error, "make it readable, or remove it"));
        }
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
