//! `cargo xtask sweep`.

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result};
use ccforge::Project;
use ccforge_acceptance::sweep::{self, Exceptions, Mode, Outcome, Service, Step, Sweep, Values};
use ccforge_acceptance::{Provider, Recipe};
use clap::Parser;

/// Take types through create, update, drift, import and destroy, under real Terraform against the simulator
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
    /// Run only against this service [default: each]
    #[arg(long)]
    service: Option<Service>,
    /// How many Terraform runs go at once [default: two for each core]
    #[arg(long, short)]
    jobs: Option<NonZero<usize>>,
}

fn main() -> ExitCode {
    ccforge::commands::cli::finish(Args::parse().run())
}

impl Args {
    fn run(self) -> Result<ExitCode> {
        let exceptions = Exceptions::listed()?;
        let provider = match &self.from {
            Some(source) => sweep::provider(Recipe::new("sweep").schemas(source)),
            None => Provider::committed(),
        };
        let project = Project::open(&provider.project)?;
        let model = project.infer()?;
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
        // A run spends part of its time waiting to poll and to retry.
        let default_jobs = 2 * std::thread::available_parallelism()?.get();
        let sweep = Sweep {
            provider,
            modes: Mode::all().filter(chosen).collect(),
            seed: self.seed,
            jobs: self.jobs.map_or(default_jobs, NonZero::get),
        };

        let (start, so_far) = (Instant::now(), Mutex::new(Vec::<Outcome>::new()));
        let outcomes = sweep.run(&resources, |batch| {
            let mut so_far = so_far.lock().expect("printing does not panic");
            so_far.extend_from_slice(batch);
            let surprises = batch.iter().filter_map(|outcome| exceptions.surprise(outcome));
            surprises.for_each(|surprise| println!("{surprise}"));
            let mode = batch[0].mode;
            let of_mode: Vec<_> = so_far.iter().filter(|outcome| outcome.mode == mode).collect();
            let seconds = start.elapsed().as_secs();
            eprintln!("{seconds:>4} s  {mode}, {} of {}", of_mode.len(), resources.len());
            if of_mode.len() == resources.len() {
                summarise(mode, &of_mode, &exceptions);
            }
        })?;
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

fn summarise(mode: Mode, outcomes: &[&Outcome], exceptions: &Exceptions) {
    let (passed, failed): (Vec<&Outcome>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.failure.is_none());
    let [updated, drifted, replaced] = [Step::Update, Step::Drift, Step::Replace]
        .map(|step| passed.iter().filter(|outcome| outcome.optional_steps.contains(&step)).count());
    let listed = failed.iter().filter(|outcome| exceptions.surprise(outcome).is_none()).count();
    println!(
        "{mode:16}  {} of {} pass: {updated} with an update, {drifted} with drift, {replaced} with a \
         replacement; {listed} fail as listed, {} otherwise",
        passed.len(),
        outcomes.len(),
        failed.len() - listed
    );
}
