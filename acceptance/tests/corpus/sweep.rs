//! A seeded sample of the sweep. `cargo xtask sweep` runs all of it.

use std::fs;

use ccforge_acceptance::{Ccforge, Recipe, august_bundle, catalog, repository};

const SAMPLE: usize = 40;

#[test]
fn a_sample_converges_and_the_listed_types_fail_as_listed() {
    let file = repository().join("acceptance/sweep-exceptions.toml");
    let exceptions: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
    let catalog = catalog(&august_bundle());
    let has_handlers = |name: &&str| {
        let handlers = &catalog.document(name).unwrap()["handlers"];
        ["create", "read", "delete"].iter().all(|handler| handlers.get(handler).is_some())
    };
    let mut names: Vec<_> = catalog.type_names().filter(has_handlers).collect();
    fastrand::Rng::with_seed(0).shuffle(&mut names);
    names.truncate(SAMPLE);
    for exception in exceptions["exception"].as_array().unwrap() {
        names.extend(exception["types"].as_array().unwrap().iter().filter_map(|it| it.as_str()));
    }
    names.sort();
    names.dedup();

    // Linking a provider of these types costs less than loading every schema for each run.
    let provider = Recipe::new("sweep-sample").schemas(august_bundle()).only(names.clone()).build();
    let modes = ["--values", "minimal,filled", "--service", "faithful,hostile,informed"];
    let others = ["--jobs", "2", "--exceptions", file.to_str().unwrap()];
    let ccforge = Ccforge::new(env!("CARGO_BIN_EXE_command"), provider);
    let (examples, run) = (ccforge.test(&others), ccforge.test(&[modes, others].concat()));
    assert!(examples.succeeded() && run.succeeded(), "{examples}\n{run}");

    let summaries: Vec<_> = run.stdout.lines().filter(|line| line.contains(" pass, ")).collect();
    assert_eq!(summaries.len(), 6, "{run}");
    for summary in summaries {
        let figures: Vec<usize> = summary.split(' ').filter_map(|word| word.parse().ok()).collect();
        let [_, total, updated, drifted, replaced, trimmed, ..] = figures[..] else {
            panic!("{summary}")
        };
        assert_eq!(total, names.len());
        assert!(
            [updated, drifted, replaced].iter().all(|&it| it * 2 > SAMPLE) && trimmed > 5,
            "{summary}"
        );
    }
}
