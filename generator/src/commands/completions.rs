//! `ccforge completions`.

use std::process::ExitCode;

use clap_complete::Shell;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(ccforge completions bash)
  ccforge completions fish > ~/.config/fish/completions/ccforge.fish")]
pub struct Args {
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self, mut cli: clap::Command) -> anyhow::Result<ExitCode> {
        // Straight to a closed pipe, clap_complete would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "ccforge", &mut script);
        crate::support::stdout::print(&String::from_utf8(script)?)?;
        Ok(ExitCode::SUCCESS)
    }
}
