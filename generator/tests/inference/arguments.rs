//! The arguments that the provider adds: `region`, `match` and those for secrets.

use ccforge::load::config;
use ccforge::{Project, Sources};
use serde_json::{Value, json};

use crate::{OVERRIDES, paths, sources, string};

const LOCK: &str = "schemas/ccforge.lock";

/// The thing, the names of its attributes, and the lock that it leaves.
fn release(sources: Sources) -> (ccforge::model::Resource, Vec<String>, String) {
    let project = Project::from_sources(sources).unwrap();
    let provider = project.infer().unwrap();
    let thing = &provider.resources[0];
    (thing.clone(), paths(thing), project.render_lock(&provider).unwrap())
}

fn with_own_region() -> Sources {
    sources(json!({ "properties": { "Match": string(), "Region": string() } }))
}

#[test]
fn an_attribute_keeps_its_name_and_the_argument_takes_another_for_good() {
    let before_arguments = "format = 1\n[types.'AWS::Test::Thing']\ndepth = 1";
    for sources in [with_own_region(), with_own_region().with(LOCK, before_arguments)] {
        let (resource, names, lock) = release(sources);
        assert_eq!(names, ["arn", "match", "region"]);
        assert_eq!(
            [resource.own.region, resource.own.criteria].map(Option::unwrap_or_default),
            ["aws_region", "match_attributes"]
        );

        assert_eq!(release(with_own_region().with(LOCK, &*lock)).1, names);
        let (later, ..) = release(crate::sources(json!({})).with(LOCK, lock));
        assert_eq!(later.own.region.unwrap(), "aws_region");
    }
}

#[test]
fn a_released_argument_keeps_its_name_against_a_new_property() {
    let (.., lock) = release(sources(json!({})));
    let (resource, names, _) = release(with_own_region().with(LOCK, lock));
    assert_eq!(
        [resource.own.region, resource.own.criteria].map(Option::unwrap_or_default),
        ["region", "match"]
    );
    assert_eq!(names, ["arn", "match_2", "region_2"]);
}

#[test]
fn write_only_secret_strings_outside_sets_get_arguments() {
    let login =
        json!({ "type": "object", "properties": { "Password": string(), "User": string() } });
    let list = |unique: Value| json!({ "type": "array", "items": login, "uniqueItems": unique, "insertionOrder": false });
    let (resource, ..) = release(sources(json!({
        "properties": {
            "AuthToken": string(), "Password": string(), "Script": string(),
            "Logins": list(json!(false)), "UniqueLogins": list(json!(true)),
        },
        "writeOnlyProperties": [
            "/properties/Password", "/properties/Script", "/properties/Logins", "/properties/UniqueLogins",
        ],
    })));
    let found = resource
        .secrets
        .iter()
        .map(|it| format!("{} {} {}", it.path.join("."), it.value_name, it.version_name));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "logins.password password_wo password_wo_version",
            "password password_wo password_wo_version"
        ]
    );
}

#[test]
fn a_move_names_one_attribute_for_each_part_of_the_identifier() {
    let moving = |names: &str| {
        let entry = format!(
            "[[moved]]\nfrom = 'aws_thing'\ntype = 'AWS::Test::Thing'\nidentifier = {names}"
        );
        sources(json!({})).with(OVERRIDES, entry)
    };
    assert_eq!(release(moving("['arn']")).0.moves[0].identifier, ["arn"]);
    let project = Project::from_sources(moving("['a', 'b']")).unwrap();
    let error = project.infer().unwrap_err().to_string();
    assert!(error.contains("line 1: `identifier` names 2, but"), "{error}");
}

#[test]
fn short_names_leave_out_the_providers_own_organisation_only() {
    let name = |type_name: &str, short: bool| {
        let settings = format!("[provider]\nname = 'acme'\nshort_names = {short}");
        let sources = sources(json!({ "typeName": type_name })).with(config::FILE, settings);
        crate::infer_from(sources).name
    };
    assert_eq!(name("Acme::Shop::Queue", true), "acme_shop_queue");
    assert_eq!(name("Acme::Shop::Queue", false), "acme_acme_shop_queue");
    assert_eq!(name("Other::Shop::Queue", true), "acme_other_shop_queue");
    assert_eq!(name("AWS::Acme::Queue", true), "acme_acme_queue");
}
