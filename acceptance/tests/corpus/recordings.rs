//! Replays what real AWS accepted and read back. docs/evidence.md describes the steps.

mod batch;
mod case;
mod rules;
mod service;

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use ccforge_acceptance::Provider;
use serde::Deserialize;

pub use self::batch::{Failures, Step};
use self::case::Case;
use crate::crowd::evidence::{self, Recording};

/// Each run of Terraform loads the whole schema, so few large batches are the fastest.
const LEAST_BATCHES: usize = 2;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    steps: BTreeSet<Step>,
    cause: String,
}

#[test]
fn every_recording_passes_every_step_or_is_listed() {
    let exceptions: BTreeMap<String, Exception> =
        toml::from_str(include_str!("recordings/exceptions.toml")).unwrap();
    let (total, failures) = replay(evidence::provider());

    let failed: BTreeMap<_, BTreeSet<_>> =
        failures.iter().map(|(case, steps)| (case, steps.keys().copied().collect())).collect();
    let listed: BTreeMap<_, _> =
        exceptions.iter().map(|(case, exception)| (case, exception.steps.clone())).collect();
    assert_eq!(failed, listed, "the cases that fail (left) are not the exceptions (right)");
    assert!(exceptions.values().all(|exception| !exception.cause.is_empty()));
    assert!(failures.len() * 100 <= total, "more than 1% of {total} cases fail");
    assert_eq!(replaced(&failures), [""; 0]);
}

#[test]
#[ignore = "measures inference alone, for docs/evidence.md"]
fn most_recordings_pass_without_our_overrides() {
    let provider = evidence::recipe("evidence-inferred").without_our_overrides().build();
    let (total, failures) = replay(provider);
    assert!(failures.len() * 100 <= total * 10, "more than 10% of {total} cases fail");
    assert_eq!(replaced(&failures), [""; 0]);
}

fn replaced(failures: &Failures) -> Vec<&str> {
    let is_replaced = |steps: &BTreeMap<Step, String>| {
        steps.values().any(|cause| cause.starts_with(batch::REPLACED))
    };
    failures.iter().filter(|(_, steps)| is_replaced(steps)).map(|(case, _)| &**case).collect()
}

/// The number of cases, and those that fail.
pub fn replay(provider: &'static Provider) -> (usize, Failures) {
    let recordings = Recording::all();
    let model = evidence::model_of(provider);
    let cases: Vec<_> = recordings.iter().map(|recording| Case::new(recording, &model)).collect();

    let failures: Failures = thread::scope(|scope| {
        let start = |cases| scope.spawn(move || batch::run(provider, cases));
        let running: Vec<_> = batches(&cases).into_iter().map(start).collect();
        running.into_iter().flat_map(|batch| batch.join().unwrap()).collect()
    });
    for (case, steps) in &failures {
        steps.iter().for_each(|(step, cause)| println!("{case}: {step:?}: {cause}"));
    }
    println!("{} of {} cases pass every step", cases.len() - failures.len(), cases.len());
    (cases.len(), failures)
}

/// Spreads the cases evenly, and keeps a type's together where it can. One service cannot hold two
/// resources with the same identifier.
fn batches<'a>(cases: &'a [Case<'a>]) -> Vec<Vec<&'a Case<'a>>> {
    let mut batches: Vec<Vec<&Case>> = vec![Vec::new(); LEAST_BATCHES];
    for case in cases {
        let clashes = |other: &&Case| other.recording.key() == case.recording.key();
        let free = batches.iter_mut().filter(|batch| !batch.iter().any(clashes));
        let lacks_type = |batch: &[&Case]| {
            batch.iter().all(|other| other.recording.type_name != case.recording.type_name)
        };
        match free.min_by_key(|batch| (lacks_type(batch), batch.len())) {
            Some(batch) => batch.push(case),
            None => batches.push(vec![case]),
        }
    }
    batches
}
