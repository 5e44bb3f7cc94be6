//! Times `terraform plan` with a provider that `terraform init` installed from a filesystem mirror.

use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use ccforge::commands::dist::host_platform;
use tempfile::{NamedTempFile, TempDir};

use super::measure::{self, Measure};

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

    /// A module whose provider runs under a wrapper that records what it uses. The wrapper takes
    /// time too, so plans that are timed from outside go without.
    pub fn watched(&self, name: &str, provider: &Path, configuration: &str) -> Result<Watched<'_>> {
        let log = NamedTempFile::new()?;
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
        Ok(Watched { module, log })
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

    fn run(&self, folder: &Path, arguments: &[&str]) -> Result<Measure> {
        measure::once(&mut self.command(folder, arguments))
    }

    /// Terraform with the folder's `cli.tfrc`, and none of the user's AWS settings.
    fn command(&self, folder: &Path, arguments: &[&str]) -> Command {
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
        command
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

pub struct Watched<'a> {
    module: Module<'a>,
    log: NamedTempFile,
}

impl Watched<'_> {
    pub fn folder(&self) -> &Path {
        self.module.folder.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.module.planner.command(self.folder(), arguments)
    }

    /// The provider's processor time and peak memory, over all its starts in one run of Terraform.
    pub fn provider(&self, arguments: &[&str]) -> Result<Measure> {
        fs::write(self.log.path(), "")?;
        let output = measure::once(&mut self.command(arguments))?.output;
        let log = fs::read_to_string(self.log.path())?;
        let starts = log.lines().filter_map(|line| {
            let (peak, seconds) = line.split_once(' ')?;
            Some((peak.parse::<u64>().ok()?, seconds.parse::<f64>().ok()?))
        });
        let total = starts.reduce(|all, one| (all.0.max(one.0), all.1 + one.1));
        let (peak_bytes, seconds) = total.context("the provider never ended")?;
        Ok(Measure { seconds, peak_bytes, output })
    }
}
