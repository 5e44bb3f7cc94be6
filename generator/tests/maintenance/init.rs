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
    assert!(text(".github/workflows/update-schemas.yml").contains("ccforge sync --update"));
    let build_settings = |text: &str| text.parse::<toml::Table>().unwrap()["env"].clone();
    assert_eq!(
        build_settings(text(".cargo/config.toml")),
        build_settings(include_str!("../../../.cargo/config.toml"))
    );
    assert!(text("Cargo.lock").contains("name = \"ccforge-runtime\""));
    assert!(text("generated/Cargo.toml").contains("terraform-provider-acme"));
    assert!(!text("generated/runtime/Cargo.toml").contains("workspace"));
    assert!(text("generated/runtime/src/schema.rs").contains("pub struct Resource"));

    sandbox.write("project/schemas/ccforge.toml", "runtime.path = 'elsewhere'");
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
    assert!(sandbox.refuses("init --source us/other").contains("--source"));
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
