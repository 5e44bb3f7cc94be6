//! Takes types through their whole life under real Terraform, with synthesised values.

mod arrival;
mod batch;
mod case;
mod drift;
mod editor;
mod exceptions;
mod life;
mod output;
mod provider;

use std::fmt;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};
use ccforge::model::Resource;
use clap::ValueEnum;
use serde::Deserialize;

use crate::{Provider, Workspace};
use case::Case;
use editor::Editor;
pub use exceptions::Exceptions;
pub use provider::provider;

/// Each run starts the provider three times, which favours large batches. Terraform also writes the
/// whole state after each resource, which favours small ones.
const BATCH_SIZE: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Values {
    /// Only what the schema requires
    Minimal,
    /// Optional attributes too
    Filled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    /// Reports what it was given, with declared defaults and read-only values
    Faithful,
    /// Also shuffles lists, fills in values, adds tags, reformats JSON and throttles
    Hostile,
    /// Does what the overrides say that AWS does
    Informed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mode {
    pub values: Values,
    pub service: Service,
}

impl Mode {
    pub fn all() -> impl Iterator<Item = Self> {
        Values::value_variants().iter().flat_map(|&values| {
            Service::value_variants().iter().map(move |&service| Self { values, service })
        })
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{:?}-{:?}", self.values, self.service).to_lowercase())
    }
}

/// In the order in which a type goes through them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    Synthesise,
    Create,
    PlanAfterCreate,
    Update,
    PlanAfterUpdate,
    Drift,
    Replace,
    Import,
    Destroy,
}

/// How far one type got in one mode.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub type_name: String,
    pub mode: Mode,
    /// Those of update, drift and replace that it had values for.
    pub optional_steps: Vec<Step>,
    pub failure: Option<(Step, String)>,
}

impl Outcome {
    fn failed(resource: &Resource, mode: Mode, step: Step, cause: String) -> Self {
        let type_name = resource.type_name.clone();
        Self { type_name, mode, optional_steps: Vec::new(), failure: Some((step, cause)) }
    }
}

pub struct Sweep {
    pub provider: &'static Provider,
    pub modes: Vec<Mode>,
    /// Decides the optional attributes and what the hostile service does.
    pub seed: u64,
    pub jobs: usize,
}

impl Sweep {
    /// Outcomes by type and mode. `finished` hears of each batch as it ends.
    pub fn run(
        &self,
        resources: &[&Resource],
        finished: impl Fn(&[Outcome]) + Sync,
    ) -> Result<Vec<Outcome>> {
        // A provider that does not load would otherwise be blamed on each type in turn.
        let loaded = Workspace::new(self.provider).validate();
        ensure!(loaded.succeeded(), "{loaded}");

        // Dealing the types out spreads the large ones of a service over the batches.
        let count = resources.len().div_ceil(BATCH_SIZE);
        let dealt =
            |first| resources.iter().copied().skip(first).step_by(count).collect::<Vec<_>>();
        let batches =
            self.modes.iter().flat_map(|&mode| (0..count).map(move |first| (mode, dealt(first))));
        let batches = Mutex::new(batches);
        let next = || batches.lock().expect("nothing panics with the lock held").next();
        let work = || {
            let mut outcomes = Vec::new();
            while let Some((mode, resources)) = next() {
                let batch = self.batch(mode, &resources);
                finished(&batch);
                outcomes.extend(batch);
            }
            outcomes
        };
        let mut outcomes = thread::scope(|scope| {
            let workers: Vec<_> = (0..self.jobs.max(1)).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a batch panicked"))
                .collect::<Vec<_>>()
        });
        outcomes.sort_by(|a, b| (&a.type_name, a.mode).cmp(&(&b.type_name, b.mode)));
        Ok(outcomes)
    }

    /// Where the configurations of failing types are kept.
    pub fn failures_folder() -> PathBuf {
        crate::target_dir().join("sweep")
    }

    fn batch(&self, mode: Mode, resources: &[&Resource]) -> Vec<Outcome> {
        let (mut cases, mut outcomes) = (Vec::new(), Vec::new());
        for resource in resources {
            let editor = Editor { resource, behaviours: &resource.facts };
            match Case::new(editor, mode, self.seed) {
                Some(case) => cases.push(case),
                None => {
                    let cause = "found no values that pass the schema's checks".to_owned();
                    outcomes.push(Outcome::failed(resource, mode, Step::Synthesise, cause));
                }
            }
        }
        outcomes.extend(life::run(self, mode, &cases));
        outcomes
    }
}

/// So many of the resources, the same ones for the same seed.
pub fn sample<'a>(
    resources: impl IntoIterator<Item = &'a Resource>,
    count: usize,
    seed: u64,
) -> Vec<&'a Resource> {
    let mut resources: Vec<_> = resources.into_iter().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut resources);
    resources.truncate(count);
    resources
}
