//! `ccforge release`: raises the version to fit what has changed, and writes the changelog.

mod changelog;
mod history;
mod version;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use semver::Version;

use self::changelog::Changelog;
use crate::commands::comparison::{Base, Inferred};
use crate::commands::generate::Generation;
use crate::commands::{git, stdout};
use crate::load::config;
use crate::outputs::changes::{self, Class};
use crate::outputs::write;
use crate::{Error, Project};

/// Raise the version to fit what has changed since the last release, and write CHANGELOG.md
///
/// It also generates, because the generated files hold the version. It neither commits nor pushes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge release --dry-run
  ccforge release")]
pub struct Args {
    /// Print the version and the entry, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// The git revision of the last release [default: found from CHANGELOG.md and the tags]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// As for `generate`
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let new = Inferred::new(Project::open(root)?)?;
        if new.provider.resources.is_empty() {
            let remedy = "add some with `ccforge sync`";
            return Err(Error::new(crate::TYPES_DIR, "there is no type to release", remedy).into());
        }
        let changelog = Changelog::read(root)?;
        let present = version::parse(&new.provider.version)?;
        let last = history::last_release(root, self.base.as_deref(), changelog.latest())?;
        let base = match &last {
            Some(last) => Base::at(root, &last.revision, &new.provider)?,
            None => Base::empty(&new.provider)?,
        };
        let report = base.report(&new);

        let (next, headline) = match last {
            None => (present.clone(), "is the first release".to_owned()),
            Some(last) => {
                let released = version::parse(&base.inferred.provider.version)?;
                let released = last.version.into_iter().fold(released, Version::max);
                let worst = Class::ALL.into_iter().find(|class| report.reaches(*class));
                if worst.is_none() && present <= released && !has_new_code(root, &base.commit)? {
                    stdout::print(&format!("Nothing has changed since {released}.\n"))?;
                    return Ok(ExitCode::SUCCESS);
                }
                let counts = Class::ALL.map(|it| format!("{} {}", report.count(it), it.label()));
                let headline = format!("follows {released}: {}", counts.join(", "));
                (version::next(&released, worst, &present), headline)
            }
        };
        let entry = changelog.entry(&next, &changes::changelog::render(&report))?;
        if self.dry_run {
            stdout::print(&format!("{next} {headline}. Nothing was written.\n\n{entry}"))?;
            return Ok(ExitCode::SUCCESS);
        }
        self.write(root, new.project, &next, &changelog.with(&entry))?;
        stdout::print(&format!(
            "{next} {headline}. Read {}, and then:\n  \
             git add --all && git commit --message \"Release {next}\"\n  \
             git tag v{next} && git push origin HEAD v{next}\n",
            changelog::FILE
        ))?;
        Ok(ExitCode::SUCCESS)
    }

    /// Everything that holds the version changes together, or nothing does.
    fn write(
        &self,
        root: &Path,
        old: Project,
        next: &Version,
        changelog: &str,
    ) -> anyhow::Result<()> {
        let settings = version::set(old.sources.get(config::FILE).unwrap_or_default(), next)?;
        let cargo_lock = fs::read_to_string(root.join(CARGO_LOCK)).ok();
        let cargo_lock =
            cargo_lock.and_then(|it| version::lock(&it, &old.config.provider.name, next));
        let project = Project::from_sources(old.sources.with(config::FILE, settings.clone()))?;
        let provider = project.infer()?;
        let generation = Generation::new(root, &project, provider, &self.used_by)?;

        let mut edits = generation.edits();
        edits.write(config::FILE, settings.as_bytes());
        edits.write(changelog::FILE, changelog.as_bytes());
        if let Some(text) = &cargo_lock {
            edits.write(CARGO_LOCK, text.as_bytes());
        }
        edits.apply(root)
    }
}

const CARGO_LOCK: &str = "Cargo.lock";

/// A newer runtime or newer dependencies are worth a release, though no attribute has changed.
fn has_new_code(root: &Path, commit: &str) -> anyhow::Result<bool> {
    let arguments =
        ["diff", "--name-only", commit, "--", "generated", "docs", "runtime", CARGO_LOCK];
    Ok(!git::text(root, &arguments).context("git cannot list the changed files")?.is_empty())
}
