//! `ccforge simulate`: Terraform and the project's provider against a Cloud Control on loopback.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ccforge_simulator::{Catalog, Facts, Operation, Options, Simulator};

use crate::commands::cargo;
use crate::load::cfn::{self, Schema};
use crate::model::{Provider, Resource};
use crate::{Project, TYPES_DIR};

/// These would mix a real account's settings into the simulated one's.
const UNSET: [&str; 4] = [
    "AWS_PROFILE",
    "AWS_DEFAULT_PROFILE",
    "AWS_SESSION_TOKEN",
    "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS",
];

const LOG_INTERVAL: Duration = Duration::from_millis(100);

/// Try the provider without an AWS account
///
/// Builds the provider, serves schemas/types as a Cloud Control API on loopback, and writes the
/// settings that point Terraform at both to target/simulate/. Resources live until it stops.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ccforge simulate\n  ccforge simulate --hostile -- bash")]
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
    pub(crate) fn run(self, root: &Path) -> Result<ExitCode> {
        ensure!((0.0..=1.0).contains(&self.fault_rate), "--fault-rate takes a number from 0 to 1");
        let project = Project::open(root)?;
        let package = cargo::provider_package(root, &project.config.provider)?;
        let simulator = self.start(&project)?;
        let mut build = cargo::command(root);
        build.arg("build");
        let provider = cargo::binary(build, &package, &[])?;

        let folder = std::path::absolute(root.join("target/simulate"))?;
        let (source, endpoint) = (project.config.provider.source(), simulator.endpoint());
        let settings = write_settings(&folder, &source, &provider, &endpoint)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        eprintln!(
            "Simulating Cloud Control at {endpoint} for the provider \"{source}\", which needs no `terraform init`."
        );

        let Some((program, arguments)) = self.command.split_first() else {
            let script = quoted(&folder.join("env.sh").to_string_lossy());
            eprintln!(
                "In another shell, run:\n\n  . {script}\n\nCalls appear below. Ctrl-C stops."
            );
            loop {
                log_calls(&simulator, &mut io::stderr())?;
            }
        };
        let mut log = File::create(folder.join("calls.log"))?;
        let mut command = Command::new(program);
        UNSET.iter().fold(&mut command, Command::env_remove).args(arguments).envs(settings);
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        loop {
            let ended = child.try_wait()?;
            log_calls(&simulator, &mut log)?;
            if let Some(status) = ended {
                let code = status.code().and_then(|code| u8::try_from(code).ok());
                return Ok(code.map_or(ExitCode::FAILURE, ExitCode::from));
            }
        }
    }

    fn start(&self, project: &Project) -> Result<Simulator> {
        let files = project.sources.under(TYPES_DIR);
        let files = files.filter(|(path, bytes)| cfn::is_meant_as_schema(path, bytes));
        let schemas = files.map(|(path, bytes)| Ok(Schema::parse(path, bytes)?.json));
        let catalog = Catalog::new(schemas.collect::<Result<Vec<_>>>()?)?;
        ensure!(catalog.type_names().len() > 0, "there are no schemas: `ccforge sync` adds them");
        let Self { port, hostile, fault_rate, .. } = *self;
        let facts = facts(&project.infer()?)?;
        let options = Options { port, hostile, fault_rate, facts, ..Options::default() };
        Simulator::start(&catalog, options).with_context(|| {
            format!("cannot listen on 127.0.0.1:{port}; choose another port with --port")
        })
    }
}

/// What the overrides in force say that the services do.
pub fn facts(provider: &Provider) -> Result<Facts> {
    let facts = Facts::new(provider.resources.iter().flat_map(Resource::facts_as_overrides))?;
    let global = provider.resources.iter().filter(|resource| resource.global);
    Ok(facts.with_global(global.map(|resource| resource.type_name.as_str())))
}

/// Waits a moment, and writes the calls that have come since the last time.
fn log_calls(simulator: &Simulator, log: &mut impl Write) -> io::Result<()> {
    thread::sleep(LOG_INTERVAL);
    let mut calls = simulator.take_calls();
    calls.retain(|call| call.operation != Operation::Status);
    calls.iter().try_for_each(|call| writeln!(log, "{call}"))
}

/// Writes Terraform's CLI configuration and a shell script, and returns the variables that the script sets.
fn write_settings(
    folder: &Path,
    source: &str,
    provider: &Path,
    endpoint: &str,
) -> Result<Vec<(&'static str, String)>> {
    fs::create_dir_all(folder)?;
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
