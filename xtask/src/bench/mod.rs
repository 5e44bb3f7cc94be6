//! `cargo xtask bench`: the speed targets, measured beside the peers. See docs/evidence.md.

mod generating;
mod growth;
mod measure;
mod peers;
mod plan;
mod requests;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use ccforge::TYPES_DIR;

pub use self::measure::PeakMemory;
use self::measure::{MIB, Measure};
use self::plan::Planner;
use crate::{cargo, repository};

const OUR_CONFIGURATION: &str = include_str!("../../bench/ours.tf");
const PEER_CONFIGURATION: &str = include_str!("../../bench/peer.tf");

/// The time of a short command varies more.
const SHORT_RUNS_PER_RUN: usize = 3;

/// Measure generating, building and planning against their targets, beside the peers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bench --from CloudformationSchema.zip")]
pub struct Args {
    /// A zip or folder of schemas, which must hold the VPC's, the security group's and the IP set's
    #[arg(long, value_name = "SOURCE")]
    from: PathBuf,
    /// How often to run each command, and a third of how often to plan. The median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The Cargo profile to build with. The targets are for release builds
    #[arg(long, default_value = "release")]
    profile: String,
    /// Measure only this part; may be repeated
    #[arg(long, value_name = "PART")]
    only: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Generate,
    /// Building the provider, and planning with it
    Plan,
    /// Long lists and enums, at two sizes
    Growth,
    /// Keeping to a rate of calls, and polling
    Requests,
}

/// A line of the table.
struct Row {
    work: &'static str,
    ours: String,
    beside: String,
    target: &'static str,
    met: bool,
}

impl Args {
    /// Exits with 1 if a target is missed.
    pub fn run(self) -> Result<ExitCode> {
        ensure!(cfg!(unix), "the benchmark runs on Linux and macOS");
        let terraform = crate::terraform::find_or_install()?;
        let folder = cargo::target_dir().join("bench");
        fs::create_dir_all(&folder)?;
        let ccforge = cargo::build(&repository().join("generator"), &["--profile", &self.profile])?;
        let bench = Bench { project: folder.join("project"), folder, ccforge, args: self };

        bench.start(&bench.project)?;
        measure::once(
            bench.ccforge(&bench.project).args(["sync", "--from"]).arg(&bench.args.from),
        )?;
        let planner =
            Planner { terraform: &terraform, endpoint: plan::dead_end()?, scratch: &bench.folder };
        let wants = |part| bench.args.only.is_empty() || bench.args.only.contains(&part);
        let mut rows = Vec::new();
        if wants(Part::Generate) {
            rows.extend(bench.generating()?);
        }
        if wants(Part::Plan) {
            let peer = peers::aws_provider(&bench.folder)?;
            let (build, provider) = bench.building()?;
            rows.push(build);
            rows.extend(bench.planning(&planner, &provider, &peer)?);
        }
        if wants(Part::Growth) {
            rows.extend(bench.growth(&terraform)?);
        }
        if wants(Part::Requests) {
            rows.extend(bench.requests(&terraform)?);
        }

        println!(
            "{} schemas from {}; {} profile; {} cores; {}; median of {} runs, or of {} short ones.\n",
            fs::read_dir(bench.project.join(TYPES_DIR))?
                .flatten()
                .filter(|entry| entry.path().extension().is_some())
                .count(),
            bench.args.from.file_name().unwrap_or_default().display(),
            bench.args.profile,
            std::thread::available_parallelism()?,
            planner.version()?,
            bench.args.runs,
            bench.short_runs(),
        );
        println!("| Work | Measured | Beside | Target | Result |\n|---|---|---|---|---|");
        for Row { work, ours, beside, target, met } in &rows {
            let result = if *met { "met" } else { "**missed**" };
            println!("| {work} | {ours} | {beside} | {target} | {result} |");
        }
        Ok(ExitCode::from(u8::from(rows.iter().any(|row| !row.met))))
    }
}

struct Bench {
    args: Args,
    folder: PathBuf,
    project: PathBuf,
    ccforge: PathBuf,
}

impl Bench {
    fn building(&self) -> Result<(Row, PathBuf)> {
        eprintln!("Building the provider");
        measure::once(self.ccforge(&self.project).arg("generate"))?;
        let provider = self.build_provider("every-type")?;
        let rebuild = || {
            let main =
                File::options().append(true).open(self.project.join("generated/src/main.rs"))?;
            main.set_modified(SystemTime::now())?;
            let mut build = cargo::command();
            build.args(["build", "--manifest-path"]).arg(self.project.join("generated/Cargo.toml"));
            measure::once(build.args(self.build_flags().iter()))
        };
        let [build] = measure::medians(self.args.runs.into(), [&rebuild])?;
        let bytes = fs::metadata(&provider)?.len();
        let row = Row {
            work: "Building the generated crate",
            ours: format!("{build}; provider of {:.1} MB", bytes as f64 / 1e6),
            beside: String::new(),
            target: "At most 45 s, 1.5 GiB and 40 MB",
            met: build.seconds <= 45.0 && build.peak_bytes <= 1536 * MIB && bytes <= 40_000_000,
        };
        Ok((row, provider))
    }

    fn planning(&self, planner: &Planner, every_type: &Path, peer: &Path) -> Result<[Row; 2]> {
        let used_types = self.provider_for(OUR_CONFIGURATION, "used-types")?;

        eprintln!("Planning");
        let peer = planner.module("aws", peer, PEER_CONFIGURATION)?;
        let whole = planner.module("bench", every_type, OUR_CONFIGURATION)?;
        let trimmed = planner.module("bench", &used_types, OUR_CONFIGURATION)?;
        let whole_watched = planner.watched("bench", every_type, OUR_CONFIGURATION)?;
        let trimmed_watched = planner.watched("bench", &used_types, OUR_CONFIGURATION)?;
        let [peer, whole, whole_own, trimmed, trimmed_own] = measure::medians(
            self.short_runs(),
            [
                &|| peer.plan(),
                &|| whole.plan(),
                &|| whole_watched.provider(&["plan"]),
                &|| trimmed.plan(),
                &|| trimmed_watched.provider(&["plan"]),
            ],
        )?;
        let speedup = peer.seconds / trimmed.seconds;
        // What is left is Terraform's work on the schema, which no provider can spare it.
        let overhead = whole.seconds / (whole.seconds - whole_own.seconds);
        let is_small = |provider: &Measure| provider.peak_bytes < 100 * MIB;
        Ok([
            Row {
                work: "One-resource `terraform plan`, every type served",
                ours: format!("{whole}; provider {whole_own}: {overhead:.3} times Terraform's"),
                beside: format!("terraform-provider-aws: {peer}"),
                target: "At most 1.15 times Terraform's own time; provider under 100 MiB",
                met: overhead <= 1.15 && is_small(&whole_own),
            },
            Row {
                work: "The same, with only the types in use",
                ours: format!("{trimmed}; provider {trimmed_own}: {speedup:.1} times faster"),
                beside: format!("terraform-provider-aws: {peer}"),
                target: "15 times faster",
                met: speedup >= 15.0 && is_small(&trimmed_own),
            },
        ])
    }

    fn short_runs(&self) -> usize {
        usize::from(self.args.runs) * SHORT_RUNS_PER_RUN
    }

    fn ccforge(&self, project: &Path) -> Command {
        let mut command = Command::new(&self.ccforge);
        command.arg("-C").arg(project);
        command
    }

    fn start(&self, project: &Path) -> Result<()> {
        remove(project)?;
        // Under the name of ours, Cargo would mistake one provider for the other.
        measure::once(self.ccforge(project).args(["init", "--name", "bench"])).map(drop)
    }

    /// Shares the repository's target folder, and with it the compiled dependencies.
    fn build_flags(&self) -> [String; 2] {
        let target = cargo::target_dir();
        [format!("--profile={}", self.args.profile), format!("--target-dir={}", target.display())]
    }

    /// A provider with only the types that a configuration uses.
    fn provider_for(&self, configuration: &str, name: &str) -> Result<PathBuf> {
        let module = tempfile::tempdir_in(&self.folder)?;
        fs::write(module.path().join("main.tf"), configuration)?;
        measure::once(
            self.ccforge(&self.project).args(["generate", "--used-by"]).arg(module.path()),
        )?;
        self.build_provider(name)
    }

    fn build_provider(&self, name: &str) -> Result<PathBuf> {
        let copy = self.folder.join(name);
        let flags = self.build_flags();
        let flags = flags.each_ref().map(String::as_str);
        fs::copy(cargo::build(&self.project.join("generated"), &flags)?, &copy)?;
        Ok(copy)
    }
}

/// Starts without `generated/`, so that every file is written.
fn generate(project: &Path, mut ccforge: Command) -> Result<Measure> {
    remove(&project.join("generated"))?;
    measure::once(ccforge.arg("generate"))
}

fn remove(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}
