//! `cargo xtask sweep`: `ccforge test` in all its modes, with this repository's exceptions.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use crate::{ccforge, repository, terraform};

/// Take every type through its whole life, under real Terraform against the simulator
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask sweep --from CloudformationSchema.zip\n  cargo xtask sweep AWS::EC2::VPC --values filled --service hostile"
)]
pub struct Args {
    /// The types to sweep, in either spelling [default: all]
    types: Vec<OsString>,
    /// A zip or folder of schemas to generate the provider from [default: the one in generated/]
    #[arg(long, value_name = "SOURCE")]
    from: Option<PathBuf>,
    /// Use only these values: example, minimal or filled
    #[arg(long, default_value = "minimal,filled")]
    values: OsString,
    /// Run only against these services
    #[arg(long, default_value = "faithful,hostile,informed")]
    service: OsString,
    /// Sweep only so many of the types
    #[arg(long, value_name = "COUNT")]
    sample: Option<OsString>,
    /// Decides the sample, the optional attributes and what the hostile service does
    #[arg(long)]
    seed: Option<OsString>,
    /// How many Terraform runs go at once [default: two for each core]
    #[arg(long, short)]
    jobs: Option<OsString>,
}

impl Args {
    pub fn run(self) -> Result<ExitCode> {
        let options = [
            ("--terraform", Some(terraform::find_or_install()?.into())),
            ("--exceptions", Some(repository().join("acceptance/sweep-exceptions.toml").into())),
            ("--values", Some(self.values)),
            ("--service", Some(self.service)),
            ("--sample", self.sample),
            ("--seed", self.seed),
            ("--jobs", self.jobs),
        ];
        let mut test = vec![OsString::from("test")];
        test.extend(
            options.into_iter().filter_map(|(flag, it)| Some([flag.into(), it?])).flatten(),
        );
        test.extend(self.types);
        let Some(source) = self.from else { return ccforge(repository(), test) };
        test.push("--release".into());
        ccforge(&project_of(source)?, test)
    }
}

/// A project under `target/` with all those types, and this repository's runtime.
fn project_of(source: PathBuf) -> Result<PathBuf> {
    let root = repository().join("target/sweep");
    if root.join("schemas").exists() {
        fs::remove_dir_all(root.join("schemas"))?;
    }
    fs::create_dir_all(root.join("schemas/types"))?;
    let config = format!("runtime.path = {:?}\n", repository().join("runtime"));
    fs::write(root.join("schemas/ccforge.toml"), config)?;
    let workspace = "[workspace]\nmembers = [\"generated\"]\nresolver = \"3\"\n";
    fs::write(root.join("Cargo.toml"), workspace)?;
    fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock"))?;
    ccforge(&root, vec!["sync".into(), "--from".into(), source.into()])?;
    ccforge(&root, vec!["generate".into()])?;
    Ok(root)
}
