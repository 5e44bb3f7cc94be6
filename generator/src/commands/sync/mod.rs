//! `ccforge sync`: brings `schemas/types/` up to date with a source.
//!
//! The whole source is read and checked before the first file changes.

mod canonical;
mod download;
mod plan;
mod references;
mod source;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use self::plan::{Plan, Policy};
use crate::commands::{holds, stdout};
use crate::outputs::write;
use crate::{Sources, TYPES_DIR};

/// Add and update schemas/types/ from AWS, a URL, a zip, a folder, a `cfn init` project or a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ccforge sync --region eu-west-1
  ccforge sync --from CloudformationSchema.zip --prune
  ccforge sync --from ../acme-shop-queue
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
    /// Add new types only if the project has most of the source's, for a sync that runs unattended
    #[arg(long)]
    update: bool,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let sources = Sources::read(root)?;
        let from = match self.from {
            Some(from) => from,
            None => download::bundle_url(&self.region)?.into(),
        };
        let incoming = source::read(&from)?;
        let plan =
            Plan::new(&sources, &incoming, Policy { prune: self.prune, update: self.update })?;
        plan.edits.apply_from(root, &root.join(TYPES_DIR))?;
        stdout::print(&plan.summary())?;
        if sources.get(holds::FILE).is_some() {
            stdout::print(&holds::report(&Sources::read(root)?)?)?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
