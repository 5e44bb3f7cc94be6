//! Times `terraform plan` with a provider that `terraform init` installed from a filesystem mirror.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::measure::{self, Measure};
use crate::dist::host_platform;

/// A plan that only creates calls no service. Should a provider try, this hangs up on it.
pub fn dead_end() -> Result<String> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let endpoint = format!("http://{}", listener.local_addr()?);
    thread::spawn(move || listener.incoming().for_each(drop));
    Ok(endpoint)
}

pub struct Planner<'a> {
    pub terraform: &'a Path,
    pub endpoint: String,
    pub scratch: &'a Path,
}

impl Planner<'_> {
    /// Such as `Terraform v1.15.5`.
    pub fn version(&self) -> Result<String> {
        let folder = tempfile::tempdir_in(self.scratch)?;
        fs::write(folder.path().join("cli.tfrc"), "")?;
        let output = self.run(folder.path(), &["version"])?.output;
        Ok(output.lines().find(|line| line.contains(" v1.")).unwrap_or_default().to_owned())
    }

    pub fn module(&self, name: &str, provider: &Path, configuration: &str) -> Result<Module<'_>> {
        self.initialise(name, configuration, |path| Ok(fs::copy(provider, path).map(drop)?))
    }

    /// Measured in a run of its own, because a wrapper stands between Terraform and the provider.
    pub fn provider_peak(&self, name: &str, provider: &Path, configuration: &str) -> Result<u64> {
        let log = tempfile::NamedTempFile::new()?;
        let quoted =
            |path: &Path| format!("'{}'", path.display().to_string().replace('\'', r"'\''"));
        let [xtask, log_path, provider] = [&*env::current_exe()?, log.path(), provider].map(quoted);
        let module = self.initialise(name, configuration, |path| {
            fs::write(
                path,
                format!("#!/bin/sh\nexec {xtask} peak-memory {log_path} {provider}\n"),
            )?;
            measure::once(Command::new("chmod").arg("+x").arg(path)).map(drop)
        })?;
        module.plan()?;
        let peaks = fs::read_to_string(log.path())?;
        peaks.lines().filter_map(|line| line.parse().ok()).max().context("the provider never ended")
    }

    fn initialise(
        &self,
        name: &str,
        configuration: &str,
        install: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Module<'_>> {
        let module = Module { planner: self, folder: tempfile::tempdir_in(self.scratch)? };
        let folder = module.folder.path();
        let mirror = folder.join("mirror");
        let package = mirror.join(format!("bench.invalid/bench/{name}/1.0.0/{}", host_platform()?));
        fs::create_dir_all(&package)?;
        install(&package.join(format!("terraform-provider-{name}_v1.0.0")))?;
        let settings = format!(
            "provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"
        );
        fs::write(folder.join("cli.tfrc"), settings)?;
        fs::write(folder.join("main.tf"), configuration)?;
        self.run(folder, &["init"])?;
        Ok(module)
    }

    /// Runs Terraform with the folder's `cli.tfrc`, and none of the user's AWS settings.
    fn run(&self, folder: &Path, arguments: &[&str]) -> Result<Measure> {
        let mut command = Command::new(self.terraform);
        command.current_dir(folder).args(arguments).env_clear();
        command.envs(env::var_os("PATH").map(|path| ("PATH", path))).env("HOME", folder);
        command.env("TF_CLI_CONFIG_FILE", folder.join("cli.tfrc")).envs([
            ("CHECKPOINT_DISABLE", "1"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ENDPOINT_URL", &self.endpoint),
            ("AWS_REGION", "us-east-1"),
            ("AWS_ACCESS_KEY_ID", "bench"),
            ("AWS_SECRET_ACCESS_KEY", "bench"),
        ]);
        measure::once(&mut command)
    }
}

/// A configuration with its provider installed.
pub struct Module<'a> {
    planner: &'a Planner<'a>,
    folder: TempDir,
}

impl Module<'_> {
    /// The peak is that of Terraform or of the provider, whichever is larger.
    pub fn plan(&self) -> Result<Measure> {
        let plan = self.planner.run(self.folder.path(), &["plan", "-no-color"])?;
        ensure!(plan.output.contains("1 to add"), "the plan creates nothing:\n{}", plan.output);
        Ok(plan)
    }
}
