//! JSON Schemas of the files that maintainers write or read.

use super::changes::Report;
use crate::Output;
use crate::load::config::Config;
use crate::load::overrides::statements::File;

/// The JSON Schemas of `ccforge.toml` and overrides, for editors, and of `diff`'s report.
pub fn schemas() -> Output {
    let schemas = [
        ("ccforge", schemars::schema_for!(Config)),
        ("diff", schemars::schema_for!(Report)),
        ("overrides", schemars::schema_for!(File)),
    ];
    let files = schemas.into_iter().map(|(name, schema)| {
        let mut json = schema.to_value();
        json.sort_all_objects();
        (format!("editor/{name}.schema.json"), format!("{json:#}\n"))
    });
    files.collect()
}
