//! What the overrides behind a provider tell its simulator.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ccforge::Project;
use ccforge::commands::simulate;
use ccforge_simulator::Facts;

use crate::Provider;

pub struct Known {
    pub all: Facts,
    pub essentials: Facts,
}

/// Those in force in the provider's project. They are read once per process.
pub fn facts_of(provider: &Provider) -> Arc<Known> {
    static READ: Mutex<BTreeMap<PathBuf, Arc<Known>>> = Mutex::new(BTreeMap::new());
    let read = || {
        let model = Project::open(&provider.project).and_then(|project| project.infer());
        let all = simulate::facts(&model.unwrap_or_else(|errors| panic!("{errors}")));
        let all = all.unwrap_or_else(|error| panic!("{error:#}"));
        Arc::new(Known { essentials: all.essentials(), all })
    };
    let mut known = READ.lock().expect("the overrides could not be read");
    Arc::clone(known.entry(provider.project.clone()).or_insert_with(read))
}
