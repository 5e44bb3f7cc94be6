//! A program that was written against dddc436's library. It must go on working unedited.

mod patterns;

use std::process::ExitCode;

use ccforge::cli::{self, Cli};
use ccforge::config::{self, Config};
use ccforge::model::{Handler, JsonCause, Presence, Reference, Replace, Type};
use ccforge::overrides::{Overrides, OverridesFile};
use ccforge::{Error, Errors, OVERRIDES_DIR, Output, Project, Sources, TYPES_DIR};
use clap::Parser;

const SCHEMA: &str = r#"{
    "typeName": "Acme::Shop::Queue",
    "properties": {
        "Name": { "type": "string" },
        "Sizes": { "type": "array", "items": { "type": "integer" }, "maxItems": 3 }
    },
    "primaryIdentifier": ["/properties/Name"],
    "handlers": { "create": {}, "read": {}, "update": {}, "delete": {} }
}"#;

const OVERRIDE: &str = "[[property]]
type = 'Acme::Shop::Queue'
pointer = '/properties/Sizes'
default = [1]
reason = 'the service starts with one'";

const SETTINGS: &str = "format = 1\n[provider]\nname = 'acme'";

#[test]
fn a_project_in_memory_is_inferred_and_rendered() {
    let sources = Sources::default()
        .with(config::FILE, SETTINGS)
        .with(&format!("{TYPES_DIR}/queue.json"), SCHEMA)
        .with(&format!("{OVERRIDES_DIR}/queue.toml"), OVERRIDE);
    assert_eq!((sources.under(TYPES_DIR).count(), sources.get("nothing")), (1, None));
    let project = Project::from_sources(sources).unwrap();
    assert_eq!(project.config.provider.source(), "ccforge/acme");
    assert!(project.config.types.filter().unwrap()("Acme::Shop::Queue"));
    assert_eq!(project.overrides.0["Acme::Shop::Queue"].properties[0].origin.line, 1);
    assert_eq!(project.sources.get(config::FILE), Some(SETTINGS.as_bytes()));

    let provider = project.infer().unwrap();
    let queue = provider.resource("acme_acme_shop_queue").unwrap();
    assert!(queue.updatable() && queue.service() == "Shop");
    assert_eq!(queue.handlers.create.timeout_minutes, Handler::DEFAULT_TIMEOUT_MINUTES);
    let name = &queue.places()[0];
    assert_eq!((name.presence, name.replace), (Presence::Required, Replace::Always));
    assert_eq!(queue.places_in(queue.shape(&queue.root)).len(), 2);
    assert!(queue.root_shape().rules.iter().all(|rule| rule.branches().is_empty()));

    let sizes = queue.root_shape().attribute("sizes").unwrap();
    assert_eq!(queue.root_shape().property("Sizes"), Some(sizes));
    assert_eq!(sizes.default.as_ref().unwrap().value()[0], 1);
    let ty: &Type = &sizes.ty;
    assert_eq!((ty.terraform().as_str(), ty.checks().len()), ("list(number)", 1));
    assert_eq!((ty.element(), ty.nested_shape(), ty.shapes()), (Some(ty.leaf()), None, vec![]));

    let mut output = Output::default();
    output.insert("ours.txt", "ours");
    output.append(project.render(&provider).unwrap());
    assert!(output.text("docs/resources/acme_shop_queue.md").unwrap().contains("`sizes`"));
    assert!(project.render_lock(&provider).unwrap().contains("Acme::Shop::Queue"));
}

#[test]
fn files_parse_alone_and_errors_collect() {
    assert_eq!(Config::parse(SETTINGS.as_bytes()).unwrap().provider.name, "acme");
    assert!(config::is_provider_name("acme") && !JsonCause::Union.reason().is_empty());
    assert_eq!(toml::from_str::<OverridesFile>(OVERRIDE).unwrap().property.len(), 1);
    let overrides = Overrides::parse([("a.toml", OVERRIDE.as_bytes())].into_iter()).unwrap();
    let origin = &overrides.0["Acme::Shop::Queue"].properties[0].origin;
    assert_eq!(overrides.0.len(), 1);
    let key = Reference::new("acme", "AWS::KMS::Key", "/properties/Arn").unwrap();
    assert_eq!(key.resource, "acme_kms_key");

    let mut errors = Errors::default();
    errors.push(origin.error("wrong", "mend it"));
    errors.keep::<()>(Err(Error::new("a.toml", "wrong", "mend it").at("line 1")));
    let result: ccforge::Result<()> = errors.or(());
    assert_eq!(result.unwrap_err().to_string(), "a.toml, at line 1: wrong\n  help: mend it");
}

#[test]
fn commands_run_on_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let schema = folder.path().join("queue.json");
    std::fs::write(&schema, SCHEMA).unwrap();
    let project = folder.path().join("project");
    let (from, root) = (schema.to_str().unwrap(), project.to_str().unwrap());
    for arguments in
        [&["init"][..], &["sync", "--from", from], &["generate"], &["generate", "--check"]]
    {
        let Cli { dir, command } = Cli::parse_from([&["ccforge", "-C", root], arguments].concat());
        assert_eq!(cli::finish(command.run(&dir)), ExitCode::SUCCESS, "{arguments:?}");
    }
    assert_eq!(Sources::read(&project).unwrap().under(TYPES_DIR).count(), 1);
    assert_eq!(Project::open(&project).unwrap().infer().unwrap().resources.len(), 1);
}
