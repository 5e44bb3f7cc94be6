//! `ccforge simulate`: Terraform and the project's provider against a Cloud Control on loopback.

mod built;
mod sandbox;
mod service;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ccforge_simulator::{Operation, Options, Place, Simulator, Trace};

use crate::Project;
pub(super) use built::{Built, Freshness};
pub(super) use sandbox::Sandbox;
pub use service::facts;
pub(super) use service::{catalog, read, read_trace};

const LOG_INTERVAL: Duration = Duration::from_millis(100);

/// Try the provider without an AWS account
///
/// Builds the provider, serves schemas/types as a Cloud Control API on loopback, and writes the
/// settings that point Terraform at both to target/simulate/. Resources live until it stops.
///
/// With those settings the provider talks only to the simulator, and refuses state that holds real
/// resources. Other AWS clients get the simulator's endpoint, dummy keys and no credentials file.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ccforge simulate\n  ccforge simulate --hostile -- bash\n  ccforge simulate --replay trace.jsonl -- terraform apply"
)]
pub struct Args {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, default_value_t = 4599)]
    port: u16,
    /// Shuffle unordered lists, fill undeclared defaults, add empty values and aws: tags, reformat JSON, throttle, and use error codes loosely
    #[arg(long)]
    hostile: bool,
    /// The share of calls, from 0 to 1, that are throttled or get HTTP 500
    #[arg(long, default_value_t = 0.0, value_name = "RATE")]
    fault_rate: f64,
    /// Give the reads and refusals of a trace that the provider wrote under CCFORGE_RECORD
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Start with the resources in the output of `aws cloudcontrol get-resource`; may be repeated
    #[arg(long, value_name = "FILE")]
    seed: Vec<PathBuf>,
    /// Use this binary of the provider, and build none
    #[arg(long, value_name = "FILE")]
    provider: Option<PathBuf>,
    /// A command to run with the settings, such as a shell. The simulator stops when it ends
    #[arg(last = true)]
    command: Vec<OsString>,
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        ensure!((0.0..=1.0).contains(&self.fault_rate), "--fault-rate takes a number from 0 to 1");
        let traces = self.traces()?;
        let project = Project::open(root)?;
        let mut provider = project.infer()?;
        let Self { port, hostile, fault_rate, .. } = self;
        let facts = facts(&provider)?;
        let options = Options { port, hostile, fault_rate, facts, ..Options::default() };
        let simulator = Simulator::start(&catalog(&project)?, options).with_context(|| {
            format!("cannot listen on 127.0.0.1:{port}; choose another port with --port")
        })?;
        for (file, trace) in &traces {
            simulator.replay(trace).with_context(|| format!("cannot use {}", file.display()))?;
        }
        let built = Built::new(root, &project, self.provider.as_deref(), false)?;
        let Freshness { staleness, gap } = Freshness::of(root, &project, &mut provider)?;
        for complaint in staleness.into_iter().chain(gap) {
            eprintln!("warning: {complaint}");
        }

        let folder = std::path::absolute(root.join("target/simulate"))?;
        let recorded = traces.first().map(|(_, trace)| trace.events[0].region.clone());
        let region = recorded.unwrap_or(Place::default().region);
        let sandbox = Sandbox::new(&folder, &built, &simulator, &region)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        eprintln!(
            "Simulating Cloud Control at {} for the provider \"{}\", which needs no `terraform init`.",
            simulator.endpoint(),
            built.source
        );
        self.serve(&simulator, &sandbox, &folder)
    }

    fn traces(&self) -> Result<Vec<(&Path, Trace)>> {
        let replayed = self.replay.iter().map(|file| Ok((file.as_path(), read_trace(file)?)));
        let seeds = self.seed.iter().map(|file| Ok((file.as_path(), read(file, Trace::of_reads)?)));
        replayed.chain(seeds).collect()
    }

    fn serve(&self, simulator: &Simulator, sandbox: &Sandbox, folder: &Path) -> Result<ExitCode> {
        let source_line = sandbox.write_script(&folder.join("env.sh"))?;
        let Some((program, arguments)) = self.command.split_first() else {
            eprintln!(
                "In another shell, run:\n\n  {source_line}\n\nCalls appear below. Ctrl-C stops."
            );
            loop {
                log_calls(simulator, &mut io::stderr())?;
            }
        };
        let mut log = File::create(folder.join("calls.log"))?;
        let mut command = Command::new(program);
        sandbox.confine(command.args(arguments));
        let mut child =
            command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
        loop {
            let ended = child.try_wait()?;
            log_calls(simulator, &mut log)?;
            if let Some(status) = ended {
                for line in simulator.missed_creates() {
                    eprintln!("warning: nothing sent the create at line {line} of the trace");
                }
                let code = status.code().and_then(|code| u8::try_from(code).ok());
                return Ok(code.map_or(ExitCode::FAILURE, ExitCode::from));
            }
        }
    }
}

/// Waits a moment, and writes the calls that have come since the last time.
fn log_calls(simulator: &Simulator, log: &mut impl Write) -> io::Result<()> {
    thread::sleep(LOG_INTERVAL);
    let mut calls = simulator.take_calls();
    calls.retain(|call| call.operation != Operation::Status);
    calls.iter().try_for_each(|call| writeln!(log, "{call}"))
}
