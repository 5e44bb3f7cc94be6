//! `cargo xtask simulate`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use ccforge::{Project, TYPES_DIR};

use crate::{cargo, repository};

/// These would mix a real account's settings into the simulated one's.
const UNSET: [&str; 3] =
    ["AWS_PROFILE", "AWS_SESSION_TOKEN", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"];

/// Try the provider without an AWS account
///
/// Builds the provider, serves schemas/types as a Cloud Control API on loopback, and writes the
/// settings that point Terraform at both to target/simulate/. Resources live until it stops.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  cargo xtask simulate\n  cargo xtask simulate --hostile -- bash"
)]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 4599)]
    port: u16,
    /// Shuffle unordered lists, fill undeclared defaults, add empty values and aws: tags, reformat JSON and throttle
    #[arg(long)]
    hostile: bool,
    /// The share of calls, from 0 to 1, that are throttled or get HTTP 500
    #[arg(long, default_value_t = 0.0, value_name = "RATE")]
    fault_rate: f64,
    /// A command to run with the settings, such as a shell. The simulator stops when it ends
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        let source = Project::open(root)?.config.provider.source();
        ensure!(
            root.join("generated/Cargo.toml").exists(),
            "there is no provider yet: run `cargo xtask generate`"
        );
        let provider = cargo::build(&root.join("generated"), &[])?;
        let mut simulator = Command::new(cargo::build(&repository().join("simulator"), &[])?);
        simulator.arg(root.join(TYPES_DIR)).args(self.hostile.then_some("--hostile"));
        simulator
            .arg(format!("--port={}", self.port))
            .arg(format!("--fault-rate={}", self.fault_rate));

        let folder = cargo::target_dir().join("simulate");
        fs::create_dir_all(&folder)?;
        let log = folder.join("calls.log");
        if !self.command.is_empty() {
            simulator.stderr(File::create(&log)?);
        }
        let mut server = Server(simulator.stdout(Stdio::piped()).spawn()?);
        let Some(endpoint) = server.endpoint() else {
            if !self.command.is_empty() {
                eprint!("{}", fs::read_to_string(&log)?);
            }
            return Ok(ExitCode::from(2));
        };
        let settings = write_settings(&folder, &source, &provider, &endpoint)?;
        eprintln!(
            "Simulating Cloud Control at {endpoint} for the provider \"{source}\", which needs no `terraform init`."
        );

        let status = if let Some((program, arguments)) = self.command.split_first() {
            let mut command = Command::new(program);
            UNSET.iter().fold(&mut command, Command::env_remove).args(arguments).envs(settings);
            command.status().with_context(|| format!("cannot run {}", program.display()))?
        } else {
            let script = quoted(&folder.join("env.sh").to_string_lossy());
            eprintln!(
                "In another shell, run:\n\n  . {script}\n\nCalls appear below. Ctrl-C stops."
            );
            server.0.wait()?
        };
        Ok(status
            .code()
            .and_then(|code| u8::try_from(code).ok())
            .map_or(ExitCode::FAILURE, ExitCode::from))
    }
}

/// Stops the simulator when dropped.
struct Server(Child);

impl Server {
    /// None if the simulator could not start, in which case it has said why.
    fn endpoint(&mut self) -> Option<String> {
        BufReader::new(self.0.stdout.as_mut()?).lines().next()?.ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Writes Terraform's CLI configuration and a shell script, and returns the variables that the script sets.
fn write_settings(
    folder: &Path,
    source: &str,
    provider: &Path,
    endpoint: &str,
) -> Result<Vec<(&'static str, String)>> {
    let cli_config = folder.join("cli.tfrc");
    let binaries = provider.parent().unwrap_or(provider);
    let overrides = format!("  dev_overrides {{\n    {source:?} = {binaries:?}\n  }}\n");
    fs::write(&cli_config, format!("provider_installation {{\n{overrides}  direct {{}}\n}}\n"))?;

    let settings = [
        ("TF_CLI_CONFIG_FILE", &*cli_config.to_string_lossy()),
        ("AWS_ENDPOINT_URL_CLOUDCONTROL", endpoint),
        ("AWS_ENDPOINT_URL_STS", endpoint),
        ("AWS_REGION", "us-east-1"),
        ("AWS_ACCESS_KEY_ID", "simulated"),
        ("AWS_SECRET_ACCESS_KEY", "simulated"),
        ("AWS_EC2_METADATA_DISABLED", "true"),
    ]
    .map(|(name, value)| (name, value.to_owned()));
    let exports: String =
        settings.iter().map(|(name, value)| format!("export {name}={}\n", quoted(value))).collect();
    fs::write(folder.join("env.sh"), format!("unset {}\n{exports}", UNSET.join(" ")))?;
    Ok(settings.into())
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
