//! What someone with only the ccforge binary does: `init`, `sync`, `generate` and `cargo build`.

use std::fs;

use ccforge::cli::Cli;
use ccforge_acceptance::{Catalog, Provider, Workspace, cargo, shared, target_dir};
use clap::Parser;

#[test]
fn a_new_project_of_third_party_types_builds_on_the_bundled_runtime_and_loads() {
    let project = target_dir().join("acceptance/installation");
    if project.exists() {
        fs::remove_dir_all(&project).unwrap();
    }
    let from = format!("--from={}", shared().join("corpus/third-party").display());
    for arguments in [&["init", "--name=acme"][..], &["sync", &from], &["generate"]] {
        Cli::parse_from([&["ccforge"], arguments].concat()).command.run(&project).unwrap();
    }
    let mut build = cargo();
    build.args(["build", "--manifest-path"]).arg(project.join("Cargo.toml"));
    let built = build.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let executable = format!("terraform-provider-acme{}", std::env::consts::EXE_SUFFIX);
    let provider = Provider {
        name: "acme".into(),
        source: "ccforge/acme".into(),
        binary: target_dir().join("debug").join(executable),
        catalog: Catalog::load(&project.join(ccforge::TYPES_DIR)).unwrap(),
        project,
    };
    let tf = Workspace::new(Box::leak(Box::new(provider)));
    let schemas = tf.run(&["providers", "schema", "-json"]).json();
    let schemas = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap();
    let resources = schemas["resource_schemas"].as_object().unwrap();
    assert_eq!(resources.len(), 12);
    assert!(resources.contains_key("acme_mongodb_atlas_cluster"));
}
