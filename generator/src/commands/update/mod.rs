//! `ccforge update`.

/// Not built yet
#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, _root: &std::path::Path) -> anyhow::Result<std::process::ExitCode> {
        anyhow::bail!("`ccforge update` is not built yet")
    }
}
