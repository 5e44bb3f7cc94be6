//! Every block of HCL in the manual is valid.

use std::collections::BTreeSet;
use std::fs;

use ccforge_acceptance::{Provider, Workspace, repository};
use walkdir::WalkDir;

/// Each block, with its page.
fn blocks() -> Vec<(String, String)> {
    let files = ["README.md", "CHANGELOG.md", "docs"].map(|it| WalkDir::new(repository().join(it)));
    let mut blocks = Vec::new();
    for file in files.into_iter().flatten().map(Result::unwrap).filter(|it| it.path().is_file()) {
        let page = fs::read_to_string(file.path()).unwrap();
        for fenced in page.split("```").skip(1).step_by(2) {
            let text = fenced.strip_prefix("hcl\n").or(fenced.strip_prefix("terraform\n"));
            blocks.extend(text.map(|text| (file.path().display().to_string(), text.to_owned())));
        }
    }
    blocks
}

#[test]
fn every_block_validates() {
    let blocks = blocks();
    assert!(blocks.len() >= 15, "only {} blocks were found", blocks.len());
    let words = blocks.iter().flat_map(|(_, text)| text.split(['"', '.', ' ']));
    let types: BTreeSet<_> = words.filter(|word| word.starts_with("awscc_")).collect();
    // A plural data source is served with its resource.
    let singular = types.iter().filter_map(|name| name.strip_suffix('s'));
    let served = Vec::from_iter(singular.chain(types.iter().copied())).join(",");
    for (page, text) in &blocks {
        let mut tf = Workspace::new(Provider::august());
        tf.set_env("CCFORGE_ONLY_TYPES", &served);
        let run = match text.split_whitespace().next().unwrap_or_default() {
            "mock_provider" => tf.write("").write_file("mocks.tftest.hcl", text).validate(),
            "terraform" => tf.write_file("versions.tf.json", "{}").write(text).validate(),
            _ => tf.write(text).validate(),
        };
        assert!(run.succeeded() && run.stderr.is_empty(), "in {page}:\n{text}\n{run}");
    }
}
