//! What the generator infers from AWS's own schemas.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use ccforge::commands::cli::CommandLine;
use ccforge::model::{Presence, Provider, Supplier, WarningKind};
use ccforge::{OVERRIDES_DIR, Project, Sources, TYPES_DIR};
use ccforge_acceptance::{Recipe, Workspace, august_bundle, repository, shared};
use clap::Parser;
use serde_json::Value;

static AUGUST: LazyLock<(Project, Provider)> = LazyLock::new(|| infer(&august_bundle()));

/// The provider for the schemas in a bundle, with this repository's overrides.
pub fn infer(bundle: &Path) -> (Project, Provider) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("schemas")).unwrap();
    let sync = CommandLine::parse_from(["ccforge", "sync", "--from", bundle.to_str().unwrap()]);
    sync.command.run(folder.path()).unwrap();
    let mut sources = Sources::read(folder.path()).unwrap();
    for (path, bytes) in Sources::read(repository()).unwrap().under(OVERRIDES_DIR) {
        sources = sources.with(path, bytes);
    }
    let project = Project::from_sources(sources).unwrap();
    let provider = project.infer().unwrap_or_else(|errors| panic!("{errors}"));
    (project, provider)
}

/// The rows of a table in the corpus folder, each by column name.
pub fn table(path: &str) -> Vec<BTreeMap<String, String>> {
    let text = fs::read_to_string(shared().join(path)).unwrap();
    let mut rows = text.lines().map(|line| line.split('\t').map(String::from));
    let header: Vec<_> = rows.next().unwrap().collect();
    rows.map(|row| header.iter().cloned().zip(row).collect()).collect()
}

#[test]
fn every_type_with_handlers_becomes_a_resource_within_the_budget() {
    let (_, provider) = &*AUGUST;
    assert_eq!((provider.resources.len(), provider.skipped.len()), (1484, 181));
    assert!(provider.resources.iter().all(|resource| resource.places().len() <= 5000));
    assert!(provider.resources.iter().all(|resource| !resource.identifier.is_empty()));
    let cut = provider.resources.iter().filter(|resource| resource.cut_depth.is_some());
    let cut: Vec<_> = cut.map(|resource| resource.stem.as_str()).collect();
    assert_eq!(cut, ["quicksight_analysis", "quicksight_dashboard", "quicksight_template"]);
}

#[test]
fn identifier_labels_are_honoured() {
    let (_, provider) = &*AUGUST;
    let mut checked = 0;
    for row in table("identifiers.tsv") {
        let resource = provider.resource(&row["type"]).unwrap_or_else(|| panic!("{row:?}"));
        let part = resource.identifier.iter().find(|part| part.pointer == row["pointer"]).unwrap();
        let places = resource.places();
        let place = places.iter().find(|place| place.pointer == part.pointer).unwrap();
        let expected = match (&*row["label"], &*row["confidence"]) {
            ("unknown", _) | (_, "low") => (Supplier::Unverified, Presence::Optional),
            // One report has a nameless create fail, but CloudFormation generates the name.
            _ if row["type"] == "AWS::CloudWatch::MetricStream" => {
                (Supplier::Either, Presence::Optional)
            }
            ("caller", _) => (Supplier::Caller, Presence::Required),
            _ => (Supplier::Either, Presence::Optional),
        };
        assert_eq!((part.supplier, place.presence), expected, "{row:?}: {}", part.reason);
        checked += 1;
    }
    assert_eq!(checked, 196);
}

#[test]
fn no_identifier_of_todays_types_is_required_on_presumption() {
    let parts = AUGUST.1.resources.iter().flat_map(|r| r.identifier.iter().map(move |p| (r, p)));
    let presumed: Vec<_> = parts
        .filter(|(_, part)| part.supplier == Supplier::Presumed)
        .map(|(resource, part)| format!("{} {}", resource.type_name, part.pointer))
        .collect();
    assert_eq!(presumed, [""; 0]);
}

#[test]
fn our_overrides_all_apply_and_their_references_lead_to_attributes() {
    let (project, provider) = &*AUGUST;
    let warnings = provider.resources.iter().flat_map(|resource| &resource.warnings);
    let dangling: Vec<_> = warnings.filter(|w| w.kind == WarningKind::DanglingOverride).collect();
    assert!(dangling.is_empty(), "{dangling:#?}");
    for (type_name, overrides) in &project.overrides.0 {
        let skipped = provider.skipped.iter().any(|skipped| skipped.type_name == *type_name);
        assert!(skipped || provider.resource(type_name).is_some(), "{type_name} is no type");
        for target in overrides.properties.iter().filter_map(|e| e.value.reference.as_ref()) {
            let places = provider.resource(&target.type_name).unwrap().places();
            assert!(places.iter().any(|place| place.pointer == target.pointer), "{target:?}");
        }
    }
}

#[test]
fn every_form_of_tags_is_known() {
    let resources = &AUGUST.1.resources;
    let warnings = resources.iter().flat_map(|resource| &resource.warnings);
    assert_eq!(warnings.filter(|warning| warning.kind == WarningKind::UnknownTagForm).count(), 0);
    let paths: BTreeSet<_> = resources
        .iter()
        .filter_map(|resource| Some(resource.tags.as_ref()?.path.join("/")))
        .collect();
    for path in ["Tags", "Tags/Items", "TagSpecifications/*/Tags", "UserPoolTags"] {
        assert!(paths.contains(path), "{path} is not among {paths:?}");
    }
}

/// JSON text with the keys of every object in reverse order.
fn reversed(json: &Value) -> String {
    match json {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(reversed).collect::<Vec<_>>().join(","))
        }
        Value::Object(members) => {
            let members = members.iter().rev();
            let members =
                members.map(|(key, value)| format!("{}:{}", Value::from(&**key), reversed(value)));
            format!("{{{}}}", members.collect::<Vec<_>>().join(","))
        }
        scalar => scalar.to_string(),
    }
}

/// The output is a function of the model, so equal models are equal output.
#[test]
fn neither_the_order_of_keys_nor_the_lock_changes_the_model() {
    let (project, provider) = &*AUGUST;
    let lock = project.render_lock(provider).unwrap();
    let mut sources = project.sources.clone().with("schemas/ccforge.lock", lock.clone());
    for (path, bytes) in project.sources.under(TYPES_DIR) {
        sources = sources.with(path, reversed(&serde_json::from_slice(bytes).unwrap()));
    }
    let again = Project::from_sources(sources).unwrap();
    let reinferred = again.infer().unwrap();
    let pairs = provider.resources.iter().zip(&reinferred.resources);
    let differing: Vec<_> = pairs.filter(|(a, b)| a != b).map(|(a, _)| &a.name).collect();
    assert_eq!((differing, reinferred.resources.len()), (Vec::new(), provider.resources.len()));
    assert!(again.render_lock(&reinferred).unwrap() == lock);
}

/// The provider's schemas as Terraform has them.
fn schemas(provider: &'static ccforge_acceptance::Provider) -> Value {
    let run = Workspace::new(provider).run(&["providers", "schema", "-json"]).assert_success();
    let mut json = run.json();
    json["provider_schemas"].as_object_mut().unwrap().values_mut().next().unwrap().take()
}

fn served(provider: &'static ccforge_acceptance::Provider) -> usize {
    schemas(provider)["resource_schemas"].as_object().unwrap().len()
}

#[test]
fn terraform_finds_every_august_type_and_every_argument_of_a_list_handler() {
    let schemas = schemas(ccforge_acceptance::Provider::august());
    assert_eq!(schemas["resource_schemas"].as_object().unwrap().len(), 1484);

    let (project, provider) = &*AUGUST;
    let mut with_arguments = 0;
    for resource in &provider.resources {
        let schema: Value =
            serde_json::from_slice(project.sources.get(&resource.file).unwrap()).unwrap();
        let Some(wanted) = schema.pointer("/handlers/list/handlerSchema") else { continue };
        let plural = &resource.listing.as_ref().unwrap().plural_name;
        let served = schemas["data_source_schemas"][plural]["block"]["attributes"].as_object();
        let required: Vec<_> = (wanted["required"].as_array().into_iter().flatten())
            .filter_map(Value::as_str)
            .collect();
        let declared = wanted["properties"].as_object().unwrap().keys().map(String::as_str);
        for property in declared.chain(required.iter().copied()) {
            let is_it = |name: &str| name.replace('_', "").eq_ignore_ascii_case(property);
            let argument = served.unwrap().iter().find(|(name, _)| is_it(name));
            let flag = if required.contains(&property) { "required" } else { "optional" };
            assert!(argument.is_some_and(|(_, it)| it[flag] == true), "{plural}: {property}");
        }
        with_arguments += 1;
    }
    assert_eq!(with_arguments, 348);
}

#[test]
fn terraform_finds_every_third_party_type() {
    let recipe = Recipe::new("third-party").schemas(shared().join("corpus/third-party"));
    assert_eq!(served(recipe.build()), 12);
}

#[test]
fn terraform_finds_every_february_type() {
    assert_eq!(served(ccforge_acceptance::Provider::february()), 1313);
}

#[test]
fn terraform_finds_every_type_of_awsccs_schemas() {
    let recipe = Recipe::new("awscc").schemas(shared().join("awscc-1.96/schemas.zip"));
    assert_eq!(served(recipe.build()), 1479);
}
