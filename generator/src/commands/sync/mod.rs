//! `ccforge sync`: brings `schemas/types/` up to date with a source.
//!
//! The whole source is read and checked before the first file changes.

mod canonical;
mod download;
mod source;

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rayon::prelude::*;

use self::source::Incoming;
use crate::load::cfn::Schema;
use crate::{Error, Errors, Result, Sources, TYPES_DIR};

/// Add and update schemas/types/ from AWS, a URL, a zip, a folder or a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge sync --region eu-west-1
  ccforge sync --from CloudformationSchema.zip --prune
  aws cloudformation describe-type --type RESOURCE --type-name My::Own::Thing | ccforge sync --from -")]
pub struct Args {
    /// A URL, zip, folder or file, or - for standard input [default: AWS's bundle for the region]
    #[arg(long, value_name = "SOURCE")]
    from: Option<PathBuf>,
    /// The region whose public bundle to download
    #[arg(long, default_value = "us-east-1", conflicts_with = "from")]
    region: String,
    /// Also remove the schemas of types that the source does not have
    #[arg(long)]
    prune: bool,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = crate::outputs::write::take_turn(root);
        let sources = Sources::read(root)?;
        let from = match self.from {
            Some(from) => from,
            None => download::bundle_url(&self.region)?.into(),
        };
        let incoming = source::read(&from)?;
        let plan = Plan::new(&sources, &incoming, self.prune)?;
        plan.apply(root).map_err(|error| {
            Error::new(TYPES_DIR, error, "make the folder writable, and sync again")
        })?;
        crate::commands::stdout::print(&plan.summary(incoming.len(), self.prune))?;
        Ok(ExitCode::SUCCESS)
    }
}

/// The name that AWS's bundle uses. A type name has only letters, digits and colons.
fn file_name(type_name: &str) -> String {
    format!("{}.json", type_name.replace("::", "-").to_ascii_lowercase())
}

#[derive(Default)]
struct Plan<'a> {
    /// Contents by file name.
    writes: BTreeMap<&'a str, &'a [u8]>,
    /// Paths in the project.
    removals: Vec<&'a str>,
    added: usize,
    /// The types that the project has and the source lacks.
    absent: Vec<String>,
}

impl<'a> Plan<'a> {
    fn new(
        sources: &'a Sources,
        incoming: &'a BTreeMap<String, Incoming>,
        prune: bool,
    ) -> Result<Self> {
        let path_of = |name: &str| format!("{TYPES_DIR}/{name}");
        // What does not parse is not ours to remove, though a synced type may take its name.
        let files: Vec<_> = sources.under(TYPES_DIR).collect();
        let held: Vec<_> = files
            .into_par_iter()
            .filter_map(|(path, bytes)| Some((path, Schema::parse(path, bytes).ok()?.type_name)))
            .collect();

        let mut plan = Self::default();
        let mut errors = Errors::default();
        let mut new: BTreeMap<_, _> = incoming.iter().collect();
        for (path, type_name) in held {
            let name = file_name(&type_name);
            new.remove(&name);
            if incoming.contains_key(&name) {
                plan.removals.extend((path != path_of(&name)).then_some(path));
                continue;
            }
            let present_name = path[TYPES_DIR.len() + 1..].to_ascii_lowercase();
            if prune {
                plan.removals.push(path);
            } else if let Some(other) = incoming.get(&present_name) {
                let message =
                    format!("it holds {type_name}, but {} needs its name", other.type_name);
                errors.push(Error::new(path, message, format!("rename it to {name}")));
            }
            plan.absent.push(type_name);
        }
        plan.added = new.len();
        plan.writes = incoming
            .iter()
            .map(|(name, schema)| (name.as_str(), schema.bytes.as_slice()))
            .filter(|(name, bytes)| sources.get(&path_of(name)) != Some(bytes))
            .collect();
        errors.or(plan)
    }

    /// Stages every file first, so that a full disk changes nothing.
    fn apply(&self, root: &Path) -> io::Result<()> {
        let types = root.join(TYPES_DIR);
        fs::create_dir_all(&types)?;
        let staging = tempfile::Builder::new().prefix(".sync").tempdir_in(&types)?;
        for (name, bytes) in &self.writes {
            fs::write(staging.path().join(name), bytes)?;
        }
        // Removals come first: where case is ignored, an old name may be the same as a new one.
        for path in &self.removals {
            fs::remove_file(root.join(path))?;
        }
        for name in self.writes.keys() {
            fs::rename(staging.path().join(name), types.join(name))?;
        }
        Ok(())
    }

    fn summary(&self, total: usize, pruned: bool) -> String {
        let removed = if pruned { self.absent.as_slice() } else { &[] };
        let mut lines: Vec<_> = removed.iter().map(|name| format!("removed {name}")).collect();
        lines.push(format!(
            "{TYPES_DIR}: {} added, {} updated, {} unchanged, {} removed",
            self.added,
            self.writes.len() - self.added,
            total - self.writes.len(),
            removed.len()
        ));
        if !pruned && !self.absent.is_empty() {
            let kept = self.absent.len();
            lines.push(format!("{kept} not in the source and kept; `--prune` removes them"));
        }
        lines.join("\n") + "\n"
    }
}
