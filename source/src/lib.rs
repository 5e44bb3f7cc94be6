//! Finds the members in a Terraform module's source that Terraform would silently drop.
//!
//! Terraform removes an unknown member of a nested attribute before the provider sees the value,
//! so only the source can show one. `configuration` reads the files into one `syntax`, `evaluate`
//! works out which written objects reach the provider's blocks, and `compare` holds them against a
//! [`Schema`]. A finding stops a user's plan, so each step leaves out what it is not sure of.

mod compare;
mod configuration;
mod evaluate;
mod module;
mod report;
mod schema;
mod syntax;
mod threads;
mod value;

use std::collections::BTreeMap;
use std::path::Path;

use self::compare::{Depth, compare};
use self::configuration::Configuration;
pub use self::configuration::{Tool, is_override};
pub use self::report::{Line, Problem, Report, Slip};
pub use self::schema::{Form, Kind, PROVIDER_BLOCK, Schema};
use self::threads::on_own_stack;

/// Checks the module in `root` and those that it calls, as `tool` reads them.
pub fn check(root: &Path, tool: Tool, schema: &impl Schema) -> Report {
    on_own_stack(|| {
        let mut report = Report::default();
        let mut configuration = Configuration::read(root, tool, &mut report);
        configuration.read_variable_files(&mut report);
        compare(&configuration, schema, Depth::Members, report)
    })
}

/// Checks one file of a provider's docs. It also has its values and its references checked, which
/// for a user's module is Terraform's work.
pub fn check_example(text: &str, schema: &impl Schema) -> Report {
    on_own_stack(|| {
        let mut report = Report::default();
        let configuration = Configuration::of_text(text, &mut report);
        compare(&configuration, schema, Depth::Thorough, report)
    })
}

/// The types that the module in `root` and those that it calls name, each with a file that does.
/// It reads the files of both Terraform and OpenTofu. The report says what could not be read.
pub fn types_used(root: &Path) -> (BTreeMap<String, String>, Report) {
    on_own_stack(|| {
        let (mut types, mut report) = (BTreeMap::new(), Report::default());
        let mut modules = Configuration::read(root, Tool::TerraformQuery, &mut report).modules;
        if report.has_tofu_files {
            modules.extend(Configuration::read(root, Tool::OpenTofu, &mut report).modules);
        }
        for block in modules.iter().flat_map(|module| &module.blocks) {
            for name in block.types_named() {
                types.entry(name).or_insert_with(|| block.key.file.to_string());
            }
        }
        (types, report)
    })
}

/// The two addresses of each `moved` block that goes from the first type to the second.
pub fn moved_addresses(root: &Path, tool: Tool, types: [&str; 2]) -> Vec<(String, String)> {
    on_own_stack(|| {
        let configuration = Configuration::read(root, tool, &mut Report::default());
        let blocks = configuration.modules.iter().flat_map(|module| &module.blocks);
        let moves = blocks.filter(|block| &*block.word == "moved" && block.types_named() == types);
        moves
            .filter_map(|it| Some((it.argument("from")?.address()?, it.argument("to")?.address()?)))
            .collect()
    })
}
