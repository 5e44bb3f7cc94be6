//! `terraform init` installs what `cargo xtask dist` writes.

use std::fs;
use std::process::Command;

use ccforge_acceptance::{Provider, Workspace};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[test]
fn the_zip_installs_from_a_filesystem_mirror() {
    let provider = Provider::committed();
    let tf = Workspace::new(provider);
    let mirror = tf.path().join("mirror");
    let required = tf.run(&["providers"]).stdout;
    let full_address = required.split(['[', ']']).find(|part| part.ends_with(&provider.source));
    let out = mirror.join(full_address.expect(&required));
    let mut dist = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let dist = dist.args(["dist", "--profile", "dev", "--out"]).arg(&out).output().unwrap();
    assert!(dist.status.success(), "{}", String::from_utf8_lossy(&dist.stderr));

    let version = ccforge::Project::open(&provider.project).unwrap().config.provider.version;
    let file =
        |end: &str| out.join(format!("terraform-provider-{}_{version}_{end}", provider.name));
    let manifest: Value =
        serde_json::from_slice(&fs::read(file("manifest.json")).unwrap()).unwrap();
    assert_eq!(manifest, json!({ "version": 1, "metadata": { "protocol_versions": ["6.0"] } }));
    let checksums = fs::read_to_string(file("SHA256SUMS")).unwrap();
    assert_eq!(checksums.lines().count(), 2);
    for (sum, name) in checksums.lines().map(|line| line.split_once("  ").unwrap()) {
        let bytes = (0..64).step_by(2).map(|at| u8::from_str_radix(&sum[at..at + 2], 16).unwrap());
        assert!(bytes.eq(Sha256::digest(fs::read(out.join(name)).unwrap())), "{name}");
    }

    let only_the_mirror =
        format!("provider_installation {{\n filesystem_mirror {{\n path = {mirror:?}\n }}\n}}\n");
    tf.write_file("cli.tfrc", &only_the_mirror).run(&["init"]).assert_success();
    tf.converge(r#"resource "awscc_ec2_vpc" "it" { cidr_block = "10.0.0.0/16" }"#);
}
