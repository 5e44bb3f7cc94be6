//! A provider that serves only the types of one batch, since Terraform decodes every schema that it
//! is served, in every run.

use crate::{Profile, Provider, Recipe};

/// Holds the names of the resources to serve, with commas between them.
pub const TYPES_VARIABLE: &str = "SWEEP_TYPES";

/// Builds the recipe, optimised if this program is.
pub fn provider(recipe: Recipe) -> &'static Provider {
    let main = format!(
        r#"#[path = "generated/src/resources/mod.rs"]
mod resources;

fn main() -> std::process::ExitCode {{
    let names = std::env::var("{TYPES_VARIABLE}").unwrap_or_default();
    let names: Vec<_> = names.split(',').collect();
    let all = resources::ALL.iter().copied();
    let resources: Vec<_> = all.filter(|resource| names.contains(&resource.name)).collect();
    let provider =
        ccforge_runtime::schema::Provider {{ name: "awscc", version: "0.1.0", resources: resources.leak() }};
    ccforge_runtime::serve(Box::leak(Box::new(provider)))
}}
"#
    );
    let profile = if cfg!(debug_assertions) { Profile::Debug } else { Profile::Release };
    recipe.main(&main, profile).build()
}
