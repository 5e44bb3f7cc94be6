//! Asking git, above all for a project's `schemas/` folder as it was at a revision.

use std::io::{self, BufRead, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::{Error, Sources};

/// The commit that `revision` names, and its files. A commit from before the project has none.
pub fn read(root: &Path, revision: &str) -> Result<(String, Sources), Error> {
    let read = || -> io::Result<_> {
        let commit = format!("{revision}^{{commit}}");
        let commit = text(root, &["rev-parse", "--verify", "--end-of-options", &commit])?;
        let sources = files(root, &commit)?;
        Ok((commit, sources))
    };
    read().map_err(|error| {
        let remedy = "keep the project in a git repository, and name one of its commits";
        Error::new(revision, format!("git cannot read this revision: {error}"), remedy)
    })
}

fn files(root: &Path, commit: &str) -> io::Result<Sources> {
    let listing = git(root, &["ls-tree", "-r", "-z", commit, "--", "schemas"], Stdio::null())?;
    let listing = String::from_utf8_lossy(&listing);
    let mut requests = tempfile::tempfile()?;
    let mut paths = Vec::new();
    for (entry, path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
        match entry.split(' ').collect::<Vec<_>>()[..] {
            _ if path.contains("/.") => continue,
            ["120000", ..] => writeln!(requests, "{commit}:./{path}")?,
            [_, "blob", object] => writeln!(requests, "{object}")?,
            _ => continue,
        }
        paths.push(path);
    }
    requests.rewind()?;

    let answers = git(root, &["cat-file", "--batch", "--follow-symlinks"], requests.into())?;
    let mut answers = answers.as_slice();
    let mut sources = Sources::default();
    for path in paths {
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size = header.split_once(" blob ").and_then(|(_, size)| size.trim().parse().ok());
        let not_a_file =
            || io::Error::other(format!("{path} is a link to no file in the repository"));
        let mut bytes = vec![0; size.ok_or_else(not_a_file)?];
        answers.read_exact(&mut bytes)?;
        answers.skip_until(b'\n')?;
        sources.0.insert(path.into(), bytes);
    }
    Ok(sources)
}

/// Whether the folder is in a repository, and its branch has a commit.
pub fn has_commits(root: &Path) -> bool {
    text(root, &["rev-parse", "--verify", "HEAD"]).is_ok()
}

/// What a git command prints, without white space at its ends.
pub fn text(root: &Path, arguments: &[&str]) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&git(root, arguments, Stdio::null())?).trim().into())
}

fn git(root: &Path, arguments: &[&str], input: Stdio) -> io::Result<Vec<u8>> {
    let output = Command::new("git").current_dir(root).args(arguments).stdin(input).output()?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_string()));
    }
    Ok(output.stdout)
}
