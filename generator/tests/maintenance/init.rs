use std::collections::BTreeSet;

use ccforge::commands::cli::CommandLine;
use clap::Parser;
use serde_json::json;

use crate::{Sandbox, schema};

#[test]
fn a_new_project_has_our_overrides_its_own_name_and_the_runtime() {
    let sandbox = Sandbox::new();
    sandbox.write("project/.gitignore", "ours");
    sandbox.run("init --name acme --source example.com/us/acme");
    let mut vpc = schema("AWS::EC2::VPC");
    vpc["properties"]["EnableDnsSupport"] = json!({ "type": "boolean" });
    sandbox.write("vpc.json", vpc.to_string());
    sandbox.run("sync --from vpc.json");
    assert!(sandbox.run("explain acme_ec2_vpc enable_dns_support").contains("defaults.toml"));

    sandbox.run("generate");
    sandbox.run("generate --check");
    let files = sandbox.files("project");
    let text = |path: &str| str::from_utf8(&files[path]).unwrap();
    assert_eq!(text(".gitignore"), "ours");
    assert!(text("Cargo.toml").contains("strip = true"));
    let overrides = sandbox.files("project/schemas/overrides").into_values().flatten();
    assert!(overrides.filter(|&byte| byte == b'\n').count() < 50);
    assert!(text("docs/resources/ec2_vpc.md").contains("acme_ec2_vpc"));
    assert!(text("LICENSE").contains("Apache License"));
    let build_settings = |text: &str| text.parse::<toml::Table>().unwrap()["env"].clone();
    assert_eq!(
        build_settings(text(".cargo/config.toml")),
        build_settings(include_str!("../../../.cargo/config.toml"))
    );
    assert!(text("Cargo.lock").contains("name = \"ccforge-runtime\""));
    assert!(text("generated/Cargo.toml").contains("terraform-provider-acme"));
    assert!(!text("generated/runtime/Cargo.toml").contains("workspace"));
    assert!(text("generated/runtime/src/schema/mod.rs").contains("pub struct Resource"));

    let with_table = format!("{}\n[runtime]\npath = 'elsewhere'", text("schemas/ccforge.toml"));
    sandbox.write("project/schemas/ccforge.toml", with_table);
    sandbox.run("generate");
    assert!(!sandbox.names("project/generated").iter().any(|path| path.starts_with("runtime/")));
}

#[test]
fn init_overwrites_nothing_and_checks_its_flags() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .refuses("init --name my_cloud")
            .contains("--name: \"my_cloud\" is not a valid name")
    );
    for source in ["us/other", "my.team/awscc", "a--b/awscc", "team-/awscc", "host:port/us/awscc"] {
        assert!(
            sandbox.refuses(&format!("init --source {source}")).contains("--source"),
            "{source}"
        );
    }
    sandbox.write("project/Cargo.toml", "ours");
    assert!(sandbox.refuses("init").contains("project/Cargo.toml: it already exists"));
}

#[test]
fn every_command_has_an_example_and_completions() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("--version").trim(), concat!("ccforge ", env!("CARGO_PKG_VERSION")));
    let completions = sandbox.run("completions fish");
    for command in
        <ccforge::commands::cli::CommandLine as clap::CommandFactory>::command().get_subcommands()
    {
        let name = command.get_name();
        let help = sandbox.run(&format!("{name} --help"));
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains("ccforge ") && examples.contains(name), "{help}");
        assert!(completions.contains(name));
    }
}

#[test]
fn the_workflows_use_commands_that_exist_and_no_action_on_node_20() {
    let sandbox = Sandbox::new();
    sandbox.write("project/COPYING", "ours");
    sandbox.run("init");
    assert!(!sandbox.path("project/LICENSE").exists());
    let on_node_24 = [
        "./.github/actions/install-ccforge",
        "Swatinem/rust-cache@v2",
        "actions/checkout@v5",
        "actions/download-artifact@v7",
        "actions/upload-artifact@v6",
        "hashicorp/setup-terraform@v4",
    ];
    let mut commands = BTreeSet::new();
    for bytes in sandbox.files("project/.github").into_values() {
        let text = String::from_utf8(bytes).unwrap();
        serde_norway::from_str::<serde_norway::Value>(&text).unwrap();
        for line in text.lines().map(|line| line.trim_start_matches([' ', '-'])) {
            if let Some(action) = line.strip_prefix("uses: ") {
                assert!(on_node_24.contains(&action), "{action}");
            }
            let Some(command) = line.trim_start_matches("run: ").strip_prefix("ccforge ") else {
                continue;
            };
            let words: Vec<_> =
                command.split(' ').take_while(|word| !word.starts_with('>')).collect();
            CommandLine::try_parse_from([&["ccforge"], &words[..]].concat()).expect(command);
            commands.insert(words[0].to_owned());
        }
    }
    assert!(["update", "test", "release", "dist"].iter().all(|it| commands.contains(*it)));
}
