//! A Terraform working folder that can reach nothing but its simulator.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::{env, fs};

use ccforge_simulator::{Operation, Options, Simulator};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::facts::facts_of;
use crate::{Provider, Run, Running, terraform};

/// The only variables that Terraform inherits.
const INHERITED: [&str; 5] = ["PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "TF_LOG"];

/// Methods assert that Terraform succeeds, apart from `try_*`, `validate`, `run` and `spawn`.
pub struct Workspace {
    pub cloud: Arc<Simulator>,
    provider: &'static Provider,
    folder: TempDir,
    environment: BTreeMap<String, OsString>,
}

impl Workspace {
    /// An empty workspace with a faithful simulator of the provider's types.
    pub fn new(provider: &'static Provider) -> Self {
        Self::with_options(provider, Options::default())
    }

    /// Unless the options bring facts, the simulator knows only the essentials of the overrides.
    pub fn with_options(provider: &'static Provider, mut options: Options) -> Self {
        if options.facts.is_empty() {
            options.facts = facts_of(provider).essentials.clone();
        }
        Self::with_cloud(
            provider,
            Arc::new(Simulator::start(&provider.catalog, options).expect("cannot listen")),
        )
    }

    /// The simulator acts out every behaviour in our overrides and the provider's.
    pub fn with_facts(provider: &'static Provider) -> Self {
        let facts = facts_of(provider).all.clone();
        Self::with_options(provider, Options { facts, ..Options::default() })
    }

    pub fn with_cloud(provider: &'static Provider, cloud: Arc<Simulator>) -> Self {
        let folder = tempfile::tempdir().expect("cannot make a temporary folder");
        let environment = (INHERITED.iter())
            .filter_map(|&name| Some((name.to_owned(), env::var_os(name)?)))
            .collect();
        let (home, endpoint) = (folder.path().to_owned(), cloud.endpoint());
        let mut workspace = Self { cloud, provider, folder, environment };
        workspace
            .set_env("HOME", &home)
            .set_env("USERPROFILE", &home)
            .set_env("TF_CLI_CONFIG_FILE", home.join("cli.tfrc"))
            .set_env("TF_INPUT", "0")
            .set_env("CHECKPOINT_DISABLE", "1")
            .set_env("AWS_EC2_METADATA_DISABLED", "true")
            .set_env("AWS_ENDPOINT_URL", endpoint)
            .set_env("AWS_REGION", "us-east-1")
            .set_env("AWS_ACCESS_KEY_ID", "test")
            .set_env("AWS_SECRET_ACCESS_KEY", "test")
            .switch_provider(provider);
        workspace
    }

    /// Another workspace, with no configuration or state, on the same provider and simulator.
    pub fn sibling(&self) -> Self {
        Self::with_cloud(self.provider, Arc::clone(&self.cloud))
    }

    /// Keeps configuration, state and simulator, as when a user upgrades.
    pub fn switch_provider(&mut self, provider: &'static Provider) {
        self.provider = provider;
        let Provider { name, source, binary, .. } = provider;
        let folder = binary.parent().expect("a binary is in a folder");
        self.write_file("cli.tfrc", &format!("provider_installation {{\n  dev_overrides {{\n    {source:?} = {folder:?}\n  }}\n}}\n"));
        let versions =
            json!({ "terraform": { "required_providers": { name: { "source": source } } } });
        self.write_file("versions.tf.json", &versions.to_string());
    }

    pub fn set_env(&mut self, name: &str, value: impl Into<OsString>) -> &mut Self {
        self.environment.insert(name.to_owned(), value.into());
        self
    }

    pub fn unset_env(&mut self, name: &str) -> &mut Self {
        self.environment.remove(name);
        self
    }

    /// The working folder, which is also `HOME`.
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Replaces the configuration.
    pub fn write(&self, configuration: impl AsRef<str>) -> &Self {
        self.write_file("main.tf", configuration.as_ref())
    }

    /// Replaces the body of the provider block. Without one, the environment configures the provider.
    pub fn write_provider(&self, body: impl AsRef<str>) -> &Self {
        self.write_file(
            "provider.tf",
            &format!("provider {:?} {{\n{}\n}}\n", self.provider.name, body.as_ref()),
        )
    }

    pub fn write_file(&self, name: &str, text: &str) -> &Self {
        let path = self.path().join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(self.path()))
            .and_then(|()| fs::write(&path, text));
        written.unwrap_or_else(|error| panic!("cannot write {name}: {error}"));
        self
    }

    /// Edits the only resource of a type behind Terraform's back.
    #[track_caller]
    pub fn drift(&self, type_name: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        self.cloud.change(type_name, &self.cloud.identifier(type_name), edit);
        self
    }

    /// The paths that the latest update touched, in order of name.
    #[track_caller]
    pub fn patched_paths(&self) -> Vec<String> {
        let patch =
            self.cloud.calls_of(Operation::Update).pop().expect("nothing was updated").patch();
        let paths = patch
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|operation| operation["path"].as_str());
        paths.map(str::to_owned).collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub fn validate(&self) -> Run {
        self.run(&["validate", "-json"])
    }

    #[track_caller]
    pub fn apply(&self) -> Run {
        self.try_apply().assert_success()
    }

    pub fn try_apply(&self) -> Run {
        self.run(&["apply", "-json", "-auto-approve"])
    }

    /// Saves what the service reports, and changes nothing there.
    #[track_caller]
    pub fn refresh(&self) -> Run {
        self.run(&["apply", "-json", "-auto-approve", "-refresh-only"]).assert_success()
    }

    #[track_caller]
    pub fn import(&self, address: &str, id: &str) -> Run {
        self.try_import(address, id).assert_success()
    }

    /// `terraform import` has no `-json`, so its errors are in `stderr`.
    pub fn try_import(&self, address: &str, id: &str) -> Run {
        self.run(&["import", "-no-color", address, id])
    }

    #[track_caller]
    pub fn destroy(&self) -> Run {
        self.run(&["destroy", "-json", "-auto-approve"]).assert_success()
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Running::start(self.command(arguments)).wait()
    }

    /// Starts Terraform in a process group of its own, so that it can be interrupted.
    pub fn spawn(&self, arguments: &[&str]) -> Running {
        let mut command = self.command(arguments);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        Running::start(command)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(&terraform().program);
        command.args(arguments);
        command
    }

    /// Any program, in the working folder and with Terraform's environment.
    pub fn program(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path()).env_clear().envs(&self.environment);
        command
    }

    /// The state file, or null before there is one.
    pub fn state(&self) -> Value {
        let bytes = fs::read(self.path().join("terraform.tfstate")).unwrap_or_default();
        if bytes.is_empty() {
            Value::Null
        } else {
            serde_json::from_slice(&bytes).expect("the state is not JSON")
        }
    }

    /// Leaves the resources in the service, and Terraform without a record of them.
    pub fn forget_state(&self) -> &Self {
        self.write_file("terraform.tfstate", "")
    }

    pub fn write_state(&self, state: &Value) -> &Self {
        self.write_file("terraform.tfstate", &state.to_string())
    }

    /// The instances in state by address, each with its `attributes`, `status`, `private` and so on.
    pub fn instances(&self) -> BTreeMap<String, Value> {
        let mut instances = BTreeMap::new();
        for resource in self.state()["resources"].as_array().into_iter().flatten() {
            let mode = (resource["mode"] == "data").then_some("data");
            let parts = [
                resource["module"].as_str(),
                mode,
                resource["type"].as_str(),
                resource["name"].as_str(),
            ];
            let address = parts.into_iter().flatten().collect::<Vec<_>>().join(".");
            for instance in resource["instances"].as_array().into_iter().flatten() {
                let key =
                    instance.get("index_key").map(|key| format!("[{key}]")).unwrap_or_default();
                instances.insert(format!("{address}{key}"), instance.clone());
            }
        }
        instances
    }

    /// The attributes of one resource or data source in state.
    #[track_caller]
    pub fn attributes(&self, address: &str) -> Value {
        match self.instances().get_mut(address) {
            Some(instance) => instance["attributes"].take(),
            None => panic!("state has no {address}, only {:?}", self.instances().keys()),
        }
    }

    /// The value of an output in state.
    pub fn output(&self, name: &str) -> Value {
        self.state()["outputs"][name]["value"].clone()
    }
}
