//! `ccforge learn`.

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _root: &std::path::Path) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!("`ccforge learn` is not built yet")
    }
}
