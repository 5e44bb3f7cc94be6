//! Random choices that proptest draws from a fixed seed, and shrinks towards the simplest.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

/// More than one case uses. Past it, every choice is the first.
const LENGTH: usize = 1500;

pub struct Choices(std::vec::IntoIter<u8>);

/// Runs a property on so many cases, or on as many as `PROPTEST_CASES` says. It gives false for a
/// case that did not come to the point, and no more than half may.
pub fn check(cases: u32, property: impl Fn(&mut Choices) -> bool) {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new(Config { rng_seed: RngSeed::Fixed(1), ..config });
    let telling = std::cell::Cell::new(0);
    let outcome = runner.run(&prop::collection::vec(any::<u8>(), LENGTH), |choices| {
        telling.set(telling.get() + u32::from(property(&mut Choices(choices.into_iter()))));
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(reason, _)) = &outcome {
        panic!("{reason}");
    }
    assert!(outcome.is_ok() && telling.get() * 2 >= cases, "only {telling:?} of {cases} told");
}

impl Choices {
    pub fn below(&mut self, limit: usize) -> usize {
        usize::from(self.0.next().unwrap_or(0)) % limit
    }

    pub fn bool(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T>(&mut self, mut all: Vec<T>) -> Option<T> {
        if all.is_empty() { None } else { Some(all.swap_remove(self.below(all.len()))) }
    }

    pub fn shuffle<T>(&mut self, all: &mut [T]) {
        (1..all.len()).for_each(|index| all.swap(index, index - self.below(index + 1)));
    }
}
