//! Many types and traces on the simulator, in batches that run side by side.

use std::fs;
use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use ccforge_simulator::{Catalog, Facts, Options, Place, Simulator};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

use super::Bench;
use super::batch::{Batch, Cloud};
use super::case::Case;
use super::outcome::{Mode, Outcome, Service, Step};
use super::replay::{self, Recorded};
use super::terraform::Workspace;
use crate::model::Resource;

/// Each run starts the provider three times, which favours large batches. Terraform also writes the
/// whole state after each resource, which favours small ones.
const BATCH_SIZE: usize = 60;

pub struct Suite<'a> {
    pub bench: &'a Bench<'a>,
    pub catalog: Catalog,
    pub facts: Facts,
}

enum Job<'a> {
    Types(Mode, Vec<&'a Resource>),
    Trace(&'a Recorded),
}

impl<'a> Suite<'a> {
    pub fn run(
        &self,
        modes: &[Mode],
        resources: &[&'a Resource],
        traces: &'a [Recorded],
    ) -> Result<Vec<Outcome>> {
        // A provider that does not load would otherwise be blamed on each type in turn.
        let simulator = Simulator::start(&self.catalog, Options::default())?;
        let mut workspace = self.workspace(&simulator)?;
        workspace.serve_only(resources.first().map(|resource| resource.name.as_str()));
        let validated = workspace.run(&["validate", "-no-color"])?;
        validated.checked().context("the provider does not load")?;

        // Dealing the types out spreads the large ones of a service over the batches.
        let count = resources.len().div_ceil(BATCH_SIZE);
        let dealt = |first| resources.iter().copied().skip(first).step_by(count).collect();
        let batches = modes
            .iter()
            .flat_map(|&mode| (0..count).map(move |first| Job::Types(mode, dealt(first))));
        let jobs: Vec<_> = batches.chain(traces.iter().map(Job::Trace)).collect();
        for mode in modes {
            // Only this run's failures should be there. There may be none of an earlier one.
            let _ = fs::remove_dir_all(self.bench.failures_folder().join(mode.to_string()));
        }
        let total = modes.len() * resources.len() + traces.len();
        in_parallel(self.bench.jobs, jobs, total, |job| match job {
            Job::Types(mode, resources) => self.types(mode, &resources),
            Job::Trace(recorded) => {
                Ok(vec![replay::run(self.bench, &self.catalog, &self.facts, recorded)])
            }
        })
    }

    fn types(&self, mode: Mode, resources: &[&'a Resource]) -> Result<Vec<Outcome>> {
        let (mut cases, mut outcomes) = (Vec::new(), Vec::new());
        for resource in resources {
            if let Some(case) = Case::new(&self.bench.frames, resource, mode, self.bench.seed) {
                cases.push(case);
            } else {
                let mut outcome = Outcome::new(&resource.type_name, mode);
                outcome
                    .fail(Step::Synthesise, "found no values that pass the schema's checks".into());
                outcomes.push(outcome);
            }
        }
        outcomes.extend(self.batch(mode, &cases)?);
        Ok(outcomes)
    }

    fn batch(&self, mode: Mode, cases: &[Case]) -> Result<Vec<Outcome>> {
        let is_informed = mode.service == Service::Informed;
        let facts = if is_informed { self.facts.clone() } else { self.facts.essentials() };
        let (seed, hostile) = (self.bench.seed, mode.service == Service::Hostile);
        let options = Options { seed, hostile, facts: facts.clone(), ..Options::default() };
        let cloud = Cloud { simulator: Simulator::start(&self.catalog, options)?, facts };
        let workspace = self.workspace(&cloud.simulator)?;
        let mut batch = Batch::new(self.bench, workspace, Some(cloud), mode, cases);
        match batch.prepare().and_then(|()| batch.live()) {
            // A crash names no type, so the batch is halved until it does.
            Err(_) if cases.len() > 1 => {
                let halves =
                    cases.chunks(cases.len().div_ceil(2)).map(|half| self.batch(mode, half));
                Ok(halves.collect::<Result<Vec<_>>>()?.concat())
            }
            ending => Ok(batch.outcomes(ending)),
        }
    }

    fn workspace(&self, simulator: &Simulator) -> Result<Workspace<'a>> {
        Workspace::simulated(&self.bench.tools, simulator, &Place::default().region)
    }
}

/// Shows a bar on a terminal, and elsewhere a line for each job.
pub fn in_parallel<T: Send>(
    threads: usize,
    jobs: Vec<T>,
    total: usize,
    work: impl Fn(T) -> Result<Vec<Outcome>> + Sync,
) -> Result<Vec<Outcome>> {
    let bar = ProgressBar::new(total as u64).with_finish(ProgressFinish::AndClear);
    bar.tick();
    let (start, failed) = (Instant::now(), AtomicUsize::new(0));
    let counted = |job| {
        let outcomes = work(job)?;
        let failures = outcomes.iter().filter(|it| it.failure.is_some());
        failed.fetch_add(failures.count(), Ordering::Relaxed);
        bar.inc(outcomes.len() as u64);
        if !std::io::stderr().is_terminal() {
            let (seconds, failed) = (start.elapsed().as_secs(), failed.load(Ordering::Relaxed));
            eprintln!("{seconds:>4} s  {} of {total} tested, {failed} failed", bar.position());
        }
        Ok(outcomes)
    };
    // The validators of the largest schemas recurse deeply.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(64 << 20).build()?;
    let outcomes =
        pool.install(|| jobs.into_iter().par_bridge().map(counted).collect::<Result<Vec<_>>>());
    Ok(outcomes?.concat())
}
