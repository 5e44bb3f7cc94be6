//! What is inferred without overrides. Each schema also holds look-alikes that must give nothing.

use serde_json::{Value, json};

use super::{described, list, object, table};
use crate::{sources, string};

fn inferred(keys: Value) -> Vec<String> {
    table(sources(keys))
}

#[test]
fn spellings_come_from_formats_descriptions_and_names() {
    let found = inferred(json!({
        "properties": {
            "Body": described("string", "The dashboard, as JSON."),
            "BodyPath": described("string", "Where in the JSON to look."),
            "CacheSubnetGroupName": string(),
            "Cluster": described("string", "The short name or full ARN of the cluster."),
            "Cors": object(json!({ "AllowHeaders": { "type": "array", "insertionOrder": false, "items": string() } })),
            "Description": string(),
            "DomainName": string(),
            "EngineVersion": string(),
            "Expiry": { "type": "string", "format": "date-time" },
            "Label": described("string", "This value is stored as a lowercase string."),
            "Password": described("string", "It is not case-sensitive."),
            "PlatformVersion": string(),
            "PolicyDocument": { "type": "object" },
            "Prefix": string(),
            "Region": string(),
            "ScheduleExpression": string(),
            "SshPublicKey": string(),
            "TlsPolicy": string(),
            "Value": string(),
            "ZoneId": string(),
        },
        "propertyTransform": { "/properties/Region": "$lowercase(Region)" },
        "createOnlyProperties": ["/properties/ZoneId"],
    }));
    assert_eq!(
        found,
        [
            "Body: spelling json (guessed)",
            "CacheSubnetGroupName: spelling any-case (guessed)",
            "Cluster: spelling arn-or-id (guessed)",
            "Cors/AllowHeaders: spelling any-case (guessed)",
            "DomainName: spelling any-case (guessed)",
            "DomainName: spelling trailing-dot (guessed)",
            "EngineVersion: spelling version-prefix (guessed)",
            "Expiry: spelling timestamp (from the schema)",
            "Label: spelling any-case (from the schema)",
            "PlatformVersion: spelling latest (guessed)",
            "PolicyDocument: spelling policy (guessed)",
            "Region: spelling any-case (from the schema)",
            "ScheduleExpression: spelling rate (guessed)",
            "SshPublicKey: spelling ssh-key (guessed)",
            "ZoneId: spelling arn-or-id (guessed)",
        ]
    );
}

#[test]
fn a_name_is_of_any_case_only_beside_a_database() {
    let named = |properties: Value| {
        inferred(json!({ "properties": properties, "primaryIdentifier": ["/properties/Name"] }))
    };
    assert_eq!(named(json!({ "Name": string() })), [""; 0]);
    let engine = json!({ "enum": ["redis"] });
    assert_eq!(
        named(json!({ "Name": string(), "Engine": engine })),
        ["Name: spelling any-case (guessed)"]
    );
}

#[test]
fn sets_are_told_from_sequences() {
    let ranked =
        json!({ "properties": { "Priority": { "type": "integer" } }, "required": ["Priority"] });
    let found = inferred(json!({ "properties": {
        "CallbackURLs": list(string()),
        "Command": list(string()),
        "Layers": list(string()),
        "Modes": list(json!({ "enum": ["a", "b"] })),
        "Policies": { "type": "array", "items": string(), "description": "They run in the order that you list them." },
        "PreferredZones": list(string()),
        "Rules": list(ranked),
        "Steps": list(object(json!({ "Name": string() }))),
        "SubnetIds": list(string()),
    }}));
    assert_eq!(
        found,
        [
            "CallbackURLs: unordered (guessed)",
            "Modes: unordered (guessed)",
            "Policies: ordered (from the schema)",
            "Rules: unordered (guessed)",
            "Steps: keyed by Name (guessed)",
            "SubnetIds: unordered (guessed)",
        ]
    );
}

#[test]
fn lists_of_keys_and_values_hold_tags_or_settings() {
    let pairs = list(object(json!({ "Key": string(), "Value": string() })));
    let mut found = inferred(json!({ "properties": {
        "Attributes": pairs, "CustomSettings": pairs, "Stages": pairs, "TagFilters": pairs,
        "Tags": pairs, "VolumeTags": pairs,
    }}));
    found.retain(|line| !line.ends_with("keyed by Key (guessed)"));
    assert_eq!(
        found,
        [
            "Attributes: extended by the service (guessed)",
            "Tags: holds tags (from the schema)",
            "VolumeTags: holds tags (guessed)",
        ]
    );
}

#[test]
fn twins_need_a_telling_name_or_the_schemas_word() {
    let set = json!({ "type": "array", "insertionOrder": false, "items": string() });
    let mut subnets = set.clone();
    subnets["description"] = "Give either subnets or subnet mappings, but not both.".into();
    let found = inferred(json!({ "properties": {
        "Certificate": object(json!({ "CertificateArn": string(), "CertificateName": string() })),
        "Condition": object(json!({ "Values": set, "PathConfig": object(json!({ "Values": set })) })),
        "Search": string(), "SearchBase64": string(),
        "Subnets": subnets, "SubnetMappings": set,
        "Template": object(json!({ "Id": string(), "Name": string(), "Version": string() })),
        "Volumes": set, "VolumeMappings": set,
        "Zone": string(), "ZoneId": string(),
    }}));
    let pairs = [
        ("Condition/PathConfig", "Condition/Values"),
        ("Search", "SearchBase64"),
        ("SubnetMappings", "Subnets"),
        ("Template/Id", "Template/Name"),
        ("Zone", "ZoneId"),
    ];
    let both_ways = pairs.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
    let expected: Vec<_> = both_ways.map(|(a, b)| format!("{a}: twin of {b} (guessed)")).collect();
    assert_eq!(found, expected);
}

#[test]
fn values_for_one_mode_are_derived_from_it() {
    let integer = json!({ "type": "integer" });
    let found = inferred(json!({ "properties": {
        "CanaryConfiguration": object(json!({ "Percent": integer })),
        "Delay": described("integer", "Only valid when the strategy is ``LINEAR``."),
        "EnableInsights": { "type": "boolean" },
        "InsightsDays": integer,
        "InsightsRoleArn": string(),
        "Iops": integer,
        "Percentile": described("string", "Give Statistic or Percentile, but not both."),
        "Size": integer,
        "Statistic": string(),
        "Strategy": { "enum": ["CANARY", "LINEAR"] },
        "VolumeType": { "enum": ["gp2", "gp3"] },
    }}));
    assert_eq!(
        found,
        [
            "CanaryConfiguration: derived from Strategy (guessed)",
            "Delay: derived from Strategy (guessed)",
            "InsightsDays: derived from EnableInsights (guessed)",
            "Iops: derived from VolumeType (guessed)",
            "Percentile: derived from Statistic (guessed)",
        ]
    );
}

#[test]
fn code_secrets_and_commands_are_not_resent() {
    let flag = json!({ "type": "boolean" });
    let hidden = [
        "AccessToken",
        "Code/ZipFile",
        "ForceNewDeployment",
        "InitialPassword",
        "MasterPassword",
        "RotateOnUpdate",
        "Source/Password",
        "TemplateUrl",
        "Tier",
    ];
    let found = inferred(json!({
        "properties": {
            "AccessToken": string(), "Code": object(json!({ "ZipFile": string() })),
            "ForceNewDeployment": flag, "InitialPassword": string(), "MasterPassword": string(),
            "RotateOnUpdate": flag, "Source": object(json!({ "Password": string() })),
            "TemplateBody": string(), "TemplateUrl": string(), "Tier": string(),
        },
        "writeOnlyProperties": hidden.map(|path| format!("/properties/{path}")),
        "createOnlyProperties": ["/properties/InitialPassword"],
    }));
    assert_eq!(
        found,
        [
            "Code: sent only when it changes (guessed)",
            "ForceNewDeployment: sent only when it changes (guessed)",
            "MasterPassword: sent only when it changes (guessed)",
            "TemplateBody: twin of TemplateUrl (guessed)",
            "TemplateUrl: twin of TemplateBody (guessed)",
            "TemplateUrl: sent only when it changes (guessed)",
        ]
    );
}

#[test]
fn read_only_values_follow_their_sources_and_never_the_tags() {
    let read_only = ["RevisionId", "StreamArn", "ThingId"].map(|it| format!("/properties/{it}"));
    let found = inferred(json!({
        "properties": {
            "RevisionId": string(), "StreamArn": string(), "StreamSpecification": string(),
            "Tags": { "type": "object" }, "ThingId": string(), "ThingName": string(),
        },
        "readOnlyProperties": read_only,
    }));
    assert_eq!(
        found,
        [
            "RevisionId: follows StreamSpecification, ThingName (guessed)",
            "StreamArn: follows StreamSpecification (guessed)",
            "Tags: holds tags (from the schema)",
        ]
    );
}
