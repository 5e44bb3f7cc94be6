//! What a run renders, before anything touches the disk.

use std::collections::BTreeMap;

/// Files by their path under `generated/`, with forward slashes: `docs/resources/s3_bucket.md`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output(pub BTreeMap<String, Vec<u8>>);

impl Output {
    pub fn insert(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), bytes.into());
    }

    pub fn append(&mut self, other: Output) {
        self.0.extend(other.0);
    }

    /// The file at `path`, if there is one and it is text.
    pub fn text(&self, path: &str) -> Option<&str> {
        std::str::from_utf8(self.0.get(path)?).ok()
    }
}

impl<B: Into<Vec<u8>>> FromIterator<(String, B)> for Output {
    fn from_iter<I: IntoIterator<Item = (String, B)>>(files: I) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect())
    }
}
