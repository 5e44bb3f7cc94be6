//! `ccforge check` on the examples of every page, and on configurations that people wrote.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use ccforge::commands::check::check;
use ccforge::model::{Provider, Type};
use ccforge::outputs::example::{self, inspect::Inspector};
use ccforge_acceptance::{august_bundle, shared};
use serde_json::Value;

use crate::inference::infer;

const TYPO: &str = "planted_typo";

/// Puts an unknown member into the first nested attribute that an example gives as a literal.
fn plant(example: &str, provider: &Provider) -> Option<String> {
    let (mut offset, mut resource) = (0, None);
    for line in example.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        if !line.starts_with([' ', '\n']) {
            let labels = line.strip_prefix("resource \"").and_then(|rest| rest.split_once('"'));
            resource = labels.and_then(|(name, _)| provider.resource(name));
        }
        let Some((name, value)) = line.strip_prefix("  ").and_then(|it| it.split_once("= ")) else {
            continue;
        };
        let attribute = resource.and_then(|it| it.root_shape().attribute(name.trim_end()));
        let Some(ty) = attribute.map(|it| &it.ty).filter(|ty| ty.nested_shape().is_some()) else {
            continue;
        };
        let rest = &example[start + line.len() - value.len()..];
        if rest.trim_start_matches(['[', ' ', '\n']).starts_with('{') {
            let levels = std::iter::successors(Some(ty), |ty| ty.element());
            let maps = levels.filter(|ty| matches!(ty, Type::Map(..))).count();
            let (brace, _) = rest.match_indices('{').nth(maps)?;
            let (before, after) = example.split_at(example.len() - rest.len() + brace + 1);
            return Some(format!("{before} {TYPO} = 1,{after}"));
        }
    }
    None
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[test]
fn no_example_has_a_finding_until_a_typo_is_planted_in_it() {
    let (project, provider) = infer(&august_bundle());
    let folder = tempfile::tempdir().unwrap();
    let (mut modules, mut expected) = (Vec::new(), BTreeSet::new());
    let mut add_module = |name: String, text: &str| {
        let module = folder.path().join(name);
        write(&module.join("main.tf"), text);
        modules.push(module.clone());
        module.join("main.tf")
    };
    let output = project.render(&provider).unwrap();
    for (path, page) in output.0.iter().filter(|(path, _)| path.ends_with(".md")) {
        let page = str::from_utf8(page).unwrap();
        for (index, rest) in page.split("```terraform\n").skip(1).enumerate() {
            let (example, _) = rest.split_once("```").expect(path);
            add_module(format!("{path}/{index}"), example);
            if let Some(planted) = plant(example, &provider) {
                let file = add_module(format!("{path}/{index}-planted"), &planted);
                let line = planted.lines().position(|line| line.contains(TYPO)).unwrap() + 1;
                expected.insert(format!("{}:{line} {TYPO}", file.display()));
            }
        }
    }
    let (examples, planted) = (modules.len() - expected.len(), expected.len());
    println!("{examples} examples, {planted} with a nested attribute");
    assert!(examples > 3 * provider.resources.len() && planted > 300);

    let report =
        check(&modules, &Inspector::new(&provider)).unwrap_or_else(|errors| panic!("{errors}"));
    let found: BTreeSet<_> =
        report.slips.iter().map(|it| format!("{} {}", it.line, it.member)).collect();
    assert_eq!(expected.symmetric_difference(&found).collect::<Vec<_>>(), [""; 0]);

    let configs = fs::read_to_string(shared().join("evidence/configs.jsonl")).unwrap();
    let mut blocks = Vec::new();
    for line in configs.lines() {
        let config: Value = serde_json::from_str(line).unwrap();
        let Some(resource) = provider.resource(config["type"].as_str().unwrap()) else { continue };
        for model in config["steps"].as_array().unwrap() {
            blocks.push(example::block(resource, &format!("it{}", blocks.len()), model));
        }
    }
    write(&folder.path().join("configs/main.tf"), blocks.concat());
    let report = check(&[folder.path().join("configs")], &Inspector::new(&provider)).unwrap();
    println!("{} configurations that people wrote", blocks.len());
    assert!(report.checked.len() == blocks.len() && blocks.len() > 400);
    assert!(report.slips.is_empty(), "{:#?}", report.slips);
}
