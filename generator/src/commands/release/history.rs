//! Finds the last release in git, with or without a tag.

use std::io;
use std::path::Path;

use semver::Version;

use super::changelog;
use crate::Error;
use crate::commands::git;

pub struct Release {
    pub revision: String,
    /// What its tag or its heading calls it.
    pub version: Option<Version>,
}

/// The highest tag `vVERSION`, unless the changelog has a later entry: then the commit that added it.
pub fn last_release(
    root: &Path,
    named: Option<&str>,
    listed: Option<Version>,
) -> Result<Option<Release>, Error> {
    if let Some(revision) = named {
        return Ok(Some(Release { revision: revision.into(), version: None }));
    }
    let unreadable = |error: io::Error| {
        let remedy =
            "keep the project in a git repository with its whole history, or pass `--base`";
        Error::new(root.display(), format!("the last release cannot be found: {error}"), remedy)
    };
    let is_shallow = git::text(root, &["rev-parse", "--is-shallow-repository"]);
    if is_shallow.map_err(unreadable)? == "true" {
        return Err(unreadable(io::Error::other("the clone is shallow")));
    }
    let has_commits = git::has_commits(root);
    let tagged = if has_commits { highest_tag(root).map_err(unreadable)? } else { None };
    let Some(listed) = listed.filter(|listed| Some(listed) > tagged.as_ref()) else {
        let release =
            |it: Version| Release { revision: format!("refs/tags/v{it}"), version: Some(it) };
        return Ok(tagged.map(release));
    };
    let commit = if has_commits { commit_that_added(root, &listed) } else { Ok(None) };
    let revision = commit.map_err(unreadable)?.ok_or_else(|| {
        let remedy = "commit that release first, or take it back and run this again";
        Error::new(changelog::FILE, format!("the entry for {listed} is in no commit"), remedy)
    })?;
    Ok(Some(Release { revision, version: Some(listed) }))
}

/// Tags are the repository's, so they count only where they hold this project at that version.
fn highest_tag(root: &Path) -> io::Result<Option<Version>> {
    let tags = git::text(root, &["tag", "--merged", "HEAD", "--list", "v*"])?;
    let mut versions: Vec<Version> = tags.lines().filter_map(|tag| tag[1..].parse().ok()).collect();
    versions.sort();
    let is_whole_repository = git::text(root, &["rev-parse", "--show-prefix"])?.is_empty();
    let is_ours = |version: &Version| {
        let settings = format!("refs/tags/v{version}:./{}", crate::load::config::FILE);
        let settings = git::text(root, &["show", &settings]).unwrap_or_default();
        let settings = crate::load::config::Config::parse(settings.as_bytes());
        settings.is_ok_and(|it| it.provider.version == version.to_string())
    };
    Ok(versions.into_iter().rfind(|version| is_whole_repository || is_ours(version)))
}

/// The oldest of the latest commits whose changelog has the entry. Later ones only reworded it.
fn commit_that_added(root: &Path, version: &Version) -> io::Result<Option<String>> {
    let commits = git::text(root, &["log", "--topo-order", "--format=%H", "--", changelog::FILE])?;
    let has_entry = |commit: &&str| {
        let text = git::text(root, &["show", &format!("{commit}:./{}", changelog::FILE)]);
        text.is_ok_and(|text| changelog::versions(&text).any(|listed| listed == *version))
    };
    let commits = commits.lines().skip_while(|commit| !has_entry(commit));
    Ok(commits.take_while(has_entry).last().map(String::from))
}
