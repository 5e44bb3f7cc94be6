//! `ccforge sync`: brings `schemas/types/` up to date with a source.
//!
//! The whole source is read and checked before the first file changes.
//!
//! # What sync reads
//!
//! A download is tried four times. It follows `ALL_PROXY`, `HTTPS_PROXY` or `HTTP_PROXY`, whichever
//! is set first, and `NO_PROXY`. It trusts the system's certificates, or those that `SSL_CERT_FILE`
//! and `SSL_CERT_DIR` name.
//!
//! A file holds schemas, or what `aws cloudformation describe-type` prints for one type or for
//! several in a row, in JSON or in YAML. It may be UTF-8, or UTF-16 with a byte-order mark. In a
//! folder or a zip, hidden files are passed over, and so are those that neither start with `{` nor
//! end in `.json`, `.yaml`, `.yml` or `.template`. Unpack any archive other than a zip first.
//!
//! Each type is stored under a name like `aws-ec2-vpc.json`, in place of whichever file held it.
//! Keys are sorted, and so are the lists whose order means nothing: `required`, `enum`, `type`,
//! `dependencies`, `permissions` and the lists of pointers. `primaryIdentifier`, alternatives and
//! defaults keep their order.
//!
//! Of a folder that holds `.rpdk-config`, as `cfn init` makes them, only the schema of the project's
//! type is read. In any folder, a `$ref` to another file has its target copied into the schema's
//! `definitions`. One that leads out of the folder given to `--from`, by `..` or by a link, is an
//! error.
//!
//! A source may hold 256 MiB, packed or unpacked, and a zip 100,000 entries. One schema may hold
//! 8 MiB, as given or once indented, and so may one file of a folder or a zip.

mod canonical;
mod documents;
mod download;
mod plan;
mod references;
mod source;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use self::plan::Policy;
use self::plan::Synced;
use crate::commands::{holds, stored};
use crate::outputs::write::{self, Edits};
use crate::support::stdout;
use crate::{Sources, TYPES_DIR};

/// Add and update schemas/types/ from AWS, a URL, a zip, a folder, a `cfn init` project or a file
#[derive(clap::Args)]
#[command(
    after_help = "A file holds schemas, or what `describe-type` prints for one type or for several, in JSON or YAML.

Examples:
  ccforge sync --region eu-west-1
  ccforge sync --from CloudformationSchema.zip --prune
  ccforge sync --from ../acme-shop-queue
  aws cloudformation describe-type --type RESOURCE --type-name My::Own::Thing | ccforge sync --from -"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    policy: Policy,
}

#[derive(clap::Args)]
pub struct Source {
    /// A URL, zip, folder or file, or - for standard input [default: AWS's bundle for the region]
    #[arg(long, value_name = "SOURCE")]
    pub from: Option<PathBuf>,
    /// The region whose public bundle to download
    #[arg(long, default_value = "us-east-1", conflicts_with = "from")]
    pub region: String,
}

impl Args {
    pub(crate) fn run(self, root: &Path) -> anyhow::Result<ExitCode> {
        let _turn = write::take_turn(root);
        let sources = Sources::read(root)?;
        let synced = self.source.sync(&sources, self.policy)?;
        let mut edits = Edits::default();
        stored::add_edits(&mut edits, &sources, &synced.sources);
        edits.apply_from(root, &root.join(TYPES_DIR))?;
        stdout::print(&synced.summary)?;
        stdout::print(&holds::report(&synced.sources)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Source {
    /// What a sync would make of a project. It changes no file.
    pub fn sync(&self, sources: &Sources, policy: Policy) -> crate::Result<Synced> {
        let incoming = match &self.from {
            Some(from) => source::read(from)?,
            None => source::read(Path::new(&download::bundle_url(&self.region)?))?,
        };
        plan::apply(sources, &incoming, policy)
    }
}
