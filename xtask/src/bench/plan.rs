//! Times `terraform plan` with a provider that `terraform init` installed from a filesystem mirror.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};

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
    pub runs: u8,
}

impl Planner<'_> {
    /// The peak is that of Terraform or of the provider, whichever is larger.
    pub fn time(&self, name: &str, provider: &Path, configuration: &str) -> Result<Measure> {
        self.plan(name, configuration, self.runs, |path| Ok(fs::copy(provider, path).map(drop)?))
    }

    /// Measured in a run of its own, because a wrapper stands between Terraform and the provider.
    pub fn provider_peak(&self, name: &str, provider: &Path, configuration: &str) -> Result<u64> {
        let log = tempfile::NamedTempFile::new()?;
        let quoted =
            |path: &Path| format!("'{}'", path.display().to_string().replace('\'', r"'\''"));
        let [xtask, log_path, provider] = [&*env::current_exe()?, log.path(), provider].map(quoted);
        self.plan(name, configuration, 1, |path| {
            fs::write(
                path,
                format!("#!/bin/sh\nexec {xtask} peak-memory {log_path} {provider}\n"),
            )?;
            measure::once(Command::new("chmod").arg("+x").arg(path)).map(drop)
        })?;
        let peaks = fs::read_to_string(log.path())?;
        peaks.lines().filter_map(|line| line.parse().ok()).max().context("the provider never ended")
    }

    fn plan(
        &self,
        name: &str,
        configuration: &str,
        runs: u8,
        install: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<Measure> {
        let folder = tempfile::tempdir_in(self.scratch)?;
        let folder = folder.path();
        let mirror = folder.join("mirror");
        let package = mirror.join(format!("bench.invalid/bench/{name}/1.0.0/{}", host_platform()?));
        fs::create_dir_all(&package)?;
        install(&package.join(format!("terraform-provider-{name}_v1.0.0")))?;
        let settings = format!(
            "provider_installation {{\n  filesystem_mirror {{\n    path = {mirror:?}\n  }}\n}}\n"
        );
        fs::write(folder.join("cli.tfrc"), settings)?;
        fs::write(folder.join("main.tf"), configuration)?;

        let terraform = |arguments: &[&str]| {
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
        };
        terraform(&["init"])?;
        let plan = measure::median(runs, || terraform(&["plan", "-no-color"]))?;
        ensure!(plan.output.contains("1 to add"), "the plan creates nothing:\n{}", plan.output);
        Ok(plan)
    }
}
