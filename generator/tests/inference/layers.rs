//! The built-in overrides, under a project's own.

use ccforge::load::config;
use ccforge::model::Fact;
use ccforge::{Project, Sources};
use serde_json::{Value, json};

use crate::{place, sources};

const COPY: &str = "schemas/overrides/defaults.toml";

fn vpc() -> Sources {
    let flag = json!({ "type": "boolean" });
    let properties = json!({ "EnableDnsHostnames": flag, "EnableDnsSupport": flag });
    sources(json!({ "typeName": "AWS::EC2::VPC", "properties": properties }))
}

fn support_defaults_to(value: bool) -> String {
    format!(
        "[[property]]\ntype = 'AWS::EC2::VPC'\npointer = '/properties/EnableDnsSupport'\n\
         default = {value}\nreason = 'a test'"
    )
}

/// The defaults of `enable_dns_hostnames` and `enable_dns_support`.
fn defaults(project: &Project) -> Value {
    let resource = project.infer().unwrap().resources.remove(0);
    let default = |name| place(&resource, name).attribute.default.as_ref().map(|it| it.value());
    json!([default("enable_dns_hostnames"), default("enable_dns_support")])
}

fn open(sources: Sources) -> Project {
    Project::from_sources(sources).unwrap()
}

#[test]
fn the_projects_layer_wins_and_the_reason_names_the_layer() {
    assert_eq!(defaults(&open(vpc())), json!([false, true]));
    let project = open(vpc().with("schemas/overrides/ours.toml", support_defaults_to(false)));
    assert_eq!(defaults(&project), json!([false, false]));

    let resource = project.infer().unwrap().resources.remove(0);
    let reason = |name| place(&resource, name).attribute.reasons[&Fact::Default].to_string();
    assert!(reason("enable_dns_hostnames").contains("ccforge's built-in"));
    assert!(reason("enable_dns_support").starts_with("an override in schemas/overrides/ours.toml"));
}

#[test]
fn one_override_or_a_types_or_all_can_be_turned_off() {
    let with = |keys: &str| open(vpc().with(config::FILE, format!("[overrides]\n{keys}")));
    let one = "off = [{ type = 'AWS::EC2::VPC', pointer = '/properties/EnableDnsSupport' }]";
    assert_eq!(defaults(&with(one)), json!([false, null]));
    assert_eq!(defaults(&with("off = [{ type = 'AWS::EC2::VPC' }]")), json!([null, null]));
    assert_eq!(defaults(&with("built_in = false")), json!([null, null]));

    let warnings = |keys| with(keys).infer().unwrap().slips;
    assert_eq!(warnings(one), []);
    let misspelt = warnings("off = [{ type = 'AWS::EC2::Vpc' }]");
    assert_eq!(misspelt[0].message, "no built-in override is about AWS::EC2::Vpc");
}

#[test]
fn a_copy_hides_its_original_until_it_is_deleted() {
    let edited = format!("baseline = true\n{}", support_defaults_to(false));
    let project = open(vpc().with(COPY, edited));
    assert_eq!(defaults(&project), json!([null, false]));
    assert_eq!(Vec::from_iter(project.copies()), [COPY]);
    assert_eq!(defaults(&project.without_copies(&[COPY]).unwrap()), json!([false, true]));

    let emptied = vpc().with(COPY, "").with("schemas/overrides/global.toml", "baseline = true");
    assert_eq!(defaults(&open(emptied)), json!([null, null]));
    let namesake = open(vpc().with(COPY, support_defaults_to(false)));
    assert_eq!(defaults(&namesake), json!([false, false]));
}

#[test]
fn the_lock_gives_a_revision_the_overrides_of_its_own_ccforge() {
    let project = open(vpc());
    let lock = project.render_lock(&project.infer().unwrap()).unwrap();
    let locked = |lock: &str| Project::as_locked(vpc().with("schemas/ccforge.lock", lock)).unwrap();
    assert_eq!(defaults(&locked(&lock)), json!([false, true]));

    let older = lock.replace("default = true", "default = false");
    assert_eq!(defaults(&locked(&older)), json!([false, false]));
    assert_eq!(defaults(&locked("format = 1")), json!([null, null]));
}
