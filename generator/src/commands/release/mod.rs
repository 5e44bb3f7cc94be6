//! `ccforge release`: raises the version to fit what has changed, and writes the changelog.

mod changelog;
mod history;
mod version;
mod waiting;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use semver::Version;

use self::changelog::Changelog;
use self::version::Wish;
use crate::commands::comparison::{Base, Inferred};
use crate::commands::{git, stored};
use crate::generate::Generation;
use crate::load::config;
use crate::load::policy::{Class, Policy};
use crate::outputs::changes::{self, Report};
use crate::outputs::write;
use crate::support::stdout;
use crate::{Error, Sources};

/// Raise the version to fit what has changed since the last release, and write CHANGELOG.md
///
/// It also generates, because the generated files hold the version. It neither commits nor pushes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge release --dry-run
  ccforge release
  ccforge release --version 1.83.0
  ccforge release --major")]
pub struct Args {
    /// Print the version and the entry, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Release as this version. It must follow the last one, and may not hide a break
    #[arg(long, value_name = "VERSION", value_parser = version::from_flag)]
    version: Option<Version>,
    /// Make a major release, with the newest schema of each held type, and without the attributes
    /// that `update` kept
    #[arg(long)]
    major: bool,
    /// Only print the present version's entry, as notes for a release on GitHub. If it is too long
    /// for that, it ends in a link to the changelog at this URL
    #[arg(long, value_name = "URL", conflicts_with_all = ["dry_run", "version", "major", "base", "used_by"])]
    notes: Option<String>,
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
        let before = Sources::read(root)?;
        if let Some(url) = &self.notes {
            let config = config::Config::parse(before.get(config::FILE).unwrap_or_default())?;
            let version = version::parse(&config.provider.version)?;
            stdout::print(&Changelog::read(root)?.notes(&version, url)?)?;
            return Ok(ExitCode::SUCCESS);
        }
        let sources = if self.major { waiting::take_in(before.clone())? } else { before.clone() };
        let new = Inferred::for_generation(sources)?;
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

        let wish = Wish { exact: self.version.clone(), major: self.major };
        let (next, headline) = match last {
            None => (wish.first(&present), "is the first release".to_owned()),
            Some(last) => {
                let released = version::parse(&base.inferred.provider.version)?;
                let released = last.version.into_iter().fold(released, Version::max);
                let worst = Class::ALL.into_iter().find(|class| report.reaches(*class));
                let is_asked_for = wish.is_stated() || present > released;
                if worst.is_none() && !is_asked_for && !has_new_code(root, &base.commit)? {
                    stdout::print(&format!("Nothing has changed since {released}.\n"))?;
                    return Ok(ExitCode::SUCCESS);
                }
                let counts = Class::ALL.map(|it| format!("{} {}", report.count(it), it.label()));
                let headline = format!("follows {released}: {}", counts.join(", "));
                (wish.after(&released, worst, &present)?, headline)
            }
        };
        let entry = changes::changelog::render(&report, &waiting::held(&new)?);
        let entry = changelog.entry(&next, &entry)?;
        warn_of_idle_acceptances(&new.project.config.policy, &report);
        if self.dry_run {
            stdout::print(&format!("{next} {headline}. Nothing was written.\n\n{entry}"))?;
            return Ok(ExitCode::SUCCESS);
        }
        self.write(root, &before, new, &next, &changelog.with(&entry))?;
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
        before: &Sources,
        Inferred { project: mut new, mut provider }: Inferred,
        next: &Version,
        changelog: &str,
    ) -> anyhow::Result<()> {
        let settings = version::set(new.sources.get(config::FILE).unwrap_or_default(), next)?;
        new.config = config::Config::parse(settings.as_bytes())?;
        new.sources.0.insert(config::FILE.into(), settings.into());
        provider.version = next.to_string();
        let cargo_lock = fs::read_to_string(root.join(CARGO_LOCK)).ok();
        let cargo_lock = cargo_lock.and_then(|it| version::lock(&it, &provider.name, next));
        let generation = Generation::new(root, &new, provider, &self.used_by)?;

        let mut edits = generation.edits();
        stored::add_edits(&mut edits, before, &new.sources);
        edits.write(changelog::FILE, changelog.as_bytes());
        if let Some(text) = &cargo_lock {
            edits.write(CARGO_LOCK, text.as_bytes());
        }
        edits.apply(root)
    }
}

/// Such an entry is misspelt, or was for an earlier release and would let a later break through.
fn warn_of_idle_acceptances(policy: &Policy, report: &Report) {
    for idle in policy.accept.iter().filter(|acceptance| !report.needs(acceptance)) {
        let message =
            format!("this release has no break of {} under {}", idle.type_name, idle.rule.id());
        let remedy = "delete the entry if it has been released, and else correct it";
        eprintln!("warning: {}", Error::new(config::FILE, message, remedy).at("policy.accept"));
    }
}

const CARGO_LOCK: &str = "Cargo.lock";

/// A newer runtime or newer dependencies are worth a release, though no attribute has changed.
fn has_new_code(root: &Path, commit: &str) -> anyhow::Result<bool> {
    let arguments =
        ["diff", "--name-only", commit, "--", "generated", "docs", "runtime", CARGO_LOCK];
    Ok(!git::text(root, &arguments).context("git cannot list the changed files")?.is_empty())
}
