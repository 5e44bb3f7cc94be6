//! What someone with only the ccforge binary does, from `init` to a provider that Terraform installs.

use std::fs;
use std::path::Path;
use std::process::Command;

use ccforge_acceptance::{Catalog, Provider, Workspace, cargo, shared, target_dir, terraform};
use serde_json::{Value, json};

use crate::release::ccforge;

/// One project serves both parts, because each project compiles a runtime of its own.
#[test]
fn a_new_project_builds_on_the_bundled_runtime_and_ships() {
    let project = target_dir().join("acceptance/installation");
    if project.exists() {
        fs::remove_dir_all(&project).unwrap();
    }
    ccforge(&project, &["init", "--name=acme", "--source=example.com/shop/acme"]);
    let build_settings = project.join(".cargo/config.toml");
    let ours = format!("\n[build]\ntarget-dir = {:?}\n", target_dir());
    fs::write(&build_settings, fs::read_to_string(&build_settings).unwrap() + &ours).unwrap();

    third_party_types_load(&project);
    #[cfg(target_os = "linux")]
    one_private_type_is_installed_from_a_mirror_and_applied(&project);
}

fn third_party_types_load(project: &Path) {
    ccforge(project, &["sync", "--from", shared().join("corpus/third-party").to_str().unwrap()]);
    ccforge(project, &["generate"]);
    let mut build = cargo();
    build.args(["build", "--manifest-path"]).arg(project.join("Cargo.toml"));
    let built = build.output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));

    let executable = format!("terraform-provider-acme{}", std::env::consts::EXE_SUFFIX);
    let provider = Provider {
        name: "acme".into(),
        source: "example.com/shop/acme".into(),
        binary: target_dir().join("debug").join(executable),
        catalog: Catalog::load(&project.join(ccforge::TYPES_DIR)).unwrap(),
        project: project.into(),
    };
    let tf = Workspace::new(Box::leak(Box::new(provider)));
    let schemas = tf.run(&["providers", "schema", "-json"]).json();
    let schemas = schemas["provider_schemas"].as_object().unwrap().values().next().unwrap();
    let resources = schemas["resource_schemas"].as_object().unwrap();
    assert_eq!(resources.len(), 12);
    assert!(resources.contains_key("acme_mongodb_atlas_cluster"));
}

#[cfg(target_os = "linux")]
fn one_private_type_is_installed_from_a_mirror_and_applied(project: &Path) {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let write = |name: &str, text: &str| fs::write(path(name), text).unwrap();
    let handler = json!({ "permissions": [] });
    let queue = json!({
        "typeName": "Acme::Shop::Queue",
        "properties": { "Arn": { "type": "string" }, "Size": { "$ref": "size.json" } },
        "primaryIdentifier": ["/properties/Arn"],
        "readOnlyProperties": ["/properties/Arn"],
        "handlers": { "create": handler, "read": handler, "delete": handler },
    });
    write(".rpdk-config", r#"{"typeName": "Acme::Shop::Queue"}"#);
    write("acme-shop-queue.json", &queue.to_string());
    write("size.json", r#"{"type": "integer"}"#);
    ccforge(project, &["sync", "--prune", "--from", &path("")]);
    ccforge(project, &["generate"]);
    ccforge(project, &["dist", "--profile=dev", "--out", &path("mirror/example.com/shop/acme")]);

    let mirror = format!("filesystem_mirror {{ path = {:?} }}", path("mirror"));
    write("cli.tfrc", &format!("provider_installation {{\n{mirror}\n}}\n"));
    write(
        "main.tf",
        r#"terraform {
             required_providers { acme = { source = "example.com/shop/acme" } }
           }
           resource "acme_shop_queue" "it" { size = 3 }"#,
    );
    // The simulator goes by a host name, which a static binary must still resolve.
    let script = r#"cd "$1"
        export TF_CLI_CONFIG_FILE=cli.tfrc CHECKPOINT_DISABLE=1 AWS_CONFIG_FILE=none NO_PROXY='*'
        export AWS_ENDPOINT_URL_STS="http://localhost:${AWS_ENDPOINT_URL_STS##*:}"
        export AWS_ENDPOINT_URL_CLOUDCONTROL="$AWS_ENDPOINT_URL_STS"
        "$2" init
        "$2" apply -auto-approve
        "$2" plan -detailed-exitcode"#;
    let program = terraform().program.to_str().unwrap();
    let shell = ["sh", "-ec", script, "sh", &path(""), program];
    ccforge(project, &[&["simulate", "--port=0", "--"], &shell[..]].concat());

    let state: Value =
        serde_json::from_slice(&fs::read(path("terraform.tfstate")).unwrap()).unwrap();
    assert_eq!(state["resources"][0]["instances"][0]["attributes"]["size"], 3);
    let installed = format!(
        ".terraform/providers/example.com/shop/acme/0.1.0/{}/terraform-provider-acme_v0.1.0",
        ccforge::commands::dist::host_platform().unwrap()
    );
    let libraries = |binary: &Path| {
        let listed = Command::new("readelf").arg("-d").arg(binary).output().unwrap();
        assert!(listed.status.success());
        String::from_utf8_lossy(&listed.stdout).matches("(NEEDED)").count()
    };
    assert_eq!(libraries(Path::new(&path(&installed))), 0);
    assert!(libraries(Path::new("/bin/sh")) > 0, "readelf tells the two kinds apart");
}
