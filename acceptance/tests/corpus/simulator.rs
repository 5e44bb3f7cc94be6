//! The simulator on every schema that we have.

use ccforge_acceptance::{
    Catalog, Options, Simulator, august_bundle, catalog, february_bundle, shared,
};
use serde_json::{Value, json};

#[test]
fn every_schema_compiles_and_yields_an_identifier() {
    let sources = [
        august_bundle(),
        february_bundle(),
        shared().join("awscc-1.96/schemas.zip"),
        shared().join("corpus/third-party"),
    ];
    sources.iter().for_each(|source| assert_serves(&catalog(source)));
}

fn assert_serves(catalog: &Catalog) {
    let cloud = Simulator::start(catalog, Options { hostile: true, ..Options::default() }).unwrap();
    for type_name in catalog.type_names() {
        assert_eq!(catalog.defect(type_name), None, "{type_name}");
        let identifier = cloud.insert(type_name, json!({}));
        let parts = catalog
            .document(type_name)
            .and_then(|schema| schema["primaryIdentifier"].as_array())
            .unwrap();
        assert_eq!(
            identifier.split('|').filter(|part| !part.is_empty()).count(),
            parts.len(),
            "{type_name}"
        );
        assert!(
            matches!(cloud.reported(type_name, &identifier), Value::Object(model) if !model.is_empty())
        );
    }
}
