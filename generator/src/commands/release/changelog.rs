//! `CHANGELOG.md`, in which each release has a heading `## VERSION`, the newest first.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::time::SystemTime;

use semver::Version;

use crate::Error;
use crate::support::text;

pub const FILE: &str = "CHANGELOG.md";

/// GitHub refuses release notes of over 125,000 characters. This leaves room for the link.
const MAX_NOTES_BYTES: usize = 120_000;

pub struct Changelog(String);

impl Changelog {
    pub fn read(root: &Path) -> Result<Self, Error> {
        match fs::read(root.join(FILE)) {
            Ok(bytes) => Ok(Self(text::decode(FILE, &bytes)?.into())),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self("# Changelog\n".into())),
            Err(error) => Err(Error::new(FILE, error, "make it readable")),
        }
    }

    pub fn latest(&self) -> Option<Version> {
        versions(&self.0).next()
    }

    /// The text under today's heading for a version.
    pub fn entry(&self, version: &Version, text: &str) -> Result<String, Error> {
        if versions(&self.0).any(|listed| listed == *version) {
            let remedy = "delete that entry, or raise `version` in schemas/ccforge.toml";
            return Err(Error::new(FILE, format!("it has an entry for {version} already"), remedy));
        }
        let now = humantime::format_rfc3339(SystemTime::now()).to_string();
        Ok(format!("## {version} - {}\n\n{text}", &now[.."YYYY-MM-DD".len()]))
    }

    /// A version's entry without its heading. One that is too long ends in a link to the whole.
    pub fn notes(&self, version: &Version, url: &str) -> Result<String, Error> {
        let mut lines = self.0.lines();
        if !lines.any(|line| version_in(line).as_ref() == Some(version)) {
            let message = format!("it has no entry for {version}");
            return Err(Error::new(FILE, message, "write one with `ccforge release`"));
        }
        let mut notes = String::new();
        for line in lines.take_while(|line| version_in(line).is_none()) {
            if notes.len() + line.len() > MAX_NOTES_BYTES {
                notes += &format!("\nThe rest is in [the changelog](<{url}>).");
                break;
            }
            notes.extend([line, "\n"]);
        }
        Ok(format!("{}\n", notes.trim()))
    }

    /// The whole file with one more entry, below whatever stands before the first release.
    pub fn with(&self, entry: &str) -> String {
        let before = self.0.split_inclusive('\n').take_while(|line| version_in(line).is_none());
        let (head, older) = self.0.split_at(before.map(str::len).sum());
        let parts = [head.trim_end(), entry.trim_end(), older.trim_end()];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n\n") + "\n"
    }
}

pub fn versions(changelog: &str) -> impl Iterator<Item = Version> {
    changelog.lines().filter_map(version_in)
}

/// Takes `## 1.2.0`, `## v1.2.0` and `## [1.2.0]`, with anything after them.
fn version_in(line: &str) -> Option<Version> {
    let title = line.strip_prefix("## ")?.trim_start_matches([' ', '[', 'v']);
    title.split([' ', ']', '\r', '\n']).next()?.parse().ok()
}
