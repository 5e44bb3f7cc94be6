//! The runtime behind every provider that ccforge generates. Its items serve generated code and
//! this repository's tests, and may change with any release.

mod aws;
mod cloud_control;
pub mod codec;
pub mod diagnostic;
pub mod engine;
mod logging;
mod name_service;
mod plugin;
pub mod private;
mod protocol;
mod provider;
pub mod schema;
pub mod value;

use std::process::ExitCode;

/// Stops the build of a crate that was generated for another form of [`schema`]. The number goes
/// up, here and in the template of `main.rs`, with each release in which that module changes.
///
/// ```compile_fail
/// ccforge_runtime::require_contract!(0);
/// ```
#[macro_export]
macro_rules! require_contract {
    (3) => {};
    ($other:literal) => {
        compile_error!(
            "this crate was generated for another version of ccforge-runtime. Run `ccforge \
             generate` with the ccforge that this runtime comes from, or remove `runtime` from \
             schemas/ccforge.toml to use the one that ccforge holds."
        );
    };
}

/// Serves the provider to the Terraform that started this process, until it is shut down.
pub fn serve(provider: &'static schema::Provider) -> ExitCode {
    name_service::keep_to_built_ins();
    logging::start(provider.name);
    match plugin::run(provider) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("terraform-provider-{}: {error}", provider.name);
            ExitCode::FAILURE
        }
    }
}

/// An environment variable, unless it is empty.
fn env(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|text| !text.is_empty())
}
