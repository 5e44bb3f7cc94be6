//! Names of resources and attributes, and their clashes.

use serde_json::json;

use crate::*;

fn with_properties(names: &[&str]) -> Value {
    json!({ "properties": Value::from_iter(names.iter().map(|&name| (name, string()))) })
}

#[test]
fn attributes_are_named_as_in_awscc_and_clashes_get_a_second_name() {
    let expected = [
        ("Ipv4IpamPoolId", "ipv_4_ipam_pool_id"),
        ("NotificationARNs", "notification_ar_ns"),
        ("S3Bucket", "s3_bucket"),
        ("CloudWatchLogs", "cloudwatch_logs"),
        ("camelCase", "camel_case"),
        ("3d view!", "property_3_d_view"),
        ("\u{540d}", "property"),
        ("Provider", "provider_name"),
        ("Count", "thing_count"),
        ("DependsOn", "thing_depends_on"),
        ("ThingId", "thing_id"),
        ("Id", "thing_id_2"),
        ("DbName", "db_name"),
        ("DBName", "db_name_3"),
        ("DbName2", "db_name_2"),
    ];
    let resource = infer(with_properties(&expected.map(|(property, _)| property)));
    let name = |property| &*resource.root_shape().property(property).unwrap().name;
    assert_eq!(expected.map(|(property, _)| (property, name(property))), expected);
}

#[test]
fn names_map_per_object_and_only_the_top_level_reserves_any() {
    let (first, second) =
        (with_properties(&["DBName", "Id"]), with_properties(&["DbName", "Count"]));
    let resource = infer(json!({ "properties": { "A": first, "B": second } }));
    assert_eq!(paths(&resource), ["a", "a.db_name", "a.id", "arn", "b", "b.count", "b.db_name"]);
}

#[test]
fn the_providers_own_attributes_give_way_to_properties() {
    let mut keys = with_properties(&["Timeouts", "TagsAll"]);
    keys["properties"]["Tags"] = json!({ "type": "object" });
    let resource = infer(keys);
    assert_eq!(
        (&*resource.own.timeouts, resource.own.all_tags.as_deref().unwrap()),
        ("operation_timeouts", "all_tags")
    );
}

#[test]
fn every_type_gets_names_of_its_own() {
    let expected = [
        ("AWS::EC2::VPC", "ec2_vpc", "ec2_vpcs"),
        ("AWS::EC2::Vpc", "ec2_vpc_2", "ec2_vpc_2s"),
        ("AWS::KMS::Alias", "kms_alias", "kms_aliases"),
        ("AWS::KMS::Key", "kms_key", "kms_keys"),
        ("AWS::Web::Index", "web_index", "web_indices"),
        ("AWS::Web::Policy", "web_policy", "web_policies"),
        ("AWS::Web::Setting", "web_setting", "web_setting_plural"),
        ("AWS::Web::Settings", "web_settings", "web_settings_plural"),
        ("AWS::Zoo::Mouse", "zoo_mouse", "zoo_mice"),
        ("MongoDB::Atlas::Cluster", "mongodb_atlas_cluster", "mongodb_atlas_clusters"),
    ];
    let irregular = "[[resource]]\ntype = \"AWS::Zoo::Mouse\"\nplural_name = \"zoo_mice\"\nreason = \"English\"";
    let mut sources = Sources::default()
        .with("schemas/ccforge.toml", "[provider]\nname = \"acme\"")
        .with(OVERRIDES, irregular);
    for (index, (type_name, ..)) in expected.iter().rev().enumerate() {
        let schema = schema(json!({ "typeName": type_name }));
        sources = sources.with(&format!("schemas/types/{index}.json"), schema.to_string());
    }
    let provider = Project::from_sources(sources).unwrap().infer().unwrap();
    for (type_name, name, plural) in expected {
        let resource = provider.resources.iter().find(|r| r.type_name == type_name).unwrap();
        let names = [&resource.name, &resource.listing.as_ref().unwrap().plural_name];
        assert_eq!(names, [&format!("acme_{name}"), &format!("acme_{plural}")]);
    }
}
