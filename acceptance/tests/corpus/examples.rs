//! The example that opens each resource's page.

use std::fs;

use ccforge_acceptance::{Provider, Workspace};

#[test]
fn every_page_opens_with_a_resource_that_is_valid_alone_and_formatted() {
    let provider = Provider::august();
    let tf = Workspace::new(provider);
    let mut count = 0;
    for entry in fs::read_dir(provider.project.join("generated/docs/resources")).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("awscc_{}", path.file_stem().unwrap().display());
        let page = fs::read_to_string(&path).unwrap();
        let (_, rest) = page.split_once("\n```terraform\n").expect(&name);
        let (example, _) = rest.split_once("\n```").expect(&name);
        assert!(example.starts_with(&format!("resource \"{name}\" ")), "{name}:\n{example}");

        // They share one run, so each gets labels of its own: a reference to another page's
        // resource then leads nowhere, as it would if the example stood alone.
        let mut example = example.to_owned();
        let declared: Vec<_> = example
            .lines()
            .filter_map(|line| line.strip_prefix("resource \"")?.split_once("\" \""))
            .map(|(ty, _)| ty.to_owned())
            .collect();
        for ty in declared {
            example = example
                .replace(&format!("\"{ty}\" \""), &format!("\"{ty}\" \"p{count}_"))
                .replace(&format!("{ty}."), &format!("{ty}.p{count}_"));
        }
        tf.write_file(&format!("{name}.tf"), &format!("{example}\n"));
        count += 1;
    }
    assert_eq!(count, 1484);
    tf.validate().assert_success();
    tf.run(&["fmt", "-check", "-diff", "-no-color"]).assert_success();
}
