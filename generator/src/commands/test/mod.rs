//! `ccforge test`: types through their whole life under real Terraform, and traces through a replay.

mod arrival;
mod batch;
mod case;
mod drift;
mod editor;
mod exceptions;
mod frame;
mod life;
mod literal;
mod live;
mod outcome;
mod output;
mod rebuilt;
mod replay;
mod report;
mod stored;
mod suite;
mod terraform;
mod touch;

use std::num::NonZero;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::thread;

use anyhow::{Context, Result, bail, ensure};

use crate::Project;
use crate::commands::simulate::{self, Built, Freshness};
use crate::model::{Provider, Resource};
use exceptions::Exceptions;
use frame::Frames;
use outcome::{Mode, Outcome, Service, Values};
use suite::Suite;
use terraform::Tools;

const TESTS_DIR: &str = "tests";

/// Take each type's example through its whole life, on the simulator or on an account
///
/// Under real Terraform, each example is created, planned, updated, edited to lose a line, imported
/// and destroyed, and must then plan as gone. On the simulator it also drifts, and plans a
/// replacement. Each trace under tests/ is replayed. Exits with 1 if anything fails.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ccforge test\n  ccforge test AWS::EC2::VPC --values filled --service hostile\n  ccforge test --live --account 123456789012 --free\n  ccforge test --clean"
)]
pub struct Args {
    /// The types to test, in either spelling [default: all that are generated]
    #[arg(value_name = "TYPE")]
    types: Vec<String>,
    /// Test the common types whose examples cost nothing on an account
    #[arg(long)]
    free: bool,
    /// Test only so many of the types
    #[arg(long, value_name = "COUNT")]
    sample: Option<usize>,
    /// Decides the sample, the optional attributes and what the hostile service does
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where the values come from; may be repeated
    #[arg(long, value_delimiter = ',', default_value = "example", conflicts_with = "live")]
    values: Vec<Values>,
    /// How the simulator behaves; may be repeated
    #[arg(long, value_delimiter = ',', default_value = "informed", conflicts_with = "live")]
    service: Vec<Service>,
    /// The failures to expect on the simulator [default: tests/exceptions.toml, if it exists]
    #[arg(long, value_name = "FILE", conflicts_with = "live")]
    exceptions: Option<PathBuf>,
    /// Where to write the results as JUnit XML [default: target/test/junit.xml]
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// How many Terraform runs go at once [default: two for each core, and 2 with --live]
    #[arg(long, short)]
    jobs: Option<NonZero<usize>>,
    /// The Terraform or OpenTofu to run [default: CCFORGE_TERRAFORM, or else terraform or tofu from PATH]
    #[arg(long, value_name = "PROGRAM")]
    terraform: Option<PathBuf>,
    /// Use this binary of the provider, and build none
    #[arg(long, value_name = "FILE")]
    provider: Option<PathBuf>,
    /// Build the provider optimised, which pays with hundreds of types
    #[arg(long, conflicts_with = "provider")]
    release: bool,
    #[command(flatten)]
    on_account: live::Options,
}

/// What every kind of test works with.
struct Bench<'a> {
    root: &'a Path,
    provider: &'a Provider,
    tools: Tools,
    frames: Frames<'a>,
    seed: u64,
    jobs: usize,
}

impl Bench<'_> {
    /// Where what it takes to understand a failure is kept.
    fn failures_folder(&self) -> PathBuf {
        self.root.join("target/test")
    }
}

impl Args {
    pub fn run(self, root: &Path) -> Result<ExitCode> {
        let (root, options) = (&path::absolute(root)?, &self.on_account);
        let is_unbounded = options.live && !options.clean && !self.free && self.types.is_empty();
        ensure!(!is_unbounded, "--live creates real resources: name the types, or give --free");
        let project = Project::open(root)?;
        let mut provider = project.infer()?;
        let Freshness { staleness, gap } = Freshness::of(root, &project, &mut provider)?;
        // What a live test has left must go, whatever has been edited since.
        if !options.clean {
            staleness.map_or(Ok(()), |staleness| bail!(staleness))?;
            gap.into_iter().for_each(|gap| eprintln!("warning: {gap}"));
        }
        let frames = Frames::new(&project, &provider);
        let resources = self.resources(&provider, &frames)?;
        let exceptions = self.exceptions(root)?;

        let terraform = crate::commands::terraform::find(self.terraform.as_deref())?.program;
        let built = Built::new(root, &project, self.provider.as_deref(), self.release)?;
        // A run spends part of its time waiting to poll and to retry. An account has quotas.
        let usual_jobs = if options.live { 2 } else { 2 * thread::available_parallelism()?.get() };
        let (tools, jobs) =
            (Tools { terraform, built }, self.jobs.map_or(usual_jobs, NonZero::get));
        let bench = Bench { root, provider: &provider, tools, frames, seed: self.seed, jobs };
        let junit = self.junit.clone().unwrap_or(bench.failures_folder().join("junit.xml"));
        if options.clean {
            return live::clean_all(&bench);
        }
        if options.live {
            return live::run(&bench, options, &resources, &junit);
        }
        let outcomes = self.simulate(&bench, &project, &resources)?;
        report::finish(&outcomes, &exceptions, &junit, &bench.failures_folder())
    }

    fn simulate(
        &self,
        bench: &Bench,
        project: &Project,
        resources: &[&Resource],
    ) -> Result<Vec<Outcome>> {
        let (catalog, facts) = (simulate::catalog(project)?, simulate::facts(bench.provider)?);
        let suite = Suite { bench, catalog, facts };
        let with_each_service =
            |&values| self.service.iter().map(move |&service| Mode { values, service });
        let mut modes: Vec<_> = self.values.iter().flat_map(with_each_service).collect();
        modes.sort();
        modes.dedup();
        let is_whole = self.types.is_empty() && !self.free;
        let traces = replay::traces(&bench.root.join(TESTS_DIR), resources, is_whole)?;
        suite.run(&modes, resources, &traces)
    }

    fn resources<'a>(
        &self,
        provider: &'a Provider,
        frames: &Frames<'a>,
    ) -> Result<Vec<&'a Resource>> {
        let named = self.types.iter().map(|name| {
            provider.resource(name).with_context(|| {
                format!("the generated provider has no type {name}; `ccforge sync` and `ccforge generate` add one")
            })
        });
        let mut resources = named.collect::<Result<Vec<_>>>()?;
        if self.free {
            resources
                .extend(provider.resources.iter().filter(|it| live::is_free(provider, frames, it)));
        } else if resources.is_empty() {
            resources.extend(&provider.resources);
        }
        resources.sort_by_key(|resource| &resource.name);
        resources.dedup_by_key(|resource| &resource.name);
        if let Some(count) = self.sample {
            fastrand::Rng::with_seed(self.seed).shuffle(&mut resources);
            resources.truncate(count);
        }
        Ok(resources)
    }

    fn exceptions(&self, root: &Path) -> Result<Exceptions> {
        let usual = root.join(TESTS_DIR).join("exceptions.toml");
        match &self.exceptions {
            Some(file) => Exceptions::read(file),
            None if usual.exists() => Exceptions::read(&usual),
            None => Ok(Exceptions::default()),
        }
    }
}
