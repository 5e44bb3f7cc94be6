//! Running Terraform in a folder of its own.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result};
use ccforge_simulator::Simulator;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::output::Run;
use crate::commands::simulate::{Built, Sandbox};

const STATE: &str = "terraform.tfstate";
pub const PLAN_FILE: &str = "saved.tfplan";
pub const SAVE_PLAN: &str = "-out=saved.tfplan";

pub struct Tools {
    pub terraform: PathBuf,
    pub built: Built,
}

/// What Terraform can reach.
pub enum Reach {
    Simulator {
        sandbox: Sandbox,
        _folder: TempDir,
    },
    /// The user's account. Terraform holds this lock while it runs, and outlives a Ctrl-C or a kill
    /// of ccforge, so that what it creates gets into its state.
    Account(File),
}

pub struct Workspace<'a> {
    pub tools: &'a Tools,
    pub folder: PathBuf,
    pub reach: Reach,
    pub variables: BTreeMap<&'static str, OsString>,
}

impl<'a> Workspace<'a> {
    pub fn new(tools: &'a Tools, folder: &Path, reach: Reach) -> Result<Self> {
        let variables = [
            ("TF_CLI_CONFIG_FILE", tools.built.write_cli_config(folder)?.into()),
            ("TF_INPUT", "0".into()),
            ("CHECKPOINT_DISABLE", "1".into()),
            // With a small heap, Terraform spends a third of its time collecting garbage.
            ("GOGC", "600".into()),
        ];
        let workspace = Self { tools, folder: folder.into(), reach, variables: variables.into() };
        workspace.require_provider("")?;
        Ok(workspace)
    }

    /// In a temporary folder, which goes with it.
    pub fn simulated(tools: &'a Tools, simulator: &Simulator, region: &str) -> Result<Self> {
        let temporary = tempfile::tempdir()?;
        let folder = temporary.path().to_owned();
        let sandbox = Sandbox::new(&folder, &tools.built, simulator, region)?;
        Self::new(tools, &folder, Reach::Simulator { sandbox, _folder: temporary })
    }

    /// Terraform decodes every schema that it is served, in every run.
    pub fn serve_only<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) {
        self.variables.insert("CCFORGE_ONLY_TYPES", Vec::from_iter(names).join(",").into());
    }

    pub fn require_provider(&self, module: &str) -> Result<()> {
        let Built { name, source, .. } = &self.tools.built;
        let versions =
            json!({ "terraform": { "required_providers": { name: { "source": source } } } });
        self.write(Path::new(module).join("versions.tf.json"), &versions.to_string())
    }

    /// A kill leaves the old file or the new one.
    pub fn write(&self, name: impl AsRef<Path>, text: &str) -> Result<()> {
        let (file, staged) = (self.folder.join(name), self.folder.join("staged.tmp"));
        fs::create_dir_all(file.parent().unwrap_or(&self.folder))
            .and_then(|()| fs::write(&staged, text))
            .and_then(|()| fs::rename(&staged, &file))
            .with_context(|| format!("cannot write {}", file.display()))
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Run> {
        // A pipe would end Terraform together with its reader.
        let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = self.command()?;
        command.args(arguments).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let status = command.status().context("cannot run Terraform")?;
        Ok(Run::new(status.success(), &text(&mut stdout)?, text(&mut stderr)?))
    }

    /// All that the saved plan holds.
    pub fn shown_plan(&self) -> Result<Value> {
        let mut run = self.run(&["show", "-json", PLAN_FILE])?.checked()?;
        run.messages.pop().context("Terraform showed no plan")
    }

    /// The state file, or null before there is one.
    pub fn state(&self) -> Result<Value> {
        let file = self.folder.join(STATE);
        let bytes = if file.exists() { fs::read(&file)? } else { Vec::new() };
        if bytes.is_empty() {
            return Ok(Value::Null);
        }
        serde_json::from_slice(&bytes).with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn write_state(&self, state: &Value) -> Result<()> {
        self.write(STATE, &state.to_string())
    }

    pub fn edit_state(&self, edit: impl FnOnce(&mut Vec<Value>)) -> Result<()> {
        let mut state = self.state()?;
        let Some(Value::Array(resources)) = state.get_mut("resources") else { return Ok(()) };
        edit(resources);
        self.write_state(&state)
    }

    /// The managed resources in state.
    pub fn instances(&self) -> Result<Vec<Instance>> {
        let (state, mut instances) = (self.state()?, Vec::new());
        let resources = state["resources"].as_array().into_iter().flatten();
        for resource in resources.filter(|resource| resource["mode"] == "managed") {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            for instance in resource["instances"].as_array().into_iter().flatten() {
                let (name, id) = (text(&resource["type"]), text(&instance["attributes"]["id"]));
                instances.push(Instance { address: address(resource), name, id });
            }
        }
        Ok(instances)
    }

    fn command(&self) -> io::Result<Command> {
        let mut command = Command::new(&self.tools.terraform);
        // These would add flags, or put the state elsewhere.
        let prefixes = ["TF_CLI_ARGS", "TF_DATA_DIR", "TF_WORKSPACE", "TF_VAR_"];
        for (name, _) in env::vars_os() {
            if prefixes.iter().any(|it| name.to_string_lossy().starts_with(it)) {
                command.env_remove(&name);
            }
        }
        match &self.reach {
            Reach::Simulator { sandbox, .. } => {
                sandbox.confine(command.stdin(Stdio::null()).env_remove("CCFORGE_RECORD"));
            }
            Reach::Account(lock) => detach(command.stdin(lock.try_clone()?)),
        }
        command.current_dir(&self.folder).envs(&self.variables);
        Ok(command)
    }
}

pub struct Instance {
    /// Without its index.
    pub address: String,
    /// The name of its type in Terraform.
    pub name: String,
    pub id: String,
}

/// The address of an entry of a state's `resources`.
pub fn address(resource: &Value) -> String {
    let parts = ["module", "type", "name"].into_iter().filter_map(|key| resource[key].as_str());
    parts.collect::<Vec<_>>().join(".")
}

fn detach(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
}

fn text(file: &mut File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
