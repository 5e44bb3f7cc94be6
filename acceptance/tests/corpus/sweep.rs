//! A seeded sample of the sweep. `cargo xtask sweep` runs all of it.

use ccforge::Project;
use ccforge_acceptance::sweep::{self, Exceptions, Mode, Step, Sweep};
use ccforge_acceptance::{Provider, Recipe, august_bundle};

const SEED: u64 = 0;
const SAMPLE: usize = 40;

#[test]
fn a_sample_converges_and_the_listed_types_fail_as_listed() {
    let exceptions = Exceptions::listed().unwrap();
    let project = Project::open(&Provider::august().project).unwrap();
    let model = project.infer().unwrap();
    let mut resources = sweep::sample(&model.resources, SAMPLE, SEED);
    resources.extend(exceptions.type_names().map(|name| model.resource(name).expect(name)));
    resources.sort_by_key(|resource| &resource.name);
    resources.dedup_by_key(|resource| &resource.name);

    // Linking a provider of these types costs less than loading every schema for each run.
    let names = resources.iter().map(|resource| &resource.type_name);
    let provider =
        sweep::provider(Recipe::new("sweep-sample").schemas(august_bundle()).only(names));
    let sweep = Sweep { provider, modes: Mode::all().collect(), seed: SEED, jobs: 2 };
    let outcomes = sweep.run(&resources, |_| {}).unwrap();

    let surprises: Vec<_> =
        outcomes.iter().filter_map(|outcome| exceptions.surprise(outcome)).collect();
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    assert_eq!(outcomes.len(), resources.len() * 6);
    for step in [Step::Update, Step::Drift, Step::Replace] {
        let taken = outcomes.iter().filter(|outcome| outcome.optional_steps.contains(&step));
        assert!(taken.count() > SAMPLE * 4, "{step:?}");
    }
}
