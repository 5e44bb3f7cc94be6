//! What the overrides behind a provider tell its simulator.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use ccforge::OVERRIDES_DIR;
use ccforge_simulator::Facts;

use crate::{Provider, repository};

pub struct Known {
    pub all: Facts,
    pub essentials: Facts,
}

/// Our overrides, and then those of the provider's project. They are read once per process.
pub fn facts_of(provider: &Provider) -> Arc<Known> {
    static READ: Mutex<BTreeMap<PathBuf, Arc<Known>>> = Mutex::new(BTreeMap::new());
    let read = || {
        let mut folders = vec![repository(), &provider.project];
        folders.dedup();
        let mut all = Facts::default();
        for folder in folders.iter().map(|root| root.join(OVERRIDES_DIR)).filter(|it| it.exists()) {
            all.add_folder(&folder).unwrap_or_else(|error| panic!("{error:#}"));
        }
        Arc::new(Known { essentials: all.essentials(), all })
    };
    let mut known = READ.lock().expect("the overrides could not be read");
    Arc::clone(known.entry(provider.project.clone()).or_insert_with(read))
}
