//! `cargo xtask sweep`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result};
use ccforge::Project;
use ccforge_acceptance::sweep::{self, Exceptions, Mode, Outcome, Service, Sweep, Values};
use ccforge_acceptance::{Provider, Recipe};
use clap::Parser;

/// Take types through create, update, import and destroy, under real Terraform against the simulator
#[derive(Parser)]
#[command(
    bin_name = "cargo xtask sweep",
    after_help = "Examples:\n  cargo xtask sweep --from CloudformationSchema.zip\n  cargo xtask sweep AWS::EC2::VPC --values filled --service hostile"
)]
struct Args {
    /// The types to sweep, in either spelling [default: all]
    types: Vec<String>,
    /// A zip or folder of schemas to generate the provider from [default: the one in generated/]
    #[arg(long, value_name = "SOURCE")]
    from: Option<PathBuf>,
    /// Sweep only so many of the types
    #[arg(long, value_name = "COUNT")]
    sample: Option<usize>,
    /// Decides the sample, the optional attributes and what the hostile service does
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Use only these values [default: both]
    #[arg(long)]
    values: Option<Values>,
    /// Run only against this service [default: both]
    #[arg(long)]
    service: Option<Service>,
    /// How many Terraform runs go at once [default: one for each core]
    #[arg(long, short)]
    jobs: Option<NonZero<usize>>,
}

fn main() -> ExitCode {
    ccforge::cli::finish(Args::parse().run())
}

impl Args {
    fn run(self) -> Result<ExitCode> {
        let exceptions = Exceptions::listed()?;
        let provider = match &self.from {
            Some(source) => Recipe::new("sweep").schemas(source).build(),
            None => Provider::committed(),
        };
        let model = Project::open(&provider.project)?.infer()?;
        let named = self.types.iter().map(|name| {
            model.resource(name).with_context(|| format!("the provider has no type {name}"))
        });
        let mut resources = if self.types.is_empty() {
            model.resources.iter().collect()
        } else {
            named.collect::<Result<Vec<_>>>()?
        };
        resources.sort_by_key(|resource| &resource.name);
        resources.dedup_by_key(|resource| &resource.name);
        if let Some(count) = self.sample {
            resources = sweep::sample(resources, count, self.seed);
        }
        let chosen = |mode: &Mode| {
            self.values.is_none_or(|values| values == mode.values)
                && self.service.is_none_or(|service| service == mode.service)
        };
        let jobs = self.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get();
        let sweep =
            Sweep { provider, modes: Mode::all().filter(chosen).collect(), seed: self.seed, jobs };

        let start = Instant::now();
        let outcomes = sweep.run(&resources, |batch| {
            batch
                .iter()
                .filter_map(|outcome| exceptions.surprise(outcome))
                .for_each(|surprise| println!("{surprise}"));
            eprintln!(
                "{:>4} s  {} types, {}",
                start.elapsed().as_secs(),
                batch.len(),
                batch[0].mode
            );
        })?;
        sweep.modes.iter().for_each(|&mode| summarise(mode, &outcomes, &exceptions));
        if outcomes.iter().all(|outcome| exceptions.surprise(outcome).is_none()) {
            return Ok(ExitCode::SUCCESS);
        }
        println!(
            "The configurations of failing types are in {}",
            Sweep::failures_folder().display()
        );
        Ok(ExitCode::FAILURE)
    }
}

fn summarise(mode: Mode, outcomes: &[Outcome], exceptions: &Exceptions) {
    let (passed, failed): (Vec<_>, Vec<_>) = outcomes
        .iter()
        .filter(|outcome| outcome.mode == mode)
        .partition(|outcome| outcome.failure.is_none());
    let updated = passed.iter().filter(|outcome| outcome.updatable).count();
    let listed = failed.iter().filter(|outcome| exceptions.surprise(outcome).is_none()).count();
    println!(
        "{mode:16}  {} of {} pass, {updated} of them with an update; {listed} fail as listed, {} otherwise",
        passed.len(),
        passed.len() + failed.len(),
        failed.len() - listed
    );
}
