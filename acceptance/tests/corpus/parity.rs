//! Names and types equal terraform-provider-awscc's, when generated from its own schemas.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use ccforge::model::{Fact, Place, Presence, Provider, Replace, Type};
use ccforge_acceptance::shared;

use crate::inference::{infer, table};

static AWSCC: LazyLock<Provider> =
    LazyLock::new(|| infer(&shared().join("awscc-1.96/schemas.zip")).1);

const DIFFERENCES: [&str; 5] = [
    // awscc flattens a collection of collections, so what it sends for these breaks their schemas.
    "awscc_accessanalyzer_analyzer analyzer_configuration.unused_access_configuration.\
     analysis_rule.exclusions.resource_tags",
    "awscc_appconfig_extension actions",
    // awscc has sets, which lose an order that has a meaning.
    "awscc_cassandra_type fields",
    "awscc_lightsail_container container_service_deployment.containers.command",
    "awscc_lightsail_distribution cache_behaviors",
];

/// botocore's endpoints contradict awscc on these.
const OTHER_SCOPES: [&str; 5] = [
    "AWS::BcmPricingCalculator::BillScenario: is_global 0 is 1",
    "AWS::Invoicing::InvoiceUnit: is_global 0 is 1",
    "AWS::RolesAnywhere::CRL: is_global 1 is 0",
    "AWS::RolesAnywhere::Profile: is_global 1 is 0",
    "AWS::RolesAnywhere::TrustAnchor: is_global 1 is 0",
];

type Row = BTreeMap<String, String>;

/// Each attribute of awscc's, of a type that has handlers, with ours of the same name.
static PAIRS: LazyLock<Vec<(Row, Place)>> = LazyLock::new(|| {
    let mut places: BTreeMap<_, BTreeMap<_, _>> = (AWSCC.resources.iter())
        .map(|r| (&r.name, r.places().into_iter().map(|p| (p.path.clone(), p)).collect()))
        .collect();
    // The provider adds `id` to every resource.
    let rows = table("awscc-1.96/attributes.tsv").into_iter().filter(|row| row["path"] != "id");
    let pair = |row: Row| {
        let place = places.get_mut(&row["resource"])?.remove(&row["path"]);
        let place = place.unwrap_or_else(|| panic!("we have no {row:?}"));
        Some((row, place))
    };
    rows.filter_map(pair).collect()
});

/// The attributes for which `test` holds, as `resource path`.
fn those(test: impl Fn(&Row, &Place) -> bool) -> Vec<String> {
    let pairs = PAIRS.iter().filter(|(row, place)| test(row, place));
    pairs.map(|(row, _)| format!("{} {}", row["resource"], row["path"])).collect()
}

#[test]
fn attributes_keep_their_names_and_types() {
    assert_eq!(PAIRS.len(), 36_487);
    assert_eq!(those(|row, place| row["type"] != place.attribute.ty.terraform()), DIFFERENCES);
}

#[test]
fn attributes_stay_settable_unless_the_schema_makes_them_read_only() {
    let lost =
        those(|row, place| row["flags"] != "computed" && place.presence == Presence::ReadOnly);
    assert_eq!(lost.len(), 120);
    let by_override = |place: &Place| place.attribute.reasons[&Fact::Presence].contains("override");
    assert_eq!(
        those(|_, place| place.presence == Presence::ReadOnly && by_override(place)),
        [""; 0]
    );
}

#[test]
fn settable_attributes_keep_what_awscc_knows_of_them() {
    let lost = |test: fn(&Row, &Place) -> bool| {
        those(|row, place| place.presence != Presence::ReadOnly && test(row, place))
    };
    let none = [""; 0];
    assert_eq!(lost(|row, _| row["flags"] == "computed"), none);
    assert_eq!(
        lost(|row, p| row["json"] == "1" && !matches!(p.attribute.ty, Type::Json(..))),
        none
    );
    assert_eq!(lost(|row, p| row["replace"] == "1" && p.replace != Replace::Always), none);
    let no_default = |row: &Row, place: &Place| {
        !row["default"].is_empty()
            && place.attribute.default.is_none()
            && place.presence != Presence::Required
    };
    let impossible = [
        // It holds placeholders for the partition and the account.
        "awscc_kms_key key_policy",
        // Each has the default 0, below its own minimum.
        "awscc_medialive_cloudwatch_alarm_template datapoints_to_alarm",
        "awscc_pipes_pipe target_parameters.batch_job_parameters.array_properties.size",
        "awscc_pipes_pipe target_parameters.batch_job_parameters.retry_strategy.attempts",
    ];
    assert_eq!(lost(no_default), impossible);
    let required = |row: &Row, place: &Place| {
        (row["flags"] == "required" || row["not_null"] == "1")
            && place.presence != Presence::Required
    };
    assert_eq!(lost(required), none);
}

#[test]
fn resources_data_sources_and_identities_keep_their_names() {
    let mut differences = Vec::new();
    let mut compared = 0;
    for row in table("awscc-1.96/types.tsv") {
        let Some(resource) = AWSCC.resource(&row["cfn_type"]) else {
            assert!(
                AWSCC.skipped.iter().any(|skipped| skipped.type_name == row["cfn_type"]),
                "{row:?}"
            );
            continue;
        };
        compared += 1;
        let identity: Vec<_> = resource.identifier.iter().map(|part| part.name.as_str()).collect();
        let mut ours = vec![
            ("resource", resource.name.clone()),
            ("data_source", resource.name.clone()),
            ("identity", identity.join(",")),
        ];
        ours.extend(resource.listing.iter().map(|l| ("plural_data_source", l.plural_name.clone())));
        // awscc says nothing of the scope of the types that it suppresses.
        if !row["resource"].is_empty() {
            ours.push(("is_global", u8::from(resource.global).to_string()));
        }
        for (column, name) in ours {
            if !row[column].is_empty() && row[column] != name {
                differences
                    .push(format!("{}: {column} {} is {name}", resource.type_name, row[column]));
            }
        }
    }
    assert_eq!(differences, OTHER_SCOPES);
    assert_eq!(compared, 1444);
}
