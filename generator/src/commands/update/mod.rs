//! `ccforge update`: the week's schemas, without what would break the provider's users.
//!
//! All of it happens in memory, and then every file changes or none does.

mod avert;
pub(super) mod kept;
mod verdict;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use self::avert::Averted;
use crate::commands::comparison::{Base, Inferred};
use crate::commands::holds::{Holds, Shelf};
use crate::commands::{diff, git, stored, sync};
use crate::generate::Generation;
use crate::load::policy::Rule;
use crate::model::Provider;
use crate::outputs::changes::markdown::{self, Section};
use crate::outputs::write;
use crate::{Sources, TYPES_DIR};

/// Sync, hold back whatever would break users, generate, and print the report of changes
///
/// An attribute that a schema drops is kept, deprecated. Any other break holds its type at the
/// schema that it has, until the break goes away or `release --major` takes it in. `[policy]` in
/// ccforge.toml says what counts as a break. It never removes a type, and it does not commit.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge update
  ccforge update --from CloudformationSchema.zip --output report.md")]
pub struct Args {
    #[command(flatten)]
    source: sync::Source,
    /// Write the report to this file, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// As for `generate`
    #[arg(long, value_name = "DIR")]
    used_by: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let working = Sources::read(root)?;
        let committed = last_commit(root)?;

        // Each of its own holds is decided afresh, which is how one ends by itself.
        let mut shelf = Shelf::open(working.clone())?;
        let retried = shelf.holds.types.iter().filter(|(_, hold)| hold.by_update);
        let retried: BTreeSet<_> = retried.map(|(type_name, _)| type_name.clone()).collect();
        retried.iter().try_for_each(|type_name| shelf.let_go(type_name))?;
        let synced =
            self.source.sync(&shelf.close()?, sync::Policy { prune: false, update: true })?;

        let mut shelf = Shelf::open(synced.sources)?;
        let at_head = committed.as_ref().map(|(_, sources)| sources);
        let averted = avert::breaks(&mut shelf, &working, at_head, &synced.offered)?;
        let new = Inferred::for_generation(shelf.close()?)?;

        let (commit, sources) = committed.unwrap_or_else(|| (String::new(), working.clone()));
        let base = Base::of(commit, sources, &new.provider).context("before the update")?;
        let report = base.advise(base.report(&new), &new);
        let mut sections = holds(&Holds::of(&new.project.sources)?, &averted, &retried);
        sections.extend([unusable(&averted), left_the_source(&new.provider, &synced.offered)]);
        let text = markdown::render(&report, &sections);

        let Inferred { project, provider } = new;
        let generation = Generation::new(root, &project, provider, &self.used_by)?;
        let mut edits = generation.edits();
        stored::add_edits(&mut edits, &working, &project.sources);
        edits.apply(root)?;
        eprint!("{}", synced.summary);
        diff::deliver(&text, self.output.as_deref())?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The commit and its files, if the project is in a repository that has its schemas.
fn last_commit(root: &Path) -> anyhow::Result<Option<(String, Sources)>> {
    if !git::has_commits(root) {
        return Ok(None);
    }
    let (commit, sources) = git::read(root, "HEAD")?;
    let has_schemas = sources.under(TYPES_DIR).next().is_some();
    Ok(if has_schemas { Some((commit, sources)) } else { None })
}

/// `retried` are the types that `update` held before this run.
fn holds(holds: &Holds, averted: &Averted, retried: &BTreeSet<String>) -> Vec<Section> {
    let (mut newly, mut still) = (Vec::new(), Vec::new());
    for (type_name, hold) in &holds.types {
        let rules = averted.held.get(type_name);
        let ids: String =
            rules.into_iter().flatten().map(|it| format!(" (`{}`)", Rule::id(*it))).collect();
        let is_new = rules.is_some() && !retried.contains(type_name);
        let list = if is_new { &mut newly } else { &mut still };
        list.push(format!("`{type_name}`{ids}: {}", hold.reason_in_markdown()));
    }
    let ended = retried.iter().filter(|type_name| holds.find(type_name).is_none());
    vec![
        Section {
            title: "Newly held",
            introduction: "These keep their schemas until the break goes away, or until `ccforge \
                           release --major`. To let one go sooner, give its `type`, the `rule` and \
                           a `reason` under `[[policy.accept]]` in `schemas/ccforge.toml`, and \
                           update again.",
            items: newly,
        },
        Section {
            title: "No longer held",
            introduction: "Their newest schemas break nothing.",
            items: ended.map(|type_name| format!("`{type_name}`")).collect(),
        },
        Section {
            title: "Still held",
            introduction: "Their newest schemas are in `schemas/waiting/`.",
            items: still,
        },
    ]
}

fn unusable(averted: &Averted) -> Section {
    Section {
        title: "New types that are left out",
        introduction: "No resource can be made of their schemas. The next update tries them again.",
        items: averted.unusable.iter().map(|(name, why)| format!("`{name}`: {why}")).collect(),
    }
}

/// A source says nothing of other organisations' types, nor of any if it has only a few.
fn left_the_source(provider: &Provider, offered: &BTreeSet<String>) -> Section {
    let offered: BTreeSet<_> = offered.iter().map(|name| name.to_ascii_lowercase()).collect();
    let organisation = |name: &str| name.split(':').next().map(str::to_ascii_lowercase);
    let organisations: BTreeSet<_> = offered.iter().map(|name| organisation(name)).collect();
    let expected = provider.resources.iter().map(|resource| &resource.type_name);
    let (absent, present): (Vec<_>, Vec<_>) = expected
        .filter(|name| organisations.contains(&organisation(name)))
        .partition(|name| !offered.contains(&name.to_ascii_lowercase()));
    let gone = if present.len() >= absent.len() { absent } else { Vec::new() };
    Section {
        title: "No longer in the source",
        introduction: "These stay as they are. If one is gone for good, tell its users with \
                       `deprecated` in a `[[resource]]` override, and delete its schema before a \
                       major release.",
        items: gone.iter().map(|name| format!("`{name}`")).collect(),
    }
}
