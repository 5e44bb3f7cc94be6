//! The commands that maintain a project, run as a user runs them.

mod check;
mod diff;
mod generate;
mod hold;
mod init;
mod lint;
mod release;
mod sync;
mod sync_project;
mod trust;
mod update;
mod used_by;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

/// A temporary folder that holds a project in `project/`, and whatever a test puts beside it.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        fs::create_dir_all(sandbox.path("project/schemas/types")).unwrap();
        sandbox
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Every file below a folder, by its path from there.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        fn collect(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let name = format!("{prefix}{}", entry.file_name().display());
                if entry.path().is_dir() {
                    collect(&entry.path(), &format!("{name}/"), files);
                } else {
                    files.insert(name, fs::read(entry.path()).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        collect(&self.path(folder), "", &mut files);
        files
    }

    fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Git in the sandbox's own folder, with arguments that are split at spaces.
    #[track_caller]
    fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path("")).env("GIT_CONFIG_GLOBAL", self.path("none"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
        printed(0, git.args(arguments.split(' ')).output().unwrap())
    }

    fn commit(&self) {
        for arguments in ["init", "add --all", "commit --allow-empty --message=Test"] {
            self.git(arguments);
        }
    }

    /// `ccforge -C project`, with arguments that are split at spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ccforge"));
        command.current_dir(self.0.path()).args(["-C", "project"]).args(arguments.split(' '));
        for proxy in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
            command.env_remove(proxy).env_remove(proxy.to_lowercase());
        }
        command
    }

    /// Standard output, then standard error, of a command that must exit with `status`.
    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> String {
        printed(status, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    fn run(&self, arguments: &str) -> String {
        self.exits(0, arguments)
    }

    /// The errors of a command that must fail and leave every file as it was.
    #[track_caller]
    fn refuses(&self, arguments: &str) -> String {
        let before = self.files("");
        let errors = self.exits(2, arguments);
        assert!(before == self.files(""), "a failed `{arguments}` changed a file");
        errors.replace('\\', "/")
    }
}

#[track_caller]
fn printed(status: i32, output: Output) -> String {
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

/// The smallest schema that gives a resource.
fn schema(type_name: &str) -> Value {
    let handler = json!({ "permissions": [] });
    json!({
        "typeName": type_name,
        "properties": { "Arn": { "type": "string" }, "Size": { "type": "integer" } },
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": {
            "create": handler, "read": handler, "update": handler, "delete": handler, "list": handler
        },
    })
}
