//! The `ccforge` command as a process, in a copy of a provider's project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use walkdir::WalkDir;

use crate::{Provider, Run, Running, Workspace, terraform};

pub struct Ccforge {
    program: PathBuf,
    provider: &'static Provider,
    /// Holds the copy. Its simulator is the only account that the command can reach.
    pub workspace: Workspace,
}

impl Ccforge {
    /// `program` is `env!("CARGO_BIN_EXE_command")`, which only a test can name.
    pub fn new(program: &str, provider: &'static Provider) -> Self {
        Self::in_workspace(program, provider, Workspace::new(provider))
    }

    pub fn in_workspace(program: &str, provider: &'static Provider, workspace: Workspace) -> Self {
        let ccforge = Self { program: program.into(), provider, workspace };
        for folder in ["schemas", "generated/src"] {
            let entries = WalkDir::new(provider.project.join(folder)).into_iter().flatten();
            for file in entries.filter(|entry| entry.file_type().is_file()) {
                let relative = file.path().strip_prefix(&provider.project).expect("it is below");
                let copy = ccforge.project().join(relative);
                let copied = fs::create_dir_all(copy.parent().unwrap_or(Path::new("")));
                copied.and_then(|()| fs::copy(file.path(), copy)).expect("cannot copy the project");
            }
        }
        ccforge
    }

    pub fn project(&self) -> PathBuf {
        self.workspace.path().join("project")
    }

    /// It runs in the workspace's folder, and `test` and `simulate` take the provider as it is built.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.workspace.program(&self.program);
        command.env("CCFORGE_TERRAFORM", &terraform().program);
        command.arg("-C").arg(self.project()).arg(arguments[0]);
        if matches!(arguments[0], "test" | "simulate") {
            command.arg("--provider").arg(&self.provider.binary);
        }
        command.args(&arguments[1..]);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Running::start(self.command(arguments)).wait()
    }

    pub fn test(&self, arguments: &[&str]) -> Run {
        self.run(&[&["test"], arguments].concat())
    }
}
