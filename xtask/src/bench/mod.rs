//! `cargo xtask bench`: the speed targets, measured beside the peers. See docs/performance.md.

mod measure;
mod peers;
mod plan;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use ccforge::cfn::Schema;
use ccforge::{Sources, TYPES_DIR};

pub use self::measure::PeakMemory;
use self::measure::{MIB, Measure};
use self::plan::Planner;
use crate::{cargo, repository};

const OUR_CONFIGURATION: &str = include_str!("../../bench/ours.tf");
const PEER_CONFIGURATION: &str = include_str!("../../bench/peer.tf");

/// A plan is short, so its time varies more.
const PLANS_PER_RUN: usize = 3;

/// Measure generating, building and planning against their targets, beside the peers
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cargo xtask bench --from CloudformationSchema.zip")]
pub struct Args {
    /// A zip or folder of schemas, which must hold the VPC's
    #[arg(long, value_name = "SOURCE")]
    from: PathBuf,
    /// How often to run each command, and a third of how often to plan. The median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The Cargo profile to build with. The targets are for release builds
    #[arg(long, default_value = "release")]
    profile: String,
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
        let python = peers::cfn_cli(&folder)?;
        let peer = peers::aws_provider(&folder)?;
        let ccforge = cargo::build(&repository().join("generator"), &["--profile", &self.profile])?;
        let bench = Bench { project: folder.join("project"), folder, ccforge, args: self };

        bench.start(&bench.project)?;
        measure::once(
            bench.ccforge(&bench.project).args(["sync", "--from"]).arg(&bench.args.from),
        )?;
        let mut rows = bench.generating(&python)?;
        let (build, provider) = bench.building()?;
        rows.push(build);
        let planner =
            Planner { terraform: &terraform, endpoint: plan::dead_end()?, scratch: &bench.folder };
        rows.extend(bench.planning(&planner, &provider, &peer)?);

        println!(
            "{} schemas from {}; {} profile; {} cores; {}; median of {} runs, or of {} plans.\n",
            fs::read_dir(bench.project.join(TYPES_DIR))?
                .flatten()
                .filter(|entry| entry.path().extension().is_some())
                .count(),
            bench.args.from.file_name().unwrap_or_default().display(),
            bench.args.profile,
            std::thread::available_parallelism()?,
            planner.version()?,
            bench.args.runs,
            bench.plans(),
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
    fn generating(&self, python: &Path) -> Result<Vec<Row>> {
        let xtask = || {
            let mut xtask = cargo::command();
            xtask.args(["run", "--profile", &self.args.profile, "--package", "xtask", "--", "-C"]);
            xtask.arg(&self.project);
            xtask
        };
        measure::once(xtask().arg("--help"))?;
        let large = tempfile::tempdir_in(&self.folder)?;
        self.multiply(large.path(), 10)?;

        eprintln!("Generating, and rendering docs with {}", peers::CFN_CLI);
        let [ours, through_xtask, tenfold, peer] = measure::medians(
            self.args.runs.into(),
            [
                &|| generate(&self.project, self.ccforge(&self.project)),
                &|| generate(&self.project, xtask()),
                &|| generate(large.path(), self.ccforge(large.path())),
                &|| self.render_peer_docs(python),
            ],
        )?;

        let speedup = peer.seconds / ours.seconds;
        let [overhead, growth] = [&through_xtask, &tenfold].map(|it| it.seconds / ours.seconds);
        Ok(vec![
            Row {
                work: "`ccforge generate`, all code and docs",
                ours: format!("{ours}: {speedup:.1} times faster"),
                beside: format!(
                    "cloudformation-cli, docs only: {peer} ({})",
                    peer.output.lines().last().unwrap_or_default()
                ),
                target: "15 times faster; under 1 GiB",
                met: speedup >= 15.0 && ours.peak_bytes < 1024 * MIB,
            },
            Row {
                work: "`cargo xtask generate`, once built",
                ours: format!("{through_xtask}: {overhead:.2} times as long"),
                beside: "`ccforge generate`".into(),
                target: "At most 2 times as long",
                met: overhead <= 2.0,
            },
            Row {
                work: "Ten times the schemas",
                ours: format!("{tenfold}: {growth:.1} times as long"),
                beside: "`ccforge generate`".into(),
                target: "At most 12 times as long",
                met: growth <= 12.0,
            },
        ])
    }

    fn render_peer_docs(&self, python: &Path) -> Result<Measure> {
        let docs = tempfile::tempdir_in(&self.folder)?;
        let script = repository().join("xtask/bench/cfn_docs.py");
        let schemas = self.project.join(TYPES_DIR);
        measure::once(Command::new(python).args([&script, &schemas, docs.path()]))
    }

    fn building(&self) -> Result<(Row, PathBuf)> {
        eprintln!("Building the provider");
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
        let module = tempfile::tempdir_in(&self.folder)?;
        fs::write(module.path().join("main.tf"), OUR_CONFIGURATION)?;
        measure::once(
            self.ccforge(&self.project).args(["generate", "--used-by"]).arg(module.path()),
        )?;
        let used_types = self.build_provider("used-types")?;

        eprintln!("Planning");
        let peer = planner.module("aws", peer, PEER_CONFIGURATION)?;
        let whole = planner.module("bench", every_type, OUR_CONFIGURATION)?;
        let trimmed = planner.module("bench", &used_types, OUR_CONFIGURATION)?;
        let [peer, whole, trimmed] = measure::medians(
            self.plans(),
            [&|| peer.plan(), &|| whole.plan(), &|| trimmed.plan()],
        )?;
        let row = |work, provider, ours: Measure, target, least_speedup| -> Result<Row> {
            let peak = planner.provider_peak("bench", provider, OUR_CONFIGURATION)?;
            let speedup = peer.seconds / ours.seconds;
            Ok(Row {
                work,
                ours: format!("{ours}, provider {} MiB: {speedup:.1} times faster", peak / MIB),
                beside: format!("terraform-provider-aws: {peer}"),
                target,
                met: speedup >= least_speedup && peak < 100 * MIB,
            })
        };
        Ok([
            row(
                "One-resource `terraform plan`, every type served",
                every_type,
                whole,
                "6 times faster; provider under 100 MiB",
                6.0,
            )?,
            row(
                "The same, with only the types in use",
                &used_types,
                trimmed,
                "15 times faster",
                15.0,
            )?,
        ])
    }

    fn plans(&self) -> usize {
        usize::from(self.args.runs) * PLANS_PER_RUN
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

    /// Starts a project that has every schema several times, under other organisations.
    fn multiply(&self, project: &Path, times: usize) -> Result<()> {
        self.start(project)?;
        for (index, (path, bytes)) in Sources::read(&self.project)?.under(TYPES_DIR).enumerate() {
            let Schema { type_name, mut json, .. } = Schema::parse(path, bytes)?;
            fs::write(project.join(path), bytes)?;
            for copy in 1..times {
                json["typeName"] = format!("Copy{copy}{type_name}").into();
                fs::write(
                    project.join(format!("{TYPES_DIR}/{index}-{copy}.json")),
                    format!("{json:#}"),
                )?;
            }
        }
        Ok(())
    }

    /// Shares the repository's target folder, and with it the compiled dependencies.
    fn build_flags(&self) -> [String; 2] {
        let target = cargo::target_dir();
        [format!("--profile={}", self.args.profile), format!("--target-dir={}", target.display())]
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
